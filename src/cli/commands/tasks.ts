import { dependantsOfOne, unblockedBy } from '../../core/graph/readiness';
import type { Board } from '../../core/model/board';
import type { TaskPlan } from '../../core/model/change';
import { usage } from '../../core/model/errors';
import type { Task } from '../../core/model/task';
import { splitWords } from '../../core/text/words';
import { assignments, type Call, type Command, type Flag } from '../../operations/command';
import { writtenReply } from '../../operations/replies';
import type { Draft } from '../../operations/session';
import { claim, release, renew } from '../../operations/verbs/claims';
import { dependencies } from '../../operations/verbs/dependencies';
import {
  add,
  note,
  planStatus,
  remove,
  rename,
  reorder,
  restore,
  set,
  status,
} from '../../operations/verbs/edits';
import { changeTask } from '../../operations/write-task';
import { about, FILTER, PHASE } from './parts';

const LEASE: Flag = ['--lease <time>', 'how long the lease lasts, such as 90s, 30m or 2h'];
const BODY_FILE: Flag = ['--body-file <path>', 'its body, from a file or - for standard input'];
const EVIDENCE: Flag = ['--evidence <text>', 'what shows that the task is finished'];
const OVERRIDE: Flag = ['--force', "override someone else's claim"];

function bodyOf(call: Call): string | undefined {
  const file = call.text('bodyFile');
  return file === undefined ? call.text('body') : call.input(file);
}

function doneStatus({ statuses }: Board): string {
  const done = statuses.find(({ state }) => state === 'done');
  if (done) return done.name;
  const names = statuses.map(({ name }) => name).join(', ');
  throw usage(`No status here means done. Choose one with "plainboard status": ${names}.`);
}

const dependencyCommand = (name: 'add' | 'rm', summary: string): Command => ({
  name: `dep ${name}`,
  args: '<id> <other...>',
  summary,
  writes: true,
  async run(call, session) {
    const input = { id: call.arg(0), [name === 'add' ? 'add' : 'remove']: call.args.slice(1) };
    return writtenReply(session, 'Updated', await dependencies.run(input, session));
  },
});

/** The commands that change one task. */
export const taskCommands: readonly Command[] = [
  {
    ...about(add),
    args: '<title...>',
    flags: [
      ['--id <id>', 'its id, instead of a fresh one'],
      ['--status <status>', 'its status or lane, instead of the ready one'],
      ['--phase <name>', 'its phase'],
      ['--priority <priority>', "its priority, in the format's own words"],
      ['--deps <ids>', 'tasks that it waits for', 'many'],
      ['--label <label>', 'a label or area', 'many'],
      ['--body <markdown>', 'its body'],
      BODY_FILE,
      ['--field <field=value>', "one of the format's other fields, also spelled --<field> <value>", 'many'],
    ],
    otherFlagsGoTo: 'field',
    async run(call, session) {
      const { depends_on = '', 'depends-on': dependsOn = '', ...fields } = assignments(call.texts('field'));
      const input = {
        title: call.args.join(' '),
        id: call.text('id'),
        status: call.text('status'),
        phase: call.text('phase'),
        priority: call.text('priority'),
        body: bodyOf(call),
        depends_on: [...call.texts('deps'), depends_on, dependsOn].flatMap(splitWords),
        labels: call.texts('label'),
        fields,
      };
      return writtenReply(session, 'Added', await add.run(input, session));
    },
  },
  {
    ...about(set),
    args: '<id> [field=value...]',
    flags: [BODY_FILE],
    async run(call, session) {
      const body = bodyOf(call);
      const fields = { ...assignments(call.args.slice(1)), ...(body !== undefined && { body }) };
      if (Object.keys(fields).length === 0) throw usage('Give <field>=<value>, or --body-file.');
      return writtenReply(session, 'Updated', await set.run({ id: call.arg(0), fields }, session));
    },
  },
  {
    ...about(status),
    args: '<id> <status>',
    flags: [EVIDENCE, ['--reason <text>', 'why it is given up or ruled out'], OVERRIDE],
    async run(call, session) {
      const details = {
        evidence: call.text('evidence'),
        reason: call.text('reason'),
        force: call.flag('force'),
      };
      return writtenReply(
        session,
        'Moved',
        await status.run({ id: call.arg(0), status: call.arg(1), ...details }, session),
      );
    },
  },
  {
    name: 'done',
    args: '<id>',
    summary: "Finish a task, whatever the board's word for that is",
    writes: true,
    flags: [EVIDENCE, OVERRIDE],
    async run(call, session) {
      const details = { evidence: call.text('evidence'), force: call.flag('force') };
      let freed: string[] = [];
      const finish = (task: Task, draft: Draft): TaskPlan => {
        const { board } = draft;
        freed = unblockedBy(board, task, dependantsOfOne(board, task)).map(
          ({ id, title }) => `Now ready: ${id} ${title}`,
        );
        return planStatus(task, doneStatus(board), details, draft);
      };
      const written = await changeTask(session, call.arg(0), finish, { need: 'dependencies' });
      const reply = writtenReply(session, 'Finished', written);
      return { ...reply, notes: [...(reply.notes ?? []), ...(session.dryRun ? [] : freed)] };
    },
  },
  {
    ...about(claim),
    args: '[id]',
    flags: [PHASE, FILTER, LEASE, ['--force', 'take the given task although it is blocked or waiting']],
    async run(call, session) {
      const choice = { id: call.args[0], phase: call.text('phase'), filter: call.text('filter') };
      return writtenReply(
        session,
        'Claimed',
        await claim.run({ ...choice, lease: call.text('lease'), force: call.flag('force') }, session),
      );
    },
  },
  {
    ...about(renew),
    args: '<id>',
    flags: [LEASE],
    run: async (call, session) =>
      writtenReply(
        session,
        'Renewed',
        await renew.run({ id: call.arg(0), lease: call.text('lease') }, session),
      ),
  },
  {
    ...about(release),
    args: '<id>',
    flags: [['--force', "free someone else's claim"]],
    run: async (call, session) =>
      writtenReply(
        session,
        'Released',
        await release.run({ id: call.arg(0), force: call.flag('force') }, session),
      ),
  },
  {
    ...about(note),
    args: '<id> <text...>',
    run: async (call, session) =>
      writtenReply(
        session,
        'Noted on',
        await note.run({ id: call.arg(0), text: call.args.slice(1).join(' ') }, session),
      ),
  },
  {
    ...about(rename),
    args: '<id> <new-id>',
    run: async (call, session) =>
      writtenReply(session, 'Renamed to', await rename.run({ id: call.arg(0), to: call.arg(1) }, session)),
  },
  dependencyCommand('add', 'Make a task wait for others; refuses a cycle'),
  dependencyCommand('rm', 'Stop a task waiting for others'),
  {
    ...about(reorder),
    args: '<id> [before]',
    run: async (call, session) =>
      writtenReply(session, 'Moved', await reorder.run({ id: call.arg(0), before: call.args[1] }, session)),
  },
  {
    ...about(remove),
    args: '<id>',
    flags: [['--force', 'even if others depend on it or someone else holds it']],
    run: async (call, session) =>
      writtenReply(
        session,
        'Removed',
        await remove.run({ id: call.arg(0), force: call.flag('force') }, session),
      ),
  },
  {
    ...about(restore),
    args: '<id>',
    run: async (call, session) =>
      writtenReply(session, 'Restored', await restore.run({ id: call.arg(0) }, session)),
  },
];

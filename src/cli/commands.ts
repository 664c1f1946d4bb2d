import { table } from '../core/text/table';
import { splitWords } from '../core/text/words';
import { assignments, type Call, type Command, type Flag } from '../operations/command';
import {
  collectionReply,
  detailReply,
  receiptNotes,
  shortPath,
  validationReply,
  writtenReply,
} from '../operations/replies';
import { approve } from '../operations/verbs/approve';
import { boards, init } from '../operations/verbs/boards';
import { claim, release, renew } from '../operations/verbs/claims';
import { dependencies } from '../operations/verbs/dependencies';
import { add, note, remove, rename, reorder, restore, set, status } from '../operations/verbs/edits';
import { lint } from '../operations/verbs/lint';
import { list, next, search, show } from '../operations/verbs/queries';

const PHASE: Flag = ['--phase <name>', 'only this phase'];
const FILTER: Flag = ['--filter <query>', 'only tasks that match, such as "state:ready label:api text"'];
const SELECTION: readonly Flag[] = [PHASE, FILTER, ['--limit <count>', 'at most this many']];
const LEASE: Flag = ['--lease <time>', 'how long the lease lasts, such as 90s, 30m or 2h'];

const about = ({
  name,
  summary,
  writes,
}: Pick<Command, 'name' | 'summary' | 'writes'>): Pick<Command, 'name' | 'summary' | 'writes'> => ({
  name,
  summary,
  writes,
});

const selection = (call: Call): Parameters<typeof next.run>[0] => ({
  all: call.flag('all'),
  phase: call.text('phase'),
  filter: call.text('filter'),
  limit: call.count('limit'),
});

function bodyOf(call: Call): string | undefined {
  const file = call.text('bodyFile');
  return file === undefined ? call.text('body') : call.input(file);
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

/** The commands that work on every format. */
export const commonCommands: readonly Command[] = [
  {
    ...about(boards),
    async run(_call, session) {
      const result = await boards.run({}, session);
      const rows = result.boards.map(({ format, count, path, error }) => [
        format,
        String(count),
        shortPath(session, path),
        error ?? '',
      ]);
      return {
        json: result,
        text: () => table(['FORMAT', 'TASKS', 'PATH', 'PROBLEM'], rows) || 'No boards here.',
      };
    },
  },
  {
    ...about(init),
    args: '<format> [name]',
    flags: [['--shared', 'make a board to commit, where the format also has a private form']],
    async run(call, session) {
      const result = await init.run(
        { format: call.arg(0), name: call.args[1], shared: call.flag('shared') },
        session,
      );
      return {
        json: result,
        text: () => `Created ${shortPath(session, result.path)}`,
        notes: receiptNotes(session, result),
      };
    },
  },
  {
    ...about(list),
    args: '[query...]',
    flags: [
      ['--all', 'every task that is not archived or trashed'],
      ['--archived', 'the archived or trashed tasks instead'],
      ...SELECTION,
    ],
    async run(call, session) {
      const filter = [call.text('filter') ?? [], call.args].flat().join(' ');
      return collectionReply(
        session,
        await list.run({ ...selection(call), filter, archived: call.flag('archived') }, session),
      );
    },
  },
  {
    ...about(next),
    flags: [['--all', 'look beyond the active phase or submodule'], ...SELECTION],
    run: async (call, session) =>
      collectionReply(session, await next.run(selection(call), session), 'Nothing is ready.'),
  },
  {
    ...about(search),
    args: '<text...>',
    flags: [['--all', 'archived and trashed tasks too'], ...SELECTION],
    run: async (call, session) =>
      collectionReply(
        session,
        await search.run({ ...selection(call), text: call.args.join(' ') }, session),
        'No matches.',
      ),
  },
  {
    ...about(show),
    args: '<id>',
    flags: [['--archived', 'look among archived and trashed tasks too']],
    run: async (call, session) =>
      detailReply(session, await show.run({ id: call.arg(0), archived: call.flag('archived') }, session)),
  },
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
      ['--body-file <path>', 'its body, from a file or - for standard input'],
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
    args: '<id> <field=value...>',
    run: async (call, session) =>
      writtenReply(
        session,
        'Updated',
        await set.run({ id: call.arg(0), fields: assignments(call.args.slice(1)) }, session),
      ),
  },
  {
    ...about(status),
    args: '<id> <status>',
    flags: [
      ['--evidence <text>', 'what shows that the task is finished'],
      ['--reason <text>', 'why it is given up or ruled out'],
      ['--force', "override someone else's claim"],
    ],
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
  {
    ...about(approve),
    args: '[command]',
    flags: [['--revoke', 'take the approval back']],
    async run(call, session) {
      const result = await approve.run({ command: call.args[0], revoke: call.flag('revoke') }, session);
      return { json: result, text: () => result.message };
    },
  },
  {
    ...about(lint),
    flags: [
      ['--fix', 'apply the repairs that need no knowledge of intent'],
      ['--format <kind>', 'text, github for annotations in a workflow, or sarif'],
    ],
    async run(call, session) {
      const kind = call.text('format') ?? 'text';
      const print = kind !== 'text' && (await import('../agents/lint-formats')).lintPrinter(kind, session);
      const result = await lint.run({ fix: call.flag('fix') }, session);
      return { ...validationReply(session, result), ...(print && { text: () => print(result.findings) }) };
    },
  },
];

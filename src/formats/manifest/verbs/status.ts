import { rankReady } from '../../../core/graph/readiness';
import { conflict } from '../../../core/model/errors';
import { isFinished } from '../../../core/model/task';
import { collapseSpace, plural, requireOneLine } from '../../../core/text/words';
import { taskJson } from '../../../operations/results';
import { defineVerb, type Prompt } from '../../../operations/verb';
import { set, status } from '../../../operations/verbs/edits';
import { changeTask, refuseIfHeldByAnother } from '../../../operations/write-task';
import type { ManifestBoard } from '../board';
import { choresOf, type Chore } from '../chores';
import { leaseLength } from '../environment';
import { planClaims, planRenewals } from '../plans/leases';
import { planStatus } from '../plans/status-change';
import { pathField, workingRoot } from '../root';
import { requireStatus } from '../statuses';
import type { ManifestTask } from '../task';
import { idsOf } from '../wording';
import { change, readBoard, tasksOn, whenTask } from './support';

const ID = 'The task';
const ask = (name: string, label: string, optional = false): Prompt => ({
  name,
  label,
  kind: 'text',
  optional,
});
const isOpen = whenTask((task) => !isFinished(task));

export const flip = defineVerb({
  name: 'manifest.flip',
  summary: 'Give several tasks a status, all or none',
  writes: true,
  input: (s) =>
    s.object({
      status: s.text('The status'),
      ids: s.texts('The tasks. With none, done closes all that is doing and not held by someone else'),
      evidence: s.optional(s.text('What shows that they are finished')),
      reason: s.optional(s.text('Why the attempt failed, or why they are forbidden')),
      stamp_path: s.flag('Record the current folder as the path of those that have none'),
    }),
  run: ({ status: to, ids, stamp_path, ...details }, session) =>
    change(session, (writer) => {
      const { board, actor } = writer;
      const { host, location, scope } = board;
      const isMineToClose = (task: ManifestTask): boolean =>
        task.state === 'active' &&
        (task.claim?.by ?? actor.holder) === actor.holder &&
        scope?.includes(task) !== false;
      const tasks =
        ids.length === 0 && requireStatus(to) === 'done'
          ? board.tasks.filter(isMineToClose)
          : tasksOn(board, ids);
      for (const task of tasks) refuseIfHeldByAnother(task, actor);
      const path = stamp_path ? pathField(workingRoot(location.root, host), host.cwd) : undefined;
      const message = tasks.map(({ id }) => `${id} -> [${to}]`).join('\n') || 'No task is doing.';
      return {
        ...planStatus(writer, tasks, to, { ...details, path }),
        outcome: { message, ids: idsOf(tasks), status: to },
      };
    }),
});

export const finish = defineVerb({
  name: 'manifest.finish',
  summary: 'Finish a task, and record what shows that it is done',
  writes: true,
  action: {
    title: 'Finish with Evidence',
    target: 'task',
    applies: isOpen,
    prompts(_board, task) {
      const outcome = (task as ManifestTask | undefined)?.block.value('done-when');
      return [ask('evidence', `What did you observe?${outcome ? ` Done when: ${outcome}` : ''}`)];
    },
  },
  input: (s) => s.object({ id: s.text(ID), evidence: s.text('What was observed') }),
  async run(input, session) {
    const task = await status.run({ ...input, status: 'done' }, session);
    return { ...task, message: `Finished ${task.id}.` };
  },
});

export const fail = defineVerb({
  name: 'manifest.fail',
  summary: 'Return a task to todo, and record the attempt in its brief',
  writes: true,
  action: {
    title: 'Record Failed Attempt',
    target: 'task',
    applies: whenTask((task) => !isFinished(task) && task.status !== 'backlog'),
    prompts: () => [ask('reason', 'Why did the attempt fail? The next person reads this in the brief')],
  },
  input: (s) => s.object({ id: s.text(ID), reason: s.text('Why it failed') }),
  async run(input, session) {
    const task = await status.run({ ...input, status: 'todo' }, session);
    return { ...task, message: `${task.id} is todo again, and its brief records the attempt.` };
  },
});

export const forbid = defineVerb({
  name: 'manifest.forbid',
  summary: 'Rule a task out for good, and keep it as a warning',
  writes: true,
  action: {
    title: 'Forbid Task',
    target: 'task',
    applies: isOpen,
    prompts: () => [ask('reason', 'Why must it never run?')],
  },
  input: (s) => s.object({ id: s.text(ID), reason: s.text('Why it must never run') }),
  async run(input, session) {
    const task = await status.run({ ...input, status: 'forbidden' }, session);
    return { ...task, message: `${task.id} is forbidden.` };
  },
});

export const block = defineVerb({
  name: 'manifest.block',
  summary: 'Make a task wait for something outside the board',
  writes: true,
  action: {
    title: 'Block Task',
    target: 'task',
    applies: isOpen,
    prompts: (_board, task) => [
      {
        ...ask('reason', 'What outside the board is it waiting for?'),
        initial: (task as ManifestTask | undefined)?.block.summary.blocker,
      },
      ask(
        'waits_on',
        'Who can lift it? user, repo:<path>, session:<name>, upstream:<vendor> or event:<what>',
        true,
      ),
    ],
  },
  input: (s) =>
    s.object({
      id: s.text(ID),
      reason: s.text('What it waits for'),
      waits_on: s.optional(s.text('Who can lift the blocker')),
    }),
  async run({ id, reason, waits_on = '' }, session) {
    const blocker = requireOneLine('reason', collapseSpace(reason).replace(/^-$/, ''));
    const task = await set.run({ id, fields: { blocker, 'waits-on': waits_on } }, session);
    return { ...task, message: `${task.id} waits for: ${blocker}` };
  },
});

export const unblock = defineVerb({
  name: 'manifest.unblock',
  summary: "Clear a task's blocker",
  writes: true,
  action: {
    title: 'Unblock Task',
    target: 'task',
    applies: whenTask((task) => !isFinished(task) && task.block.summary.blocker !== undefined),
  },
  input: (s) => s.object({ id: s.text(ID) }),
  async run({ id }, session) {
    const task = await changeTask(session, id, (found, { planner }) => {
      if ((found as ManifestTask).block.summary.blocker === undefined)
        throw conflict(`${found.id} has no blocker to clear.`);
      return planner.set(found, { blocker: '' });
    });
    return { ...task, message: `${task.id} is no longer waiting.` };
  },
});

/** Due chores that name an agent to run them, and that nobody was handed within the length of a lease. */
function choresToHandOut(board: ManifestBoard): Chore[] {
  const { host, overlay } = board;
  const isOut = ({ id }: Chore): boolean => {
    const last = overlay.byId.get(id)?.at(-1);
    return last?.status === 'dispatched' && last.epoch * 1000 + leaseLength(host) > host.now();
  };
  return choresOf(board).filter(
    (chore) => chore.isDue && (chore.section.block.value('exec') ?? 'manual') !== 'manual' && !isOut(chore),
  );
}

export const run = defineVerb({
  name: 'manifest.run',
  summary: 'Claim the runnable tasks, best first, and then the due chores; frees leases that have run out',
  writes: true,
  input: (s) =>
    s.object({
      take: s.optional(s.count('At most this many')),
      renew: s.flag('Extend your live leases instead'),
    }),
  async run({ take = Infinity, renew }, session) {
    const { ids, ...outcome } = await change(session, (writer) => {
      const { board, actor } = writer;
      const tasks = renew
        ? board.tasks.filter(({ claim }) => claim?.by === actor.holder)
        : rankReady(board.tasks)
            .filter(({ id }) => !board.repeatedIds.has(id))
            .slice(0, take);
      const chores = renew ? [] : choresToHandOut(board).slice(0, take - tasks.length);
      const plan = renew ? planRenewals(writer, tasks, {}) : planClaims(writer, tasks, {});
      const lines = [...tasks, ...chores].map(({ id, title }) => `${id}  ${title}`);
      const summary = renew
        ? `Renewed ${plural(tasks.length, 'lease')}.`
        : `Claimed ${plural(lines.length, 'task')}.`;
      return {
        ...plan,
        changes: [...plan.changes, ...chores.map(({ id }) => writer.flip(id, 'dispatched'))],
        outcome: {
          message: [summary, ...lines].join('\n'),
          ids: idsOf(tasks),
          chores: chores.map(({ id, title, section }) => ({
            id,
            title,
            do: section.block.value('do') ?? null,
          })),
        },
      };
    });
    const board = readBoard(session);
    const tasks = ids.flatMap((id) => board.find(id) ?? []).map((task) => taskJson(board, task));
    return { ...outcome, count: tasks.length, tasks };
  },
});

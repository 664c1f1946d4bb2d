import { hostAfter } from '../../core/files/overlay';
import type { StatusDetails } from '../../core/model/board';
import { joinPlans, type TaskPlan } from '../../core/model/change';
import { conflict, usage } from '../../core/model/errors';
import { isFinished, type Task } from '../../core/model/task';
import { splitWords } from '../../core/text/words';
import { findShelved, findTask } from '../lookup';
import type { Draft } from '../session';
import { defineVerb } from '../verb';
import { alreadyClaimed, changeTask, refuseIfHeldByAnother, unsupported, writeTask } from '../write-task';
import { checkedReferences, planDependencies, refuseCycles } from './dependencies';

const ID = 'The task';

export const add = defineVerb({
  name: 'add',
  summary: 'Add a task',
  writes: true,
  input: (s) =>
    s.object({
      title: s.text('One line'),
      id: s.optional(s.text('Its id, instead of a fresh one')),
      status: s.optional(s.text('Its status or lane, instead of the ready one')),
      phase: s.optional(s.text('Its phase, where the format has them')),
      priority: s.optional(s.text("Its priority, in the format's own words")),
      body: s.optional(s.text('Markdown')),
      depends_on: s.optional(s.texts('Tasks that it waits for')),
      labels: s.optional(s.texts('Labels or areas')),
      fields: s.optional(s.values("The format's other fields")),
    }),
  run: ({ depends_on = [], labels = [], phase, priority, fields, ...task }, session) =>
    writeTask(session, session.location(), (draft) => {
      const dependsOn = checkedReferences(draft, task.id ?? '', depends_on);
      const named = Object.entries({ phase, priority }).filter(
        (entry): entry is [string, string] => entry[1] !== undefined,
      );
      const plan = draft.planner.add({
        ...task,
        dependsOn,
        labels,
        fields: { ...Object.fromEntries(named), ...fields },
      });
      // A reference that dangled until now may name the new task.
      refuseCycles(draft.board, plan.id, dependsOn);
      return plan;
    }),
});

export const set = defineVerb({
  name: 'set',
  summary: 'Edit fields, the title and the body among them',
  writes: true,
  input: (s) =>
    s.object({ id: s.text(ID), fields: s.values('New values by field name; an empty one clears the field') }),
  run: ({ id, fields }, session) =>
    changeTask(session, id, (task, draft): TaskPlan => {
      if ('status' in fields)
        throw usage('A status has rules of its own; change it with "plainboard status".');
      const { board, planner, actor } = draft;
      const ownName = board.fields.find(({ type, settable }) => type === 'ids' && settable)?.name;
      const names = Object.keys(fields).filter((name) => name === 'depends_on' || name === ownName);
      const values = Object.fromEntries(Object.entries(fields).filter(([name]) => !names.includes(name)));
      if (names.length === 0) return planner.set(task, values);
      const refs = names.flatMap((name) => splitWords(fields[name] ?? '')).filter((ref) => ref !== '-');
      const first = planDependencies(task, refs, draft);
      if (Object.keys(values).length === 0) return first;
      const between = session.inspect(board.location, hostAfter(session.host, first.changes));
      const second = between.planner(actor).set(findTask(between, task.id), values);
      // A task that gets a new file has both changes in that one, and so gains them at once.
      const isReplaced = second.changes.some(({ kind, file }) => kind === 'delete' && file === task.file);
      const changes = first.changes.filter(({ file }) => !isReplaced || file !== task.file);
      return { ...joinPlans([{ ...first, changes }, second]), id: task.id };
    }),
});

export function planStatus(
  task: Task,
  to: string,
  { force, ...details }: StatusDetails & { readonly force?: boolean },
  { planner, actor }: Draft,
): TaskPlan {
  const plan = planner.status(task, to, details);
  if (!force) refuseIfHeldByAnother(task, actor);
  return plan;
}

export const status = defineVerb({
  name: 'status',
  summary: "Change a task's status",
  writes: true,
  input: (s) =>
    s.object({
      id: s.text(ID),
      status: s.text("The format's word for it, or a lane's title"),
      evidence: s.optional(s.text('What shows that the task is finished')),
      reason: s.optional(s.text('Why it is given up or ruled out')),
      force: s.flag("Override someone else's claim"),
    }),
  run: ({ id, status: to, ...details }, session) =>
    changeTask(session, id, (task, draft) => planStatus(task, to, details, draft)),
});

export const note = defineVerb({
  name: 'note',
  summary: 'Add a dated note or comment to a task',
  writes: true,
  input: (s) => s.object({ id: s.text(ID), text: s.text('The note') }),
  run: ({ id, text }, session) =>
    changeTask(session, id, (task, { board, planner }) => {
      if (!planner.note) throw unsupported(board, 'hold notes');
      if (text.trim() === '') throw usage('The note cannot be empty.');
      return planner.note(task, text);
    }),
});

export const rename = defineVerb({
  name: 'rename',
  summary: 'Change an id, with its references and file names',
  writes: true,
  input: (s) => s.object({ id: s.text(ID), to: s.text('Its new id') }),
  run: ({ id, to }, session) =>
    changeTask(session, id, (task, { board, planner }) => {
      if (!planner.rename) throw unsupported(board, 'change the id of a task');
      if (task.claim) throw alreadyClaimed(task.id, task.claim);
      const plan = planner.rename(task, to);
      // A reference that dangled until now may name the new id.
      refuseCycles(
        board,
        plan.id,
        task.dependencies.map(({ ref }) => ref),
      );
      return plan;
    }),
});

export const reorder = defineVerb({
  name: 'reorder',
  summary: 'Move a task before another, where the format stores order',
  writes: true,
  input: (s) =>
    s.object({ id: s.text(ID), before: s.optional(s.text('The task to precede; without it, go last')) }),
  run: ({ id, before }, session) =>
    changeTask(session, id, (task, { board, planner }) => {
      if (!planner.reorder) throw unsupported(board, 'store an order of tasks');
      return planner.reorder(task, before === undefined ? undefined : findTask(board, before));
    }),
});

export const remove = defineVerb({
  name: 'remove',
  summary: 'Archive, trash or cancel a task, as its format does; never erases',
  writes: true,
  input: (s) =>
    s.object({ id: s.text(ID), force: s.flag('Even if others depend on it or someone else holds it') }),
  run: ({ id, force }, session) =>
    changeTask(session, id, (task, { board, planner, actor }) => {
      if (!force) refuseIfHeldByAnother(task, actor);
      if (!planner.remove) throw unsupported(board, 'remove a task');
      const plan = planner.remove(task);
      const dependants = board.dependants(task).filter((dependant) => dependant !== task);
      if (dependants.length === 0) return plan;
      // Formats differ on whether a removed task still counts, so ask the board as it would be.
      const after = session.inspect(board.location, hostAfter(session.host, plan.changes));
      const stranded = dependants.filter((dependant) =>
        after
          .find(dependant.id)
          ?.dependencies.some(({ target, reason }) => target?.id === task.id && reason !== null),
      );
      const dependents = stranded.map((dependant) => dependant.id);
      if (dependents.length > 0 && !force) {
        throw conflict(
          `${dependents.join(', ')} would be left waiting for ${task.id}. Use --force to remove it anyway.`,
          {
            dependents,
          },
        );
      }
      const blocked = stranded.filter((dependant) => !isFinished(dependant)).map((dependant) => dependant.id);
      return blocked.length === 0
        ? plan
        : { ...plan, notes: [...(plan.notes ?? []), `Now blocked: ${blocked.join(', ')}`] };
    }),
});

export const restore = defineVerb({
  name: 'restore',
  summary: 'Bring back an archived or trashed task',
  writes: true,
  input: (s) =>
    s.object({
      id: s.text(ID),
      status: s.optional(s.text('The lane to put it in, where the format does not remember')),
      before: s.optional(s.text('The task to precede there')),
    }),
  run: ({ id, ...placement }, session) =>
    writeTask(session, session.location(id), ({ board, planner }) => {
      if (board.capabilities.shelf === 'none')
        throw usage('This board puts no task away. Reopen one with "plainboard status <id> <status>".');
      if (!planner.restore) throw unsupported(board, 'restore a task');
      const plan = planner.restore(findShelved(board, id), placement);
      const after = session.inspect(board.location, hostAfter(session.host, plan.changes));
      const refs = after.find(plan.id)?.dependencies.map(({ ref }) => ref) ?? [];
      refuseCycles(after, plan.id, refs);
      return plan;
    }),
});

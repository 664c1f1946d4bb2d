import { conflict, usage } from '../../../core/model/errors';
import { utcSeconds } from '../../../core/text/time';
import { findTask } from '../../../operations/lookup';
import { defineVerb } from '../../../operations/verb';
import { checkedReferences } from '../../../operations/verbs/dependencies';
import { add } from '../../../operations/verbs/edits';
import { changeTask, refuseIfHeldByAnother } from '../../../operations/write-task';
import type { WorkBoard } from '../board';
import { STATUS_NAMES } from '../fields';
import { isClosed } from '../log/fold';
import { updateFor } from '../planner';
import { describeEvent, timeOfEvent } from '../story';
import { isOpen, type WorkTask } from '../task';
import { checkedChoice, checkedLabels, checkedValues, checkTogether } from '../values';
import { readBoard } from './writing';

const OPEN_STATUSES = STATUS_NAMES.filter((status) => !isClosed(status));

export const update = defineVerb({
  name: 'worklog.update',
  summary: 'Change several things about an item, in one event',
  writes: true,
  input: (s) =>
    s.object({
      id: s.text('The item'),
      fields: s.optional(s.values('New values by field name')),
      status: s.optional(s.text('todo, in_progress or blocked')),
      add_labels: s.optional(s.texts('Labels to add')),
      del_labels: s.optional(s.texts('Labels to remove')),
      add_depends_on: s.optional(s.texts('Items that it should wait for')),
      del_depends_on: s.optional(s.texts('Items that it should no longer wait for')),
      force: s.flag("Override someone else's claim"),
    }),
  run: ({ id, fields = {}, status, force, ...sets }, session) =>
    changeTask(session, id, (found, draft) => {
      const [board, task] = [draft.board as WorkBoard, found as WorkTask];
      const { add_labels = [], del_labels = [], add_depends_on = [], del_depends_on = [] } = sets;
      const values = checkedValues(board, fields);
      if (status !== undefined) {
        values.status = checkedChoice('status for an update', status, OPEN_STATUSES);
        if (!isOpen(task)) throw conflict(`${task.id} is ${task.status}. Reopen it first.`, { id: task.id });
        if (!force) refuseIfHeldByAnother(task, draft.actor);
      }
      // A label is the same one however its accents are composed.
      const asStored = (typed: string): string =>
        task.labels.find((label) => label.normalize() === typed.normalize()) ?? typed;
      const unwanted = del_labels.map(asStored);
      if (add_labels.length + del_labels.length > 0)
        values.labels = [
          ...new Set([
            ...task.labels.filter((label) => !unwanted.includes(label)),
            ...checkedLabels(add_labels).map(asStored),
          ]),
        ];
      if (add_depends_on.length + del_depends_on.length > 0) {
        const refs = task.dependencies.map(({ ref }) => ref);
        const dropped = del_depends_on.map((ref) => (refs.includes(ref) ? ref : findTask(board, ref).id));
        const added = add_depends_on.map((ref) => (refs.includes(ref) ? ref : findTask(board, ref).id));
        values.depends_on = checkedReferences(draft, task.id, [
          ...refs.filter((ref) => !dropped.includes(ref)),
          ...added,
        ]);
      }
      if (Object.keys(values).length === 0) throw usage('Name something to change.');
      checkTogether(board, task.id, task.item.fields, values);
      return board.planner(draft.actor).update(task, updateFor(task, values));
    }),
});

export const reopen = defineVerb({
  name: 'worklog.reopen',
  summary: 'Move a closed item back to todo',
  writes: true,
  input: (s) => s.object({ id: s.text('The item') }),
  run: ({ id }, session) =>
    changeTask(session, id, (task, { planner }) => {
      if (isOpen(task as WorkTask)) throw conflict(`${task.id} is not closed.`, { id: task.id });
      return planner.status(task, 'todo', {});
    }),
});

export const addUnplanned = defineVerb({
  name: 'worklog.addUnplanned',
  summary: 'Record work that was discovered during an item',
  writes: true,
  action: {
    title: 'Add Unplanned Work',
    target: 'task',
    undoes: true,
    prompts: (_board, task) => [
      { name: 'title', kind: 'text', label: `What came up during "${task?.title}"?` },
    ],
  },
  input: (s) => s.object({ id: s.text('The item that it interrupted'), title: s.text('One line') }),
  async run({ id, title }, session) {
    const task = await add.run({ title, fields: { discovered_during: id } }, session);
    const undo = [{ title: 'Undo', verb: 'remove', input: { id: task.id } }];
    return { ...task, message: `Added "${task.title}" as unplanned work.`, undo };
  },
});

export const history = defineVerb({
  name: 'worklog.history',
  summary: "List an item's events, compacted ones included",
  writes: false,
  input: (s) => s.object({ id: s.text('The item') }),
  run({ id }, session) {
    const board = readBoard(session);
    const task = findTask(board, id) as WorkTask;
    const events = board.log.storyOf(task.item).map((event) => ({
      ...event,
      at: utcSeconds(timeOfEvent(event)),
      summary: describeEvent(board, event),
    }));
    return { id: task.id, title: task.title, events };
  },
});

import { conflict, notFound, usage } from '../../../core/model/errors';
import { isFinished } from '../../../core/model/task';
import { collapseSpace, plural } from '../../../core/text/words';
import { defineVerb } from '../../../operations/verb';
import { changeTask } from '../../../operations/write-task';
import { briefPath, createBrief, renderBrief } from '../brief';
import { findAnywhere } from '../planner';
import { planBriefNote } from '../plans/notes';
import { fieldChanges } from '../plans/set-fields';
import { Writer } from '../writer';
import { fieldsOf, listIn, parseObject, Problems } from './json-input';
import { asManifest, change, readBoard, taskOn, whenTask } from './support';

const TIER_KEYS = ['model', 'reasoning', 'exec', 'priority', 'effort'];

export const amend = defineVerb({
  name: 'manifest.amend',
  summary: 'Edit fields, and say why in the journal',
  writes: true,
  input: (s) =>
    s.object({
      id: s.text('The task'),
      fields: s.values('New values; - clears one'),
      reason: s.optional(s.text('Needed with do or done-when')),
    }),
  run({ id, fields, reason: typed = '' }, session) {
    const reason = collapseSpace(typed);
    const names = Object.keys(fields);
    if (names.length === 0) throw usage('Name at least one field to set.');
    if (reason === '' && ('do' in fields || 'done-when' in fields))
      throw usage('Changing "do" or "done-when" changes what the task is, and needs --reason.');
    return changeTask(session, id, (task, { board, planner, actor }) => {
      const plan = planner.set(task, fields);
      const title = `set ${task.id} ${names.join(', ')}: ${reason}`;
      const notes = reason === '' ? [] : [{ id: task.id, title }];
      return {
        ...new Writer(asManifest(board), actor).announcing(notes, plan),
        id: task.id,
      };
    });
  },
});

export const retier = defineVerb({
  name: 'manifest.retier',
  summary: 'Change the model, reasoning, exec, priority or effort of many tasks, all or none',
  writes: true,
  input: (s) => s.object({ batch: s.text('JSON: {"changes":[{"id", …}]}') }),
  run: ({ batch }, session) =>
    change(session, (writer) => {
      const problems = new Problems();
      const lines = new Map<string, string>();
      const edits = listIn(parseObject(batch), 'changes').flatMap(
        ({ id, ...entry }, index) =>
          problems.attempt(`changes[${index}]`, () => {
            if (typeof id !== 'string') throw usage('"id" is missing.');
            const task = taskOn(writer.board, id);
            const values = fieldsOf(entry, TIER_KEYS);
            if (lines.has(task.id)) throw usage(`${task.id} is in the batch twice.`);
            if (Object.keys(values).length === 0) throw usage(`It changes none of ${TIER_KEYS.join(', ')}.`);
            lines.set(
              task.id,
              `${task.id} ${Object.entries(values)
                .map(([name, value]) => `${name}=${value}`)
                .join(' ')}`,
            );
            return fieldChanges(writer, task, values).edits;
          }) ?? [],
      );
      problems.refuseAny();
      const title = `set --batch: ${plural(lines.size, 'task')}`;
      const note = { id: '-', title, body: [...lines.values()].join('\n') };
      const plan = writer.announcing([note], writer.rewrite(edits));
      return { ...plan, outcome: { message: note.body, ids: [...lines.keys()] } };
    }),
});

export const openBrief = defineVerb({
  name: 'manifest.openBrief',
  summary: "Find a task's brief",
  writes: false,
  action: {
    title: 'Open Brief',
    target: 'task',
    applies: whenTask(({ id }, board) => board.briefs().has(id)),
  },
  input: (s) => s.object({ id: s.text('The task') }),
  run({ id }, session) {
    const board = readBoard(session, id);
    const task = findAnywhere(board, id);
    const open = board.briefs().get(task.id);
    if (open === undefined) throw notFound(`${task.id} has no brief.`, { id: task.id });
    return { message: '', open };
  },
});

export const writeBrief = defineVerb({
  name: 'manifest.writeBrief',
  summary: 'Start a brief for a task that has none',
  writes: true,
  action: {
    title: 'Write Brief',
    target: 'task',
    applies: whenTask((task, board) => !isFinished(task) && !board.briefs().has(task.id)),
  },
  input: (s) => s.object({ id: s.text('The task') }),
  run: ({ id: typed }, session) =>
    change(
      session,
      (writer) => {
        const { board } = writer;
        const { id, block } = taskOn(board, typed);
        if (board.briefs().has(id)) throw conflict(`${id} already has a brief.`);
        const brief = createBrief(
          board,
          id,
          renderBrief({ intent: block.value('do'), doneWhen: block.value('done-when') }),
        );
        return {
          ...writer.rewrite([], { after: [brief] }),
          outcome: { message: `Started a brief for ${id}.`, open: briefPath(board, id) },
        };
      },
      { id: typed },
    ),
});

export const briefNote = defineVerb({
  name: 'manifest.briefNote',
  summary: "Add a dated line to the updates in a task's brief",
  writes: true,
  action: {
    title: 'Add Note to Brief',
    target: 'task',
    applies: whenTask(({ id, status }, board) => status !== 'forbidden' && board.briefs().has(id)),
    prompts: () => [{ name: 'text', label: 'What should whoever picks it up know?', kind: 'text' }],
  },
  input: (s) => s.object({ id: s.text('The task'), text: s.text('The note') }),
  run: ({ id, text }, session) =>
    change(
      session,
      (writer) => {
        const task = taskOn(writer.board, id);
        return {
          ...planBriefNote(writer, task, text),
          outcome: { message: `Noted in the brief of ${task.id}.`, id: task.id },
        };
      },
      { id },
    ),
});

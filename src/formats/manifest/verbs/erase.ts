import { isFinished } from '../../../core/model/task';
import { collapseSpace } from '../../../core/text/words';
import { defineVerb } from '../../../operations/verb';
import { refuseIfHeldByAnother } from '../../../operations/write-task';
import type { ManifestBoard } from '../board';
import { isTaskId } from '../ids';
import { journalLines } from '../journal';
import { findAnywhere } from '../planner';
import { isDroppable, planDrop } from '../plans/drop';
import { planForget } from '../plans/forget';
import { contentOf } from '../plans/layout-edits';
import { planMerge, planRejection } from '../plans/merge';
import type { ManifestTask } from '../task';
import { idsOf } from '../wording';
import { asManifest, change, idsGiven, tasksOn, tense, whenTask } from './support';

const MOST_SHOWN_LINES = 25;

/** The text that is about to go, for the person who is asked to agree. */
function preview(board: ManifestBoard, { id, block }: ManifestTask): string {
  const lines = contentOf(block.text).split(/\r?\n/);
  const more = lines.length > MOST_SHOWN_LINES ? [`(${lines.length - MOST_SHOWN_LINES} more lines)`] : [];
  const brief = board.briefs().get(id);
  return [...lines.slice(0, MOST_SHOWN_LINES), ...more, ...(brief ? [`and its brief, ${brief}`] : [])].join(
    '\n',
  );
}

export const drop = defineVerb({
  name: 'manifest.drop',
  summary: 'Delete unfinished tasks and their briefs; the journal keeps a note',
  writes: true,
  action: {
    title: 'Drop Task',
    target: 'task',
    erases: true,
    applies: whenTask(isDroppable),
    prompts: () => [
      { name: 'reason', label: 'Why is it dropped? The journal keeps this', kind: 'text', optional: true },
    ],
  },
  input: (s) =>
    s.object({
      id: s.optional(s.text('The task')),
      ids: s.optional(s.texts('More tasks')),
      reason: s.optional(s.text('Why')),
    }),
  run: (input, session) =>
    change(
      session,
      (writer) => {
        const tasks = tasksOn(writer.board, idsGiven(input));
        const why = input.reason?.trim() ? ` (${collapseSpace(input.reason)})` : '';
        const notes = tasks.map(({ id, title }) => ({ id, title: `dropped ${id}: ${title}${why}` }));
        const message = session.dryRun
          ? ['This erases:', ...tasks.map((task) => preview(writer.board, task))].join('\n\n')
          : `Dropped ${idsOf(tasks).join(', ')}.`;
        return {
          ...writer.announcing(notes, planDrop(writer, tasks)),
          outcome: { message, dropped: idsOf(tasks) },
        };
      },
      { id: input.id, consumesFlips: true },
    ),
});

/** A dropped task has no block any more, but can still be forgotten by its whole id. */
function idToForget(board: ManifestBoard, typed: string): string {
  const hasTrace = (): boolean =>
    board.isTaken(typed) || journalLines(board.host.files, board.layout).some(({ id }) => id === typed);
  return isTaskId(typed) && hasTrace() ? typed : findAnywhere(board, typed).id;
}

export const forget = defineVerb({
  name: 'manifest.forget',
  summary: 'Erase every trace of tasks, their history included',
  writes: true,
  action: { title: 'Forget Task', target: 'task', erases: true },
  input: (s) => s.object({ id: s.optional(s.text('The task')), ids: s.optional(s.texts('More tasks')) }),
  run: (input, session) =>
    change(
      session,
      (writer) => {
        const { board } = writer;
        const ids = new Set(idsGiven(input).map((typed) => idToForget(board, typed)));
        const plan = planForget(writer, ids);
        const summary = `${tense(session, 'Erased', 'erase')} ${[...ids].join(', ')}: ${plan.erased.join(', ')}.`;
        const blocks = session.dryRun
          ? [...ids].flatMap((id) => board.find(id) ?? board.findArchived(id) ?? [])
          : [];
        const message = [summary, ...blocks.map((task) => preview(board, task))].join('\n\n');
        return { ...plan, outcome: { message, forgotten: [...ids] } };
      },
      { id: input.id, consumesFlips: true },
    ),
});

export const merge = defineVerb({
  name: 'manifest.merge',
  summary: 'Mark a task as a duplicate of another, or record that two differ',
  writes: true,
  action: {
    title: 'Merge Duplicate Into',
    target: 'task',
    applies: whenTask((task, { tasks }) => !isFinished(task) && tasks.length > 1),
    prompts(board, task) {
      const others = asManifest(board).tasks.filter((other) => other !== task && other.state !== 'dropped');
      const options = others.map(({ id, title, status }) => ({
        value: id,
        label: title,
        detail: `${id}, ${status}`,
      }));
      return [{ name: 'survivor', label: 'Which task survives?', kind: 'pick', options }];
    },
  },
  input: (s) =>
    s.object({
      id: s.text('The duplicate'),
      survivor: s.text('The task that stays'),
      reject: s.flag('Record that they are not duplicates'),
    }),
  run: ({ id, survivor, reject }, session) =>
    change(
      session,
      ({ board, actor }) => {
        const [a, b] = [findAnywhere(board, id), findAnywhere(board, survivor)];
        if (!reject) refuseIfHeldByAnother(a, actor);
        const message = reject
          ? `${tense(session, 'Recorded', 'record')} that ${a.id} and ${b.id} differ.`
          : `${tense(session, 'Merged', 'merge')} ${a.id} into ${b.id}.`;
        const verdict = reject ? 'rejected' : 'merged';
        return {
          ...(reject ? planRejection : planMerge)(board, a, b),
          outcome: { message, a: a.id, b: b.id, verdict },
        };
      },
      { id },
    ),
});

import { isFinished } from '../../../core/model/task';
import type { Change, Plan } from '../../../core/model/change';
import { conflict } from '../../../core/model/errors';
import { refuseIfHeldByAnother } from '../../../operations/write-task';
import type { ManifestBoard } from '../board';
import { isArchive } from '../recognition';
import type { ManifestTask } from '../task';
import { idsOf, some } from '../wording';
import type { Writer } from '../writer';
import { replaceManifest, textWith } from './layout-edits';
import { consumeFlips } from './spent-flips';

export const isDroppable = (task: ManifestTask): boolean => !isFinished(task);

/** The live tasks, other than these, whose field points at one of these. */
export const pointingAt = (
  board: ManifestBoard,
  ids: ReadonlySet<string>,
  refsOf: (task: ManifestTask) => readonly string[],
): ManifestTask[] =>
  board.tasks.filter((task) => !ids.has(task.id) && refsOf(task).some((ref) => ids.has(ref)));

/** Deletes blocks, with their briefs and flips. A brief goes after its block, so that a task which stays is whole. */
export function planDrop(writer: Writer, tasks: readonly ManifestTask[]): Plan {
  const { board } = writer;
  const ids = new Set(idsOf(tasks));
  for (const task of tasks) {
    refuseIfHeldByAnother(task, writer.actor);
    const what = task.block.summary.duplicateOf === undefined ? task.status : 'a merged duplicate';
    if (!isDroppable(task))
      throw conflict(`${task.id} is ${what}, and so a record. Only "forget" erases one.`);
  }
  const dependents = idsOf(
    pointingAt(board, ids, ({ block: { summary } }) => [...summary.deps, summary.duplicateOf ?? '']),
  );
  if (dependents.length > 0)
    throw conflict(
      `${some([...ids])} cannot be dropped while these tasks depend on it: ${some(dependents)}.`,
      { dependents },
    );

  const editable = writer.editable();
  const text = textWith(editable.document, new Map(tasks.map(({ id }) => [writer.blockOf(id).section, ''])));
  const briefs = tasks.flatMap(({ id }): Change | [] => {
    const file = board.briefs().get(id);
    return file === undefined ? [] : { kind: 'delete', file };
  });
  const edit = replaceManifest(editable, text, isArchive(board.archive().text));
  return writer.rewrite([edit], { after: [...briefs, ...consumeFlips(board, ids)] });
}

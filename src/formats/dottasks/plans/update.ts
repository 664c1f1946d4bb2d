import { dirname } from 'node:path';
import type { Change, Lock, TaskPlan } from '../../../core/model/change';
import { conflict, usage } from '../../../core/model/errors';
import { utcSeconds } from '../../../core/text/time';
import type { DotBoard } from '../board';
import { rewrite } from '../canonical';
import { unknownStatusError } from '../config';
import type { Fields } from '../fields';
import { ID_PATTERN, movingPath, taskLock } from '../layout';
import type { DotTask } from '../task';

export const nowOn = ({ host }: DotBoard): string => utcSeconds(host.now());

export function lockOf(board: DotBoard, { id, file }: DotTask): Lock {
  if (!ID_PATTERN.test(id))
    throw conflict(`${file}: "${id}" is not a valid id. Rename the task first.`, { file });
  if (board.tree.live.repeatedIds.has(id)) {
    const files = board.tasks.filter((task) => task.id === id).map((task) => task.file);
    throw conflict(`Several tasks have the id ${id}: ${files.join(', ')}. Change one of them first.`, {
      files,
    });
  }
  return taskLock(board.tree.path, id, [file]);
}

/** The last steps of a change of phase that was interrupted. Any later write to the task takes them first. */
export function finishMove({ tree, host }: DotBoard, id: string): Change[] {
  const [old, mark] = [tree.leftovers.get(id)?.file, movingPath(tree.path, id)];
  const unmark: Change[] = host.files.stat(mark) ? [{ kind: 'delete', file: mark }] : [];
  return old === undefined
    ? unmark
    : [{ kind: 'delete', file: old }, { kind: 'prune', file: dirname(old) }, ...unmark];
}

/** Every write of a live task's frontmatter goes through here. */
export function planUpdate(
  board: DotBoard,
  task: DotTask,
  changed: Partial<Fields>,
  { body, path, locks = [] }: { body?: string; path?: string; locks?: Lock[] } = {},
): TaskPlan {
  const lock = lockOf(board, task);
  const fields = { ...task.fields, updated: nowOn(board), ...changed };
  const plan = rewrite(board.tree.path, task.source, fields, path, body);
  return {
    ...plan,
    id: task.id,
    changes: [...finishMove(board, task.id), ...plan.changes],
    locks: [lock, ...locks],
  };
}

export function refuseUnlessPlainStatus(board: DotBoard, status: string, id: string): void {
  const { config } = board.tree;
  const unknown = unknownStatusError(config, status);
  if (unknown) throw unknown;
  if (status === config.roles.claimed && status !== config.roles.done) {
    throw usage(`${status} records who holds the task, so it is reached with "plainboard claim ${id}".`);
  }
}

export function refuseOtherFields(names: readonly string[]): void {
  if (names[0] === undefined) return;
  throw usage(
    `"${names[0]}" cannot be set on a .tasks task. It has a title, a body, a phase and depends_on.`,
  );
}

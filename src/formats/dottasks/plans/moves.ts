import { dirname, join } from 'node:path';
import { joinPlans, type Change, type Plan, type TaskPlan } from '../../../core/model/change';
import { conflict } from '../../../core/model/errors';
import type { DotBoard } from '../board';
import { rewrite } from '../canonical';
import { archivePath, graphLock, ID_PATTERN, taskLock } from '../layout';
import { isCopyOf, type DotTask } from '../task';
import { TaskFile } from '../task-file';
import { lockOfNewId, requireFree, requireName } from './new-task';
import { finishMove, lockOf, nowOn, planUpdate } from './update';

// The writes that give a task's file another path.

const pruneAfter = (plan: TaskPlan, { file }: DotTask): TaskPlan => ({
  ...plan,
  changes: [...plan.changes, { kind: 'prune', file: dirname(file) }],
});

/** Into or out of the archive, where the field is the only record of the phase, so one that drifted is put right. */
function reshelve(board: DotBoard, task: DotTask, to: string): TaskPlan {
  const { id, file, phase } = task;
  const first: Plan =
    task.fields.phase === phase
      ? { changes: finishMove(board, id), locks: [lockOf(board, task)] }
      : planUpdate(board, task, { phase });
  const move: Plan = { changes: [{ kind: 'move', file, to }], locks: [graphLock(board.tree.path)] };
  return pruneAfter({ ...joinPlans([first, move]), id }, task);
}

export function planMove(
  board: DotBoard,
  task: DotTask,
  phase: string,
  body: string,
  isOnlyChange: boolean,
): TaskPlan {
  const path = join(board.tree.path, phase, `${task.id}.md`);
  const [copy, original] = [true, false].map((isThere) =>
    board.tasks.find((other) => other.id === task.id && (other.file === path) === isThere),
  );
  // Another tool's move was interrupted, and left both files. Only its last step remains.
  if (copy && original && isCopyOf(copy, original) && isOnlyChange) {
    const changes: Change[] = [
      { kind: 'delete', file: original.file },
      { kind: 'prune', file: dirname(original.file) },
    ];
    return { id: task.id, changes, locks: [taskLock(board.tree.path, task.id, [copy.file, original.file])] };
  }
  if (phase !== task.phase) return pruneAfter(planUpdate(board, task, { phase }, { path, body }), task);
  if (isOnlyChange && task.fields.phase === phase && finishMove(board, task.id).length === 0)
    throw conflict(`${task.id} is already in the phase ${phase}.`);
  return planUpdate(board, task, { phase }, { body });
}

export const planRemoval = (board: DotBoard, task: DotTask): TaskPlan =>
  reshelve(board, task, join(archivePath(board.tree.path), `${task.id}.md`));

export function planRestore(board: DotBoard, task: DotTask): TaskPlan {
  if (board.find(task.id)) throw conflict(`A live task already has the id ${task.id}.`);
  return reshelve(board, task, join(board.tree.path, requireName('phase', task.phase), `${task.id}.md`));
}

export function planRename(board: DotBoard, task: DotTask, id: string): TaskPlan {
  const path = join(dirname(task.file), `${id}.md`);
  // A file that was given the name already is the task's own, and so is no clash.
  if (task.file !== path || board.find(id) || !ID_PATTERN.test(id)) requireFree(board, id);
  const follow = (refs: readonly string[]): string[] => [
    ...new Set(refs.map((ref) => (board.find(ref) === task ? id : ref))),
  ];
  const dependants = board.dependants(task).filter((other) => other !== task);
  const others = joinPlans(
    dependants.map((other) => planUpdate(board, other, { depends_on: follow(other.fields.depends_on) })),
  );
  const fields = { ...task.fields, id, depends_on: follow(task.fields.depends_on), updated: nowOn(board) };
  const own = rewrite(board.tree.path, new TaskFile(path, task.source.text), fields);
  const move: Change[] = task.file === path ? [] : [{ kind: 'move', file: task.file, to: path }];
  const left = board.shelved().filter(({ fields }) => fields.depends_on.includes(task.id));
  return {
    id,
    // The id changes last, so that there is one task at each step, and a rerun still finds it.
    changes: [
      ...(ID_PATTERN.test(task.id) ? finishMove(board, task.id) : []),
      ...move,
      ...others.changes,
      ...own.changes,
    ],
    locks: [
      graphLock(board.tree.path),
      lockOfNewId(board, id),
      ...(ID_PATTERN.test(task.id) ? [lockOf(board, task)] : []),
      ...(others.locks ?? []),
    ],
    notes: [
      ...(own.notes ?? []),
      ...(others.notes ?? []),
      ...left.map(({ file }) => `Left a reference to ${task.id} in ${file}`),
    ],
  };
}

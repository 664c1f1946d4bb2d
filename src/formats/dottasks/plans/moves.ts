import { dirname, join } from 'node:path';
import { dependantsOf } from '../../../core/graph/readiness';
import { joinPlans, type Change, type TaskPlan } from '../../../core/model/change';
import { conflict } from '../../../core/model/errors';
import type { DotBoard } from '../board';
import { rewrite } from '../canonical';
import type { Fields } from '../fields';
import { archivePath, graphLock, ID_PATTERN, taskLock } from '../layout';
import { isCopyOf, type DotTask } from '../task';
import { TaskFile } from '../task-file';
import { lockOfNewId, requireFree, requireName } from './new-task';
import { lockOf, nowOn, planUpdate } from './update';

// The writes that give a task's file another path.

/** With nothing `changed`, the file moves as it is. */
function relocate(
  board: DotBoard,
  task: DotTask,
  to: string,
  changed?: Partial<Fields>,
  body?: string,
): TaskPlan {
  const plan: TaskPlan = changed
    ? planUpdate(board, task, changed, { path: to, body })
    : { id: task.id, changes: [{ kind: 'move', file: task.file, to }], locks: [lockOf(board, task)] };
  return { ...plan, changes: [...plan.changes, { kind: 'prune', file: dirname(task.file) }] };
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
  // A move that was interrupted left both files. Only its last step remains.
  if (copy && original && isCopyOf(copy, original) && isOnlyChange) {
    const changes: Change[] = [
      { kind: 'delete', file: original.file },
      { kind: 'prune', file: dirname(original.file) },
    ];
    return { id: task.id, changes, locks: [taskLock(board.tree.path, task.id, [copy.file, original.file])] };
  }
  if (phase !== task.phase) return relocate(board, task, path, { phase }, body);
  if (isOnlyChange && task.fields.phase === phase)
    throw conflict(`${task.id} is already in the phase ${phase}.`);
  return planUpdate(board, task, { phase }, { body });
}

export function planRemoval(board: DotBoard, task: DotTask): TaskPlan {
  const to = join(archivePath(board.tree.path), `${task.id}.md`);
  // In the archive the field is the only record of the phase, so one that drifted must be put right.
  const moved = relocate(
    board,
    task,
    to,
    task.fields.phase === task.phase ? undefined : { phase: task.phase },
  );
  return { ...moved, locks: [...(moved.locks ?? []), graphLock(board.tree.path)] };
}

export function planRestore(board: DotBoard, task: DotTask): TaskPlan {
  if (board.find(task.id)) throw conflict(`A live task already has the id ${task.id}.`);
  const restored = relocate(
    board,
    task,
    join(board.tree.path, requireName('phase', task.phase), `${task.id}.md`),
  );
  return { ...restored, locks: [...(restored.locks ?? []), graphLock(board.tree.path)] };
}

export function planRename(board: DotBoard, task: DotTask, id: string): TaskPlan {
  const path = join(dirname(task.file), `${id}.md`);
  // A file that was given the name already is the task's own, and so is no clash.
  if (task.file !== path || board.find(id) || !ID_PATTERN.test(id)) requireFree(board, id);
  const follow = (refs: readonly string[]): string[] => [
    ...new Set(refs.map((ref) => (board.find(ref) === task ? id : ref))),
  ];
  const dependants = (dependantsOf(board, task) as DotTask[]).filter((other) => other !== task);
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
    changes: [...move, ...others.changes, ...own.changes],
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

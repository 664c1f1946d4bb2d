import type { Board } from '../model/board';
import { isFinished, type Dependency, type State, type Task } from '../model/task';

/** The state of a task whose status says that it may be started. */
export function stateOfOpenTask(dependencies: readonly Dependency[], waitingOn?: string): State {
  if (waitingOn !== undefined) return 'waiting';
  return dependencies.every(({ reason }) => reason === null) ? 'ready' : 'blocked';
}

const byRank = (a: Task, b: Task): number => (a.rank ?? 0) - (b.rank ?? 0);

/** As `rankReady`, for a caller that may stop early. Telling whether a task is ready can mean reading files. */
export function* readyInTurn<T extends Task>(tasks: readonly T[]): Generator<T> {
  for (const task of tasks.toSorted(byRank)) if (task.state === 'ready') yield task;
}

/** The ready ones among `tasks`, best first. */
export function rankReady<T extends Task>(tasks: readonly T[]): T[] {
  return tasks.filter((task) => task.state === 'ready').sort(byRank);
}

const dependantsByBoard = new WeakMap<Board, Map<Task, Task[]>>();

/** The live tasks on the board that depend on this one directly. */
export function dependantsOf(board: Board, task: Task): readonly Task[] {
  if (board.dependants) return board.dependants.of(task);
  let index = dependantsByBoard.get(board);
  if (!index) {
    dependantsByBoard.set(board, (index = new Map<Task, Task[]>()));
    for (const dependant of board.tasks) {
      for (const { target } of dependant.dependencies) {
        if (!target) continue;
        const known = index.get(target);
        if (!known) index.set(target, [dependant]);
        else if (known.at(-1) !== dependant) known.push(dependant);
      }
    }
  }
  return index.get(task) ?? [];
}

/** As `dependantsOf`, for a caller that asks about one task only. */
export const dependantsOfOne = (board: Board, task: Task): readonly Task[] =>
  (board.possibleDependants?.(task) ?? board.tasks).filter(({ dependencies }) =>
    dependencies.some(({ target }) => target === task),
  );

/** The tasks that would become ready if this one were finished. */
export function unblockedBy(board: Board, task: Task, dependants?: readonly Task[]): Task[] {
  if (isFinished(task)) return [];
  return (dependants ?? dependantsOf(board, task)).filter(
    ({ state, dependencies }) =>
      state === 'blocked' && dependencies.every(({ reason, target }) => reason === null || target === task),
  );
}

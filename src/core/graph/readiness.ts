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

export const dependsOn =
  (task: Task) =>
  ({ dependencies }: Task): boolean =>
    dependencies.some(({ target }) => target === task);

/** As `Board.dependants`, for a caller that asks about one task only. */
export const dependantsOfOne = (board: Board, task: Task): readonly Task[] =>
  (board.possibleDependants?.(task) ?? board.tasks).filter(dependsOn(task));

/** The tasks that would become ready if this one were finished. */
export function unblockedBy(board: Board, task: Task, dependants?: readonly Task[]): Task[] {
  if (isFinished(task)) return [];
  return (dependants ?? board.dependants(task)).filter(
    ({ state, dependencies }) =>
      state === 'blocked' && dependencies.every(({ reason, target }) => reason === null || target === task),
  );
}

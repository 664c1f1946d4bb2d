import type { Board } from '../model/board';
import type { Task } from '../model/task';
import { nearest } from '../text/words';
import { cycleClosedBy } from './cycles';

/** The tasks that a dangling reference most likely meant, leaving out any that `task` could not depend on. */
export function likelyTargets(board: Board, task: Task, ref: string): Task[] {
  const present = new Set(task.dependencies.map(({ target }) => target));
  const ids = board.tasks.filter((other) => other !== task && !present.has(other)).map(({ id }) => id);
  return nearest(ref, ids)
    .flatMap((id) => board.find(id) ?? [])
    .filter((target) => !cycleClosedBy(task.id, target));
}

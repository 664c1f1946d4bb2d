import type { Board, Status } from '../core/model/board';
import { notFound, usage } from '../core/model/errors';
import type { Task } from '../core/model/task';
import { foldText } from '../core/query/filter';
import { nearest } from '../core/text/words';

/** The one task that `id` names, or starts if the board allows prefixes. */
export function matchTask<T extends Task>(
  tasks: readonly T[],
  id: string,
  allowPrefix: boolean,
): T | undefined {
  const exact = tasks.find((task) => task.id === id);
  if (exact || !allowPrefix || id === '') return exact;
  const [first, ...others] = tasks.filter((task) => task.id.startsWith(id));
  if (!first || others.length === 0) return first;
  const candidates = [first, ...others].map((task) => task.id);
  const shown = candidates.slice(0, 10).join(', ') + (candidates.length > 10 ? ', …' : '');
  throw usage(`"${id}" starts several ids: ${shown}`, { candidates });
}

/** Like `matchTask`, by the board's rules. A UUID or a ULID is a number, so its case says nothing. */
export function matchOnBoard(
  { capabilities }: Board,
  tasks: readonly Task[],
  id: string,
  allowPrefix = capabilities.idPrefixes,
): Task | undefined {
  for (const spelling of new Set(capabilities.opaqueIds ? [id, id.toLowerCase(), id.toUpperCase()] : [id])) {
    const task = matchTask(tasks, spelling, allowPrefix);
    if (task) return task;
  }
  return undefined;
}

/** The lane with this title, or with this id or eight digits of it. Case counts only where nothing else differs. */
export function matchLane<T extends Status>(lanes: readonly T[], name: string): T | undefined {
  const typed = foldText(name.trim());
  const starting = lanes.filter(({ id }) => typed.length >= 8 && id?.startsWith(typed));
  return (
    lanes.find((lane) => lane.name === name) ??
    lanes.find((lane) => foldText(lane.name) === typed) ??
    (starting.length === 1 ? starting[0] : undefined)
  );
}

/** The live task that the user means. */
export function findTask(board: Board, id: string): Task {
  const live = board.find(id);
  if (live) return live;
  // An exact id wins over a longer one that it starts, even from the archive.
  const shelved = matchOnBoard(board, board.shelved(), id, false);
  if (shelved) throw notFound(`${id} is ${shelved.shelf}.`, { id, [shelved.shelf ?? 'archived']: true });
  const hidden = board.hiddenTasks().find(({ task }) => task === id);
  if (hidden)
    throw notFound(`${id} cannot be read: ${hidden.file}: ${hidden.message}`, { id, file: hidden.file });
  const task = matchOnBoard(board, board.tasks, id);
  if (task) return task;
  const [guess] = nearest(
    id,
    board.tasks.map((known) => known.id),
  );
  throw notFound(
    `There is no task "${id}" on ${board.location.path}.${guess ? ` Did you mean ${guess}?` : ''}`,
    { id },
  );
}

export function findShelved(board: Board, id: string): Task {
  const task = matchOnBoard(board, board.shelved(), id);
  if (task) return task;
  throw notFound(`There is no archived or trashed task "${id}" on ${board.location.path}.`, { id });
}

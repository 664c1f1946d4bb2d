import type { Actor, Board, BoardLocation } from '../core/model/board';
import type { TaskPlan } from '../core/model/change';
import { BoardError, conflict } from '../core/model/errors';
import type { Claim, Task } from '../core/model/task';
import { utcSeconds } from '../core/text/time';
import { findTask } from './lookup';
import { receipt, taskJson, type Receipt, type TaskJson } from './results';
import { revisionOf } from './revision';
import type { Draft, Session, WriteOptions } from './session';

export type WrittenTask = TaskJson & Receipt & { readonly revision?: string };

/** Commits a plan about one task, once it is certain that the task reads back, and returns the task. */
export async function writeTask(
  session: Session,
  location: BoardLocation,
  plan: (draft: Draft) => TaskPlan,
  options: WriteOptions<TaskPlan> = {},
): Promise<WrittenTask> {
  const readBack = (after: Board, { id }: TaskPlan): Task => {
    const task = after.find(id) ?? after.shelved().find((shelved) => shelved.id === id);
    if (task) return task;
    const cause =
      after.loadError?.message ?? after.hiddenTasks()[0]?.message ?? 'it would not be read as a task';
    throw new BoardError('CONFLICT', `Nothing was written, because ${id} would be lost: ${cause}`, { id });
  };
  const describe = (after: Board, planned: TaskPlan): TaskJson => {
    const task = readBack(after, planned);
    return { ...taskJson(after, task), ...(session.options.expect && { revision: revisionOf(after, task) }) };
  };
  // Described before the commit: the planned board reads lazily, from files that a move then takes away.
  let described: TaskJson | undefined;
  const written = await session.write(location, plan, {
    ...options,
    check: (after, planned) => void (described = describe(after, planned)),
  });
  return {
    ...(described ?? describe(written.after(), written.plan)),
    ...receipt(session, location, written.plan.notes),
  };
}

/** `writeTask` for the live task that the user named. */
export function changeTask(
  session: Session,
  id: string,
  plan: (task: Task, draft: Draft) => TaskPlan,
  options?: WriteOptions<TaskPlan>,
): Promise<WrittenTask> {
  return writeTask(session, session.location(id), (draft) => plan(findTask(draft.board, id), draft), options);
}

export function alreadyClaimed(id: string, { by, since, until }: Claim, where = ''): BoardError {
  const time = (epochMs: number | undefined): string | null =>
    epochMs === undefined ? null : utcSeconds(epochMs);
  const term =
    until === undefined ? (since === undefined ? '' : ` since ${time(since)}`) : ` until ${time(until)}`;
  return conflict(`${id} is claimed by ${by}${where}${term}.`, {
    id,
    claimed_by: by,
    claimed_at: time(since),
    lease_until: time(until),
  });
}

export function refuseIfHeldByAnother({ id, claim }: Task, actor: Actor): void {
  if (claim && claim.by !== actor.holder) throw alreadyClaimed(id, claim);
}

export function unsupported(board: Board, what: string): BoardError {
  return new BoardError('USAGE', `A ${board.location.format} board cannot ${what}.`);
}

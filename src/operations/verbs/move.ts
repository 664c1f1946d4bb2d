import type { Actor, Board, Planner } from '../../core/model/board';
import { BoardError, orRefusal } from '../../core/model/errors';
import { isFinished, unmetDependencies, type State, type Task } from '../../core/model/task';
import { findTask } from '../lookup';
import { receipt, taskJson } from '../results';
import { defineVerb } from '../verb';
import { refuseIfHeldByAnother, type WrittenTask } from '../write-task';
import { claim, planClaim, release } from './claims';
import { status as setStatus } from './edits';

// What it means to put a task in a column, for every view that lets people do so.

type Write = { readonly verb: 'claim' | 'release' } | { readonly verb: 'status'; readonly status: string };

interface Mover {
  readonly board: Board;
  readonly planner: Planner;
  readonly actor: Actor;
}

const has = ({ statuses }: Board, status: string, wanted: State): boolean =>
  statuses.some(({ name, state }) => name === status && state === wanted);

const readyStatus = ({ statuses }: Board): string | undefined =>
  statuses.find(({ state }) => state === 'ready')?.name;

/** A person may start any task that nothing holds back, whichever status it is in: a waiting one too. */
const isFree = (board: Board, task: Task): boolean =>
  unmetDependencies(task).length === 0 &&
  (task.waitingOn === undefined || has(board, task.status, 'waiting'));

const isRefused = (plan: () => unknown): boolean => orRefusal(plan) instanceof BoardError;

/** The statuses that the rules lead through from one to another, the last included; or nothing if they do not. */
function routeOf(board: Board, from: string, to: string): string[] | undefined {
  const allows = (status: string, next: string): boolean => !board.transitionError({ id: '', status }, next);
  if (from === to || allows(from, to)) return [to];
  // Passing through the ready status claims nothing and finishes nothing, so it is tried first.
  const ways = [readyStatus(board) ?? to, ...board.statuses.map(({ name }) => name)];
  const routes = new Map<string, string[]>([[from, []]]);
  for (const [status, route] of routes)
    for (const next of ways)
      if (!routes.has(next) && allows(status, next)) routes.set(next, [...route, next]);
  return routes.get(to);
}

/** The moves that the rules allow, but leave no way back from. */
export function oneWayMoves(board: Board): [from: string, to: string][] {
  const names = board.statuses.map(({ name }) => name);
  return names.flatMap((status) =>
    names
      .filter((to) => !board.transitionError({ id: '', status }, to) && !routeOf(board, to, status))
      .map((to): [string, string] => [status, to]),
  );
}

/** Entering active work is a claim, and taking one's own task back to the ready status a release. */
function writesOf({ board, planner, actor }: Mover, task: Task, to: string, wasHeld?: boolean): Write[] {
  const isReturn = wasHeld !== undefined;
  const isActive = has(board, to, 'active');
  const isMine = task.claim?.by === actor.holder;
  const arrive: Write = { verb: 'status', status: to };
  const holds = wasHeld ?? (isActive && (isMine || task.status === to || !has(board, task.status, 'active')));
  if (isMine && !holds) {
    const endsClaim = to === readyStatus(board) || (isReturn && (board.capabilities.leases || isActive));
    if (endsClaim) return [{ verb: 'release' }, arrive];
  }
  // Some formats enter active work only by a claim.
  const mustClaim = isReturn && isActive && isRefused(() => planner.status(task, to, {}));
  if (isMine || !(holds || mustClaim)) return [arrive];
  // And some reopen a finished task only by its status.
  const ready = readyStatus(board);
  const mustReopen =
    ready !== undefined &&
    isFinished(task) &&
    (isReturn || isFree(board, task)) &&
    !board.transitionError(task, to) &&
    isRefused(() => planner.claim(task, { force: true }));
  return [...(mustReopen ? [{ verb: 'status', status: ready } as const] : []), { verb: 'claim' }, arrive];
}

/** Why the task may not be moved to this status, if it may not. */
export function moveRefusal(board: Board, actor: Actor, task: Task, to: string): BoardError | undefined {
  const planner = board.planner(actor);
  return orRefusal(() => {
    refuseIfHeldByAnother(task, actor);
    const [first] = task.status === to ? [] : writesOf({ board, planner, actor }, task, to);
    if (first?.verb === 'claim') planClaim(task, { planner }, { force: isFree(board, task) });
    return board.transitionError(task, to);
  });
}

export const move = defineVerb({
  name: 'move',
  summary: 'Put a task in a column: claim it, release it or change its status, as that requires',
  writes: true,
  input: (s) =>
    s.object({
      id: s.text('The task'),
      status: s.optional(s.text('The column; without it, claim the task wherever that takes it')),
      lease: s.optional(s.text('How long a claim lasts')),
      evidence: s.optional(s.text('What shows that the task is finished')),
      reason: s.optional(s.text('Why it is given up or ruled out')),
      was_held: s.flag(
        'Given when a move is taken back, by any way that the rules allow: whether it was claimed',
      ),
    }),
  async run(
    { id, status: to, lease, was_held, ...details },
    session,
  ): Promise<WrittenTask & { claimed: boolean }> {
    const location = session.location(id);
    const actor = session.actor(location);
    const read = (): [Board, Task] => {
      const board = session.read(location);
      return [board, findTask(board, id)];
    };
    let [board, task] = read();
    const take = (): Promise<WrittenTask> =>
      claim.run(
        { id, lease, force: was_held !== undefined || isFree(board, task) },
        session,
      ) as Promise<WrittenTask>;
    if (to === undefined) return { ...(await take()), claimed: true };

    // Where the rules leave no way back, the write itself is refused and says why.
    const route = (was_held !== undefined && routeOf(board, task.status, to)) || [to];
    const results: WrittenTask[] = [];
    let claimed = false;
    for (const stop of route) {
      if (results.length > 0) [board, task] = read();
      const mover = { board, planner: board.planner(actor), actor };
      for (const write of writesOf(mover, task, stop, stop === to ? was_held : false)) {
        if (write.verb === 'claim') results.push(await take());
        else if (write.verb !== 'status') results.push(await release.run({ id }, session));
        else if (write.status !== (results.at(-1) ?? task).status)
          results.push(await setStatus.run({ id, status: write.status, ...details }, session));
        claimed ||= write.verb === 'claim';
      }
    }
    const notes = results.flatMap((result) => result.notes ?? []);
    return { ...(results.at(-1) ?? taskJson(board, task)), ...receipt(session, location, notes), claimed };
  },
});

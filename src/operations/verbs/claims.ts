import { readyInTurn } from '../../core/graph/readiness';
import type { Board, ClaimTerms } from '../../core/model/board';
import type { TaskPlan } from '../../core/model/change';
import { BoardError, conflict, notFound, orRefusal, usage } from '../../core/model/errors';
import { isFinished, unmetDependencies, type Task } from '../../core/model/task';
import { taskFilter } from '../../core/query/board-search';
import { parseDuration } from '../../core/text/time';
import { findTask } from '../lookup';
import type { Draft, Session } from '../session';
import { claimLockForWorktrees, takenElsewhere } from '../sibling-claims';
import { defineVerb } from '../verb';
import { alreadyClaimed, changeTask, refuseIfHeldByAnother, writeTask } from '../write-task';

const LEASE = 'How long the lease lasts, such as 90s, 30m or 2h';

function leaseMsOf(lease: string | undefined): number | undefined {
  const leaseMs = lease === undefined ? undefined : parseDuration(lease);
  if (lease !== undefined && leaseMs === undefined)
    throw usage(`"${lease}" is not a length of time such as 90s, 30m or 2h.`);
  return leaseMs;
}

/** Throws if another worktree's copy of the board has the task taken. */
function siblingGuard(session: Session, board: Board): (task: Task) => void {
  const takenOf = takenElsewhere(session, board);
  return (task) => {
    const taken = takenOf(task);
    if (!taken) return;
    const where = ` in the worktree ${taken.worktree}${taken.branch ? ` (${taken.branch})` : ''}`;
    throw taken.theirs.claim
      ? alreadyClaimed(task.id, taken.theirs.claim, where)
      : conflict(`${task.id} is ${isFinished(taken.theirs) ? 'finished' : 'in progress'}${where}.`);
  };
}

export function planClaim(
  task: Task,
  { planner }: Pick<Draft, 'planner'>,
  terms: ClaimTerms = {},
  guard?: (task: Task) => void,
): TaskPlan {
  if (task.claim) throw alreadyClaimed(task.id, task.claim);
  guard?.(task);
  const plan = planner.claim(task, terms);
  if (terms.force) return plan;
  const unmet = unmetDependencies(task).map(({ ref }) => ref);
  if (unmet.length > 0)
    throw conflict(`${task.id} is blocked by ${unmet.join(', ')}.`, { blocked_by: unmet });
  if (task.waitingOn !== undefined)
    throw conflict(`${task.id} is waiting: ${task.waitingOn}`, { waiting_on: task.waitingOn });
  return plan;
}

/** Ready tasks that match, best first, with those in the board's scope before the rest. */
function* candidatesOn(board: Board, phase: string | undefined, filter: string | undefined): Generator<Task> {
  const matches = taskFilter(board, filter);
  const outOfScope: Task[] = [];
  for (const task of readyInTurn(board.tasks)) {
    if ((phase ?? task.phase) !== task.phase || !matches(task)) continue;
    if (board.scope?.includes(task) === false) outOfScope.push(task);
    else yield task;
  }
  yield* outOfScope;
}

/** Claims the first of `candidates` that can be had, preferring one that no other writer has locked. */
function planFirstClaim(
  candidates: Iterable<Task>,
  draft: Draft,
  claimOne: (task: Task) => TaskPlan,
): TaskPlan {
  let locked: TaskPlan | undefined;
  let refusal: BoardError | undefined;
  for (const task of candidates) {
    const plan = orRefusal(() => claimOne(task));
    if (plan instanceof BoardError) refusal ??= plan;
    else if (plan.locks?.some(({ path }) => draft.busyLocks.has(path))) locked ??= plan;
    else return plan;
  }
  if (locked) return locked;
  if (refusal && refusal.code !== 'CONFLICT') throw refusal;
  throw notFound(
    `Nothing is ready to claim on ${draft.board.location.path}.${refusal ? ` ${refusal.message}` : ''}`,
  );
}

export const claim = defineVerb({
  name: 'claim',
  summary: 'Take the given task, or the best ready one',
  writes: true,
  input: (s) =>
    s.object({
      id: s.optional(s.text('The task; without it, the best ready one')),
      phase: s.optional(s.text('Choose only within this phase')),
      filter: s.optional(s.text('Choose only among tasks that match this query')),
      lease: s.optional(s.text(LEASE)),
      force: s.flag("Take the given task although it is blocked or waiting; never overrides someone's claim"),
    }),
  run({ id, phase, filter, lease, force }, session) {
    const location = session.location(id);
    const terms = { leaseMs: leaseMsOf(lease), force };
    const plan = (draft: Draft): TaskPlan => {
      const { board } = draft;
      const guard = siblingGuard(session, board);
      const claimOne = (task: Task): TaskPlan => planClaim(task, draft, terms, guard);
      if (id !== undefined) return claimOne(findTask(board, id));
      return planFirstClaim(candidatesOn(board, phase, filter), draft, claimOne);
    };
    const lockFirst = claimLockForWorktrees(location, session.host);
    return writeTask(session, location, plan, { lockFirst, avoidsBusyLocks: id === undefined });
  },
});

export const renew = defineVerb({
  name: 'renew',
  summary: 'Extend your claim on a task',
  writes: true,
  input: (s) => s.object({ id: s.text('The task'), lease: s.optional(s.text(LEASE)) }),
  run: ({ id, lease }, session) =>
    changeTask(session, id, (task, { planner, actor }) => {
      if (!task.claim)
        throw conflict(`${task.id} has no live claim to renew. Claim it again.`, { id: task.id });
      refuseIfHeldByAnother(task, actor);
      return planner.renew(task, { leaseMs: leaseMsOf(lease) });
    }),
});

export const release = defineVerb({
  name: 'release',
  summary: 'Give a task back',
  writes: true,
  input: (s) => s.object({ id: s.text('The task'), force: s.flag("Free someone else's claim") }),
  run: ({ id, force }, session) =>
    changeTask(session, id, (task, { planner, actor }) => {
      if (!force) refuseIfHeldByAnother(task, actor);
      return planner.release(task);
    }),
});

import { join, relative } from 'node:path';
import { branchOf, checkoutAt, enclosingCheckout, siblingWorktrees } from '../core/files/checkout';
import { rankReady } from '../core/graph/readiness';
import type { Board, BoardLocation } from '../core/model/board';
import type { Lock } from '../core/model/change';
import type { Format } from '../core/model/format';
import type { Host } from '../core/model/host';
import { lazy } from '../core/model/lazy';
import { isFinished, type Task } from '../core/model/task';
import type { Session } from './session';

/** The same board, as another worktree of the repository has it. */
export interface SiblingCopy {
  readonly location: BoardLocation;
  readonly worktree: string;
  readonly branch: string | undefined;
}

export function siblingCopies(format: Format, location: BoardLocation, host: Host): SiblingCopy[] {
  const checkout = enclosingCheckout(host.files, location.root);
  if (!checkout) return [];
  return siblingWorktrees(host.files, checkout).flatMap((worktree) => {
    const copy = format.at(join(worktree, relative(checkout.root, location.path)), host);
    const sibling = checkoutAt(host.files, worktree);
    return copy && sibling && copy.path !== location.path
      ? { location: copy, worktree, branch: branchOf(host.files, sibling) }
      : [];
  });
}

/** Makes claims in all worktrees of a repository take turns. */
export function claimLockForWorktrees(location: BoardLocation, host: Host): Lock[] {
  const checkout = enclosingCheckout(host.files, location.root);
  if (!checkout || siblingWorktrees(host.files, checkout).length === 0) return [];
  return [
    { path: join(checkout.commonDir, 'plainboard-claim.lock'), protocol: 'folder', guards: 'everything' },
  ];
}

/** A sibling's version of a task, if it holds it, or has newly begun or finished it. An older version only predates ours. */
export function takenIn(sibling: Board, board: Board, task: Task): Task | undefined {
  const theirs = sibling.find(task.id) ?? sibling.resolve(task.id);
  if (!theirs) return undefined;
  const isAhead = isFinished(theirs) ? !isFinished(task) : theirs.state === 'active' && task.state !== 'active';
  if (!theirs.claim && !isAhead) return undefined;
  const isOlder = (sibling.facts(theirs).updated ?? Infinity) < (board.facts(task).updated ?? 0);
  return isOlder ? undefined : theirs;
}

export interface Taken extends SiblingCopy {
  /** The task as that worktree has it. */
  readonly theirs: Task;
}

/** Tells which other worktree, if any, holds or has newly finished a task. Each is read when first needed. */
export function takenElsewhere(session: Session, board: Board): (task: Task) => Taken | undefined {
  const { location, capabilities } = board;
  const copies = capabilities.copyPerWorktree
    ? siblingCopies(session.format(location.format), location, session.host)
    : [];
  const siblings = copies.map((copy) => ({ copy, read: lazy(() => session.inspect(copy.location)) }));
  return (task) => {
    for (const { copy, read } of siblings) {
      const theirs = takenIn(read(), board, task);
      if (theirs) return { ...copy, theirs };
    }
    return undefined;
  };
}

/** The ready tasks that a claim could take, best first. */
export function claimable(session: Session, board: Board): Task[] {
  const taken = takenElsewhere(session, board);
  return rankReady(board.tasks).filter((task) => !taken(task));
}

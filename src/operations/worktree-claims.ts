import { basename } from 'node:path';
import { branchOf, checkoutAt, enclosingCheckout, siblingWorktrees } from '../core/files/checkout';
import type { Board, BoardLocation } from '../core/model/board';
import type { Format } from '../core/model/format';
import type { Host } from '../core/model/host';
import { isFinished, type Claim, type Task } from '../core/model/task';
import { siblingCopies, takenIn } from './sibling-claims';

/** A claim, with the branch of the worktree in which it was taken. */
export interface PlacedClaim extends Claim {
  readonly branch?: string;
  /** It is in another worktree's copy of the board, and can be renewed or released only there. */
  readonly isElsewhere?: boolean;
}

/** What the other worktrees of a repository have claimed. It reads none of this worktree's own board. */
export class WorktreeClaims {
  private readonly copies: readonly { board: Board; branch: string; claimed: readonly Task[] }[];
  /** By the name that a worktree adds to the logins of those who work in it. */
  private readonly branches = new Map<string, string | undefined>();

  constructor(format: Format, location: BoardLocation, host: Host) {
    const { files } = host;
    this.copies = siblingCopies(format, location, host).map((copy) => {
      const board = format.read(copy.location, host);
      const branch = copy.branch ?? basename(copy.worktree);
      return { board, branch, claimed: board.tasks.filter(({ claim }) => claim) };
    });
    const own = enclosingCheckout(files, host.cwd);
    for (const root of own ? siblingWorktrees(files, own) : []) {
      const checkout = checkoutAt(files, root);
      if (checkout) this.branches.set(basename(checkout.gitDir), branchOf(files, checkout));
    }
  }

  /** The claims that views should show in place of these tasks' own. */
  on(board: Board, now: number): Map<Task, PlacedClaim> {
    const claims = new Map<Task, PlacedClaim>();
    if (!board.capabilities.copyPerWorktree && this.branches.size > 0) {
      // All worktrees share this board, so only the holder's name tells where a claim came from.
      for (const task of board.tasks) {
        const branch = this.branches.get(task.claim?.by.split(/[+@]/)[1] ?? '');
        if (task.claim && branch !== undefined) claims.set(task, { ...task.claim, branch });
      }
    }
    for (const { board: copy, branch, claimed } of this.copies) {
      for (const { id, claim } of claimed) {
        const task = board.find(id);
        const isFree = task && !task.claim && !isFinished(task);
        if (claim && (claim.until ?? Infinity) > now && isFree && takenIn(copy, board, task))
          claims.set(task, { ...claim, branch, isElsewhere: true });
      }
    }
    return claims;
  }
}

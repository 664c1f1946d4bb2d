import { basename } from 'node:path';
import { branchOf, checkoutAt, enclosingCheckout } from '../core/files/checkout';
import type { Board, BoardLocation } from '../core/model/board';
import type { Format } from '../core/model/format';
import type { Host } from '../core/model/host';
import { isFinished, type Claim, type Task } from '../core/model/task';
import { claimPlaces, isStillHeld, type ClaimPlace } from './claim-places';
import { siblingCopies, takenIn } from './sibling-claims';

/** A claim, with the branch of the worktree in which it was taken. */
export interface PlacedClaim extends Claim {
  readonly branch?: string;
  /** It is in another worktree's copy of the board, and can be renewed or released only there. */
  readonly isElsewhere?: boolean;
}

/** Stands for the holder of a task that a branch has begun or finished with no claim. */
const unclaimed = (task: Task): Claim => ({ by: isFinished(task) ? 'finished' : 'begun' });

/** What the other worktrees of a repository have taken. It reads none of this worktree's own board. */
export class WorktreeClaims {
  private readonly copies: readonly { board: Board; branch: string }[];
  private readonly places: readonly (ClaimPlace & { branch: string })[];

  constructor(format: Format, location: BoardLocation, host: Host) {
    const { files } = host;
    this.copies = siblingCopies(format, location, host).map((copy) => ({
      board: format.read(copy.location, host),
      branch: copy.branch ?? basename(copy.worktree),
    }));
    const own = enclosingCheckout(files, host.cwd);
    this.places = (own ? claimPlaces(files, own) : []).flatMap((place) => {
      const checkout = place.worktree !== own?.root && checkoutAt(files, place.worktree);
      return checkout ? { ...place, branch: branchOf(files, checkout) ?? basename(checkout.root) } : [];
    });
  }

  /** The claims that views should show in place of these tasks' own. */
  on(board: Board, now: number): Map<Task, PlacedClaim> {
    const claims = new Map<Task, PlacedClaim>();
    for (const place of board.capabilities.copyPerWorktree ? [] : this.places) {
      const task = board.find(place.id);
      if (task?.claim && isStillHeld(board, place)) claims.set(task, { ...task.claim, branch: place.branch });
    }
    for (const { board: copy, branch } of this.copies) {
      for (const task of board.tasks) {
        const theirs = task.claim || isFinished(task) ? undefined : takenIn(copy, board, task);
        const claim = theirs && (theirs.claim ?? unclaimed(theirs));
        if (claim && (claim.until ?? Infinity) > now)
          claims.set(task, { ...claim, branch, isElsewhere: true });
      }
    }
    return claims;
  }
}

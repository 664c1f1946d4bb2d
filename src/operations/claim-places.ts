import { join } from 'node:path';
import { enclosingCheckout, siblingWorktrees, type Checkout } from '../core/files/checkout';
import type { Board } from '../core/model/board';
import { editFile, type Change } from '../core/model/change';
import { BoardError, orRefusal } from '../core/model/errors';
import type { Files } from '../core/model/files';
import type { Host } from '../core/model/host';
import { editBetween } from '../core/text/edits';

// A board that all worktrees share says who holds a task, but not where. That is kept in git's own directory.

export interface ClaimPlace {
  readonly id: string;
  readonly holder: string;
  readonly worktree: string;
}

const recordOf = ({ commonDir }: Checkout): string => join(commonDir, 'plainboard-claims.tsv');

export function claimPlaces(files: Files, checkout: Checkout): ClaimPlace[] {
  const file = orRefusal(() => files.read(recordOf(checkout)));
  const lines = file instanceof BoardError ? [] : (file?.text.matchAll(/^(.+?)\t(.+?)\t(.+)$/gm) ?? []);
  return Array.from(lines, ([, id = '', holder = '', worktree = '']) => ({ id, holder, worktree }));
}

export const isStillHeld = (board: Board, { id, holder }: ClaimPlace): boolean =>
  board.find(id)?.claim?.by === holder;

/** Notes that these tasks are being claimed in this worktree, and forgets the claims that have ended. */
export function placeClaims(board: Board, ids: readonly string[], holder: string, host: Host): Change[] {
  const { files } = host;
  const own = enclosingCheckout(files, host.cwd);
  const isSameRepository = own?.commonDir === enclosingCheckout(files, board.location.root)?.commonDir;
  if (!own || !isSameRepository || siblingWorktrees(files, own).length === 0) return [];
  const text = [
    ...claimPlaces(files, own).filter((place) => isStillHeld(board, place)),
    ...ids.map((id) => ({ id, holder, worktree: own.root })),
  ]
    .map((place) => `${place.id}\t${place.holder}\t${place.worktree}\n`)
    .join('');
  const file = recordOf(own);
  const old = orRefusal(() => files.read(file));
  // A damaged record costs a branch name, and must not stop a claim.
  if (old instanceof BoardError) return [];
  return [old ? editFile(file, editBetween(old.text, text)) : { kind: 'create', file, text }];
}

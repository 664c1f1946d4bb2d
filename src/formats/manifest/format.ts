import { join } from 'node:path';
import { checkoutAt, enclosingCheckout } from '../../core/files/checkout';
import type { BoardLocation } from '../../core/model/board';
import { conflict } from '../../core/model/errors';
import type { Host } from '../../core/model/host';
import type { FormatPlugin } from '../../operations/plugin';
import { ManifestBoard } from './board';
import { FORMAT_VERSION } from './document';
import { gitSetUp } from './git-files';
import { holderName, identityOf } from './holders';
import { hooks } from './hooks';
import { layoutOf } from './layout';
import { readOverlay } from './overlay';
import { isManifest, titleLine } from './recognition';
import {
  derivedRoot,
  existingManifests,
  folderOfManifest,
  LOCAL_MANIFEST,
  manifestNames,
  pinnedRoot,
  refuseEscapeFromScratch,
} from './root';
import { SUMMARY } from './summary';

const NAME = SUMMARY.name;

function boardIn(root: string, host: Host): BoardLocation | undefined {
  const candidates = existingManifests(root, host).map((path) => ({ format: NAME, path, root }));
  // What is read here is kept for the board, which needs the flips to be read first.
  if (candidates[0]) readOverlay(host.files, layoutOf(candidates[0]));
  return candidates.find(({ path }) => isManifest(path, host));
}

/** The board that a folder's own manifest stands for, which in a linked worktree is the main worktree's. */
export const boardFor = (folder: string, host: Host): BoardLocation | undefined =>
  boardIn(checkoutAt(host.files, folder) ? derivedRoot(folder, host) : folder, host);

export const manifest: FormatPlugin = {
  ...SUMMARY,
  identity: identityOf,
  holderName,
  read: (location, host) => new ManifestBoard(location, host),

  locate(folder, host) {
    const pin = pinnedRoot(host);
    if (pin !== undefined) return [boardIn(pin, host) ?? []].flat();
    const board = boardFor(folder, host);
    // Within a checkout only the top folder is a root.
    if (!board || (enclosingCheckout(host.files, folder)?.root ?? folder) !== folder) return [];
    refuseEscapeFromScratch(board.root, host);
    return [board];
  },

  at(path, host) {
    const folder = folderOfManifest(path, host);
    const board = folder === undefined ? undefined : boardFor(folder, host);
    return board?.path === path || board?.root !== folder ? board : undefined;
  },

  redirect(file, host) {
    const folder = folderOfManifest(file, host);
    if (folder === undefined || !isManifest(file, host)) return undefined;
    const board = boardIn(pinnedRoot(host) ?? derivedRoot(folder, host), host);
    if (!board || board.path === file) return undefined;
    const why =
      board.root === folder
        ? 'Another manifest comes first'
        : "Every worktree and folder uses the main worktree's manifest";
    return { message: `This file is not the board. ${why}: ${board.path}`, to: board.path };
  },

  create(folder, { shared }, host) {
    const pin = pinnedRoot(host);
    const root = pin ?? derivedRoot(folder, host);
    if (pin === undefined) refuseEscapeFromScratch(root, host);
    const [existing] = existingManifests(root, host);
    if (existing !== undefined) {
      const what = isManifest(existing, host)
        ? 'is already a board'
        : "belongs to another tool, and would hide a new manifest from the format's other tools";
      throw conflict(`${existing} ${what}.`, { file: existing });
    }
    const path = join(root, (shared ? manifestNames(host)[0] : undefined) ?? LOCAL_MANIFEST);
    const text = `${titleLine(root)}\n<!-- board-format: ${FORMAT_VERSION} -->\n`;
    const location = { format: NAME, path, root };
    return { location, changes: [...gitSetUp(location, host), { kind: 'create', file: path, text }] };
  },

  verbs: async () => (await import('./verbs')).verbs,
  hooks,
  teamwork: async () => (await import('./teamwork')).teamwork,
  dialect: async () => (await import('./commands')).dialect,
};

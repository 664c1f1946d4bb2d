import { basename, dirname, join, relative, sep } from 'node:path';
import { checkoutAt, enclosingCheckout } from '../../core/files/checkout';
import { ensureLines } from '../../core/files/line-files';
import type { BoardLocation } from '../../core/model/board';
import { BoardError, conflict, orRefusal } from '../../core/model/errors';
import type { Host } from '../../core/model/host';
import { collapseSpace } from '../../core/text/words';
import type { FormatPlugin } from '../../operations/plugin';
import { ManifestBoard } from './board';
import { FORMAT_VERSION, parseDocument } from './document';
import { holderName, identityOf } from './holders';
import { layoutOf } from './layout';
import { readOverlay } from './overlay';
import {
  derivedRoot,
  existingManifests,
  folderOfManifest,
  LOCAL_MANIFEST,
  manifestNames,
  pinnedRoot,
  refuseEscapeFromScratch,
} from './root';

const NAME = 'manifest';

/** Most files named TASKS.md belong to other tools, so a manifest is known by what it holds. */
function isManifest(path: string, { files }: Host): boolean {
  const document = orRefusal(() => files.parsed(path, parseDocument));
  // What cannot be read cannot be told apart, and a board must not vanish unexplained.
  if (!document || document instanceof BoardError) return document !== undefined;
  const { sections, preamble, version, isTooLarge } = document;
  if (version || isTooLarge || sections.some(({ block }) => block.header && block.header.kind !== 'ghost'))
    return true;
  if (preamble.includes('<!-- Task board manifest v1.') || document.legacy().length > 0) return true;
  // A board from before the version line, all of whose tasks have been archived.
  const archive = orRefusal(() => files.read(join(dirname(path), 'TASKS_ARCHIVE.md')));
  return (
    !(archive instanceof BoardError) &&
    archive?.text.startsWith('# Tasks Archive: ') === true &&
    /^\s*(?:# Tasks: |$)/.test(preamble)
  );
}

function boardIn(root: string, host: Host): BoardLocation | undefined {
  const candidates = existingManifests(root, host).map((path) => ({ format: NAME, path, root }));
  // What is read here is kept for the board, which needs the flips to be read first.
  if (candidates[0]) readOverlay(host.files, layoutOf(candidates[0]));
  return candidates.find(({ path }) => isManifest(path, host));
}

/** The board that a folder's own manifest stands for, which in a linked worktree is the main worktree's. */
const boardFor = (folder: string, host: Host): BoardLocation | undefined =>
  boardIn(checkoutAt(host.files, folder) ? derivedRoot(folder, host) : folder, host);

export const manifest: FormatPlugin = {
  name: NAME,
  title: 'Task manifest',
  summary:
    'One TASKS.md with a block for each task, shared by every worktree; made for agents working side by side.',
  placement: 'root',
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
    const text = `# Tasks: ${collapseSpace(basename(root))}\n<!-- board-format: ${FORMAT_VERSION} -->\n`;
    const journal = `${relative(root, dirname(path)).replaceAll(sep, '/')}/journal/*.jsonl merge=union`;
    return {
      location: { format: NAME, path, root },
      changes: [
        ...ensureLines(host.files, join(root, '.gitignore'), ['.local/']),
        ...(shared ? ensureLines(host.files, join(root, '.gitattributes'), [journal]) : []),
        { kind: 'create', file: path, text },
      ],
    };
  },

  verbs: () => Promise.resolve([]),
  dialect: () => Promise.resolve({ commands: [] }),
};

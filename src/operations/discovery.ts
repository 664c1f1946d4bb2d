import { basename, dirname, resolve } from 'node:path';
import { checkoutAt } from '../core/files/checkout';
import { ancestors, isWithin } from '../core/files/paths';
import type { BoardLocation } from '../core/model/board';
import { BoardError, orRefusal } from '../core/model/errors';
import type { Format } from '../core/model/format';
import type { Host } from '../core/model/host';

const DEEPEST_SEARCHED_FOLDER = 3;
const UNSEARCHED_FOLDERS = new Set([
  'node_modules',
  'vendor',
  'target',
  'dist',
  'build',
  'out',
  'venv',
  '__pycache__',
]);

export interface Project {
  readonly root: string;
  readonly boards: readonly BoardLocation[];
}

export type Locator = Pick<Format, 'placement' | 'locate'>;

const locateAll = (formats: readonly Locator[], folder: string, host: Host): BoardLocation[] =>
  formats.flatMap((format) => format.locate(folder, host));

const placed = (formats: readonly Locator[], placement: Format['placement']): Locator[] =>
  formats.filter((format) => format.placement === placement);

/**
 * The boards in and below a folder, nearest first, leaving out hidden folders, build output and the insides of
 * boards. It looks no further than it is asked to.
 */
export function* boardsBelow(
  formats: readonly Locator[],
  top: string,
  host: Host,
  { nestedCheckouts = false } = {},
): Generator<BoardLocation, undefined> {
  const found = new Set<string>();
  // An array iterates over members added meanwhile, so it is also the queue.
  const folders = formats.length > 0 ? [{ folder: top, level: 0 }] : [];
  for (const { folder, level } of folders) {
    const entries = orRefusal(() => host.files.list(folder));
    if (entries instanceof BoardError) continue;
    if (!nestedCheckouts && folder !== top && entries.some(({ name }) => name === '.git')) continue;
    for (const board of locateAll(formats, folder, host))
      if (found.size < found.add(board.path).size) yield board;
    if (found.has(folder) || level === DEEPEST_SEARCHED_FOLDER) continue;
    for (const { kind, name, path } of entries)
      if (kind === 'folder' && !name.startsWith('.') && !UNSEARCHED_FOLDERS.has(name) && !found.has(path))
        folders.push({ folder: path, level: level + 1 });
  }
}

/** The nearest project: the first folder upwards that is a git checkout or has a board of its own. */
export function projectAround(formats: readonly Locator[], start: string, host: Host): Project {
  const rooted = placed(formats, 'root');
  const floating = placed(formats, 'anywhere');
  const project = (root: string): Project => {
    const boards = [...locateAll(rooted, root, host), ...boardsBelow(floating, root, host)];
    // A board that we stand in or beside counts however deep it lies.
    for (const folder of root === start ? [] : ancestors(start)) {
      if (folder === root) break;
      boards.push(
        ...locateAll(floating, folder, host).filter(
          ({ path }) => !boards.some((known) => known.path === path),
        ),
      );
    }
    return { root, boards };
  };
  let holderOfEnclosingBoard: string | undefined;
  for (const folder of ancestors(start)) {
    if (checkoutAt(host.files, folder)) return project(folder);
    if (locateAll(rooted, folder, host).some(({ root }) => root === folder)) return project(folder);
    if (floating.some((format) => format.locate(dirname(folder), host).some(({ path }) => path === folder))) {
      holderOfEnclosingBoard ??= dirname(folder);
    }
  }
  return project(holderOfEnclosingBoard ?? start);
}

/** The boards that `--board` could mean: by path, by the folder that holds them, or else by format. */
export function boardsNamed(formats: readonly Format[], name: string, host: Host): readonly BoardLocation[] {
  const path = resolve(host.cwd, name);
  const there = host.files.stat(path) ? boardsAt(formats, path, host) : [];
  if (there.length > 0) return there;
  return projectAround(formats, host.cwd, host).boards.filter(({ format }) => format === name);
}

function boardsAt(formats: readonly Format[], path: string, host: Host): readonly BoardLocation[] {
  // The board itself may be a link, and is known by the link's name.
  const spelled = resolve(host.files.realPath(dirname(path)), basename(path));
  const exact = formats.flatMap((format) => format.at(spelled, host) ?? []);
  if (exact.length > 0 || host.files.stat(path)?.kind !== 'folder') return exact;
  const real = host.files.realPath(path);
  const { root, boards } = projectAround(formats, real, host);
  return boards.filter((board) => root === real || isWithin(board.path, real));
}

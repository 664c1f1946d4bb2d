import { dirname, join } from 'node:path';
import { ancestors, isWithin } from '../../src/core/files/paths';
import type { BoardLocation } from '../../src/core/model/board';
import { BoardError, orRefusal } from '../../src/core/model/errors';
import type { Format } from '../../src/core/model/format';
import type { Host } from '../../src/core/model/host';
import { boardsBelow, projectAround, type Locator } from '../../src/operations/discovery';

export interface FoundBoard {
  readonly location: BoardLocation;
  /** Where a terminal would stand to work on it. It decides who the user is, and the board's scope. */
  readonly cwd: string;
}

export interface Redirect {
  readonly message: string;
  readonly to: string;
}

export interface Search {
  readonly boards: readonly FoundBoard[];
  /** Why boards may be missing. */
  readonly refusals: readonly BoardError[];
  readonly redirect?: Redirect;
}

/** Whether it found a board, or has a reason to give for finding none. */
export const isPromising = ({ boards, refusals }: Search): boolean => boards.length + refusals.length > 0;

/** One format's refusal, such as a root pinned to a missing folder, must not hide the others' boards. */
function lenient(formats: readonly Format[], refusals: BoardError[]): Locator[] {
  return formats.map((format) => ({
    placement: format.placement,
    locate(folder, host) {
      const found = orRefusal(() => format.locate(folder, host));
      if (!(found instanceof BoardError)) return found;
      refusals.push(found);
      return [];
    },
  }));
}

/** The boards of the project around a workspace folder, and of the projects in it. */
export function searchFolder(formats: readonly Format[], host: Host): Search {
  const refusals: BoardError[] = [];
  const searched = lenient(formats, refusals);
  const locations = [
    ...projectAround(searched, host.cwd, host).boards,
    ...boardsBelow(searched, host.cwd, host, { nestedCheckouts: true }),
  ];
  const boards = locations.map((location) => ({
    location,
    cwd: isWithin(location.root, host.cwd) ? location.root : host.cwd,
  }));
  return { boards, refusals };
}

/** Whether `searchFolder` would be promising. It stops at the first board. */
export function isWorthSearching(formats: readonly Format[], host: Host): boolean {
  const refusals: BoardError[] = [];
  const searched = lenient(formats, refusals);
  const isBelow = !boardsBelow(searched, host.cwd, host, { nestedCheckouts: true }).next().done;
  return isBelow || projectAround(searched, host.cwd, host).boards.length + refusals.length > 0;
}

/** The board that an open file is part of, however far from the workspace's folders it lies. */
export function searchAroundFile(formats: readonly Format[], file: string, host: Host): Search {
  const searched = lenient(formats, []);
  const surroundsFile = ({ path }: BoardLocation): boolean =>
    isWithin(file, host.files.stat(path)?.kind === 'folder' ? path : dirname(path));
  const redirect = formats
    .map((format) => orRefusal(() => format.redirect?.(file, host)))
    .find((found): found is Redirect => found !== undefined && !(found instanceof BoardError));
  for (const folder of ancestors(dirname(file))) {
    const location = searched.flatMap((format) => format.locate(folder, host)).find(surroundsFile);
    if (location) return { boards: [{ location, cwd: location.root }], refusals: [], redirect };
    if (host.files.stat(join(folder, '.git'))) break;
  }
  return { boards: [], refusals: [], redirect };
}

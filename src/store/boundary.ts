import { lstatSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { enclosingCheckout } from '../core/files/checkout';
import { ancestors, isWithin } from '../core/files/paths';
import type { BoardLocation } from '../core/model/board';
import { pathsWritten, type Change } from '../core/model/change';
import { conflict } from '../core/model/errors';
import type { Host } from '../core/model/host';
import { lazy } from '../core/model/lazy';
import { realPath } from './disk-files';

/** With the other spellings that macOS and Windows take for it. */
const GIT_FOLDER = /^(?:\.git[. ]*|git~1)(?::.*)?$/i;

function isAbsent(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) === undefined;
  } catch {
    return false;
  }
}

/** Where the board really is, if the user linked it out of the project. A link that git delivered does not count. */
function linkedHome({ path, root }: BoardLocation, host: Host): string | undefined {
  const realRoot = realPath(root);
  const link = [...ancestors(path)].findLast(
    (step) => isWithin(step, root) && !isWithin(realPath(step), realRoot),
  );
  if (link === undefined) return undefined;
  if (!enclosingCheckout(host.files, root)) return realPath(link);
  // Where names ignore case, the link that git delivered may be spelled in any.
  const tracked = host.git(['ls-files', '--', `:(icase,literal)${basename(link)}`], realPath(dirname(link)));
  return tracked === '' ? realPath(link) : undefined;
}

/** Refuses paths that lead out of the project, as a link or a configured path on a cloned board could. */
export class Boundary {
  private readonly roots = lazy(() => [this.location.root, ...this.alsoWithin].map(realPath));
  private readonly home = lazy(() => linkedHome(this.location, this.host));
  private readonly gitDir = lazy(() => enclosingCheckout(this.host.files, this.location.root)?.commonDir);

  constructor(
    private readonly location: BoardLocation,
    private readonly alsoWithin: readonly string[],
    private readonly host: Host,
  ) {}

  admitLock(path: string): void {
    this.admit(path, realPath(path));
  }

  admitChanges(changes: readonly Change[]): void {
    const vacated = new Set<string>();
    const folders = new Map<string, string>();
    /** Where the entry itself is, be it a link or not. */
    const placeOf = (path: string): string => {
      const folder = dirname(path);
      // Resolving a folder that is yet to be made costs several exceptions, and an import makes thousands.
      if (!folders.has(folder))
        folders.set(folder, isAbsent(folder) && folder !== path ? placeOf(folder) : realPath(folder));
      return resolve(folders.get(folder) ?? folder, basename(path));
    };
    for (const change of changes) {
      const { kind, file, partOf } = change;
      for (const path of pathsWritten(change)) {
        const gone = vacated.size > 0 && [...ancestors(path)].findLast((step) => vacated.has(step));
        // Only a write to a file's content follows a link in its last place.
        const follows = kind === 'edit' || kind === 'append';
        const real = gone
          ? join(placeOf(gone), relative(gone, path))
          : follows
            ? realPath(path)
            : placeOf(path);
        this.admit(path, real, partOf === this.location.path);
      }
      if (kind === 'move' || kind === 'delete') vacated.add(file);
    }
  }

  /** Git's directories hold hooks and settings that run programs. Only the copy of a board may have a new one. */
  private admit(path: string, real: string, isInNewBoard = false): void {
    const isGits = (below: string): boolean => below.split(sep).some((name) => GIT_FOLDER.test(name));
    const holds = (root: string | undefined): boolean =>
      root !== undefined && isWithin(real, root) && (isInNewBoard || !isGits(real.slice(root.length)));
    if (this.roots().some(holds) || this.isSetUp(path) || this.isShared(real) || holds(this.home())) return;
    throw conflict(`Refusing to write ${path}: it leads to ${real}, outside the project's files.`, {
      file: path,
    });
  }

  /** What worktrees share, the claim lock and the record of claims, is in git's directory under our name. */
  private isShared(real: string): boolean {
    return basename(real).startsWith('plainboard-') && dirname(real) === this.gitDir();
  }

  /** A write that is about no board, such as installing hooks, may name git's directory outright. */
  private isSetUp(path: string): boolean {
    const gitDir = this.gitDir();
    return this.location.path === this.location.root && gitDir !== undefined && isWithin(path, gitDir);
  }
}

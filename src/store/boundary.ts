import { dirname, relative } from 'node:path';
import { enclosingCheckout } from '../core/files/checkout';
import { ancestors, isWithin } from '../core/files/paths';
import type { BoardLocation } from '../core/model/board';
import { conflict } from '../core/model/errors';
import type { Host } from '../core/model/host';
import { realPath } from './disk-files';

/** Where the board really is, if the user linked it out of the project. A link that git delivered does not count. */
function linkedHome({ path, root }: BoardLocation, host: Host): string | undefined {
  const realRoot = realPath(root);
  const link = [...ancestors(path)].findLast(
    (step) => isWithin(step, root) && !isWithin(realPath(step), realRoot),
  );
  if (link === undefined) return undefined;
  if (!enclosingCheckout(host.files, root)) return realPath(link);
  const tracked = host.git(
    ['--literal-pathspecs', 'ls-files', '--', relative(dirname(link), link)],
    dirname(link),
  );
  return tracked === '' ? realPath(link) : undefined;
}

/** Refuses paths that lead out of the project, as a symbolic link on a cloned board could. */
export function requireInside(
  location: BoardLocation,
  alsoWithin: readonly string[],
  paths: Iterable<string>,
  host: Host,
): void {
  const roots = [location.root, ...alsoWithin].map(realPath);
  const gitDir = enclosingCheckout(host.files, location.root)?.commonDir;
  const inGitDir = (path: string): boolean => gitDir !== undefined && isWithin(path, gitDir);
  for (const path of paths) {
    const real = realPath(path);
    // Git's directory holds hooks, so it may be named outright but never reached through a link.
    if (inGitDir(path) || (roots.some((root) => isWithin(real, root)) && !inGitDir(real))) continue;
    const home = linkedHome(location, host);
    if (home !== undefined && isWithin(real, home)) continue;
    throw conflict(`Refusing to write ${path}: it leads to ${real}, outside the project's files.`, {
      file: path,
    });
  }
}

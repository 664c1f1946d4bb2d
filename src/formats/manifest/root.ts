import { join, relative, resolve, sep } from 'node:path';
import { enclosingCheckout, mainWorktree, superprojectOf } from '../../core/files/checkout';
import { isWithin } from '../../core/files/paths';
import { BoardError, usage } from '../../core/model/errors';
import type { Host } from '../../core/model/host';
import { variable } from './environment';

const SHARED_FOLDERS = ['.claude', '.codex'];
export const LOCAL_MANIFEST = join('.local', 'tasks', 'ACTIVE.md');

/** The places of a manifest below a root, in the order in which they are tried. */
export function manifestNames(host: Host): string[] {
  const preferred = variable(host, 'SYNC_DIR');
  const folders = preferred === '.codex' ? SHARED_FOLDERS.toReversed() : SHARED_FOLDERS;
  return [...folders.map((folder) => join(folder, 'TASKS.md')), LOCAL_MANIFEST];
}

export const existingManifests = (root: string, host: Host): string[] =>
  manifestNames(host)
    .map((name) => join(root, name))
    .filter((path) => host.files.stat(path)?.kind === 'file');

/** The folder below which this path is one of a manifest's places, if it is. */
export function folderOfManifest(path: string, host: Host): string | undefined {
  const name = manifestNames(host).find((candidate) => path.endsWith(sep + candidate));
  return name && resolve(path.slice(0, -name.length));
}

const isFolder = (path: string, { files, cwd }: Host): boolean =>
  files.stat(resolve(cwd, path))?.kind === 'folder';

export function pinnedRoot(host: Host): string | undefined {
  for (const name of ['TASKBOARD_ROOT', 'CYBERINE_TASKS_ROOT', 'NF_TASKS_ROOT']) {
    const pin = host.env[name];
    if (pin && isFolder(pin, host)) return host.files.realPath(resolve(host.cwd, pin));
    if (pin && name !== 'NF_TASKS_ROOT') throw usage(`${name} names ${pin}, which is not a folder.`);
  }
  return undefined;
}

/** The one pin that is ignored, with a warning, when it names no folder. */
export function ignoredPin(host: Host): string | undefined {
  const pin = host.env.NF_TASKS_ROOT;
  return pin && !isFolder(pin, host) ? pin : undefined;
}

/** The root that git implies: the main worktree or, for a submodule with no manifest, a superproject with one. */
export function derivedRoot(folder: string, host: Host): string {
  const { files } = host;
  const checkout = enclosingCheckout(files, folder);
  if (!checkout) return folder;
  const root = mainWorktree(files, checkout) ?? checkout.root;
  const outer = existingManifests(root, host).length === 0 ? superprojectOf(files, root) : undefined;
  const outerRoot = outer && (mainWorktree(files, outer) ?? outer.root);
  return outerRoot !== undefined && existingManifests(outerRoot, host).length > 0 ? outerRoot : root;
}

/** Where the caller's own copy of the project is: their linked worktree, or else the root itself. */
export function workingRoot(root: string, { files, cwd }: Host): string {
  const checkout = enclosingCheckout(files, cwd);
  return checkout && mainWorktree(files, checkout) === root ? checkout.root : root;
}

/** A folder as a `path` field names it. Nothing for the root itself, or for a folder outside it. */
export const pathField = (root: string, folder: string): string | undefined =>
  isWithin(folder, root) ? relative(root, folder).replaceAll(sep, '/') || undefined : undefined;

/** An agent's scratch folder can lie inside a real repository, whose board a fixture must never reach. */
export function refuseEscapeFromScratch(root: string, host: Host): void {
  const job = host.env.CLAUDE_JOB_DIR;
  const scratch = job && host.files.realPath(resolve(host.cwd, job));
  if (!scratch || !isWithin(host.cwd, scratch) || isWithin(host.files.realPath(root), scratch)) return;
  throw new BoardError(
    'INTERNAL',
    `Refusing to use the board in ${root} from inside the scratch folder ${scratch}. Set NF_TASKS_ROOT to choose a root.`,
  );
}

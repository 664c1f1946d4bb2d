import { basename, dirname, join, resolve } from 'node:path';
import { BoardError, orRefusal } from '../model/errors';
import type { Files } from '../model/files';
import { ancestors } from './paths';

/** A git working tree, worked out from git's own files because starting git costs more than a whole command. */
export interface Checkout {
  readonly root: string;
  readonly gitDir: string;
  /** Shared by all worktrees of the repository. */
  readonly commonDir: string;
}

function readGitFile(files: Files, path: string): string | undefined {
  const file = orRefusal(() => files.read(path));
  return file instanceof BoardError ? undefined : file?.text.trim();
}

export function checkoutAt(files: Files, root: string): Checkout | undefined {
  const dotGit = join(root, '.git');
  const kind = files.stat(dotGit)?.kind;
  if (kind === 'folder') return { root, gitDir: dotGit, commonDir: dotGit };
  const target = kind && /^gitdir: (.+)/.exec(readGitFile(files, dotGit) ?? '')?.[1];
  if (!target) return undefined;
  const gitDir = files.realPath(resolve(root, target));
  return { root, gitDir, commonDir: resolve(gitDir, readGitFile(files, join(gitDir, 'commondir')) ?? '.') };
}

export function enclosingCheckout(files: Files, path: string): Checkout | undefined {
  for (const folder of ancestors(path)) {
    const checkout = checkoutAt(files, folder);
    if (checkout) return checkout;
  }
  return undefined;
}

export const isLinkedWorktree = ({ gitDir, commonDir }: Checkout): boolean => gitDir !== commonDir;

/** The root of the main worktree, or `undefined` for a bare repository. */
export function mainWorktree(files: Files, checkout: Checkout): string | undefined {
  if (!isLinkedWorktree(checkout)) return checkout.root;
  const { commonDir } = checkout;
  const config = readGitFile(files, join(commonDir, 'config')) ?? '';
  // A submodule's git directory lives in its superproject, and names its working tree.
  const named = /^\s*worktree\s*=\s*"?(.+?)"?\s*$/m.exec(config)?.[1];
  if (named) return files.realPath(resolve(commonDir, named));
  return basename(commonDir) === '.git' && !/^\s*bare\s*=\s*true/m.test(config)
    ? dirname(commonDir)
    : undefined;
}

/** The roots of the repository's other worktrees. */
export function siblingWorktrees(files: Files, checkout: Checkout): string[] {
  const linked = files.list(join(checkout.commonDir, 'worktrees')).flatMap(({ path }) => {
    const dotGit = readGitFile(files, join(path, 'gitdir'));
    return dotGit === undefined ? [] : files.realPath(dirname(resolve(path, dotGit)));
  });
  return [mainWorktree(files, checkout) ?? [], linked].flat().filter((root) => root !== checkout.root);
}

/** The folders that a checkout declares as submodules. */
export function submodulesOf(files: Files, root: string): string[] {
  const declared = readGitFile(files, join(root, '.gitmodules')) ?? '';
  return [...declared.matchAll(/^[ \t]*path[ \t]*=[ \t]*"?(.+?)"?[ \t]*\r?$/gm)].map(([, path = '']) =>
    resolve(root, path),
  );
}

export function superprojectOf(files: Files, root: string): Checkout | undefined {
  const outer = dirname(root) === root ? undefined : enclosingCheckout(files, dirname(root));
  return outer && submodulesOf(files, outer.root).includes(root) ? outer : undefined;
}

export function branchOf(files: Files, { gitDir }: Checkout): string | undefined {
  // A repository that keeps its references in a reftable has a stand-in here.
  return /^ref: refs\/heads\/(?!\.invalid)(.+)/.exec(readGitFile(files, join(gitDir, 'HEAD')) ?? '')?.[1];
}

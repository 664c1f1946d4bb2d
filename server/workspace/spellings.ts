import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ancestors, isWithin } from '../../src/core/files/paths';
import { realPath } from '../../src/store/disk-files';

/** One place under two names. */
export interface Alias {
  readonly spelled: string;
  readonly real: string;
}

export const aliasOf = (spelled: string): Alias => ({ spelled, real: realPath(spelled) });

export function pathInUri(uri: string): string | undefined {
  try {
    return fileURLToPath(uri);
  } catch {
    // Untitled buffers, old versions from git and the like are no files.
    return undefined;
  }
}

/** Respells a path by the innermost of the aliases that holds it. */
export function respell(path: string, aliases: readonly Alias[], to: keyof Alias): string | undefined {
  const from = to === 'real' ? 'spelled' : 'real';
  let best: Alias | undefined;
  for (const alias of aliases)
    if (isWithin(path, alias[from]) && alias[from].length > (best?.[from].length ?? 0)) best = alias;
  return best && (best.real === best.spelled ? path : join(best[to], path.slice(best[from].length)));
}

/** The names that a board may know a file by, as links are resolved in less and less of its path. */
export function spellingsOf(path: string, boards: readonly Alias[]): string[] {
  const resolved = [...ancestors(path)].map((step) => join(realPath(step), path.slice(step.length)));
  const throughBoard = respell(realPath(path), boards, 'spelled');
  return [...new Set([...resolved, throughBoard ?? path])];
}

export const inRealFolder = (path: string): string => join(realPath(dirname(path)), basename(path));

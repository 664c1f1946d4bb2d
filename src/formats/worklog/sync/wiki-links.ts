import { posix } from 'node:path';
import { findFences } from '../../../core/text/fences';

/** The address of a file of the repository, or nothing to leave its link as it is. */
export type Locate = (path: string, isImage: boolean) => string | undefined;

/** A code span, which is passed over, or the start of an inline link or of a definition, and then its target. */
const LINK =
  /(`+)[^`]*\1|((?<!\\)\]\(\s*|^ {0,3}\[[^\]\n]+\]:[ \t]*)(<[^>\n]+>|(?:[^\s()<>]|\([^\s()]*\))+)/gm;

function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** Points a document's relative links at where their targets are published. `source` is its own path. */
export function relink(text: string, source: string, locate: Locate): string {
  const inProse = (prose: string): string =>
    prose.replace(LINK, (whole, _ticks, lead: string | undefined, target: string | undefined) => {
      const [, path, fragment = ''] =
        /^<?(?![a-z][\w+.-]*:|\/\/)([^#<>]+)(#[^>]*)?>?$/i.exec(target ?? '') ?? [];
      if (path === undefined) return whole;
      const full = posix.join(path.startsWith('/') ? '.' : posix.dirname(source), decoded(path));
      const url = locate(full, /\.(?:png|jpe?g|gif|svg|webp)$/i.test(full));
      return url === undefined
        ? whole
        : `${lead}${url.replaceAll('(', '%28').replaceAll(')', '%29')}${fragment}`;
    });
  let [result, offset] = ['', 0];
  for (const { start, end } of findFences(text)) {
    result += inProse(text.slice(offset, start)) + text.slice(start, end);
    offset = end;
  }
  return result + inProse(text.slice(offset));
}

import type { Grouped } from './fold';
import type { Entry, LogFile } from './log-file';

/** Beyond this many lines, folding everything again costs no more. */
const MOST_CHANGED_LINES = 500;

export interface Difference {
  readonly removed: ReadonlySet<Entry>;
  readonly added: readonly Entry[];
}

function between(old: readonly Entry[], fresh: readonly Entry[]): [removed: Entry[], added: Entry[]] {
  const shorter = Math.min(old.length, fresh.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && old[head] === fresh[head]) head++;
  while (head + tail < shorter && old[old.length - 1 - tail] === fresh[fresh.length - 1 - tail]) tail++;
  return [old.slice(head, old.length - tail), fresh.slice(head, fresh.length - tail)];
}

/**
 * The few lines that went and came between two versions of the logs, provided that each concerns its own item
 * alone. A `compact` line or a repeated id can affect any item.
 */
export function smallDifference(
  old: readonly LogFile[],
  fresh: readonly LogFile[],
  repeats: Grouped['repeats'],
): Difference | undefined {
  const changes = fresh.map(({ entries }, index) => between(old[index]?.entries ?? [], entries));
  if (changes.some(([went, came]) => went.length + came.length > MOST_CHANGED_LINES)) return undefined;
  const removed = new Set(changes.flatMap(([went]) => went));
  const added = changes.flatMap(([, came]) => came);
  if ([...removed, ...added].some(({ event }) => event.op === 'compact')) return undefined;
  if (repeats.some(({ entry, first }) => removed.has(entry) || removed.has(first))) return undefined;
  const ids = new Set(added.map(({ event }) => event.ev));
  if (ids.size < added.length) return undefined;
  // An id that only replaces a removed one is known to be the only one, as at most keystrokes.
  for (const { event } of removed) ids.delete(event.ev);
  const [least = ''] = [...ids].sort();
  const isNew = new Set(added);
  const repeatsOne = (entry: Entry): boolean =>
    entry.event.ev >= least && ids.has(entry.event.ev) && !isNew.has(entry);
  return ids.size > 0 && fresh.some(({ entries }) => entries.some(repeatsOne))
    ? undefined
    : { removed, added };
}

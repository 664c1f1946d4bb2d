import { BoardError, orRefusal } from '../../../core/model/errors';
import type { Files, Parser } from '../../../core/model/files';
import { lazy } from '../../../core/model/lazy';
import { historyFolder, historyPath } from '../layout';
import { groupEntries, isSnapshot, type Grouped } from './fold';
import { parseLog, type Entry } from './log-file';
import { isUlid } from './ulid';

/**
 * A line that Plainboard's compactor wrote names, in `history`, the file that took the lines it stands for,
 * and counts in `history_lines` how many of them belong to its item.
 */
export const isDerived = ({ event }: Entry): boolean => typeof event.history === 'string';

const indexHistory: Parser<Grouped> = (file) => groupEntries(parseLog(file, undefined).entries);

/** An item's lines as they would be had Plainboard never compacted them. */
export interface Unfolded {
  /** In `ev` order. A derived line stays if its history file is missing or damaged. */
  readonly entries: readonly Entry[];
  readonly watermarks: readonly string[];
}

/** The files under `.work/history`. None is opened until it is needed. */
export class History {
  private readonly opened = new Map<string, Grouped | undefined>();

  constructor(
    private readonly files: Files,
    private readonly work: string,
  ) {}

  /** Every file, including those that no snapshot names since another tool compacted the log. */
  readonly all = lazy((): readonly Grouped[] => {
    const listing = orRefusal(() => this.files.list(historyFolder(this.work)));
    if (listing instanceof BoardError) return [];
    return listing.flatMap(({ name }) => this.open(name.replace(/\.jsonl$/, '')) ?? []);
  });

  /** Replaces each derived line by the lines that it stands for, and so on back. */
  unfold(entries: readonly Entry[], watermarks: readonly string[]): Unfolded {
    // A Set iterates over members added meanwhile, so it is also the queue.
    const lines = new Set(entries);
    const visited = new Set<Grouped>();
    const kept: Entry[] = [];
    for (const entry of lines) {
      const { history, history_lines, item } = entry.event;
      const source = typeof history === 'string' ? this.open(history) : undefined;
      const earlier = source?.byItem.get(item);
      if (!source || !earlier || earlier.length !== history_lines) kept.push(entry);
      else if (!visited.has(source)) {
        visited.add(source);
        for (const line of earlier) lines.add(line);
      }
    }
    // Of two lines with one id, the one that was folded first wins.
    const unfolded = groupEntries(kept.reverse()).byItem.get(entries[0]?.event.item ?? '') ?? [];
    const needsWatermarks = unfolded.some(
      (entry) => isSnapshot(entry) && typeof entry.event.through !== 'string',
    );
    return {
      entries: unfolded,
      watermarks: needsWatermarks
        ? [...watermarks, ...[...visited].flatMap((file) => file.watermarks)].sort()
        : [],
    };
  }

  /** Every line about an item that can still be found, in `ev` order. */
  storyOf(id: string, entries: readonly Entry[]): readonly Entry[] {
    const unfolded = entries.some(isDerived) ? this.unfold(entries, []).entries : entries;
    if (!unfolded.some(isSnapshot)) return unfolded;
    const older = this.all().flatMap(
      ({ byItem }) => byItem.get(id)?.filter((entry) => !isDerived(entry)) ?? [],
    );
    return groupEntries(unfolded, older).byItem.get(id) ?? [];
  }

  private open(name: string): Grouped | undefined {
    if (!this.opened.has(name) && isUlid(name)) {
      const file = orRefusal(() => this.files.parsed(historyPath(this.work, name), indexHistory));
      this.opened.set(name, file instanceof BoardError ? undefined : file);
    }
    return this.opened.get(name);
  }
}

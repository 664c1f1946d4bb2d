import type { Files } from '../../../core/model/files';
import { lazy } from '../../../core/model/lazy';
import { donePath, todoPath } from '../layout';
import type { LogEvent } from './event';
import { foldItem, groupEntries, isSnapshot, type Folded, type Grouped } from './fold';
import { History, isDerived } from './history';
import { readLogFile, type Entry, type LogFile } from './log-file';
import { greater } from './ulid';

export interface Item extends Folded {
  readonly id: string;
  /** Its lines in the two logs, in `ev` order. */
  readonly entries: readonly Entry[];
  /** What it was folded from: its entries, or what history holds in their place. */
  readonly inputs: readonly Entry[];
  /** Where it was refolded from history: what a reader of the two logs alone makes of it. */
  readonly plain: Folded | undefined;
}

/** Whether a merge has brought an item lines that its snapshot cannot account for. */
export function isDisturbed(entries: readonly Entry[], { base, applied }: Folded): boolean {
  if (applied.length < entries.length) return true;
  if (!base || applied.length < 3) return false;
  // A conflict that was re-issued must not outlive an event that sorts after the original.
  const later = applied.slice(1);
  const firstOriginal = later.findIndex((entry) => !isDerived(entry));
  return firstOriginal >= 0 && later.findLastIndex(isDerived) > firstOriginal;
}

/** New events for an item must sort above this. */
export const floorOf = ({ entries, cutoff, plain }: Item): string =>
  greater(entries.at(-1)?.event.ev ?? '', plain?.cutoff ?? cutoff);

/** The id of an item's last change. Compacting does not move it. */
export function lastChangeOf({ applied, cutoff }: Folded): string {
  const last = applied.findLast((entry) => !isSnapshot(entry) && !isDerived(entry));
  return last?.event.ev ?? cutoff;
}

/** Both logs of a board, folded. */
export class Log {
  readonly grouped: Grouped;
  readonly items = new Map<string, Item>();
  readonly history: History;

  /** The id of the last change to any item; empty for an empty log. */
  readonly through = lazy((): string => {
    let through = '';
    for (const item of this.items.values()) through = greater(through, lastChangeOf(item));
    return through;
  });

  constructor(
    readonly todo: LogFile,
    readonly done: LogFile,
    history: History,
  ) {
    this.history = history;
    this.grouped = groupEntries(todo.entries, done.entries);
    this.grouped.byItem.forEach((entries, id) => this.items.set(id, this.fold(id, entries)));
  }

  /** The greatest `ev` on any line, the compactor's own included. */
  greatestId(): string {
    let greatest = '';
    for (const { entries } of this.files)
      for (const { event } of entries) greatest = greater(greatest, event.ev);
    return greatest;
  }

  get files(): readonly LogFile[] {
    return [this.todo, this.done];
  }

  fileOf(path: string): LogFile | undefined {
    return this.files.find((file) => file.path === path);
  }

  /** The text of a line of either log. */
  textOf({ file, start, end }: Pick<Entry, 'file' | 'start' | 'end'>): string {
    return (file === this.todo.path ? this.todo : this.done).text.slice(start, end);
  }

  /** An item's events in order, with those that compaction moved into history. */
  storyOf({ id, entries }: Item): readonly LogEvent[] {
    return this.history.storyOf(id, entries).map(({ event }) => event);
  }

  private fold(id: string, entries: readonly Entry[]): Item {
    const { watermarks } = this.grouped;
    const plain = foldItem(entries, watermarks);
    const unfolded =
      isDisturbed(entries, plain) && entries.some(isDerived)
        ? this.history.unfold(entries, watermarks)
        : undefined;
    const { fields, conflicts, orphan, base, cutoff, applied } = unfolded
      ? foldItem(unfolded.entries, unfolded.watermarks)
      : plain;
    const inputs = unfolded?.entries ?? entries;
    return {
      id,
      entries,
      inputs,
      fields,
      conflicts,
      orphan,
      base,
      cutoff,
      applied,
      plain: unfolded && plain,
    };
  }
}

/** @throws UnreadableFile */
export const readLog = (files: Files, work: string): Log =>
  new Log(readLogFile(files, todoPath(work)), readLogFile(files, donePath(work)), new History(files, work));

export function emptyLog(files: Files, work: string): Log {
  const empty = (path: string): LogFile => ({ path, text: '', entries: [], bad: [] });
  return new Log(empty(todoPath(work)), empty(donePath(work)), new History(files, work));
}

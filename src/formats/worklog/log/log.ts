import type { Files } from '../../../core/model/files';
import { lazy } from '../../../core/model/lazy';
import { Roster, type Membership } from '../../../core/model/roster';
import { textOf } from '../../../core/text/edits';
import { donePath, todoPath } from '../layout';
import { smallDifference, type Difference } from './difference';
import { stringsIn, textIn, type LogEvent } from './event';
import { byEv, foldItem, groupEntries, isSnapshot, type Folded, type Grouped } from './fold';
import { History, isDerived } from './history';
import { emptyLogFile, placeIn, readLogFile, type Entry, type LogFile, type LogLine } from './log-file';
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

const MEMBERSHIP: Membership<Item> = {
  isUnedited: (earlier, now) => earlier === now,
  refsOf: ({ fields }) => stringsIn(fields.depends_on).concat(textIn(fields.parent) ?? []),
};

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

/** The entries of the items that must be folded again. History may have changed, so that includes refolded ones. */
function touchedItems(log: Log, { removed, added }: Difference): Map<string, readonly Entry[]> {
  const touched = new Map<string, readonly Entry[]>();
  const entriesOf = (id: string): readonly Entry[] => touched.get(id) ?? log.items.get(id)?.entries ?? [];
  for (const { id, entries } of log.refolded()) touched.set(id, entries);
  for (const gone of removed)
    touched.set(
      gone.event.item,
      entriesOf(gone.event.item).filter((entry) => entry !== gone),
    );
  for (const entry of added) touched.set(entry.event.item, [...entriesOf(entry.event.item), entry]);
  return new Map([...touched].map(([id, entries]) => [id, entries.toSorted(byEv)]));
}

/** Both logs of a board, folded. */
export class Log {
  readonly grouped: Omit<Grouped, 'byItem'>;
  readonly items: Roster<Item>;

  /** The id of the last change to any item; empty for an empty log. */
  readonly through = lazy((): string => {
    let through = '';
    for (const item of this.items.values()) through = greater(through, lastChangeOf(item));
    return through;
  });

  constructor(
    readonly todo: LogFile,
    readonly done: LogFile,
    readonly history: History,
    /** An earlier reading, whose untouched items are reused. */
    previous?: Log,
  ) {
    const difference = previous && smallDifference(previous.files, this.files, previous.grouped.repeats);
    const { byItem, ...grouped } = difference
      ? { ...previous.grouped, byItem: touchedItems(previous, difference) }
      : groupEntries(todo.entries, done.entries);
    this.grouped = grouped;
    const earlier = difference && previous.items;
    const items: (Item | undefined)[] = earlier?.members.slice() ?? [];
    byItem.forEach((entries, id) => {
      items[earlier?.placeOf(id) ?? items.length] = entries.length > 0 ? this.fold(id, entries) : undefined;
    });
    this.items = new Roster(
      items.filter((item) => item !== undefined),
      MEMBERSHIP,
      earlier,
    );
  }

  /** The items that were folded again from history. */
  refolded(): Item[] {
    return this.items.where('refolded', ({ plain }) => plain);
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

  /** Where a line of either log stands. */
  placeOf(entry: Entry): LogLine {
    return placeIn(entry.file === this.todo.path ? this.todo : this.done, entry);
  }

  textOf(entry: Entry): string {
    return textOf((entry.file === this.todo.path ? this.todo : this.done).text, this.placeOf(entry));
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

const lastReadings = new WeakMap<object, Log>();

/** @throws UnreadableFile */
export function readLog(files: Files, work: string): Log {
  const todo = readLogFile(files, todoPath(work));
  const done = readLogFile(files, donePath(work));
  const log = new Log(todo, done, new History(files, work), lastReadings.get(todo.lineage));
  lastReadings.set(todo.lineage, log);
  return log;
}

export const emptyLog = (files: Files, work: string): Log =>
  new Log(emptyLogFile(todoPath(work)), emptyLogFile(donePath(work)), new History(files, work));

import { join } from 'node:path';
import type { Change } from '../../core/model/change';
import { BoardError, orRefusal } from '../../core/model/errors';
import type { Files } from '../../core/model/files';
import { groupBy } from '../../core/model/grouping';
import type { Host } from '../../core/model/host';
import { localDate, zonedSeconds } from '../../core/text/time';
import { plural } from '../../core/text/words';
import { appendJsonLines, readJsonLines } from './json-lines';
import type { Layout } from './layout';
import type { Flip } from './overlay';

export interface NewEvent {
  readonly kind: string;
  readonly id?: string;
  readonly title?: string;
  readonly [key: string]: unknown;
}

export interface JournalEvent extends NewEvent {
  /** With a UTC offset. Its date names the file. */
  readonly ts: string;
  readonly by?: string;
}

export const dayOf = ({ ts }: JournalEvent): string => ts.slice(0, 10);

const dayFile = ({ journal }: Layout, day: string): string => join(journal, `${day}.jsonl`);

export const journalFiles = (files: Files, layout: Layout): string[] =>
  files.list(layout.journal).flatMap(({ name, path }) => (name.endsWith('.jsonl') ? path : []));

const eventsIn = (files: Files, path: string): JournalEvent[] =>
  readJsonLines(files, path).flatMap(({ record }) =>
    typeof record.kind === 'string' && typeof record.ts === 'string' && !Number.isNaN(Date.parse(record.ts))
      ? (record as JournalEvent)
      : [],
  );

/** The format has readers skip a line that is no event. This says where some were. */
export function skippedInJournal(files: Files, layout: Layout): string[] {
  return journalFiles(files, layout).flatMap((path) => {
    const file = orRefusal(() => files.read(path));
    if (file instanceof BoardError) return file.message;
    const skipped = (file?.text.match(/\S[^\n]*/g)?.length ?? 0) - eventsIn(files, path).length;
    return skipped > 0
      ? `${path}: skipped ${plural(skipped, 'line')} that could not be read as an event.`
      : [];
  });
}

const eventKey = ({ kind, id, ts, by, ref, all, status, choice }: JournalEvent): string =>
  JSON.stringify([kind, id, ts, by, ref, all, status, choice]);

/** As the files have them, repeats included. */
export const journalLines = (files: Files, layout: Layout): JournalEvent[] =>
  journalFiles(files, layout).flatMap((path) => eventsIn(files, path));

/** Each of these events once, oldest first. It costs far more than picking some out, so do that first. */
export function inOrder(events: readonly JournalEvent[]): JournalEvent[] {
  const seen = new Set<string>();
  return events
    .filter((event) => seen.size < seen.add(eventKey(event)).size)
    .map((event) => ({ event, at: Date.parse(event.ts) }))
    .sort((a, b) => a.at - b.at)
    .map(({ event }) => event);
}

/** Leaves out the events that an interrupted pass has already written. */
export function unjournalled(files: Files, layout: Layout, events: readonly JournalEvent[]): JournalEvent[] {
  const days = [...new Set(events.map(dayOf))];
  const seen = new Set(days.flatMap((day) => eventsIn(files, dayFile(layout, day)).map(eventKey)));
  return events.filter((event) => seen.size < seen.add(eventKey(event)).size);
}

/**
 * Readers take two events of one kind, task and time for one, so a second within the second gets milliseconds.
 * A decision always does, because its time is its name, and so does an event in the second of its task's last flip.
 */
export function eventStamper(host: Host, layout: Layout): (event: NewEvent, lastFlip?: Flip) => JournalEvent {
  const slotOf = ({ kind, id, ts }: JournalEvent): string => `${kind} ${kind === 'decided' ? '' : id} ${ts}`;
  const taken = new Set(eventsIn(host.files, dayFile(layout, localDate(host))).map(slotOf));
  let now = host.now();
  return (fields, lastFlip) => {
    const followsFlip = lastFlip?.epoch === Math.floor(now / 1000);
    for (
      let isPrecise = followsFlip || fields.kind === 'decided' || fields.kind === 'ack';
      ;
      isPrecise = true
    ) {
      const seconds = zonedSeconds(now, host.utcOffset(now));
      const milliseconds = isPrecise ? `.${String(now++ % 1000).padStart(3, '0')}` : '';
      const event = { ts: seconds.slice(0, 19) + milliseconds + seconds.slice(19), ...fields };
      if (taken.size < taken.add(slotOf(event)).size) return event;
    }
  };
}

/** One append for each day. */
export const journalChanges = (layout: Layout, events: readonly JournalEvent[]): Change[] =>
  [...groupBy(events, dayOf)].map(([day, ofDay]) => appendJsonLines(dayFile(layout, day), ofDay));

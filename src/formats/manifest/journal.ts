import { join } from 'node:path';
import type { Change } from '../../core/model/change';
import { BoardError, orRefusal } from '../../core/model/errors';
import type { Files, TextFile } from '../../core/model/files';
import { isRecord } from '../../core/text/yaml/mapping';
import type { Layout } from './layout';

export interface JournalEvent {
  /** With a UTC offset. Its date names the file. */
  readonly ts: string;
  readonly kind: string;
  readonly id?: string;
  readonly title?: string;
  readonly by?: string;
  readonly [key: string]: unknown;
}

function parseDay({ text }: TextFile): JournalEvent[] {
  return text.split('\n').flatMap((line) => {
    try {
      const event: unknown = JSON.parse(line);
      const isEvent = isRecord(event) && typeof event.kind === 'string' && typeof event.ts === 'string';
      return isEvent && !Number.isNaN(Date.parse(event.ts as string)) ? (event as JournalEvent) : [];
    } catch {
      // The format has readers skip a corrupt line.
      return [];
    }
  });
}

export const eventKey = ({ kind, id, ts, by, ref, all, status, choice }: JournalEvent): string =>
  JSON.stringify([kind, id, ts, by, ref, all, status, choice]);

/** Every event once, oldest first. */
export function readJournal(files: Files, layout: Layout): JournalEvent[] {
  const events = files
    .list(layout.journal)
    .filter(({ name }) => name.endsWith('.jsonl'))
    .map(({ path }) => orRefusal(() => files.parsed(path, parseDay)))
    .flatMap((day) => (day instanceof BoardError ? [] : (day ?? [])));
  return [...new Map(events.map((event) => [eventKey(event), event])).values()].sort(
    (a, b) => Date.parse(a.ts) - Date.parse(b.ts),
  );
}

/** One append for each day. */
export function journalChanges(layout: Layout, events: readonly JournalEvent[]): Change[] {
  const days = new Map<string, string>();
  for (const event of events) {
    const day = event.ts.slice(0, 10);
    days.set(day, `${days.get(day) ?? ''}${JSON.stringify(event)}\n`);
  }
  return [...days].map(([day, text]) => ({
    kind: 'append',
    file: join(layout.journal, `${day}.jsonl`),
    text,
  }));
}

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { RemoteFailure, type RemoteTicket, type Tracker } from '../core/model/remotes';
import { rename } from '../store/rename';
import { discard, temporaryBeside } from '../store/temporaries';
import { builtInCapabilities, CARRIED_FIELDS, markedId } from './vocabulary';

interface Stored {
  item: Record<string, unknown>;
  marker?: string | null;
  closed?: boolean;
  resolution?: string;
  rev: string;
}

type Tickets = Map<string, Stored>;

const EMPTY = Object.fromEntries(CARRIED_FIELDS.map((name) => [name, null]));

function ticketOf(key: string, { item, marker, closed, rev }: Stored): RemoteTicket {
  const isFinished = item.status === 'done' || item.status === 'cancelled';
  const status = Boolean(closed) === isFinished ? (item.status ?? 'todo') : closed ? 'done' : 'todo';
  return { key, rev, id: markedId(marker ?? ''), fields: { ...EMPTY, ...item, status } };
}

function find(tickets: Tickets, key: string): Stored {
  const stored = tickets.get(key);
  if (!stored) throw new RemoteFailure('not-found', `There is no ticket ${key}.`);
  return stored;
}

/** A tracker in a JSON file, for trying sync out and for tests. It serves one process at a time. */
export function fakeTracker(file: string): Tracker {
  const load = (): { tickets: Tickets; created: number } => {
    try {
      const text = existsSync(file) ? readFileSync(file, 'utf8') : '{}';
      const { tickets = {}, created = 0 } = JSON.parse(text) as {
        tickets?: Record<string, Stored>;
        created?: number;
      };
      return { tickets: new Map(Object.entries(tickets)), created };
    } catch {
      throw new RemoteFailure('unavailable', `${file} cannot be read as a fake tracker's JSON.`);
    }
  };
  const read = <T>(use: (tickets: Tickets) => T): Promise<T> =>
    new Promise((resolve) => resolve(use(load().tickets)));
  const write = (
    given: string | null,
    change: (old: Stored) => Omit<Stored, 'rev'>,
  ): ReturnType<Tracker['push']> =>
    new Promise((resolve) => {
      const all = load();
      let key = given;
      while (key === null || (given === null && all.tickets.has(key))) key = `FAKE-${++all.created}`;
      const old = given === null ? { item: {}, rev: '' } : find(all.tickets, given);
      const rev = new Date(Math.max(Date.now(), (Date.parse(old.rev) || 0) + 1)).toISOString();
      const stored = { ...change(old), rev };
      const tickets = Object.fromEntries(all.tickets.set(key, stored));
      const temporary = temporaryBeside(file, '');
      try {
        writeFileSync(temporary, `${JSON.stringify({ created: all.created, tickets }, null, 2)}\n`);
        rename(temporary, file);
      } finally {
        discard(temporary);
      }
      resolve({ key, rev, ticket: ticketOf(key, stored) });
    });

  return {
    lagMs: 0,
    capabilities: () => Promise.resolve(builtInCapabilities('fake')),
    // Reading the file costs the same whatever is asked, so there is no use for a cursor.
    pull: () =>
      read((tickets) => ({
        tickets: [...tickets].map(([key, stored]) => ticketOf(key, stored)),
        cursor: undefined,
        isComplete: true,
      })),
    pullKeys: (keys) => read((tickets) => keys.map((key) => ticketOf(key, find(tickets, key)))),
    get: (key) => read((tickets) => ticketOf(key, find(tickets, key))),
    push: ({ key, marker, item }) =>
      write(key, (old) => ({
        ...old,
        item,
        marker,
        closed: old.closed === true && (item.status === 'done' || item.status === 'cancelled'),
      })),
    close: (key, resolution, status) =>
      write(key, (old) => ({ ...old, item: { ...old.item, status }, closed: true, resolution })),
  };
}

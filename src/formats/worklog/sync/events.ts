import { BoardError, orRefusal } from '../../../core/model/errors';
import type { RemoteTicket } from '../../../core/model/remotes';
import { parseTime, utcSeconds } from '../../../core/text/time';
import type { WorkBoard } from '../board';
import { canonicalJson, type Members, type Payload } from '../log/event';
import { names } from '../log/fold';
import type { Item } from '../log/log';
import { greater, timeOf } from '../log/ulid';
import type { EventWriter } from '../log/writer';
import { ingestId } from '../tracker-events';
import type { Merge } from './merge';
import type { ItemRecord } from './state';

export const SYNC_ACTOR = 'sync';

/**
 * Adds the tracker's changes as one event, the same in every clone, and returns its id. Revisions may have
 * whole seconds only, and clocks differ, so the usual id can be taken or sort below what the change must
 * replace. The id then follows that event, and takes in the change itself.
 */
export function addPulled(
  board: WorkBoard,
  writer: EventWriter,
  item: Item,
  system: string,
  ticket: RemoteTicket,
  merge: Merge,
): string {
  const { key, rev } = ticket;
  const unlessEmpty = (members: Members): Members | undefined =>
    Object.keys(members).length > 0 ? members : undefined;
  const change = { set: merge.set, add: unlessEmpty(merge.add), del: unlessEmpty(merge.del) };
  const changed = Object.keys({ ...merge.set, ...merge.add, ...merge.del });
  const revMs = parseTime(rev) ?? 0;
  const usual = ingestId(board.host, { system, key, rev, revMs });
  const floor = item.entries
    .filter(({ event }) => {
      if (event.op === 'snapshot') return false;
      if (event.op === 'conflict') return changed.includes(String(event.set?.field));
      const setsStatus = event.op === 'close' || event.op === 'reopen';
      return (
        event.ev === usual ||
        changed.some((field) => names(event, field) || (setsStatus && field === 'status'))
      );
    })
    .reduce((most, { event }) => greater(most, event.ev), greater(item.cutoff, item.plain?.cutoff ?? ''));
  const later = { system, key, rev: `${rev}|${canonicalJson(change)}`, revMs: (timeOf(floor) ?? revMs) + 1 };
  const ev = usual > floor ? usual : ingestId(board.host, later);
  return writer.add(item.id, 'update', {
    ev,
    ts: utcSeconds(revMs),
    actor: system,
    src: { system, key, rev },
    ...change,
  });
}

/** Notes a push in the log, with the baseline, from which any other clone can then tell who changed what. */
export function addPushed({ host }: WorkBoard, writer: EventWriter, id: string, record: ItemRecord): void {
  const { system, url, last_pushed_key: key, last_remote_rev: rev, last_pushed_hash: hash } = record;
  const [op, payload]: [string, Payload] =
    record.unlogged === 'closure'
      ? ['update', { set: {}, note: `Closed on ${system} as ${key}` }]
      : ['link', { set: { external: { system, key, url, rev, hash, synced_at: utcSeconds(host.now()) } } }];
  const agreed = record.agreed && { ...record.agreed, key };
  // Very many labels could make the baseline too long, and the link matters more.
  if (orRefusal(() => writer.add(id, op, { ...payload, agreed })) instanceof BoardError)
    writer.add(id, op, payload);
}

import type { Host } from '../../../core/model/host';
import { withoutEmpties } from '../../../core/model/lists';
import type { RemoteTicket } from '../../../core/model/remotes';
import { parseTime } from '../../../core/text/time';
import { isRecord } from '../../../core/text/yaml/mapping';
import type { WorkBoard } from '../board';
import { isStrings, stringsIn, textIn, type Fields, type LogEvent } from '../log/event';
import { foldItem, typeOf } from '../log/fold';
import type { Item } from '../log/log';
import type { Entry } from '../log/log-file';
import { ticketOf } from '../task';
import { HASHED_FIELDS_1_6, syncHash } from '../tracker-events';
import {
  digestOf,
  digestsOf,
  isSame,
  membersOf,
  SET_FIELDS,
  SYNCED_FIELDS,
  UNKNOWN,
  valueOf,
  type Digests,
  type Value,
} from './values';

/** An item and its ticket when they last agreed. A change is a difference from it. */
export interface Baseline {
  readonly local: Digests;
  /** Where the tracker showed something else for the same value, as when it drops an assignee. */
  readonly remote?: Digests;
  /** Fields that the tracker has not been seen to hold. That it lacks one is no sign that anyone cleared it. */
  readonly unconfirmed?: readonly string[];
  /** The ticket's revision. */
  readonly rev?: string;
}

/** How far back to look for an earlier state of an item. Each step folds it again. */
const MOST_STEPS_BACK = 50;

export const NO_BASELINE: Baseline = {
  local: Object.fromEntries(
    SYNCED_FIELDS.flatMap((name) => (SET_FIELDS.includes(name) ? [] : [[name, UNKNOWN]])),
  ),
};

export const isEarlier = (rev: string | undefined, than: string | undefined): boolean =>
  (parseTime(rev) ?? 0) < (parseTime(than) ?? 0);

/** Both sides in full, in the short form that is stored. */
export function baselineOf(
  local: Digests,
  remote: Digests,
  rev?: string,
  unconfirmed: readonly string[] = [],
): Baseline {
  const differing = SYNCED_FIELDS.filter((name) => !isSame(local[name], remote[name]));
  return {
    local: withoutEmpties(local),
    remote:
      differing.length > 0
        ? Object.fromEntries(differing.map((name) => [name, remote[name] ?? '']))
        : undefined,
    unconfirmed: unconfirmed.length > 0 ? unconfirmed : undefined,
    rev,
  };
}

export const bothSides = (base: Baseline): [local: Record<string, Value>, remote: Record<string, Value>] => [
  { ...base.local },
  { ...base.local, ...base.remote },
];

/** A stored baseline, if that is what this is. */
export function baselineIn(stored: unknown): Baseline | undefined {
  const isDigests = (value: unknown): value is Digests =>
    isRecord(value) &&
    Object.values(value).every((digest) => typeof digest === 'string' || isStrings(digest));
  if (!isRecord(stored) || !isDigests(stored.local)) return undefined;
  const { local, remote, unconfirmed, rev } = stored;
  return {
    local,
    remote: isDigests(remote) ? remote : undefined,
    unconfirmed: isStrings(unconfirmed) ? unconfirmed : undefined,
    rev: textIn(rev),
  };
}

/** Learns from a ticket, as our own write left it, how the tracker holds what it was sent. */
export function confirmed(host: Host, base: Baseline, ticket: RemoteTicket): Baseline {
  if (!base.unconfirmed || base.rev !== ticket.rev) return base;
  const [local, remote] = bothSides(base);
  const shown = base.unconfirmed.filter((name) => ticket.fields[name] !== undefined);
  for (const name of shown) {
    const [sent, held] = [membersOf(remote[name]), valueOf(name, ticket.fields[name])];
    // A member that we did not send is someone's edit, and has yet to be taken in.
    const wasSent = (member: string): boolean =>
      sent.some((own) => own.toLowerCase() === member.toLowerCase());
    remote[name] = typeof held === 'string' ? digestOf(host, held) : held.filter(wasSent);
  }
  return baselineOf(local, remote, base.rev);
}

/** The item's fields after each of its first `end` events, latest first. */
function* statesBefore(
  board: WorkBoard,
  story: readonly LogEvent[],
  end: number,
): Generator<[number, Fields]> {
  const entries = story.map((event) => ({ event }) as Entry);
  for (let count = end; count > Math.max(0, end - MOST_STEPS_BACK); count--)
    yield [count, foldItem(entries.slice(0, count), board.log.grouped.watermarks).fields];
}

/** The baseline with what later events say of the ticket. */
function advanced(host: Host, base: Baseline, events: readonly LogEvent[], key: string): Baseline {
  const [local, remote] = bothSides(base);
  let { rev } = base;
  for (const { op, src, set, add, del } of events) {
    const isIngest = isRecord(src) && String(src.key) === key;
    const seenAt = textIn(isIngest ? src.rev : op === 'conflict' ? set?.remote_rev : undefined);
    if (seenAt === undefined || isEarlier(seenAt, rev)) continue;
    rev = seenAt;
    const values = isIngest ? (set ?? {}) : { [String(set?.field)]: set?.remote };
    for (const name of SYNCED_FIELDS) {
      if (!SET_FIELDS.includes(name)) {
        if (name in values) local[name] = remote[name] = digestOf(host, valueOf(name, values[name]));
        continue;
      }
      for (const side of [local, remote]) {
        const kept = membersOf(side[name]).filter((member) => !del?.[name]?.includes(member));
        side[name] = valueOf(name, [...kept, ...stringsIn(add?.[name])]);
      }
    }
  }
  return baselineOf(local, remote, rev, base.unconfirmed);
}

/**
 * The baseline that the log itself holds, which is all that a fresh clone has. Our own events carry it in
 * `agreed`. For another tool's link it is the state that has the link's hash, or the hash in its state file.
 */
export function baselineInLog(
  board: WorkBoard,
  item: Item,
  key: string,
  pushedHash?: string,
): Baseline | undefined {
  const { host } = board;
  const story = board.log.storyOf(item);
  const isOurs = ({ agreed }: LogEvent): boolean => isRecord(agreed) && agreed.key === key;
  const isLink = ({ op, set }: LogEvent): boolean =>
    op !== 'snapshot' && ticketOf({ fields: set ?? {} })?.key === key;
  const at = story.findLastIndex((event) => isOurs(event) || isLink(event));
  const carried = baselineIn(story[at]?.agreed);
  if (carried) return advanced(host, carried, story, key);

  const { external } = item.fields;
  const [linkHash, rev] = isRecord(external) ? [textIn(external.hash), textIn(external.rev)] : [];
  const hash = pushedHash ?? linkHash;
  // Without a hash, only a link that a sync made says that the two agreed.
  if (hash === undefined && story[at]?.actor !== 'sync') return undefined;
  for (const [count, fields] of statesBefore(board, story, hash === undefined ? at + 1 : story.length)) {
    const hashes = (): string[] => [
      syncHash(host, fields),
      syncHash(host, { ...fields, type: typeOf(fields) }, HASHED_FIELDS_1_6),
    ];
    if (hash !== undefined && !hashes().includes(hash)) continue;
    const base = { local: digestsOf(host, fields), unconfirmed: SYNCED_FIELDS, rev };
    return advanced(host, base, story.slice(count), key);
  }
  return undefined;
}

/** For a ticket known only by its marker, which says that it was made from some earlier state of the item. */
export function baselineOfFound(board: WorkBoard, item: Item, ticket: RemoteTicket): Baseline {
  const story = board.log.storyOf(item);
  const states = [...statesBefore(board, story, story.length)].map(([, fields]) =>
    digestsOf(board.host, fields),
  );
  const shown = digestsOf(board.host, ticket.fields);
  const guess = (name: string): Value => {
    const held = states.map((state) => state[name] ?? '');
    if (held.some((value) => isSame(value, shown[name]))) return shown[name] ?? '';
    if (SET_FIELDS.includes(name)) return [];
    const isConstant = story.length <= MOST_STEPS_BACK && held.every((value) => value === held[0]);
    return isConstant && !ticket.unvouched ? (held[0] ?? '') : UNKNOWN;
  };
  const local = Object.fromEntries(SYNCED_FIELDS.map((name) => [name, guess(name)]));
  return { local: withoutEmpties(local), unconfirmed: SYNCED_FIELDS };
}

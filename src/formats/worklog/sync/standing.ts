import { isRecord } from '../../../core/text/yaml/mapping';
import type { WorkBoard } from '../board';
import { textIn, type LogEvent } from '../log/event';
import { isClosed } from '../log/fold';
import { lastChangeOf, type Item } from '../log/log';
import { timeOf } from '../log/ulid';
import { isOpen, ticketOf, type WorkTask } from '../task';
import { baselineInLog, isEarlier, type Baseline } from './baseline';
import type { Capabilities } from './capabilities';
import type { POLICIES } from './settings';
import type { ItemRecord, SyncState } from './state';
import { digestsOf, fieldsFor, isSame } from './values';

/** What one sync was asked to do, and with what. */
export interface Terms {
  readonly capabilities: Capabilities;
  readonly policy: (typeof POLICIES)[number];
  readonly scope: 'active' | 'all';
  /** Closed items that last changed before this are left alone. */
  readonly activeSince: number;
  /** Tickets' keys or items' ids that are in scope whatever their age. */
  readonly keys: ReadonlySet<string>;
  /** If given, only these items are pushed. */
  readonly only?: ReadonlySet<string>;
  readonly pulls: boolean;
  readonly pushes: boolean;
}

/** How an item stands with the tracker, as far as can be told without asking it. */
export interface Standing {
  readonly task: WorkTask;
  /** Its ticket, by its link, or else by what this clone remembers. */
  readonly key: string | undefined;
  readonly isLinked: boolean;
  /** Tickets that it was unlinked from. They keep its marker, and must not be linked again. */
  readonly disowned: readonly string[];
  /** Empty unless it is about this ticket. */
  readonly record: ItemRecord;
  readonly base: Baseline | undefined;
  /** This clone has compared it with its ticket, so that a pull would show any change since. */
  readonly isTracked: boolean;
  readonly hasNews: boolean;
  readonly isNamed: boolean;
  readonly inScope: boolean;
  /** Why it is never synced. */
  readonly obstacle?: string;
}

const isIngest = ({ src }: LogEvent): boolean => isRecord(src);
const isConflict = ({ op }: LogEvent): boolean => op === 'conflict';
const isOwnChange = (event: LogEvent): boolean =>
  !isIngest(event) && !isConflict(event) && event.op !== 'link' && event.op !== 'snapshot' && !event.agreed;

/** The latest event of each sort that a baseline may rest on. `fresh` are about to be appended. */
export function marksOf({ entries }: Item, fresh: { ingest?: string; conflict?: string } = {}): string[] {
  const last = (test: (event: LogEvent) => boolean): string | undefined =>
    entries.findLast(({ event }) => test(event))?.event.ev;
  return [last(isOwnChange), fresh.ingest ?? last(isIngest), fresh.conflict ?? last(isConflict)].flatMap(
    (ev) => ev ?? [],
  );
}

function hasMarks(board: WorkBoard, item: Item, marks: readonly string[] = []): boolean {
  const absent = marks.filter((ev) => !item.entries.some(({ event }) => event.ev === ev));
  if (absent.length === 0) return true;
  const story = board.log.storyOf(item);
  // Another tool's compaction keeps no history, and then the cutoff is all that there is to go by.
  const isLost = (ev: string): boolean => story[0]?.op === 'snapshot' && ev <= item.cutoff;
  return absent.every((ev) => isLost(ev) || story.some((event) => event.ev === ev));
}

function disownedBy(board: WorkBoard, item: Item, key: string | undefined): string[] {
  if (!isRecord(item.fields.external) || key !== undefined) return [];
  return formerKeys(board, item);
}

/** The tickets that the item was unlinked from. One whose link only lost a merge is not among them. */
export function formerKeys(board: WorkBoard, item: Item): string[] {
  const links = board.log
    .storyOf(item)
    .flatMap(({ set }) => (set && 'external' in set ? [ticketOf({ fields: set })?.key] : []));
  return links.slice(0, Math.max(0, links.lastIndexOf(undefined))).flatMap((key) => key ?? []);
}

function obstacleFor(
  task: WorkTask,
  system: string,
  owners: ReadonlyMap<string, number>,
): string | undefined {
  const ticket = ticketOf(task.item);
  if (task.item.orphan) return 'it is an orphan: its "create" has not been merged';
  if (!textIn(task.item.fields.title)?.trim()) return 'it has no title';
  if (!ticket) return undefined;
  if ((ticket.system ?? system) !== system) return `it is linked to ${ticket.system}, not to ${system}`;
  return (owners.get(ticket.key) ?? 0) > 1
    ? 'another item has the same ticket; unlink one of them'
    : undefined;
}

function baseFor(
  board: WorkBoard,
  item: Item,
  key: string | undefined,
  record: ItemRecord,
): Pick<Standing, 'base' | 'isTracked'> {
  const own = hasMarks(board, item, record.marks) ? record.agreed : undefined;
  const isTracked = own !== undefined && key !== undefined;
  if (key === undefined) return { base: own, isTracked };
  const isNewer = ({ agreed, src, set }: LogEvent): boolean => {
    const holder = [agreed, src, set?.external].find(isRecord);
    const rev = textIn(holder?.rev ?? set?.remote_rev);
    return rev !== undefined && isEarlier(own?.rev, rev);
  };
  // Another clone may have synced it since, and then the log knows better.
  if (own && !item.entries.some(({ event }) => isNewer(event))) return { base: own, isTracked };
  const logged = baselineInLog(board, item, key, record.agreed ? undefined : record.last_pushed_hash);
  return { base: own && !isEarlier(own.rev, logged?.rev) ? own : logged, isTracked };
}

/** Every item, oldest first. */
export function standingsOf(board: WorkBoard, state: SyncState, terms: Terms): Standing[] {
  const { system } = terms.capabilities;
  const fields = fieldsFor(terms.capabilities);
  const owners = new Map<string, number>();
  for (const { item } of board.tasks) {
    const ticket = ticketOf(item);
    if (ticket && (ticket.system ?? system) === system)
      owners.set(ticket.key, (owners.get(ticket.key) ?? 0) + 1);
  }
  const standingOf = (task: WorkTask): Standing => {
    const { id, item } = task;
    const linked = ticketOf(item)?.key;
    const stored = state.items.get(id) ?? {};
    const remembered = (stored.system ?? system) === system ? stored.last_pushed_key : undefined;
    const disowned = disownedBy(board, item, linked);
    const isRemembered =
      remembered && !disowned.includes(remembered) && !owners.has(remembered) && !stored.gone_key;
    const key = linked ?? (isRemembered ? remembered : undefined);
    const record =
      (stored.system ?? system) === system && (stored.last_pushed_key ?? key) === key ? stored : {};
    const obstacle = obstacleFor(task, system, owners);
    const { base, isTracked } = baseFor(board, item, obstacle ? undefined : key, record);
    const now = base ? digestsOf(board.host, item.fields, fields) : {};
    const isHeld = (name: string): boolean =>
      record.held?.includes(name) === true || item.conflicts.some(({ event }) => event.set?.field === name);
    const differs = (name: string): boolean => !isSame(now[name], base?.local[name]) && !isHeld(name);
    const hasNews =
      base !== undefined && (fields.some(differs) || (record.closing === true && isClosed(task.status)));
    const isNamed = terms.keys.has(id) || terms.keys.has(key ?? id);
    const isRecent = (timeOf(lastChangeOf(item)) ?? 0) >= terms.activeSince;
    const inScope = isOpen(task) || isRecent || hasNews || isNamed;
    return {
      task,
      key,
      isLinked: linked !== undefined,
      disowned,
      record,
      base,
      isTracked,
      hasNews,
      isNamed,
      inScope,
      obstacle,
    };
  };
  return board.tasks.toSorted((a, b) => (a.id < b.id ? -1 : 1)).map(standingOf);
}

/** Whether a ticket would be made for it, were none found. A closed item that never had one gets none. */
export const wantsTicket = ({ task, key, obstacle }: Standing, { pushes, only }: Terms): boolean =>
  pushes && key === undefined && !obstacle && isOpen(task) && (only?.has(task.id) ?? true);

export const isGone = ({ key, record }: Standing): boolean => key !== undefined && record.gone_key === key;

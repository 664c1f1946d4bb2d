import { conflict, notFound, usage } from '../../core/model/errors';
import type { Host } from '../../core/model/host';
import { utcSeconds } from '../../core/text/time';
import type { WorkBoard } from './board';
import { FIELD_TYPES, REQUIRED_FIELDS } from './fields';
import {
  byCodePoint,
  canonicalJson,
  isAbsent,
  isStrings,
  spell,
  type Fields,
  type Members,
} from './log/event';
import { taxonomyOf } from './log/fold';
import { ulidOf } from './log/ulid';
import type { EventWriter } from './log/writer';
import { updateFor } from './planner';
import { openConflicts } from './sections';
import { ticketOf, type WorkTask } from './task';
import { splitList } from './values';

// The events by which a tracker's tickets enter the log. Nothing here reaches a tracker.

const SHARED_FIELDS = ['assignee', 'body', 'labels', 'parent', 'priority', 'status', 'title'];
export const HASHED_FIELDS = [...SHARED_FIELDS, 'kind', 'level', 'milestone'];
export const HASHED_FIELDS_1_6 = [...SHARED_FIELDS, 'type'];

/** Tells whether an item and its ticket agree. */
export function syncHash(host: Pick<Host, 'sha256'>, fields: Fields, names = HASHED_FIELDS): string {
  const sorted = (value: unknown): unknown =>
    isStrings(value) ? value.toSorted(byCodePoint) : (value ?? null);
  return host
    .sha256(canonicalJson(Object.fromEntries(names.map((name) => [name, sorted(fields[name])]))))
    .slice(0, 16);
}

export interface Revision {
  readonly system: string;
  readonly key: string;
  /** As the tracker spells it. */
  readonly rev: string;
  readonly revMs: number;
}

/** The same in every clone, so that a change which two of them ingest is one event. */
export const ingestId = (host: Pick<Host, 'sha256'>, { system, key, rev, revMs }: Revision): string =>
  ulidOf(revMs, host.sha256(`${system}|${key}|${rev}`));

export interface RemoteChange {
  /** Null clears a field. */
  readonly set?: Fields;
  readonly addLabels?: readonly string[];
  readonly delLabels?: readonly string[];
}

/** Adds a remote change, unless the log or its history has it already. Tells which. */
export function addIngest(
  board: WorkBoard,
  writer: EventWriter,
  id: string,
  revision: Revision,
  change: RemoteChange,
): boolean {
  const { system, key, rev, revMs } = revision;
  const ev = ingestId(board.host, revision);
  const item = board.log.items.get(id);
  const isCompacted = item && ev <= (item.plain ?? item).cutoff;
  const known = isCompacted ? board.log.storyOf(item) : (item?.entries ?? []).map(({ event }) => event);
  if (known.some((event) => event.ev === ev)) return false;
  const labels = (list: readonly string[] = []): Members | undefined =>
    list.length > 0 ? { labels: list.toSorted(byCodePoint) } : undefined;
  const { type, ...set } = change.set ?? {};
  writer.add(id, 'update', {
    ev,
    ts: utcSeconds(revMs),
    actor: system,
    src: { system, key, rev },
    set: 'level' in set || 'kind' in set ? set : { ...taxonomyOf(type), ...set },
    add: labels(change.addLabels),
    del: labels(change.delLabels),
  });
  return true;
}

export interface Link {
  readonly system: string;
  readonly key: string;
  readonly url?: string;
  readonly rev?: string;
  readonly hash?: string;
}

/** Two items on one ticket would overwrite each other there. */
export function refuseOwnedTicket(board: WorkBoard, task: WorkTask, { system, key }: Link): void {
  const owner = board.tasks.find((other) => {
    const ticket = ticketOf(other.item);
    return other !== task && ticket?.key === key && ticket.system === system;
  });
  if (owner) {
    const message = `${system} ${key} already belongs to ${owner.id} (${owner.title}). Unlink that, or use --force.`;
    throw conflict(message, { owner: owner.id });
  }
}

export function addLink({ host }: WorkBoard, writer: EventWriter, id: string, link: Link): void {
  writer.add(id, 'link', { set: { external: { ...link, synced_at: utcSeconds(host.now()) } } });
}

export function addUnlink(writer: EventWriter, id: string): void {
  writer.add(id, 'link', { set: { external: {} } });
}

/** Values are text: a list is separated by commas, and no value is the empty string. */
export interface Dispute {
  readonly field: string;
  readonly local: string;
  readonly remote: string;
  readonly remote_rev: string;
}

/** Records that both sides changed a field, unless that very conflict is open. Tells which. */
export function addConflict(board: WorkBoard, writer: EventWriter, id: string, dispute: Dispute): boolean {
  const open = board.log.items.get(id)?.conflicts ?? [];
  if (open.some(({ event }) => canonicalJson(event.set) === canonicalJson(dispute))) return false;
  writer.add(id, 'conflict', { actor: 'sync', set: { ...dispute } });
  return true;
}

function storedValue(field: string, recorded: unknown): unknown {
  if (typeof recorded !== 'string') return recorded ?? null;
  if (FIELD_TYPES.get(field) === 'array') return splitList(recorded);
  if (FIELD_TYPES.get(field) === 'boolean') return recorded.toLowerCase() === 'true';
  return recorded === '' && !REQUIRED_FIELDS.has(field) ? null : recorded;
}

export function addResolution(
  writer: EventWriter,
  task: WorkTask,
  field: string,
  take: 'local' | 'remote',
): void {
  const open = openConflicts(task);
  const dispute = open.find(({ set }) => set?.field === field)?.set;
  if (!dispute) {
    const others =
      open.length > 0 ? ` It has one on: ${open.map(({ set }) => spell(set?.field)).join(', ')}.` : '';
    throw notFound(`${task.id} has no open conflict on ${field}.${others}`, { id: task.id, field });
  }
  const current = task.item.fields[field];
  // Upstream records a missing value as the text "None".
  const isUnset = take === 'local' && isAbsent(current) && dispute.local === 'None';
  const value = isUnset ? null : storedValue(field, dispute[take]);
  if (value === '') throw usage(`The ${take} side has no ${field}, and an item needs one.`);
  // Only an event that names the field closes its conflict, even if it changes nothing.
  writer.add(task.id, 'update', updateFor(task, { [field]: value }) ?? { set: {}, add: { [field]: [] } });
}

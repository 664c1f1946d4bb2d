import { countLeading } from '../../../core/model/lists';
import type { Fields, LogEvent, Members } from './event';
import type { Entry } from './log-file';
import { ascending } from './ulid';

/** One item, as its events leave it. */
export interface Folded {
  readonly fields: Fields;
  /** The `conflict` events that are still open. */
  readonly conflicts: readonly Entry[];
  /** It has neither a `create` nor a snapshot. */
  readonly orphan: boolean;
  /** The snapshot that the fold started from. */
  readonly base: Entry | undefined;
  /** Events at or below it are ignored. Empty without a snapshot. */
  readonly cutoff: string;
  /** The base, then the events applied to it. */
  readonly applied: readonly Entry[];
}

export const isClosed = (status: unknown): boolean => status === 'done' || status === 'cancelled';
export const isSnapshot = ({ event }: Entry): boolean => event.op === 'snapshot';
export const byEv = (a: Entry, b: Entry): number => ascending(a.event.ev, b.event.ev);

export const LEVELS = ['epic', 'story', 'task', 'subtask'];

/** The level and kind that a type of specification 1.6 stands for. */
export function taxonomyOf(type: unknown): Fields {
  if (type === 'bug') return { level: 'task', kind: 'bug' };
  return LEVELS.includes(type as string) ? { level: type, kind: 'feature' } : {};
}

/** The `type` to write beside a level and a kind, for readers of specification 1.6. */
export const typeOf = ({ level, kind }: Fields): unknown => (kind === 'bug' ? 'bug' : level);

const isStored = (name: string): boolean => name !== 'id' && name !== 'type' && name.charCodeAt(0) !== 95;

/** An event's `set`, with any `type` turned into a level and a kind. */
export function assignmentsOf({ set }: LogEvent): Fields {
  if (!set) return {};
  return 'type' in set && !('level' in set || 'kind' in set) ? { ...set, ...taxonomyOf(set.type) } : set;
}

/** Beyond this, copying a list for each event that changes it would be quadratic. */
const LONGEST_COPIED_LIST = 64;

function without(list: readonly unknown[], unwanted: readonly unknown[]): readonly unknown[] {
  if (unwanted.length === 0) return list;
  const others = new Set(unwanted);
  return list.filter((member) => !others.has(member));
}

/** A long list with no repeats becomes a Set, which no JSON value is, until `settle` makes it a list again. */
function changeMembers(fields: Record<string, unknown>, members: Members, adding: boolean): void {
  for (const name in members) {
    if (!isStored(name)) continue;
    const value = fields[name];
    const named: readonly unknown[] = members[name] ?? [];
    if (value instanceof Set) {
      named.forEach((member) => (adding ? value.add(member) : value.delete(member)));
      continue;
    }
    const present: readonly unknown[] = Array.isArray(value) ? value : [];
    const list = adding
      ? present.concat(without(named.length > 1 ? [...new Set(named)] : named, present))
      : without(present, named);
    const distinct = list.length > LONGEST_COPIED_LIST ? new Set(list) : undefined;
    fields[name] = distinct?.size === list.length ? distinct : list;
  }
}

function settle(fields: Record<string, unknown>): Fields {
  for (const name in fields) {
    const value = fields[name];
    if (value instanceof Set) fields[name] = Array.from(value);
  }
  return fields;
}

function apply(fields: Record<string, unknown>, event: LogEvent): void {
  const set = assignmentsOf(event);
  for (const name in set) if (isStored(name)) fields[name] = set[name];
  if (event.del) changeMembers(fields, event.del, false);
  if (event.add) changeMembers(fields, event.add, true);
  if (event.op === 'create') {
    if (!('level' in fields)) fields.level = 'task';
    if (!('kind' in fields)) fields.kind = 'triage';
  } else if (event.op === 'close') {
    if (!isClosed(fields.status)) fields.status = 'done';
  } else if (event.op === 'reopen') {
    if (isClosed(fields.status) || (fields.status ?? null) === null) fields.status = 'todo';
    delete fields.resolution;
  }
}

export function statusAfter(status: unknown, event: LogEvent): unknown {
  const fields = { status };
  if (event.op !== 'conflict') apply(fields, event);
  return settle(fields).status;
}

/** Whether an event's `set`, `add` or `del` names a field. */
export function names(event: LogEvent, field: unknown): boolean {
  const payloads = event.op === 'conflict' ? [] : [assignmentsOf(event), event.add, event.del];
  return typeof field === 'string' && payloads.some((payload) => payload && Object.hasOwn(payload, field));
}

const firstNotBelow = (sorted: readonly string[], id: string): number =>
  countLeading(sorted, (other) => other < id);

/** `watermarks` are the `through` values of the `compact` lines, in order. */
export function cutoffOf({ ev, through }: LogEvent, watermarks: readonly string[]): string {
  if (typeof through === 'string') return through;
  return watermarks[firstNotBelow(watermarks, ev) - 1] ?? ev;
}

const NONE: readonly Entry[] = [];

/** Folds one item's entries, which are in `ev` order and hold no `ev` twice. */
export function foldItem(entries: readonly Entry[], watermarks: readonly string[]): Folded {
  let base: Entry | undefined;
  let cutoff = '';
  let orphan = true;
  for (const entry of entries) {
    const { op } = entry.event;
    if (op === 'create' || op === 'snapshot') orphan = false;
    if (op !== 'snapshot') continue;
    const own = cutoffOf(entry.event, watermarks);
    if (own < cutoff) continue;
    base = entry;
    cutoff = own;
  }
  const applied =
    base && entries.length > 1
      ? [base, ...entries.filter((entry) => !isSnapshot(entry) && entry.event.ev > cutoff)]
      : entries;
  const fields: Record<string, unknown> = {};
  let conflicts: Entry[] | undefined;
  for (const entry of applied) {
    const { event } = entry;
    if (event.op === 'conflict') (conflicts ??= []).push(entry);
    else {
      apply(fields, event);
      conflicts = conflicts?.filter((open) => !names(event, open.event.set?.field));
    }
  }
  return { fields: settle(fields), conflicts: conflicts ?? NONE, orphan, base, cutoff, applied };
}

/** An item as the format's own tools print it. */
export function itemJson(id: string, { fields, conflicts, orphan }: Folded): Fields {
  return {
    id,
    ...fields,
    ...(orphan && { _orphan: true }),
    ...(conflicts.length > 0 && { _conflicts: conflicts.map(({ event }) => event.set ?? {}) }),
  };
}

/** A bag of lines, sorted out by item. */
export interface Grouped {
  /** Each in `ev` order. */
  readonly byItem: ReadonlyMap<string, readonly Entry[]>;
  readonly compactions: readonly Entry[];
  readonly watermarks: readonly string[];
  /** Lines whose `ev` came earlier, each with the line that won. */
  readonly repeats: readonly { readonly entry: Entry; readonly first: Entry }[];
}

/** The first line with each id. Most lines come in order, and those cost no hashing. */
class FirstLines {
  private readonly ids: string[] = [];
  private readonly inOrder: Entry[] = [];
  private readonly others = new Map<string, Entry>();

  /** Returns the earlier line with the same id, if there is one. */
  add(entry: Entry): Entry | undefined {
    const { ids } = this;
    const { ev } = entry.event;
    if (ev > (ids[ids.length - 1] ?? '')) {
      ids.push(ev);
      this.inOrder.push(entry);
      return undefined;
    }
    const index = firstNotBelow(ids, ev);
    const first = ids[index] === ev ? this.inOrder[index] : this.others.get(ev);
    if (!first) this.others.set(ev, entry);
    return first;
  }
}

export function groupEntries(...lists: (readonly Entry[])[]): Grouped {
  const seen = new FirstLines();
  const byItem = new Map<string, Entry[]>();
  const unsorted = new Set<Entry[]>();
  const compactions: Entry[] = [];
  const repeats: Grouped['repeats'][number][] = [];
  for (const list of lists) {
    for (const entry of list) {
      const { ev, op, item } = entry.event;
      const first = seen.add(entry);
      if (first) {
        repeats.push({ entry, first });
        continue;
      }
      const group = op === 'compact' ? compactions : byItem.get(item);
      if (group && ev < (group[group.length - 1]?.event.ev ?? ev)) unsorted.add(group);
      if (group) group.push(entry);
      else byItem.set(item, [entry]);
    }
  }
  for (const group of unsorted) group.sort(byEv);
  const watermarks = compactions.flatMap(({ event }) => event.through ?? []).sort();
  return { byItem, compactions, watermarks, repeats };
}

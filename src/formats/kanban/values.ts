import type { Claim } from '../../core/model/task';
import { isRecord } from '../../core/text/yaml/mapping';

// The lenient readings of values. Each gives `undefined` where there is no sensible one.

export function textOfValue(value: unknown): string | undefined {
  if (typeof value === 'string') return value === '' ? undefined : value;
  return typeof value === 'number' || typeof value === 'boolean' ? String(value) : undefined;
}

export const subkey = (value: unknown, key: string): unknown => (isRecord(value) ? value[key] : undefined);

export const listOf = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);

export function numberOf(value: unknown): number | undefined {
  const isNumeral =
    typeof value === 'string' && /^\s*[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?\s*$/i.test(value);
  const number = isNumeral ? Number(value) : value;
  return typeof number === 'number' && Number.isFinite(number) ? number : undefined;
}

export function integerOf(value: unknown): number | undefined {
  const number = numberOf(value);
  return Number.isInteger(number) ? number : undefined;
}

const TIME = /^(\d{4}-\d\d-\d\d)(?:[Tt ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|z|[-+]\d\d:?\d\d)?)?$/;

/** ISO 8601. Without a zone it is UTC, as in YAML. */
export function timeOf(value: unknown): number | undefined {
  const match = typeof value === 'string' && TIME.exec(value);
  if (!match) return undefined;
  const { 1: day = '', 2: time = '00:00', 3: zone = 'Z' } = match;
  const epochMs = Date.parse(`${day}T${time}${zone}`);
  // Parsing rolls 30 February over into March.
  const date = Number(day.slice(8));
  const isRealDay = date <= 28 || new Date(`${day}T00:00Z`).getUTCDate() === date;
  return Number.isNaN(epochMs) || !isRealDay ? undefined : epochMs;
}

export const nameOf = (by: unknown): string | undefined => textOfValue(subkey(by, 'name') ?? by);

/** `{at, by}`, or the bare time of the older generation. */
export const stampedAt = (stamp: unknown): unknown => (isRecord(stamp) ? stamp.at : stamp);

export interface Label {
  readonly text: string;
  /** The type of its kind, in lowercase. Absent on the older forms. */
  readonly type?: string;
  readonly rank?: number;
  readonly color?: string;
}

export function labelOf(entry: unknown): Label | undefined {
  const text = textOfValue(subkey(entry, 'text') ?? entry);
  const kind = subkey(entry, 'kind');
  if (text === undefined) return undefined;
  return {
    text,
    type: textOfValue(subkey(kind, 'type') ?? kind)?.toLowerCase(),
    rank: numberOf(subkey(entry, 'rank')),
    color: textOfValue(subkey(entry, 'color')),
  };
}

/** The entries of `labels`, where a lone one counts as a list. */
export const labelEntries = (value: unknown): readonly unknown[] =>
  value === undefined ? [] : Array.isArray(value) ? value : [value];

export const PRIORITY_SCALE = ['Urgent', 'High', 'Medium', 'Low'];
const USUAL_RANK = PRIORITY_SCALE.indexOf('Medium');

function rankOf(priority: Label | undefined): number {
  if (!priority) return USUAL_RANK;
  if (priority.rank !== undefined) return priority.rank;
  const step = PRIORITY_SCALE.findIndex((name) => name.toLowerCase() === priority.text.toLowerCase());
  return step < 0 ? USUAL_RANK : step;
}

/** What every reading of a board needs of a card, beyond its title and rank. */
export interface Traits {
  readonly labels: readonly Label[];
  readonly labelNames: readonly string[];
  readonly priority: string | undefined;
  readonly rank: number;
  /** The `claimed` key, whether or not its time has run out. */
  readonly lease: Claim | undefined;
  /** The person in `waiting`. */
  readonly awaited: string | undefined;
  readonly isDeleted: boolean;
}

function readTraits(values: Readonly<Record<string, unknown>>): Traits {
  const labels = labelEntries(values.labels ?? undefined)
    .map(labelOf)
    .filter((label) => label !== undefined);
  const priority = labels.find(({ type }) => type === 'priority') ?? labelOf(values.priority);
  const claimed = values.claimed || undefined;
  const waiting = values.waiting || undefined;
  const by = nameOf(subkey(claimed, 'by') ?? claimed);
  const labelNames = labels.map(({ text }) => text);
  const component = textOfValue(values.component);
  return {
    labels,
    labelNames: component === undefined ? labelNames : [...labelNames, component],
    priority: priority?.text,
    rank: rankOf(priority),
    lease: by === undefined ? undefined : { by, until: timeOf(subkey(claimed, 'until')) },
    awaited: waiting === undefined ? undefined : (nameOf(subkey(waiting, 'for') ?? waiting) ?? 'someone'),
    isDeleted: (values.deleted ?? undefined) !== undefined,
  };
}

interface KnownLabels {
  traits?: Traits;
  readonly followedBy: WeakMap<object, KnownLabels>;
}

const noLabels: KnownLabels = { followedBy: new WeakMap() };

/** Most cards have only labels, which the YAML reader shares between files. Those cards share their traits. */
export function traitsOf(values: Readonly<Record<string, unknown>>): Traits {
  const other = values.claimed ?? values.waiting ?? values.priority ?? values.component ?? values.deleted;
  if (other !== undefined) return readTraits(values);
  let known = noLabels;
  for (const label of labelEntries(values.labels)) {
    if (!isRecord(label)) return readTraits(values);
    let next = known.followedBy.get(label);
    if (!next) known.followedBy.set(label, (next = { followedBy: new WeakMap() }));
    known = next;
  }
  return (known.traits ??= readTraits(values));
}

/** A subkey of `claimed`, there only while the card changes lane: the lane in which the claim does not count. */
export const NOT_IN = 'not-in';

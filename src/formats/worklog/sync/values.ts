import type { Host } from '../../../core/model/host';
import { byCodePoint, isAbsent, spell, stringsIn, type Fields } from '../log/event';
import { HASHED_FIELDS } from '../tracker-events';
import type { Capabilities } from './capabilities';

// Fields in the form in which two sides are compared.

/** Text, or a sorted set. No value is the empty string. */
export type Value = string | readonly string[];
/** Values by field, with long text replaced by a digest. An omitted field is empty. */
export type Digests = Readonly<Record<string, Value>>;

/** The digest of a value that nobody remembers. No value has it. */
export const UNKNOWN = '#';
const LONGEST_KEPT_TEXT = 16;

export const SET_FIELDS = ['labels', 'depends_on'];
/** A tracker's changes to these are reported, and never taken. */
export const PUSH_ONLY_FIELDS = ['level', 'kind', 'estimate', 'plan', 'unplanned', 'discovered_during'];
export const SYNCED_FIELDS = [...new Set([...HASHED_FIELDS, ...SET_FIELDS, ...PUSH_ONLY_FIELDS])];

/** The hashed fields unless the tracker declines them, and the others if it asks for them. */
export const fieldsFor = ({ fields }: Capabilities): string[] =>
  SYNCED_FIELDS.filter(
    (name) => fields[name] !== 'unsupported' && (HASHED_FIELDS.includes(name) || fields[name]),
  );

/** Trackers change line endings and trim text, and neither is an edit. */
export function valueOf(field: string, raw: unknown): Value {
  if (SET_FIELDS.includes(field))
    return [...new Set(stringsIn(raw).flatMap((member) => member.trim() || []))].sort(byCodePoint);
  return isAbsent(raw) || raw === false ? '' : spell(raw).replaceAll('\r\n', '\n').trim();
}

export const membersOf = (value: Value | undefined): readonly string[] =>
  typeof value === 'object' ? value : [];

export const isSame = (a: Value = '', b: Value = ''): boolean =>
  typeof a === 'string' && typeof b === 'string'
    ? a === b
    : a.length === b.length && membersOf(a).every((member, index) => member === b[index]);

export function digestOf(host: Pick<Host, 'sha256'>, value: Value): Value {
  const isKept =
    typeof value !== 'string' || (value.length <= LONGEST_KEPT_TEXT && !value.startsWith(UNKNOWN));
  return isKept ? value : UNKNOWN + host.sha256(value).slice(0, LONGEST_KEPT_TEXT);
}

export function digestsOf(host: Pick<Host, 'sha256'>, fields: Fields, names = SYNCED_FIELDS): Digests {
  const digests: Record<string, Value> = {};
  for (const name of names)
    if (!isAbsent(fields[name])) digests[name] = digestOf(host, valueOf(name, fields[name]));
  return digests;
}

export const clipped = (title: string, { max_title }: Capabilities): string =>
  title.length > max_title ? [...title].slice(0, max_title).join('').trim() : title;

/** Whether the tracker's value is ours, as far as it can say it. */
export function agrees(field: string, local: Value, remote: Value, capabilities: Capabilities): boolean {
  if (field === 'status' && local === 'cancelled' && remote === 'done') return true;
  return isSame(local, remote) || (field === 'title' && remote === clipped(String(local), capabilities));
}

/** What a ticket shows for a field that was never sent to it. */
export const isBlank = (field: string, value: Value): boolean =>
  value.length === 0 || (field === 'status' && value === 'todo');

import { endsLinesWithCarriageReturns } from '../../../core/text/lines';
import { isRecord } from '../../../core/text/yaml/mapping';

export type Fields = Readonly<Record<string, unknown>>;
export type Members = Readonly<Record<string, readonly string[]>>;

export interface Payload {
  readonly set?: Fields | null;
  readonly add?: Members | null;
  readonly del?: Members | null;
  readonly [otherKey: string]: unknown;
}

/** One line of a log. Only the types given here are checked on reading. */
export interface LogEvent extends Payload {
  readonly ev: string;
  readonly op: string;
  /** Absent on `compact` lines, which no item's events include. */
  readonly item: string;
  readonly actor?: unknown;
  readonly through?: string | null;
}

export const OPERATIONS = ['create', 'update', 'close', 'reopen', 'link', 'conflict', 'snapshot', 'compact'];

const isString = (value: unknown): value is string => typeof value === 'string';

export const isStrings = (value: unknown): value is string[] => Array.isArray(value) && value.every(isString);

export const isAbsent = (value: unknown): value is null | undefined => value === undefined || value === null;

/** A field's value if it is text. The log may hold anything in any field. */
export const textIn = (value: unknown): string | undefined =>
  typeof value === 'string' && value !== '' ? value : undefined;

const NONE: readonly string[] = [];

export function stringsIn(value: unknown): readonly string[] {
  if (!Array.isArray(value)) return NONE;
  return isStrings(value) ? value : value.filter(isString);
}

/** Any value, for people to read. */
export const spell = (value: unknown): string =>
  isStrings(value) ? value.join(', ') : typeof value === 'string' ? value : JSON.stringify(value ?? null);

function isMembers(value: unknown): boolean {
  if (!isRecord(value)) return isAbsent(value);
  for (const name in value) if (!isStrings(value[name])) return false;
  return true;
}

function faultIn(value: unknown): string | undefined {
  if (!isRecord(value)) return 'it is not a JSON object';
  if (typeof value.ev !== 'string') return '"ev" is missing or is not a string';
  if (typeof value.op !== 'string') return '"op" is missing or is not a string';
  if (typeof value.item !== 'string' && value.op !== 'compact') return '"item" is missing or is not a string';
  if (!isAbsent(value.through) && typeof value.through !== 'string') return '"through" is not a string';
  if (!isAbsent(value.set) && !isRecord(value.set)) return '"set" is not an object';
  if (!isMembers(value.add)) return '"add" is not an object of string arrays';
  return isMembers(value.del) ? undefined : '"del" is not an object of string arrays';
}

/** The event on a line, or why there is none. */
export function readEvent(line: string): LogEvent | string {
  let value: unknown;
  try {
    value = JSON.parse(line);
  } catch {
    return endsLinesWithCarriageReturns(line)
      ? 'it has carriage returns where line feeds belong'
      : 'it is not valid JSON';
  }
  return faultIn(value) ?? (value as LogEvent);
}

/** JavaScript compares UTF-16 units, which puts astral characters before U+E000 to U+FFFF. */
export function byCodePoint(a: string, b: string): number {
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}

function sortedJson(value: unknown, indent: string, margin: string): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value ?? null);
  const inner = margin + indent;
  const colon = indent ? ': ' : ':';
  const parts: string[] = [];
  if (isRecord(value)) {
    for (const key of Object.keys(value).sort(byCodePoint))
      if (value[key] !== undefined)
        parts.push(JSON.stringify(key) + colon + sortedJson(value[key], indent, inner));
  } else for (const member of value as unknown[]) parts.push(sortedJson(member, indent, inner));
  const { 0: open, 1: close } = isRecord(value) ? '{}' : '[]';
  if (parts.length === 0) return `${open}${close}`;
  // The brackets go in before the join, which spares a copy of what may be a whole board.
  parts[0] = `${open}${inner}${parts[0]}`;
  parts.push(`${parts.pop()}${margin}${close}`);
  return parts.join(`,${inner}`);
}

/** Whether two values that were read from JSON are the same, whatever the order of their keys. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return a === b;
  const keys = Object.keys(a);
  return (
    Array.isArray(a) === Array.isArray(b) &&
    keys.length === Object.keys(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && sameJson((a as Fields)[key], (b as Fields)[key]))
  );
}

/** JSON as the format's tools write and hash it: keys sorted at every depth, and ASCII only. */
export function canonicalJson(value: unknown, indent = ''): string {
  return sortedJson(value, indent, indent && '\n').replace(
    /[\x7f-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

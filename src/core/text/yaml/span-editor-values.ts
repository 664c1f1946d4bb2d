import { quotedScalar, wordScalar } from './frontmatter';
import { isRecord } from './mapping';

/** YAML source on one line, written as it is. */
export class Verbatim {
  constructor(readonly source: string) {}
}

export const quoted = (text: string): Verbatim => new Verbatim(quotedScalar(text));

const LONGEST_LINE = 120;
const TIMESTAMP = /^\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[-+]\d\d:\d\d)$/;

const definedEntries = (value: Record<string, unknown>): [string, unknown][] =>
  Object.entries(value).filter(([, inner]) => inner !== undefined);

/** Any value as YAML on one line. Keys whose value is `undefined` are left out. */
export function flowSource(value: unknown): string {
  if (value instanceof Verbatim) return value.source;
  if (typeof value === 'string') return TIMESTAMP.test(value) ? value : wordScalar(value);
  if (typeof value === 'number' && !Number.isFinite(value))
    return Number.isNaN(value) ? '.nan' : `${value < 0 ? '-' : ''}.inf`;
  if (Array.isArray(value)) return `[${value.map(flowSource).join(', ')}]`;
  if (!isRecord(value)) return JSON.stringify(value ?? null);
  const pairs = definedEntries(value).map(([key, inner]) => `${wordScalar(key)}: ${flowSource(inner)}`);
  return `{${pairs.join(', ')}}`;
}

/** What follows `key:`: the rest of its line, and the lines below for a collection too long for one. */
export function layOut(key: string, value: unknown): { readonly inline: string; readonly below: string[] } {
  const inline = flowSource(value);
  if (`${key}: ${inline}`.length <= LONGEST_LINE || value instanceof Verbatim) return { inline, below: [] };
  if (Array.isArray(value)) return { inline: '', below: value.map((item) => `  - ${flowSource(item)}`) };
  if (!isRecord(value)) return { inline, below: [] };
  const below = definedEntries(value).map(([name, inner]) => `  ${wordScalar(name)}: ${flowSource(inner)}`);
  return { inline: '', below };
}

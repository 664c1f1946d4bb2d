import type { Span } from '../edits';
import type { Entry, Mapping } from './mapping';

const DECLINED = Symbol('declined');
const MAX_DEPTH = 8;

/* eslint-disable no-control-regex -- these are the characters whose meaning is left to the full parser */
const UNUSUAL = /[\0-\t\v\f\x0e-\x1f\x7f-\xa0\u2028\u2029\ufeff\ufffe\uffff]|\r(?!\n)/;
/* eslint-enable no-control-regex */
const KEY = /[A-Za-z_][\w-]{0,127}(?=:(?:[ \r\n]|$))/y;
// A plain scalar has no ": " or " #" in it, and does not start with an indicator.
const BLOCK_PLAIN = /(?:[^-?:,[\]{}#&*!|>'"%@` \r\n]|-(?=\w))(?:[^: \r\n]|:(?=[^ \r\n])| +(?=[^ #:\r\n]))*/y;
const FLOW_PLAIN =
  /(?:[^-?:,[\]{}#&*!|>'"%@` \r\n]|-(?=\w))(?:[^:,[\]{} \r\n]|:(?=[^,[\]{} \r\n])| +(?=[^ #:,[\]{}\r\n]))*/y;
const DOUBLE_QUOTED = /"(?:[^"\\\r\n]|\\["\\nt])*"/y;
const SINGLE_QUOTED = /'(?:[^'\r\n]|'')*'/y;
const NOT_A_STRING =
  /^(?:~|null|true|false|[-+]?(?:\.inf|\.nan|0[xo][\da-f]+|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?))$/i;
const DECIMAL = /^-?\d+(?:\.\d+)?$/;

/** Whether YAML might read this plain scalar as a number, a boolean or null. */
export const mayNotBeString = (plain: string): boolean => NOT_A_STRING.test(plain);

function resolvePlain(plain: string): unknown {
  if (plain === 'null') return null;
  if (!mayNotBeString(plain)) return plain;
  if (plain === 'true' || plain === 'false') return plain === 'true';
  return DECIMAL.test(plain) ? Number(plain) : DECLINED;
}

interface Block extends Span {
  readonly value: unknown;
  readonly items: Span[] | undefined;
}

class LineReader {
  private at = 0;
  private readonly comments: Span[] = [];

  constructor(
    private readonly text: string,
    private readonly base: number,
  ) {}

  mapping(): Mapping | undefined {
    const entries: Entry[] = [];
    for (this.skipEmptyLines(); this.at < this.text.length; this.skipEmptyLines()) {
      const entry = this.entry();
      if (!entry) return undefined;
      entries.push(entry);
    }
    return { entries, comments: this.comments };
  }

  private entry(): Entry | undefined {
    const keyStart = this.base + this.at;
    const key = this.key();
    if (key === undefined) return undefined;
    const keyEnd = keyStart + key.length;
    let valueStart = this.base + this.at;
    let valueEnd: number;
    let value: unknown;
    let items: Span[] | undefined;
    if (this.endLine()) {
      const block = this.block(0, 0);
      if (block === DECLINED) return undefined;
      value = block?.value ?? null;
      items = block?.items;
      valueStart = block?.start ?? valueStart;
      valueEnd = block?.end ?? valueStart;
    } else {
      items = this.text[this.at] === '[' ? [] : undefined;
      value = this.value(0, items);
      valueEnd = this.base + this.at;
      if (value === DECLINED || !this.endLine()) return undefined;
    }
    return { key, value, keyStart, keyEnd, valueStart, valueEnd, items };
  }

  /** Takes the key, its colon and the spaces after it. */
  private key(): string | undefined {
    const key = this.take(KEY);
    if (key === undefined || mayNotBeString(key) || key === '__proto__') return undefined;
    this.at++;
    this.skipSpaces();
    return key;
  }

  /** The indentation of the next line that has content, with the cursor left at that line's start. */
  private nextIndent(): number {
    this.skipEmptyLines();
    let indent = 0;
    while (this.text.charCodeAt(this.at + indent) === 32) indent++;
    return this.at < this.text.length ? indent : -1;
  }

  /** The list or mapping on the lines below a key that stands at `keyIndent`, if there is one. */
  private block(keyIndent: number, depth: number): Block | undefined | typeof DECLINED {
    const indent = this.nextIndent();
    if (indent >= keyIndent && this.text.startsWith('- ', this.at + indent)) return this.blockList(indent);
    if (indent <= keyIndent) return undefined;
    return depth < MAX_DEPTH ? this.blockMapping(indent, depth + 1) : DECLINED;
  }

  private blockList(indent: number): Block | typeof DECLINED {
    const start = this.base + this.at + indent;
    const values: unknown[] = [];
    const items: Span[] = [];
    do {
      this.at += indent + 1;
      this.skipSpaces();
      const value = this.item(0, items);
      if (value === DECLINED || !this.endLine()) return DECLINED;
      values.push(value);
    } while (this.nextIndent() === indent && this.text.startsWith('- ', this.at + indent));
    return { value: values, items, start, end: items.at(-1)?.end ?? start };
  }

  private blockMapping(indent: number, depth: number): Block | typeof DECLINED {
    const start = this.base + this.at + indent;
    const values: Record<string, unknown> = {};
    let end: number;
    do {
      this.at += indent;
      const key = this.key();
      if (key === undefined || Object.hasOwn(values, key)) return DECLINED;
      if (this.endLine()) {
        const below = this.block(indent, depth);
        if (below === undefined || below === DECLINED) return DECLINED;
        [values[key], end] = [below.value, below.end];
      } else {
        values[key] = this.value(0);
        end = this.base + this.at;
        if (values[key] === DECLINED || !this.endLine()) return DECLINED;
      }
    } while (this.nextIndent() === indent);
    return { value: values, items: undefined, start, end };
  }

  private item(depth: number, items: Span[] | undefined): unknown {
    const start = this.base + this.at;
    const value = this.value(depth);
    items?.push({ start, end: this.base + this.at });
    return value;
  }

  private value(depth: number, items?: Span[]): unknown {
    const first = this.text[this.at];
    if (first === '[' || first === '{') {
      if (depth >= MAX_DEPTH) return DECLINED;
      return first === '[' ? this.flowList(depth + 1, items) : this.flowMapping(depth + 1);
    }
    if (first === '"') {
      const quoted = this.take(DOUBLE_QUOTED);
      if (quoted === undefined) return DECLINED;
      return quoted.includes('\\') ? JSON.parse(quoted) : quoted.slice(1, -1);
    }
    if (first === "'") return this.take(SINGLE_QUOTED)?.slice(1, -1).replaceAll("''", "'") ?? DECLINED;
    const plain = this.take(depth === 0 ? BLOCK_PLAIN : FLOW_PLAIN);
    return plain === undefined ? DECLINED : resolvePlain(plain);
  }

  private flowList(depth: number, items: Span[] | undefined): unknown {
    const values: unknown[] = [];
    if (this.opensEmpty(']')) return values;
    do {
      const value = this.item(depth, items);
      if (value === DECLINED) return DECLINED;
      values.push(value);
    } while (this.takeMark(','));
    return this.text[this.at++] === ']' ? values : DECLINED;
  }

  private flowMapping(depth: number): unknown {
    const values: Record<string, unknown> = {};
    if (this.opensEmpty('}')) return values;
    do {
      const key = this.key();
      const value = key === undefined ? DECLINED : this.value(depth);
      if (key === undefined || value === DECLINED || Object.hasOwn(values, key)) return DECLINED;
      values[key] = value;
    } while (this.takeMark(','));
    return this.text[this.at++] === '}' ? values : DECLINED;
  }

  private opensEmpty(close: string): boolean {
    this.at++;
    this.skipSpaces();
    if (this.text[this.at] !== close) return false;
    this.at++;
    return true;
  }

  private takeMark(mark: string): boolean {
    this.skipSpaces();
    if (this.text[this.at] !== mark) return false;
    this.at++;
    this.skipSpaces();
    return true;
  }

  private take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    if (!pattern.test(this.text)) return undefined;
    const start = this.at;
    this.at = pattern.lastIndex;
    return this.text.slice(start, this.at);
  }

  private skipSpaces(): void {
    while (this.text.charCodeAt(this.at) === 32) this.at++;
  }

  /** Moves to the next line if only spaces or a comment are left on this one. */
  private endLine(): boolean {
    const { text } = this;
    let at = this.at;
    while (text.charCodeAt(at) === 32) at++;
    if (text[at] === '#' && (at === 0 || text[at - 1] === ' ' || text[at - 1] === '\n')) {
      const start = at;
      while (at < text.length && text[at] !== '\n' && text[at] !== '\r') at++;
      this.comments.push({ start: this.base + start, end: this.base + at });
    }
    if (text[at] === '\r') at++;
    if (at < text.length && text[at] !== '\n') return false;
    this.at = at + 1;
    return true;
  }

  private skipEmptyLines(): void {
    while (this.at < this.text.length && this.endLine());
  }
}

/**
 * Reads the YAML that boards nearly always hold, many times faster than a full parser: scalars, one-line
 * flow collections, and block lists and mappings of those. It declines anything else. `base` is added to every offset.
 */
export function readSimpleMapping(yaml: string, base: number): Mapping | undefined {
  return UNUSUAL.test(yaml) ? undefined : new LineReader(yaml, base).mapping();
}

import { trimmed } from '../../model/lists';
import type { Span } from '../edits';
import type { Entry, Mapping } from './mapping';

const DECLINED = Symbol('declined');
const MAX_DEPTH = 8;
const [SPACE, HASH] = [32, 35];

/* eslint-disable no-control-regex -- these are the characters whose meaning is left to the full parser */
const UNUSUAL = /[\0-\t\v\f\x0e-\x1f\x7f-\xa0\u2028\u2029\ufeff\ufffe\uffff]|\r(?!\n)/;
/* eslint-enable no-control-regex */
const KEY = /(?!(?:null|true|false|__proto__):)[a-z_][\w-]{0,127}(?=:(?:[ \r\n]|$))/iy;
// A plain scalar has no ": " or " #" in it, and does not start with an indicator.
const BLOCK_PLAIN = /(?:[^-?:,[\]{}#&*!|>'"%@` \r\n]|-(?=\w))(?:[^: \r\n]|:(?=[^ \r\n])| +(?=[^ #:\r\n]))*/y;
const FLOW_PLAIN =
  /(?:[^-?:,[\]{}#&*!|>'"%@` \r\n]|-(?=\w))(?:[^:,[\]{} \r\n]|:(?=[^,[\]{} \r\n])| +(?=[^ #:,[\]{}\r\n]))*/y;
const DOUBLE_QUOTED = /"(?:[^"\\\r\n]|\\["\\nt])*"/y;
const SINGLE_QUOTED = /'(?:[^'\r\n]|'')*'/y;
const NOT_A_STRING =
  /^(?:~|null|true|false|[-+]?(?:\.inf|\.nan|0[xo][\da-f]+|(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?))$/i;
const DECIMAL = /^-?\d+(?:\.\d+)?$/;

/** Whether YAML might read this plain scalar as a number, a boolean or null. */
export const mayNotBeString = (plain: string): boolean => NOT_A_STRING.test(plain);

function resolvePlain(plain: string): unknown {
  if (!mayNotBeString(plain)) return plain;
  if (plain === 'null') return null;
  if (plain === 'true' || plain === 'false') return plain === 'true';
  return DECIMAL.test(plain) ? Number(plain) : DECLINED;
}

interface Block extends Span {
  readonly value: unknown;
  readonly items: Span[] | undefined;
}

/** A board repeats the same few signatures and labels on every task, so those are read and kept once. */
const innerMappings = new Map<string, { readonly value: unknown; readonly length: number }>();
const MOST_INNER_MAPPINGS = 2000;
const LONGEST_INNER_MAPPING = 400;

class LineReader {
  private lineEnd = -1;
  private readonly comments: Span[] = [];

  constructor(
    private readonly text: string,
    private at: number,
    private readonly end: number,
  ) {}

  mapping(): Mapping | undefined {
    const entries: Entry[] = [];
    for (this.skipEmptyLines(); this.at < this.end; this.skipEmptyLines()) {
      const entry = this.entry();
      if (!entry) return undefined;
      entries.push(entry);
    }
    return { entries, comments: this.comments, isSimple: true };
  }

  private entry(): Entry | undefined {
    const keyStart = this.at;
    const key = this.key();
    if (key === undefined) return undefined;
    const keyEnd = keyStart + key.length;
    let valueStart = this.at;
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
      valueEnd = this.at;
      if (value === DECLINED || !this.endLine()) return undefined;
    }
    return { key, value, keyStart, keyEnd, valueStart, valueEnd, items };
  }

  /** Takes the key, its colon and the spaces after it. */
  private key(): string | undefined {
    const key = this.take(KEY);
    if (key === undefined) return undefined;
    this.at++;
    this.skipSpaces();
    return key;
  }

  /** The indentation of the next line that has content, with the cursor left at that line's start. */
  private nextIndent(): number {
    this.skipEmptyLines();
    let indent = 0;
    while (this.text.charCodeAt(this.at + indent) === SPACE) indent++;
    return this.at < this.end ? indent : -1;
  }

  /** The value on the lines below a key that stands at `keyIndent`, if there is one. */
  private block(keyIndent: number, depth: number): Block | undefined | typeof DECLINED {
    const indent = this.nextIndent();
    const isList = indent >= keyIndent && this.text.startsWith('- ', this.at + indent);
    if (!isList && indent <= keyIndent) return undefined;
    if (depth >= MAX_DEPTH) return DECLINED;
    if (isList) return this.blockList(indent, depth + 1);
    this.at += indent;
    return this.isAtKey() ? this.blockMapping(indent, depth + 1) : this.restOfLine();
  }

  private isAtKey(): boolean {
    KEY.lastIndex = this.at;
    return KEY.test(this.text);
  }

  /** A value that ends its line. */
  private restOfLine(): Block | typeof DECLINED {
    const start = this.at;
    const items = this.text[start] === '[' ? [] : undefined;
    const value = this.value(0, items);
    const end = this.at;
    return value === DECLINED || !this.endLine() ? DECLINED : { value, items, start, end };
  }

  private blockList(indent: number, depth: number): Block | typeof DECLINED {
    const start = this.at + indent;
    const values: unknown[] = [];
    const items: Span[] = [];
    do {
      const lineStart = this.at;
      this.at += indent + 1;
      this.skipSpaces();
      if (this.isAtKey()) {
        const mapping = this.blockMapping(this.at - lineStart, depth);
        if (mapping === DECLINED) return DECLINED;
        values.push(mapping.value);
        items.push({ start: mapping.start, end: mapping.end });
      } else {
        const value = this.item(0, items);
        if (value === DECLINED || !this.endLine()) return DECLINED;
        values.push(value);
      }
    } while (this.nextIndent() === indent && this.text.startsWith('- ', this.at + indent));
    return { value: trimmed(values), items, start, end: items.at(-1)?.end ?? start };
  }

  /** Starts at its first key. */
  private blockMapping(indent: number, depth: number): Block | typeof DECLINED {
    const start = this.at;
    const values: Record<string, unknown> = {};
    for (; ; this.at += indent) {
      const key = this.key();
      if (key === undefined || Object.hasOwn(values, key)) return DECLINED;
      const member = this.endLine() ? this.block(indent, depth) : this.restOfLine();
      if (member === undefined || member === DECLINED) return DECLINED;
      values[key] = member.value;
      if (this.nextIndent() !== indent) return { value: values, items: undefined, start, end: member.end };
    }
  }

  private item(depth: number, items: Span[] | undefined): unknown {
    const start = this.at;
    const value = this.innerValue(depth);
    items?.push({ start, end: this.at });
    return value;
  }

  /** A value within a collection. */
  private innerValue(depth: number): unknown {
    const { text, at } = this;
    if (text[at] !== '{') return this.value(depth);
    if (this.lineEnd < at) this.lineEnd = (text.indexOf('\n', at) + 1 || text.length + 1) - 1;
    if (this.lineEnd - at > LONGEST_INNER_MAPPING) return this.value(depth);
    const restOfLine = text.slice(at, this.lineEnd);
    const known = innerMappings.get(restOfLine);
    if (known) {
      this.at += known.length;
      return known.value;
    }
    const value = this.value(depth);
    if (innerMappings.size >= MOST_INNER_MAPPINGS) innerMappings.clear();
    if (value !== DECLINED) innerMappings.set(restOfLine, { value, length: this.at - at });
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
    return this.text[this.at++] === ']' ? trimmed(values) : DECLINED;
  }

  private flowMapping(depth: number): unknown {
    const values: Record<string, unknown> = {};
    if (this.opensEmpty('}')) return values;
    do {
      const key = this.key();
      const value = key === undefined ? DECLINED : this.innerValue(depth);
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
    while (this.text.charCodeAt(this.at) === SPACE) this.at++;
  }

  /** Moves to the next line if only spaces or a comment are left on this one. */
  private endLine(): boolean {
    const { text } = this;
    let at = this.at;
    if (text.charCodeAt(at) > HASH) return false;
    while (text.charCodeAt(at) === SPACE) at++;
    if (text[at] === '#' && (at === 0 || text[at - 1] === ' ' || text[at - 1] === '\n')) {
      const start = at;
      while (at < text.length && text[at] !== '\n' && text[at] !== '\r') at++;
      this.comments.push({ start: start, end: at });
    }
    if (text[at] === '\r') at++;
    if (at < text.length && text[at] !== '\n') return false;
    this.at = at + 1;
    return true;
  }

  private skipEmptyLines(): void {
    while (this.at < this.end && this.endLine());
  }
}

/**
 * Reads the YAML that boards nearly always hold, many times faster than a full parser: scalars, one-line
 * flow collections, and block lists and mappings of those. It declines anything else. The span is whole lines.
 */
export function readSimpleMapping(text: string, { start, end }: Span): Mapping | undefined {
  return UNUSUAL.test(text.slice(start, end)) ? undefined : new LineReader(text, start, end).mapping();
}

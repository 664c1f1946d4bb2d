import { trimmed } from '../../model/lists';
import type { Span } from '../edits';
import type { Entry, Mapping } from './mapping';
import { BLOCK_MEMBER, BLOCK_SCALAR, COMMENT, DECLINED, FLOW_MEMBER, FLOW_SCALAR, scalarOf } from './scalars';

const MAX_DEPTH = 8;
const [LINE_FEED, SPACE, HASH] = [10, 32, 35];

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
    const { text, end } = this;
    const entries: Entry[] = [];
    while (this.at < end) {
      const keyStart = this.at;
      const member = this.take(BLOCK_MEMBER);
      if (!member) {
        if (this.endLine()) continue;
        return undefined;
      }
      const key = member[1] ?? '';
      const scalar = member[2];
      let valueStart = this.at - (scalar?.length ?? 0);
      let valueEnd = this.at;
      let value: unknown;
      let items: Span[] | undefined;
      if (scalar === undefined && this.endLine()) {
        const block = this.block(0, 0);
        if (block === DECLINED) return undefined;
        value = block?.value ?? null;
        items = block?.items;
        valueStart = block?.start ?? valueStart;
        valueEnd = block?.end ?? valueStart;
      } else {
        if (text[valueStart] === '[') items = [];
        value = scalar === undefined ? this.collection(0, items) : scalarOf(scalar);
        valueEnd = this.at;
        if (value === DECLINED) return undefined;
        if (text.charCodeAt(valueEnd) === LINE_FEED) this.at++;
        else if (!this.endLine()) return undefined;
      }
      entries.push({ key, value, keyStart, keyEnd: keyStart + key.length, valueStart, valueEnd, items });
    }
    return { entries, comments: this.comments, isSimple: true };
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
    BLOCK_MEMBER.lastIndex = this.at;
    return BLOCK_MEMBER.test(this.text);
  }

  /** A value that ends its line. */
  private restOfLine(): Block | typeof DECLINED {
    const start = this.at;
    const items = this.text[start] === '[' ? [] : undefined;
    const scalar = this.take(BLOCK_SCALAR);
    const value = scalar ? scalarOf(scalar[0]) : this.collection(0, items);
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
      const { 1: key, 2: scalar = '' } = this.take(BLOCK_MEMBER) ?? [];
      if (key === undefined || Object.hasOwn(values, key)) return DECLINED;
      this.at -= scalar.length;
      const member = this.endLine() ? this.block(indent, depth) : this.restOfLine();
      if (member === undefined || member === DECLINED) return DECLINED;
      values[key] = member.value;
      if (this.nextIndent() !== indent) return { value: values, items: undefined, start, end: member.end };
    }
  }

  private item(depth: number, items: Span[] | undefined): unknown {
    const start = this.at;
    const scalar = this.text[start] === '{' ? null : this.take(depth === 0 ? BLOCK_SCALAR : FLOW_SCALAR);
    const value = scalar ? scalarOf(scalar[0]) : this.innerCollection(depth);
    items?.push({ start, end: this.at });
    return value;
  }

  private innerCollection(depth: number): unknown {
    const { text, at } = this;
    if (text[at] !== '{') return this.collection(depth);
    if (this.lineEnd < at) this.lineEnd = (text.indexOf('\n', at) + 1 || text.length + 1) - 1;
    if (this.lineEnd - at > LONGEST_INNER_MAPPING) return this.collection(depth);
    const restOfLine = text.slice(at, this.lineEnd);
    const known = innerMappings.get(restOfLine);
    if (known) {
      this.at += known.length;
      return known.value;
    }
    const value = this.collection(depth);
    if (innerMappings.size >= MOST_INNER_MAPPINGS) innerMappings.clear();
    if (value !== DECLINED) innerMappings.set(restOfLine, { value, length: this.at - at });
    return value;
  }

  private collection(depth: number, items?: Span[]): unknown {
    const first = this.text[this.at++];
    if (depth >= MAX_DEPTH) return DECLINED;
    if (first === '{') return this.flowMapping(depth + 1);
    return first === '[' ? this.flowList(depth + 1, items) : DECLINED;
  }

  private flowList(depth: number, items: Span[] | undefined): unknown {
    const values: unknown[] = [];
    if (this.takeMark(']')) return values;
    do {
      this.skipSpaces();
      const value = this.item(depth, items);
      if (value === DECLINED) return DECLINED;
      values.push(value);
    } while (this.takeMark(','));
    return this.text[this.at++] === ']' ? trimmed(values) : DECLINED;
  }

  private flowMapping(depth: number): unknown {
    const { text } = this;
    const values: Record<string, unknown> = {};
    let member = this.take(FLOW_MEMBER);
    if (!member) return this.takeMark('}') ? values : DECLINED;
    for (; member; member = this.take(FLOW_MEMBER)) {
      const key = member[1] ?? '';
      const value = member[2] === undefined ? this.innerCollection(depth) : scalarOf(member[2]);
      if (value === DECLINED || Object.hasOwn(values, key)) return DECLINED;
      values[key] = value;
      if (text.charCodeAt(this.at) === SPACE) this.skipSpaces();
      const mark = text[this.at++];
      if (mark !== ',') return mark === '}' ? values : DECLINED;
    }
    return DECLINED;
  }

  private takeMark(mark: string): boolean {
    this.skipSpaces();
    if (this.text[this.at] !== mark) return false;
    this.at++;
    return true;
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text);
    if (match) this.at = pattern.lastIndex;
    return match;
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
      COMMENT.lastIndex = at;
      COMMENT.test(text);
      this.comments.push({ start: at, end: (at = COMMENT.lastIndex) });
    }
    if (text[at] === '\r' && text[at + 1] === '\n') at++;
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
  return new LineReader(text, start, end).mapping();
}

import { spanAt, type Span } from '../../core/text/edits';
import { findFences, unfencedLines, type Line } from '../../core/text/fences';
import { countLineFeeds, lineEnd } from '../../core/text/lines';
import { splitWords } from '../../core/text/words';
import { expectedInstead, isKnownField, isVendorField } from './fields';
import { isChoreId, isTaskId } from './ids';

const HEADER = /^## (\S+) \[([^\]]*)\](?: ([^]*))?$/;
const FIELD_NAME = /[a-z][a-z-]*:/y;
const NONE: readonly never[] = [];

export interface Header {
  readonly id: string;
  readonly kind: 'task' | 'chore' | 'ghost';
  readonly bracket: string;
  /** The bracket's first word; empty for `[]`. */
  readonly token: string;
  readonly title: string;
}

export interface FieldLine {
  readonly name: string;
  readonly value: string;
  readonly start: number;
  /** Before the line's ending. */
  readonly end: number;
}

export interface Lease {
  readonly owner: string;
  readonly until: number;
}

/** The fields that decide a task's state, worked out once for each block. */
export interface Summary {
  readonly deps: readonly string[];
  readonly labels: readonly string[];
  readonly priority: string;
  readonly blocker: string | undefined;
  readonly duplicateOf: string | undefined;
  readonly lease: Lease | undefined;
}

function parseHeader(line: string): Header | undefined {
  const [, id, bracket = '', title = ''] = HEADER.exec(line.trimEnd()) ?? [];
  if (id === undefined) return undefined;
  const kind = isTaskId(id) ? 'task' : isChoreId(id) ? 'chore' : 'ghost';
  return { id, kind, bracket, token: /\S+/.exec(bracket)?.[0] ?? '', title: title.trim() };
}

/**
 * The text from one `## ` line to the next, or before the first. Its offsets are its own, so that an
 * unchanged block is reused wherever an edit moves it.
 */
export class Block {
  readonly header: Header | undefined;
  readonly lineFeeds: number;
  private parsedFields: readonly FieldLine[] | undefined;
  private parsedSummary: Summary | undefined;
  private parsedOddFields: readonly FieldLine[] | undefined;
  private parsedHeadings: readonly Line[] | undefined;

  constructor(readonly text: string) {
    this.header = parseHeader(text.slice(0, lineEnd(text, 0)));
    this.lineFeeds = countLineFeeds(text);
  }

  /** Every field line outside a fence, repeats included. */
  get fields(): readonly FieldLine[] {
    return (this.parsedFields ??= this.header ? parseFields(this.text) : NONE);
  }

  get summary(): Summary {
    return (this.parsedSummary ??= this.summarise());
  }

  /** The fields whose name or value the format does not know. */
  get oddFields(): readonly FieldLine[] {
    return (this.parsedOddFields ??= this.fields.filter(({ name, value }) =>
      isKnownField(name) ? expectedInstead(name, value) !== undefined : !isVendorField(name),
    ));
  }

  /** The lines that start with `##` and are not a header. */
  get otherHeadings(): readonly Line[] {
    const { header, text } = this;
    return (this.parsedHeadings ??=
      header && !text.includes('\n##') ? NONE : unfencedLines(text, '##').slice(header ? 1 : 0));
  }

  /** The last line with this name, which is the one that counts. */
  field(name: string): FieldLine | undefined {
    const { fields } = this;
    for (let index = fields.length - 1; index >= 0; index--)
      if (fields[index]?.name === name) return fields[index];
    return undefined;
  }

  /** `-` and an empty value both mean none. */
  value(name: string): string | undefined {
    const value = this.field(name)?.value;
    return value === '-' || value === '' ? undefined : value;
  }

  valueSpan({ name, value, start }: FieldLine): Span {
    return spanAt(this.text.indexOf(value, start + name.length + 1), value);
  }

  /** The words of a list field, with their places. */
  words(field: FieldLine | undefined): (Span & { readonly word: string })[] {
    if (!field) return [];
    const { start } = this.valueSpan(field);
    return [...field.value.matchAll(/[^\s,]+/g)]
      .filter(([word]) => word !== '-')
      .map(({ 0: word, index }) => ({ word, ...spanAt(start + index, word) }));
  }

  private summarise(): Summary {
    const words = (name: string): readonly string[] => {
      const value = this.value(name);
      return value === undefined ? NONE : splitWords(value).filter((word) => word !== '-');
    };
    const priority = this.value('priority');
    const [, owner, until] = /^(\S+)\s+(\d{1,15})$/.exec(this.value('lease') ?? '') ?? [];
    return {
      deps: words('deps'),
      labels: words('area'),
      priority: priority === 'p0' || priority === 'p2' ? priority : 'p1',
      blocker: this.value('blocker'),
      duplicateOf: this.value('duplicate-of'),
      lease: owner === undefined ? undefined : { owner, until: Number(until) },
    };
  }
}

function parseFields(text: string): FieldLine[] {
  const fields: FieldLine[] = [];
  const fences = findFences(text);
  let nextFence = 0;
  for (let start = text.indexOf('\n') + 1; start > 0 && start < text.length;) {
    const fence = fences[nextFence];
    if (fence?.start === start) {
      start = fence.end;
      nextFence++;
      continue;
    }
    const end = lineEnd(text, start);
    FIELD_NAME.lastIndex = start;
    if (FIELD_NAME.test(text)) {
      const colon = FIELD_NAME.lastIndex - 1;
      fields.push({ name: text.slice(start, colon), value: text.slice(colon + 1, end).trim(), start, end });
    }
    start = text.indexOf('\n', end) + 1;
  }
  return fields;
}

export const idSpan = ({ id }: Header): Span => spanAt(3, id);
export const bracketSpan = ({ id, bracket }: Header): Span => spanAt(id.length + 5, bracket);
export const tokenSpan = (header: Header): Span =>
  spanAt(bracketSpan(header).start + header.bracket.indexOf(header.token), header.token);
export const titleSpan = ({ text }: Block, header: Header): Span =>
  spanAt(text.indexOf(header.title, bracketSpan(header).end + 1), header.title);

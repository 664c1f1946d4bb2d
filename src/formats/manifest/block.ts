import { spanAt, type Span } from '../../core/text/edits';
import { findFences, unfencedLines, type Line } from '../../core/text/fences';
import { countLineFeeds, lineEnd } from '../../core/text/lines';
import { expectedInstead, isKnownField, isVendorField, SOUND_FIELD_LINE } from './fields';
import { isChoreId, isTaskId } from './ids';
import { STATE_OF_STATUS } from './statuses';

const HEADER = /^## (\S+) \[([^\]]*)\](?: ([^]*))?$/;
// Each finds the starts of some field lines. A board has ten a task, and most commands need two or three.
const EVERY_FIELD = /\n[a-z][a-z-]*:/g;
const SUMMARY_FIELDS = /\n(?:deps|area|priority|blocker|duplicate-of|lease|reason):/g;
const DOUBTFUL_FIELDS = new RegExp(`\\n(?!${SOUND_FIELD_LINE})[a-z][a-z-]*:`, 'g');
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
  readonly hasReasonLine: boolean;
}

function parseHeader(line: string): Header | undefined {
  const match = HEADER.exec(line.trimEnd());
  if (!match) return undefined;
  const { 1: id = '', 2: bracket = '', 3: title = '' } = match;
  const kind = isTaskId(id) ? 'task' : isChoreId(id) ? 'chore' : 'ghost';
  const token = STATE_OF_STATUS.has(bracket) ? bracket : (/\S+/.exec(bracket)?.[0] ?? '');
  return { id, kind, bracket, token, title: title.trim() };
}

/** `-` and an empty value both mean none. */
const unlessNone = (value: string | undefined): string | undefined =>
  value === '-' || value === '' ? undefined : value;

const WORD = /(?<![^\s,])(?!-(?![^\s,]))[^\s,]+/g;
const wordsIn = (value: string | undefined): readonly string[] => value?.match(WORD) ?? NONE;

function leaseIn(value: string): Lease | undefined {
  const [, owner, until] = /^(\S+)\s+(\d{1,15})$/.exec(value) ?? [];
  return owner === undefined ? undefined : { owner, until: Number(until) };
}

function summarise(fields: readonly FieldLine[]): Summary {
  let deps, area, priority, blocker, duplicateOf, lease, reason: string | undefined;
  for (const { name, value } of fields) {
    if (name === 'deps') deps = unlessNone(value);
    else if (name === 'area') area = value;
    else if (name === 'priority') priority = value;
    else if (name === 'blocker') blocker = unlessNone(value);
    else if (name === 'duplicate-of') duplicateOf = unlessNone(value);
    else if (name === 'lease') lease = leaseIn(value);
    else reason = value;
  }
  return {
    deps: wordsIn(deps),
    labels: wordsIn(area),
    priority: priority === 'p0' || priority === 'p2' ? priority : 'p1',
    blocker,
    duplicateOf,
    lease,
    hasReasonLine: reason !== undefined,
  };
}

const isOdd = ({ name, value }: FieldLine): boolean =>
  isKnownField(name) ? expectedInstead(name, value) !== undefined : !isVendorField(name);

/**
 * The text from one `## ` line to the next, or before the first. Its offsets are its own, so that an
 * unchanged block is reused wherever an edit moves it.
 */
export class Block {
  readonly header: Header | undefined;
  readonly lineFeeds: number;
  private parsedFields: readonly FieldLine[] | undefined = undefined;
  private parsedSummary: Summary | undefined = undefined;
  private parsedOddFields: readonly FieldLine[] | undefined = undefined;
  private composedTitle: string | undefined = undefined;
  private parsedHeadings: readonly Line[] | undefined = undefined;

  constructor(readonly text: string) {
    this.header = parseHeader(text.slice(0, lineEnd(text, 0)));
    this.lineFeeds = countLineFeeds(text);
  }

  /** Every field line outside a fence, repeats included. */
  get fields(): readonly FieldLine[] {
    return (this.parsedFields ??= this.readFields());
  }

  /** The same as `fields`, for a walk over a whole board, which is quicker if it keeps none of them. */
  readFields(): readonly FieldLine[] {
    return this.parsedFields ?? this.find(EVERY_FIELD);
  }

  get summary(): Summary {
    return (this.parsedSummary ??= summarise(this.find(SUMMARY_FIELDS)));
  }

  /** The title as it compares with others, however its accents are composed. */
  get titleKey(): string {
    return (this.composedTitle ??= (this.header?.title || (this.header?.id ?? '')).normalize());
  }

  /** The fields whose name or value the format does not know. */
  get oddFields(): readonly FieldLine[] {
    if (this.parsedOddFields) return this.parsedOddFields;
    const doubtful = this.find(DOUBTFUL_FIELDS);
    return (this.parsedOddFields = doubtful.length > 0 ? doubtful.filter(isOdd) : NONE);
  }

  /** The lines that start with `##` and are not a header. */
  get otherHeadings(): readonly Line[] {
    const { header, text } = this;
    return (this.parsedHeadings ??=
      header && !text.includes('##', 2) ? NONE : unfencedLines(text, '##').slice(header ? 1 : 0));
  }

  /** The last line with this name, which is the one that counts. */
  field(name: string): FieldLine | undefined {
    const { fields } = this;
    for (let index = fields.length - 1; index >= 0; index--)
      if (fields[index]?.name === name) return fields[index];
    return undefined;
  }

  value(name: string): string | undefined {
    return unlessNone(this.field(name)?.value);
  }

  valueSpan({ name, value, start }: FieldLine): Span {
    return spanAt(this.text.indexOf(value, start + name.length + 1), value);
  }

  /** The words of a list field, with their places. */
  words(field: FieldLine | undefined): (Span & { readonly word: string })[] {
    if (!field) return [];
    const { start } = this.valueSpan(field);
    return [...field.value.matchAll(WORD)].map(({ 0: word, index }) => ({
      word,
      ...spanAt(start + index, word),
    }));
  }

  private find(lineStarts: RegExp): readonly FieldLine[] {
    return this.header ? parseFields(this.text, lineStarts) : NONE;
  }
}

function parseFields(text: string, lineStarts: RegExp): FieldLine[] {
  const fields: FieldLine[] = [];
  const fences = findFences(text);
  let fence = 0;
  for (lineStarts.lastIndex = 0; lineStarts.test(text);) {
    const colon = lineStarts.lastIndex - 1;
    const start = text.lastIndexOf('\n', colon) + 1;
    const end = (lineStarts.lastIndex = lineEnd(text, colon));
    while (fence < fences.length && (fences[fence]?.end ?? 0) <= start) fence++;
    if (fence < fences.length && (fences[fence]?.start ?? 0) <= start) continue;
    fields.push({ name: text.slice(start, colon), value: text.slice(colon + 1, end).trim(), start, end });
  }
  return fields;
}

export const idSpan = ({ id }: Header): Span => spanAt(3, id);
export const bracketSpan = ({ id, bracket }: Header): Span => spanAt(id.length + 5, bracket);
export const tokenSpan = (header: Header): Span =>
  spanAt(bracketSpan(header).start + header.bracket.indexOf(header.token), header.token);
export const titleSpan = ({ text }: Block, header: Header): Span =>
  spanAt(text.indexOf(header.title, bracketSpan(header).end + 1), header.title);

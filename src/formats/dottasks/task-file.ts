import type { TextFile } from '../../core/model/files';
import { FILE_START } from '../../core/model/finding';
import { spanAt, type Span } from '../../core/text/edits';
import { unfencedLineStarts } from '../../core/text/fences';
import { CARRIAGE_RETURNS, endsLinesWithCarriageReturns, lineAt, lineEnd } from '../../core/text/lines';
import { findFrontmatter, readMapping, type Frontmatter } from '../../core/text/yaml/frontmatter';
import { keySpan, lastEntry, valueSpan, type Entry, type Mapping } from '../../core/text/yaml/mapping';
import { FIELD_NAMES, REQUIRED_FIELDS, type Fields } from './fields';

/** Why a file is not a task. */
export type Defect = { readonly message: string; readonly span: Span } & (
  | { readonly cause: 'endings' | 'no-frontmatter' | 'unclosed' | 'yaml' | 'too-large' }
  | { readonly cause: 'missing'; readonly names: readonly string[] }
  | { readonly cause: 'repeated' | 'not-a-string' | 'not-a-list'; readonly entry: Entry }
);

const NO_MAPPING: Mapping = { entries: [], comments: [] };
const NONE: readonly never[] = [];

export class TaskFile {
  readonly frontmatter: Frontmatter | undefined;
  /** Absent when there are defects. */
  readonly fields: Fields | undefined;
  readonly defects: readonly Defect[];
  readonly title: string | undefined;
  readonly titleStart: number;
  /** The frontmatter has unknown keys or comments, for which canonical form has no place. */
  readonly hasExtras: boolean;
  /** The settings under which the rules found nothing in it, so that a keystroke checks one file again. */
  soundUnder: object | undefined;
  private keptMapping: Mapping | undefined = undefined;

  constructor(
    readonly path: string,
    readonly text: string,
  ) {
    const frontmatter = findFrontmatter(text);
    const mapping = mappingOf(text, frontmatter);
    const unreadable = whyUnreadable(text, frontmatter, mapping);
    const defects = unreadable ? [unreadable] : [];
    const heading = findTitle(text, frontmatter?.bodyStart ?? 0);
    this.frontmatter = frontmatter;
    this.fields = frontmatter && !unreadable ? readFields(mapping, frontmatter, defects) : undefined;
    this.defects = defects.length > 0 ? defects : NONE;
    this.title = heading && text.slice(heading.start, heading.end);
    this.titleStart = heading?.start ?? 0;
    this.hasExtras = mapping.comments.length > 0 || mapping.entries.some(isUnknown);
  }

  /** Read again when a span is needed. Keeping every file's would double what a large board holds. */
  get mapping(): Mapping {
    return (this.keptMapping ??= mappingOf(this.text, this.frontmatter));
  }
}

export const parseTaskFile = ({ path, text }: TextFile): TaskFile => new TaskFile(path, text);

/** A key's place in canonical order, which is nearly always its place in the file. Negative for an unknown one. */
const placeOf = ({ key }: Entry, index: number): number =>
  FIELD_NAMES[index] === key ? index : FIELD_NAMES.indexOf(key);

export const isUnknown = (entry: Entry, index = 0): boolean => placeOf(entry, index) < 0;

const mappingOf = (text: string, frontmatter: Frontmatter | undefined): Mapping =>
  frontmatter?.closed ? readMapping(text, frontmatter.yaml) : NO_MAPPING;

function whyUnreadable(
  text: string,
  frontmatter: Frontmatter | undefined,
  { problem }: Mapping,
): Defect | undefined {
  if (!frontmatter && endsLinesWithCarriageReturns(text))
    return { cause: 'endings', message: `Cannot read this file: ${CARRIAGE_RETURNS}`, span: FILE_START };
  if (!frontmatter)
    return {
      cause: 'no-frontmatter',
      message: 'A task file must start with a "---" line',
      span: lineAt(text, 0),
    };
  if (!frontmatter.closed)
    return {
      cause: 'unclosed',
      message: 'The frontmatter has no closing "---"',
      span: spanAt(frontmatter.start, '---'),
    };
  if (!problem) return undefined;
  const { kind, message, span } = problem;
  return {
    cause: kind === 'too-large' ? kind : 'yaml',
    message: `The frontmatter cannot be read: ${message}`,
    span,
  };
}

/** The text of the first level-one heading outside a fence. */
export function findTitle(text: string, bodyStart: number): Span | undefined {
  let start = bodyStart;
  while (text[start] === '\n' || text[start] === '\r') start++;
  // Nearly every body opens with its title, and then the rest need not be searched for fences.
  if (!text.startsWith('# ', start)) {
    const found = unfencedLineStarts(text.slice(bodyStart), '#').find((at) =>
      /[^\S\r\n]/.test(text[bodyStart + at + 1] ?? ''),
    );
    if (found === undefined) return undefined;
    start = bodyStart + found;
  }
  const line = text.slice(start + 1, lineEnd(text, start)).trimEnd();
  const title = (line.endsWith('#') ? line.replace(/[ \t]#+$/, '') : line).trim();
  return title === '' ? undefined : spanAt(text.indexOf(title, start + 1), title);
}

function readFields(mapping: Mapping, frontmatter: Frontmatter, defects: Defect[]): Fields | undefined {
  const values = new Array<unknown>(FIELD_NAMES.length);
  mapping.entries.forEach((entry, index) => {
    const { key, value } = entry;
    const place = placeOf(entry, index);
    if (place < 0) return;
    if (values[place] !== undefined) {
      defects.push({ cause: 'repeated', entry, message: `"${key}" is set twice`, span: keySpan(entry) });
    } else if (key === 'depends_on') {
      checkList(entry, defects);
    } else if (value !== null && typeof value !== 'string') {
      defects.push({
        cause: 'not-a-string',
        entry,
        message: `"${key}" must be a string`,
        span: valueSpan(entry),
      });
    }
    values[place] = value;
  });
  const { 0: id, 1: phase, 2: status, 3: refs, 4: created, 5: updated, 6: by = null, 7: at = null } = values;
  const fields = {
    id,
    phase,
    status,
    depends_on: refs ?? NONE,
    created,
    updated,
    claimed_by: by,
    claimed_at: at,
  };
  const names =
    id && phase && status && created && updated
      ? NONE
      : REQUIRED_FIELDS.filter((name) => (fields[name] ?? '') === '');
  if (names.length > 0) {
    const empty = lastEntry(mapping, names[0] ?? '');
    const span = empty ? keySpan(empty) : spanAt(frontmatter.start, '---');
    defects.push({
      cause: 'missing',
      names,
      message: `The frontmatter lacks ${names.map((name) => `"${name}"`).join(', ')}`,
      span,
    });
  }
  return defects.length > 0 ? undefined : (fields as Fields);
}

function checkList(entry: Entry, defects: Defect[]): void {
  if (entry.value === null) return;
  if (!Array.isArray(entry.value)) {
    defects.push({
      cause: 'not-a-list',
      entry,
      message: '"depends_on" must be a list, such as [a, b]',
      span: valueSpan(entry),
    });
    return;
  }
  entry.value.forEach((item, index) => {
    if (typeof item === 'string') return;
    const span = entry.items?.[index] ?? valueSpan(entry);
    defects.push({ cause: 'not-a-string', entry, message: 'Each dependency must be a string', span });
  });
}

/** A scalar's text, without its quotes. */
export function unquoted(text: string, span: Span): Span {
  const isQuoted = span.end - span.start > 1 && (text[span.start] === '"' || text[span.start] === "'");
  return isQuoted ? { start: span.start + 1, end: span.end - 1 } : span;
}

/** Where a field's value stands, quotes included. */
export function fieldSpan({ mapping }: TaskFile, name: string): Span {
  const entry = lastEntry(mapping, name);
  return entry ? valueSpan(entry) : FILE_START;
}

/** Where one dependency stands, quotes included. */
export function dependencySpan(file: TaskFile, index: number): Span {
  return lastEntry(file.mapping, 'depends_on')?.items?.[index] ?? fieldSpan(file, 'depends_on');
}

export const bodyOf = ({ text, frontmatter }: TaskFile): string => text.slice(frontmatter?.bodyStart ?? 0);

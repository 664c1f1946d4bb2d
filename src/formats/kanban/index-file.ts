import type { Look } from '../../core/model/cards';
import { UnreadableFile, type Files, type FolderEntry, type TextFile } from '../../core/model/files';
import { FILE_START } from '../../core/model/finding';
import { conflictMarker } from '../../core/text/conflicts';
import { applyEdits, textOf, type Span } from '../../core/text/edits';
import {
  CARRIAGE_RETURNS,
  endsLinesWithCarriageReturns,
  lineAt,
  trimBlankLines,
} from '../../core/text/lines';
import { findFrontmatter, type Frontmatter } from '../../core/text/yaml/frontmatter';
import { valueSpan, type Entry, type YamlProblem } from '../../core/text/yaml/mapping';
import type { Keyed } from '../../core/text/yaml/span-editor';
import { readLeniently, type LenientMapping } from '../../core/text/yaml/span-editor-reader';
import { syntaxRepairs, type SyntaxRepair } from '../../core/text/yaml/syntax-repairs';
import type { Observation, RefusalKind } from './integrity';
import { INDEX } from './layout';
import { orderOf } from './leaving';
import { parseLink, type Link } from './links';
import { integerOf, nameOf, stampedAt, subkey, textOfValue, timeOf, traitsOf, type Traits } from './values';

export const SCHEMA = 1;

export type Refusal = Observation<RefusalKind>;

type StampKey = 'created' | 'modified';

export interface Stamp {
  readonly at?: number;
  readonly by?: string;
}

type Reading = Pick<IndexFile, 'frontmatter' | 'mapping'>;

/** Files that start from one shape share it, which halves the cost of keeping their values. */
const usualKeys = (): Record<string, unknown> => ({
  schema: undefined,
  kind: undefined,
  title: undefined,
  order: undefined,
  labels: undefined,
  rel: undefined,
  to: undefined,
  created: undefined,
  modified: undefined,
});

const NO_FRONTMATTER: Frontmatter = { start: 0, yaml: FILE_START, closed: false, bodyStart: 0 };
const NO_KEYS: LenientMapping = { entries: [], comments: [] };

/** A parser notices an open quote or bracket only further down, where there is nothing to mend. */
function faultyLine(text: string, { kind, span }: YamlProblem): Span {
  const isCause = ({ title, edits }: SyntaxRepair): boolean => {
    const mended = title.startsWith('Add the closing') ? applyEdits(text, edits) : '';
    const frontmatter = findFrontmatter(mended);
    return frontmatter !== undefined && !readLeniently(mended, frontmatter.yaml).problem;
  };
  const edit = kind === 'malformed' ? syntaxRepairs(text).find(isCause)?.edits[0] : undefined;
  return edit && edit.start < span.start ? lineAt(text, edit.start) : span;
}

export const bodyOf = (text: string): string =>
  trimBlankLines(text.slice((findFrontmatter(text) ?? NO_FRONTMATTER).bodyStart)).replaceAll('\r\n', '\n');

/** The `index.md` of a board, lane, card, comment, attachment or relation. */
export class IndexFile implements Keyed {
  readonly path: string;
  readonly text: string;
  readonly isLink: boolean;
  readonly refusal: Refusal | undefined;
  /** The last of a repeated key wins. */
  readonly values: Readonly<Record<string, unknown>>;
  /** Simple lines with no key repeated, so that the values say all there is to say. */
  readonly isTidy: boolean;
  readonly title: string | undefined;
  readonly order: number | undefined;
  private reading: Reading | undefined = undefined;
  private knownTraits: Traits | undefined = undefined;
  private times: Record<StampKey, number | undefined> | undefined = undefined;
  private isConflicted: boolean | undefined = undefined;
  private link: Link | null | undefined = undefined;

  constructor({ path, text, bom, isLink = false }: TextFile, unreadable?: UnreadableFile) {
    this.path = path;
    this.text = text;
    this.isLink = isLink;
    const { entries, isSimple, rescued } = this.mapping;
    const values = usualKeys();
    let isTidy = isSimple === true && !rescued && entries.length > 0;
    entries.forEach(({ key, value }) => {
      if (values[key] !== undefined) isTidy = false;
      if (key !== '__proto__') values[key] = value;
    });
    this.values = values;
    this.isTidy = isTidy;
    this.refusal = unreadable
      ? this.refuse(unreadable.kind, `Cannot read this file: ${unreadable.reason}`)
      : this.findRefusal(bom);
    this.title = this.line('title');
    this.order = orderOf(path, values);
    // The places of the keys outweigh all else that is kept, and few files are ever asked for them.
    if (isTidy) this.reading = undefined;
  }

  get traits(): Traits {
    return (this.knownTraits ??= traitsOf(this.values));
  }

  /** A merge left a conflict somewhere in the file. */
  get hasMarkers(): boolean {
    return (this.isConflicted ??= conflictMarker(this.text) !== undefined);
  }

  get frontmatter(): Frontmatter {
    return this.read().frontmatter;
  }

  get mapping(): LenientMapping {
    return this.read().mapping;
  }

  /** The last of a repeated key wins. */
  entry(key: string): Entry | undefined {
    const { entries } = this.mapping;
    for (let at = entries.length - 1; at >= 0; at--) if (entries[at]?.key === key) return entries[at];
    return undefined;
  }

  /** Null reads as missing. */
  value(key: string): unknown {
    return this.values[key] ?? undefined;
  }

  /** A scalar of any type as one line of text, spelled as in the file. */
  line(key: string): string | undefined {
    const value = this.value(key);
    const text = textOfValue(value);
    if (text === undefined) return undefined;
    if (typeof value !== 'string') return textOf(this.text, this.spanOf(key));
    return (text.includes('\n') ? text.replace(/\r?\n/g, ' ') : text).trim() || undefined;
  }

  /** The value's place, or the opening delimiter's when the key is missing. */
  spanOf(key: string): Span {
    const entry = this.entry(key);
    return entry ? valueSpan(entry) : lineAt(this.text, this.frontmatter.start);
  }

  /** What a relation's `to` names, if it is a link. */
  target(): Link | undefined {
    if (this.link === undefined) this.link = parseLink(this.line('to') ?? '') ?? null;
    return this.link ?? undefined;
  }

  /** The time in a stamp, as written. */
  stamped(key: StampKey): string | undefined {
    return textOfValue(stampedAt(this.value(key)));
  }

  time(key: StampKey): number | undefined {
    this.times ??= { created: timeOf(this.stamped('created')), modified: timeOf(this.stamped('modified')) };
    return this.times[key];
  }

  stamp(key: StampKey): Stamp {
    const by =
      nameOf(subkey(this.value(key), 'by')) ?? this.line(key === 'created' ? 'author' : 'modified-by');
    return { at: this.time(key), by };
  }

  look(): Look {
    const icon = this.value('icon');
    return {
      color: textOfValue(subkey(this.value('background'), 'color')),
      icon: textOfValue(subkey(icon, 'glyph') ?? icon),
      iconColor: textOfValue(subkey(icon, 'color')) ?? this.line('iconColor'),
    };
  }

  body(): string {
    return bodyOf(this.text);
  }

  private read(): Reading {
    if (this.reading) return this.reading;
    const frontmatter = findFrontmatter(this.text) ?? NO_FRONTMATTER;
    const mapping = frontmatter.closed ? readLeniently(this.text, frontmatter.yaml) : NO_KEYS;
    return (this.reading = { frontmatter, mapping });
  }

  private refuse(kind: RefusalKind, message: string, span: Span = FILE_START): Refusal {
    return { kind, message, file: this.path, span };
  }

  private findRefusal(bom: boolean): Refusal | undefined {
    const { text, frontmatter, mapping } = this;
    if (bom) return this.refuse('byte-order-mark', 'Lanework files are UTF-8 without a byte-order mark');
    if (!frontmatter.closed || mapping.problem) {
      const marker = conflictMarker(text);
      if (marker) return this.refuse('merge-conflict', 'A merge conflict is unresolved here', marker);
      if (mapping.problem)
        return this.refuse(mapping.problem.kind, mapping.problem.message, faultyLine(text, mapping.problem));
      if (endsLinesWithCarriageReturns(text))
        return this.refuse('malformed', `Cannot read this file: ${CARRIAGE_RETURNS}`);
      const message =
        frontmatter === NO_FRONTMATTER
          ? 'The file must start with frontmatter between "---" lines'
          : 'The frontmatter has no closing "---"';
      return this.refuse('malformed', message, lineAt(text, frontmatter.start));
    }
    const schema = this.value('schema');
    if (schema === undefined || schema === SCHEMA) return undefined;
    const version = integerOf(schema) ?? 0;
    if (version === SCHEMA) return undefined;
    const span = this.spanOf('schema');
    return version > SCHEMA
      ? this.refuse(
          'unsupported-version',
          `Schema ${version} is newer than ${SCHEMA}, which Plainboard reads`,
          span,
        )
      : this.refuse('schema-unreadable', `"schema" must be the number ${SCHEMA}`, span);
  }
}

export const parseIndex = (file: TextFile): IndexFile => new IndexFile(file);

export const indexOfText = (path: string, text: string): IndexFile =>
  new IndexFile({ path, text, bom: false });

/** The `index.md` among a folder's entries. One that is a link does not count. */
export function readIndex(files: Files, entries: readonly FolderEntry[]): IndexFile | undefined {
  const entry = entries.find(({ name }) => name === INDEX);
  if (entry?.kind !== 'file') return undefined;
  try {
    return files.parsed(entry.path, parseIndex);
  } catch (error) {
    if (error instanceof UnreadableFile) return unreadableIndex(error);
    throw error;
  }
}

export const unreadableIndex = (error: UnreadableFile): IndexFile =>
  new IndexFile({ path: error.file, text: '', bom: false }, error);

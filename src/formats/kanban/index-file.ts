import type { Look } from '../../core/model/cards';
import { UnreadableFile, type Files, type FolderEntry, type TextFile } from '../../core/model/files';
import { FILE_START } from '../../core/model/finding';
import { conflictMarker } from '../../core/text/conflicts';
import type { Span } from '../../core/text/edits';
import { lineAt, trimBlankLines } from '../../core/text/lines';
import { findFrontmatter, type Frontmatter } from '../../core/text/yaml/frontmatter';
import { valueSpan, type Entry } from '../../core/text/yaml/mapping';
import type { Keyed } from '../../core/text/yaml/span-editor';
import { readLeniently, type LenientMapping } from '../../core/text/yaml/span-editor-reader';
import type { Observation, RefusalKind } from './integrity';
import { INDEX } from './layout';
import {
  integerOf,
  labelEntries,
  labelOf,
  nameOf,
  numberOf,
  stampedAt,
  subkey,
  textOfValue,
  timeOf,
  type Label,
} from './values';

export const SCHEMA = 1;

export type Refusal = Observation<RefusalKind>;

export interface Stamp {
  readonly at?: number;
  readonly by?: string;
}

const NO_FRONTMATTER: Frontmatter = { start: 0, yaml: FILE_START, closed: false, bodyStart: 0 };
const NO_KEYS: LenientMapping = { entries: [], comments: [] };
const NO_LABELS: readonly Label[] = [];

/** The `index.md` of a board, lane, card, comment, attachment or relation. */
export class IndexFile implements Keyed {
  readonly path: string;
  readonly text: string;
  readonly frontmatter: Frontmatter;
  readonly mapping: LenientMapping;
  readonly refusal: Refusal | undefined;
  // What every read of a board needs is worked out once.
  readonly title: string | undefined;
  readonly order: number | undefined;
  readonly labels: readonly Label[];
  readonly labelNames: readonly string[];
  readonly priority: Label | undefined;
  readonly claimed: unknown;
  readonly waiting: unknown;
  readonly isDeleted: boolean;

  constructor({ path, text, bom }: TextFile, unreadable?: UnreadableFile) {
    this.path = path;
    this.text = text;
    this.frontmatter = findFrontmatter(text) ?? NO_FRONTMATTER;
    this.mapping = this.frontmatter.closed ? readLeniently(text, this.frontmatter.yaml) : NO_KEYS;
    this.refusal = unreadable
      ? this.refuse(unreadable.kind, `Cannot read this file: ${unreadable.reason}`)
      : this.findRefusal(bom);
    this.title = this.line('title');
    this.order = numberOf(this.value('order'));
    const labels = this.value('labels');
    this.labels =
      labels === undefined ? NO_LABELS : labelEntries(labels).flatMap((entry) => labelOf(entry) ?? []);
    this.labelNames = this.labels.map((label) => label.text).concat(this.line('component') ?? []);
    this.priority = this.labels.find(({ type }) => type === 'priority') ?? labelOf(this.value('priority'));
    this.claimed = this.value('claimed') || undefined;
    this.waiting = this.value('waiting') || undefined;
    this.isDeleted = this.value('deleted') !== undefined;
  }

  /** The last of a repeated key wins. */
  entry(key: string): Entry | undefined {
    const { entries } = this.mapping;
    for (let at = entries.length - 1; at >= 0; at--) if (entries[at]?.key === key) return entries[at];
    return undefined;
  }

  /** Null reads as missing. */
  value(key: string): unknown {
    return this.entry(key)?.value ?? undefined;
  }

  /** A scalar of any type as one line of text, spelled as in the file. */
  line(key: string): string | undefined {
    const entry = this.entry(key);
    const text = textOfValue(entry?.value);
    if (!entry || text === undefined) return undefined;
    if (typeof entry.value !== 'string') return this.text.slice(entry.valueStart, entry.valueEnd);
    return text.replace(/\r\n?|\n/g, ' ').trim() || undefined;
  }

  /** The value's place, or the opening delimiter's when the key is missing. */
  spanOf(key: string): Span {
    const entry = this.entry(key);
    return entry ? valueSpan(entry) : lineAt(this.text, this.frontmatter.start);
  }

  stamp(key: 'created' | 'modified'): Stamp {
    const value = this.value(key);
    const by = nameOf(subkey(value, 'by')) ?? this.line(key === 'created' ? 'author' : 'modified-by');
    return { at: timeOf(stampedAt(value)), by };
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
    return trimBlankLines(this.text.slice(this.frontmatter.bodyStart)).replaceAll('\r\n', '\n');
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
        return this.refuse(mapping.problem.kind, mapping.problem.message, mapping.problem.span);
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
          'format-too-new',
          `Schema ${version} is newer than ${SCHEMA}, which Plainboard reads`,
          span,
        )
      : this.refuse('schema-unreadable', `"schema" must be the number ${SCHEMA}`, span);
  }
}

const parseIndex = (file: TextFile): IndexFile => new IndexFile(file);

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

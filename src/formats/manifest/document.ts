import { tooManyTasks } from '../../core/model/common-rules';
import { conflict } from '../../core/model/errors';
import { UnreadableFile, type Files, type TextFile } from '../../core/model/files';
import { orReported, unreadableFinding, type Finding } from '../../core/model/finding';
import { lazy } from '../../core/model/lazy';
import { MAX_TASKS } from '../../core/model/limits';
import { countLeading } from '../../core/model/lists';
import { sharedEnds, shift, type Span } from '../../core/text/edits';
import { unclosedFence, unfencedLines, unfencedLineStarts, type Fence } from '../../core/text/fences';
import { CARRIAGE_RETURNS, countLineFeeds, lineEndingOf, type LineEnding } from '../../core/text/lines';
import { Block } from './block';
import { findLegacyTasks, hasLegacyLine, type LegacyTask } from './legacy';

export const FORMAT_VERSION = 1;
const HEADER_START = '## ';

/** A block, where it stands in a file. */
export interface Section extends Span {
  readonly block: Block;
  /** From 1. */
  readonly line: number;
  /** Set where the file has an older shape, and `block` is what it would be converted to. */
  readonly legacy?: LegacyTask;
}

/** A manifest or an archive. */
export interface ManifestDocument {
  readonly path: string;
  readonly text: string;
  readonly eol: LineEnding;
  readonly preamble: string;
  /** One for each `## ` line outside a fence. */
  readonly sections: readonly Section[];
  readonly isTooLarge: boolean;
  /** Headers are there, but no line feed is, so every reader would see one long line. */
  readonly hasOnlyCarriageReturns: boolean;
  readonly version: { readonly number: number; readonly span: Span } | undefined;
  readonly unclosedFence: Fence | undefined;
  readonly legacy: () => readonly Section[];
  /** The first section with each id, ghosts and chores included. */
  readonly byId: () => ReadonlyMap<string, Section>;
}

/** Turns a span within a block into one within its file. */
export const place = (section: Section, span: Span): Span =>
  section.legacy?.idSpan ?? shift(span, section.start);

/** `harm` is what the write would do, since everything below such a fence is inside it. */
export function refuseOpenFence({ path, text, unclosedFence: fence }: ManifestDocument, harm: string): void {
  if (!fence) return;
  const line = countLineFeeds(text.slice(0, fence.start)) + 1;
  throw conflict(`${path}:${line}: this code fence is never closed, so ${harm}. Close it first.`);
}

/** The sections at each end of an earlier parse that an edit cannot have changed, and those between. */
function splitAtEdit(
  { sections, text: old }: ManifestDocument,
  text: string,
): { before: Section[]; edited: Section[]; after: Section[] } {
  const { head, tail } = sharedEnds(old, text);
  // The next header is what ends a section, and a line feed what starts one.
  const first = countLeading(sections, ({ end }) => end + HEADER_START.length <= head);
  const last = countLeading(sections, ({ start }) => start <= old.length - tail);
  const end = sections[last]?.start;
  const between = text.slice(sections[first - 1]?.end, (end ?? old.length) + text.length - old.length);
  // A fence that the edit opened takes in what follows.
  const resumed = end !== undefined && unclosedFence(between) ? sections.length : last;
  return {
    before: sections.slice(0, first),
    edited: sections.slice(first, resumed),
    after: sections.slice(resumed),
  };
}

/** One of the `count` blocks that take the place of `edited`. Edits far apart leave most of them as they were. */
function blockAmong(edited: readonly Section[], count: number, text: string, index: number): Block {
  const fromStart = edited[index]?.block;
  if (fromStart?.text === text) return fromStart;
  const fromEnd = edited[index + edited.length - count]?.block;
  // A slice keeps the whole text that it came from alive, which would be one more for each edited block.
  return fromEnd?.text === text ? fromEnd : new Block(` ${text}`.slice(1));
}

function versionIn(preamble: string): ManifestDocument['version'] {
  const stamps = unfencedLines(preamble).flatMap(({ text, start, end }) => {
    const number = /^\s*<!--\s*board-format:\s*(\d+)\s*-->\s*$/.exec(text)?.[1];
    return number === undefined ? [] : { number: Number(number), span: { start, end } };
  });
  return stamps.sort((a, b) => b.number - a.number)[0];
}

/** Reads only the stretch that differs from `previous`, so that a keystroke costs one block. */
export function parseDocument(
  { path, text }: Omit<TextFile, 'bom'>,
  previous?: ManifestDocument,
): ManifestDocument {
  const { before = [], edited, after = [] } = previous ? splitAtEdit(previous, text) : {};
  const moved = text.length - (previous?.text.length ?? 0);
  const last = before.at(-1);
  const from = last?.end ?? 0;
  const stretch = text.slice(from, after[0] && after[0].start + moved);
  const starts = unfencedLineStarts(stretch, HEADER_START);
  const isTooLarge = before.length + starts.length + after.length > MAX_TASKS;
  const preamble = last ? text.slice(0, before[0]?.start) : stretch.slice(0, starts[0]);
  let line = last ? last.line + last.block.lineFeeds : 1 + countLineFeeds(preamble);
  const placed = (block: Block, start: number): Section => {
    const section = { block, start, end: start + block.text.length, line };
    line += block.lineFeeds;
    return section;
  };
  const parsed = (start: number, index: number): Section => {
    const own = stretch.slice(start, starts[index + 1]);
    return placed(edited ? blockAmong(edited, starts.length, own, index) : new Block(own), from + start);
  };
  const sections = isTooLarge
    ? []
    : before.concat(
        starts.map(parsed),
        after.map(({ block, start }) => placed(block, start + moved)),
      );
  const parts = {
    path,
    text,
    eol: lineEndingOf(text),
    preamble,
    sections,
    isTooLarge,
    hasOnlyCarriageReturns:
      !text.trimEnd().includes('\n') &&
      /(?:^|\r)## [TRk]\w+ \[[^\r]*\r|\r## [TRk]\w+ \[/.test(text.trimEnd()),
    version: versionIn(preamble),
    unclosedFence: unclosedFenceBelow(text, sections.at(-1)?.start ?? 0),
  };
  return assemble(parts, previous && withoutLegacyLines.has(previous) ? stretch : text);
}

function unclosedFenceBelow(text: string, start: number): Fence | undefined {
  const fence = unclosedFence(text.slice(start));
  return fence && { ...fence, ...shift(fence, start), markerStart: fence.markerStart + start };
}

const withoutLegacyLines = new WeakSet<ManifestDocument>();

/**
 * Apart from `parseDocument`, so that its closures do not keep the previous document alive.
 * `unchecked` is the part of the text that may have a legacy line.
 */
function assemble(parts: Omit<ManifestDocument, 'legacy' | 'byId'>, unchecked: string): ManifestDocument {
  const byId = lazy(() => {
    const index = new Map<string, Section>();
    for (const section of parts.sections) {
      const id = section.block.header?.id;
      if (id !== undefined && !index.has(id)) index.set(id, section);
    }
    return index;
  });
  const legacy = lazy((): Section[] => {
    // A board with a version line was made in today's shape, so a list in it is only a list.
    if (parts.version) return [];
    if (hasLegacyLine(unchecked))
      return findLegacyTasks(parts.text, (id) => byId().has(id)).map((task) => ({
        block: new Block(task.block),
        start: task.start,
        end: task.end,
        line: task.line,
        legacy: task,
      }));
    withoutLegacyLines.add(document);
    return [];
  });
  const document = { ...parts, byId, legacy };
  return document;
}

/** A file that cannot be read is added to `unreadable`, and reads as an empty one. */
export function readDocument(files: Files, path: string, unreadable: Finding[]): ManifestDocument {
  const document = orReported(unreadable, () => files.parsed(path, parseDocument));
  if (document?.isTooLarge) unreadable.push(tooManyTasks(path));
  if (document?.hasOnlyCarriageReturns) {
    unreadable.push(unreadableFinding(new UnreadableFile(path, 'malformed', CARRIAGE_RETURNS)));
  }
  return document ?? parseDocument({ path, text: '' });
}

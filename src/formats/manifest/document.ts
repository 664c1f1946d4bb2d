import { conflict } from '../../core/model/errors';
import type { TextFile } from '../../core/model/files';
import { lazy } from '../../core/model/lazy';
import { MAX_TASKS } from '../../core/model/limits';
import { shift, type Span } from '../../core/text/edits';
import { findFences, unfencedLines, unfencedLineStarts, type Fence } from '../../core/text/fences';
import { countLineFeeds, lineEndingOf, type LineEnding } from '../../core/text/lines';
import { Block } from './block';
import { findLegacyTasks, type LegacyTask } from './legacy';

export const FORMAT_VERSION = 1;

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
export function refuseOpenFence({ path, text, unclosedFence }: ManifestDocument, harm: string): void {
  if (!unclosedFence) return;
  const line = countLineFeeds(text.slice(0, unclosedFence.start)) + 1;
  throw conflict(`${path}:${line}: this code fence is never closed, so ${harm}. Close it first.`);
}

/** Finds blocks of an earlier parse again: those that an edit left in place, and those that it only moved. */
function reuser(
  previous: ManifestDocument | undefined,
  count: number,
): (text: string, index: number) => Block {
  if (!previous) return (text) => new Block(text);
  const { sections } = previous;
  return (text, index) => {
    const fromStart = sections[index]?.block;
    if (fromStart?.text === text) return fromStart;
    const fromEnd = sections[index + sections.length - count]?.block;
    // A slice keeps the whole text that it came from alive, which would be one more for each edited block.
    return fromEnd?.text === text ? fromEnd : new Block(` ${text}`.slice(1));
  };
}

function versionIn(preamble: string): ManifestDocument['version'] {
  const stamps = unfencedLines(preamble).flatMap(({ text, start, end }) => {
    const number = /^\s*<!--\s*board-format:\s*(\d+)\s*-->\s*$/.exec(text)?.[1];
    return number === undefined ? [] : { number: Number(number), span: { start, end } };
  });
  return stamps.sort((a, b) => b.number - a.number)[0];
}

export function parseDocument(
  { path, text }: Omit<TextFile, 'bom'>,
  previous?: ManifestDocument,
): ManifestDocument {
  const fences = findFences(text);
  const starts = unfencedLineStarts(text, '## ', fences);
  const isTooLarge = starts.length > MAX_TASKS;
  const blockFor = reuser(previous, starts.length);
  const preamble = text.slice(0, starts[0]);
  let line = 1 + countLineFeeds(preamble);
  const sections = (isTooLarge ? [] : starts).map((start, index): Section => {
    const end = starts[index + 1] ?? text.length;
    const section = { block: blockFor(text.slice(start, end), index), start, end, line };
    line += section.block.lineFeeds;
    return section;
  });
  const lastFence = fences.at(-1);
  return assemble({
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
    unclosedFence: lastFence?.closed === false ? lastFence : undefined,
  });
}

/** Apart from `parseDocument`, so that its closures do not keep the previous document alive. */
function assemble(parts: Omit<ManifestDocument, 'legacy' | 'byId'>): ManifestDocument {
  const byId = lazy(() => {
    const index = new Map<string, Section>();
    for (const section of parts.sections) {
      const id = section.block.header?.id;
      if (id !== undefined && !index.has(id)) index.set(id, section);
    }
    return index;
  });
  // A board with a version line was made in today's shape, so a list in it is only a list.
  const legacy = lazy(() =>
    (parts.version ? [] : findLegacyTasks(parts.text, (id) => byId().has(id))).map((task) => ({
      block: new Block(task.block),
      start: task.start,
      end: task.end,
      line: task.line,
      legacy: task,
    })),
  );
  return { ...parts, byId, legacy };
}

import { diffIndices } from 'node-diff3';
import type { TextEdit } from '../../core/text/edits';

export interface Versions<T = string> {
  /** What both sides started from. */
  readonly base: T;
  readonly ours: T;
  readonly theirs: T;
}

export const each = <A, B>({ base, ours, theirs }: Versions<A>, map: (version: A) => B): Versions<B> => ({
  base: map(base),
  ours: map(ours),
  theirs: map(theirs),
});

/** Stands in for two texts that cannot both be right. */
export type Clash = (ours: string, theirs: string) => string;

/** Replaces the lines from `start` up to `end`. */
interface Hunk {
  readonly start: number;
  readonly end: number;
  readonly lines: readonly string[];
}

export const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
export const ended = (text: string): string => (text === '' || text.endsWith('\n') ? text : `${text}\n`);
const isInsertion = ({ start, end }: Hunk): boolean => start === end;
const isLineForLine = ({ start, end, lines }: Hunk): boolean => end - start === lines.length;

function hunksBetween(before: readonly string[], after: readonly string[]): Hunk[] {
  return diffIndices(before, after).flatMap(({ buffer1: [start, length], buffer2Content: lines }) =>
    length === lines.length
      ? lines.map((line, index) => ({ start: start + index, end: start + index + 1, lines: [line] }))
      : { start, end: start + length, lines },
  );
}

/** Neighbouring lines are usually different fields. But a line added beside removed ones may belong to them. */
function clash(a: Hunk, b: Hunk): boolean {
  if (a.start < b.end && b.start < a.end) return true;
  return (a.end === b.start || b.end === a.start) && !isLineForLine(a) && !isLineForLine(b);
}

function applied(base: readonly string[], start: number, end: number, hunks: readonly Hunk[]): string {
  let position = start;
  const parts = hunks.map((hunk) => {
    const kept = base.slice(position, hunk.start);
    position = hunk.end;
    return kept.join('') + hunk.lines.join('');
  });
  return parts.join('') + base.slice(position, end).join('');
}

/** Hunks in order, with those that clash across the two sides put together. */
function clustersOf(ours: readonly Hunk[], theirs: readonly Hunk[]): Hunk[][] {
  const mine = new Set(ours);
  const clusters: Hunk[][] = [];
  let latest: (Hunk | undefined)[] = [];
  for (const hunk of [...ours, ...theirs].sort((a, b) => a.start - b.start || a.end - b.end)) {
    const side = Number(mine.has(hunk));
    const other = latest[1 - side];
    if (other && clash(other, hunk)) clusters.at(-1)?.push(hunk);
    else [clusters[clusters.length], latest] = [[hunk], []];
    latest[side] = hunk;
  }
  return clusters;
}

/** Two additions at one place are both kept. The one that opens a new block goes last, so as to adopt no line. */
function bothAdded(ours: string, theirs: string): string {
  const opensBlock = (text: string): boolean => /^[\n#]/.test(text);
  return opensBlock(ours) && !opensBlock(theirs) ? theirs + ours : ours + theirs;
}

/** Lines that stood once in the base and that one side removed. If the other side moved one, a person must choose. */
function removedLines(base: readonly string[], sides: readonly (readonly string[])[]): Set<string> {
  const counts = new Map<string, number>();
  for (const line of base) counts.set(line, (counts.get(line) ?? 0) + 1);
  const kept = sides.map((lines) => new Set(lines));
  return new Set(
    base.filter((line) => counts.get(line) === 1 && line !== '\n' && kept.some((side) => !side.has(line))),
  );
}

/** Merges whole lines. Nothing that either side wrote is dropped. */
export function mergeLines(versions: Versions, onClash: Clash): string {
  const base = linesOf(versions.base);
  const sides = [versions.ours, versions.theirs].map(linesOf);
  const [ourHunks = [], theirHunks = []] = sides.map((lines) => hunksBetween(base, lines));
  const removed = removedLines(base, sides);
  const mine = new Set(ourHunks);
  const resolved = clustersOf(ourHunks, theirHunks).map((cluster): Hunk => {
    const start = cluster[0]?.start ?? 0;
    const end = cluster.reduce((last, hunk) => Math.max(last, hunk.end), start);
    const [ours = '', theirs = ''] = [true, false].map((side) =>
      applied(
        base,
        start,
        end,
        cluster.filter((hunk) => mine.has(hunk) === side),
      ),
    );
    const as = (text: string): Hunk => ({ start, end, lines: [text] });
    if (ours === theirs) return as(ours);
    if (!cluster.some(({ lines }) => lines.some((line) => removed.has(line)))) {
      if (cluster.length === 1) return as(applied(base, start, end, cluster));
      if (cluster.every(isInsertion)) return as(bothAdded(ours, theirs));
    }
    return as(onClash(ours, theirs));
  });
  return applied(base, 0, base.length, resolved);
}

/** Edits that touch only the lines that differ, so that cursors and folding elsewhere stay put. */
export function lineEdits(before: string, after: string): TextEdit[] {
  const lines = linesOf(before);
  const offsets = [0];
  for (const line of lines) offsets.push((offsets.at(-1) ?? 0) + line.length);
  return hunksBetween(lines, linesOf(after)).map((hunk) => ({
    start: offsets[hunk.start] ?? 0,
    end: offsets[hunk.end] ?? 0,
    text: hunk.lines.join(''),
  }));
}

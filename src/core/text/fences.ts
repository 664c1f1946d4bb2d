import type { Span } from './edits';
import { lineEnd, nextLineStart } from './lines';

/** A fenced code block, from the start of its opening line to the start of the line after its close. */
export interface Fence extends Span {
  readonly marker: string;
  readonly markerStart: number;
  readonly closed: boolean;
}

const FENCE_LINE = /(?:^|\n)( {0,3})(`{3,}|~{3,})([^\n]*)/g;
const NO_FENCES: readonly Fence[] = [];

/** The one fence detector, by CommonMark's rules. A fence that is never closed runs to the end. */
export function findFences(text: string): readonly Fence[] {
  if (!text.includes('```') && !text.includes('~~~')) return NO_FENCES;
  const fences: Fence[] = [];
  let open: Omit<Fence, 'end' | 'closed'> | undefined;
  for (const match of text.matchAll(FENCE_LINE)) {
    const [line, indent = '', marker = '', rest = ''] = match;
    const start = match.index + (line.startsWith('\n') ? 1 : 0);
    if (!open) {
      const isInlineCode = marker.startsWith('`') && rest.includes('`');
      if (!isInlineCode) open = { start, marker, markerStart: start + indent.length };
    } else if (marker.startsWith(open.marker) && rest.trim() === '') {
      fences.push({ ...open, end: nextLineStart(text, start), closed: true });
      open = undefined;
    }
  }
  if (open) fences.push({ ...open, end: text.length, closed: false });
  return fences;
}

/** The starts of the lines outside fences that begin with `prefix`. */
export function unfencedLineStarts(text: string, prefix: string, fences = findFences(text)): number[] {
  const starts: number[] = [];
  const needle = `\n${prefix}`;
  const after = (offset: number): number => text.indexOf(needle, offset) + 1 || -1;
  let next = 0;
  for (let start = text.startsWith(prefix) ? 0 : after(0); start >= 0; start = after(start)) {
    while ((fences[next]?.end ?? Infinity) <= start) next++;
    if (start < (fences[next]?.start ?? Infinity)) starts.push(start);
  }
  return starts;
}

export interface Line extends Span {
  readonly text: string;
}

/** The lines outside fences that begin with `prefix`, without their endings. */
export function unfencedLines(text: string, prefix = ''): Line[] {
  return unfencedLineStarts(text, prefix).map((start) => {
    const end = lineEnd(text, start);
    return { start, end, text: text.slice(start, end) };
  });
}

export function unclosedFence(text: string): Fence | undefined {
  const last = findFences(text).at(-1);
  return last?.closed === false ? last : undefined;
}

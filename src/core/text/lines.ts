import { countLeading } from '../model/lists';
import type { Span } from './edits';

export type LineEnding = '\n' | '\r\n';

/** The ending of the first line, which new lines follow. */
export function lineEndingOf(text: string): LineEnding {
  return text[text.indexOf('\n') - 1] === '\r' ? '\r\n' : '\n';
}

export const withLineEnding = (text: string, ending: LineEnding): string => text.replace(/\r?\n/g, ending);

/** Classic Mac OS ended lines so. To every format here, such a text is one long line. */
export const endsLinesWithCarriageReturns = (text: string): boolean => /^[^\n\r]*\r+[^\n\r]/.test(text);
export const CARRIAGE_RETURNS = 'its lines end in a carriage return alone; save it with LF or CRLF endings';

export const lineStart = (text: string, offset: number): number =>
  offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;

/** Where the line's content stops, before any carriage return. */
export function lineEnd(text: string, offset: number): number {
  const feed = text.indexOf('\n', offset);
  const end = feed < 0 ? text.length : feed;
  return end > offset && text.charCodeAt(end - 1) === 13 ? end - 1 : end;
}

export function nextLineStart(text: string, offset: number): number {
  return text.indexOf('\n', offset) + 1 || text.length;
}

/** The line around an offset, without its ending. */
export const lineAt = (text: string, offset: number): Span => ({
  start: lineStart(text, offset),
  end: lineEnd(text, offset),
});

/** The lines that a span touches, with their endings. */
export const wholeLines = (text: string, { start, end }: Span): Span => ({
  start: lineStart(text, start),
  end: nextLineStart(text, Math.max(start, end - 1)),
});

export function countLineFeeds(text: string): number {
  let count = 0;
  for (let feed = text.indexOf('\n'); feed >= 0; feed = text.indexOf('\n', feed + 1)) count++;
  return count;
}

/** What to put after a text so that the next thing stands a blank line below it. */
export function blankLineAfter(text: string, ending: LineEnding): string {
  if (text === '' || /\n\r?\n$/.test(text.slice(-3))) return '';
  return text.endsWith('\n') ? ending : ending + ending;
}

/** Drops blank lines before a text and white space after it, keeping the first line's indentation. */
export function trimBlankLines(text: string): string {
  const first = text.search(/\S/);
  return first < 0 ? '' : text.slice(lineStart(text, first)).trimEnd();
}

/** Both from 0, as in the Language Server Protocol. */
export interface Position {
  readonly line: number;
  readonly character: number;
}

export class LineIndex {
  private readonly starts = [0];

  constructor(readonly text: string) {
    for (let feed = text.indexOf('\n'); feed >= 0; feed = text.indexOf('\n', feed + 1)) {
      this.starts.push(feed + 1);
    }
  }

  position(offset: number): Position {
    const line = Math.max(0, countLeading(this.starts, (start) => start <= offset) - 1);
    return { line, character: offset - (this.starts[line] ?? 0) };
  }

  offset({ line, character }: Position): number {
    const start = this.starts[line];
    return start === undefined ? this.text.length : Math.min(start + character, lineEnd(this.text, start));
  }
}

/** For `Files.parsed`. */
export const indexLines = ({ text }: { text: string }): LineIndex => new LineIndex(text);

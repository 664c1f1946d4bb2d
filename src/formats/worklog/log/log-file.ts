import { parsedOrSalvaged, type Files, type Parser } from '../../../core/model/files';
import type { Span } from '../../../core/text/edits';
import { countLineFeeds, lineStart, nextLineStart } from '../../../core/text/lines';
import { readEvent, type LogEvent } from './event';

/** A line that is not blank, without its ending. */
export interface LogLine extends Span {
  readonly file: string;
  /** From 1. */
  readonly line: number;
}

export interface Entry extends LogLine {
  /** The same object for as long as the line is unchanged, so it can key a cache. */
  readonly event: LogEvent;
}

export interface BadLine extends LogLine {
  readonly reason: string;
}

export interface LogFile {
  readonly path: string;
  readonly text: string;
  readonly entries: readonly Entry[];
  readonly bad: readonly BadLine[];
}

export const NOT_UTF8 = 'it is not UTF-8 text';

/** The length of the run that two texts share. Comparing slices is far quicker than comparing characters. */
function sharedLength(most: number, agree: (from: number, to: number) => boolean): number {
  let length = 0;
  for (let step = 65_536; step >= 1; step /= 16) {
    while (length + step <= most && agree(length, length + step)) length += step;
  }
  return length;
}

/** The whole lines that two texts have in common at their start and at their end, as lengths. */
function sharedEnds(old: string, text: string): { head: number; tail: number } {
  const shorter = Math.min(old.length, text.length);
  const fromEnd = (whole: string, from: number, to: number): string =>
    whole.slice(whole.length - to, whole.length - from);
  const head = lineStart(
    text,
    sharedLength(shorter, (from, to) => old.slice(from, to) === text.slice(from, to)),
  );
  const tail = sharedLength(shorter - head, (from, to) => fromEnd(old, from, to) === fromEnd(text, from, to));
  return { head, tail: text.length - nextLineStart(text, text.length - tail) };
}

/** Parses only the lines that differ from `previous`, so that an append or a keystroke costs one line. */
export const parseLog: Parser<LogFile> = ({ path: file, text, invalidLines }, previous) => {
  const old = previous ?? { text: '', entries: [], bad: [] };
  const { head, tail } = sharedEnds(old.text, text);
  const entries = old.entries.filter(({ start }) => start < head);
  const bad = old.bad.filter(({ start }) => start < head);
  const anchor = entries.at(-1) ?? { start: 0, line: 1 };
  const firstLine = anchor.line + countLineFeeds(text.slice(anchor.start, head));
  let line = firstLine;
  for (let start = head, next; start < text.length - tail; start = next, line++) {
    const feed = text.indexOf('\n', start);
    next = feed < 0 ? text.length : feed + 1;
    const stop = feed < 0 ? next : feed;
    const end = stop > start && text.charCodeAt(stop - 1) === 13 ? stop - 1 : stop;
    const content = text.slice(start, end);
    if (content.charCodeAt(0) !== 123 && content.trim() === '') continue;
    const event = invalidLines?.has(line) ? NOT_UTF8 : readEvent(content);
    if (typeof event === 'string') bad.push({ file, line, start, end, reason: event });
    else entries.push({ file, line, start, end, event });
  }
  if (tail > 0) {
    const oldTail = old.text.length - tail;
    const by = text.length - old.text.length;
    const down = line - firstLine - countLineFeeds(old.text.slice(head, oldTail));
    for (const { line: was, start, end, event } of old.entries)
      if (start >= oldTail) entries.push({ file, line: was + down, start: start + by, end: end + by, event });
    for (const { line: was, start, end, reason } of old.bad)
      if (start >= oldTail) bad.push({ file, line: was + down, start: start + by, end: end + by, reason });
  }
  return { path: file, text, entries, bad };
};

/** An absent file reads as an empty one. @throws UnreadableFile */
export function readLogFile(files: Files, path: string): LogFile {
  const file = parsedOrSalvaged(files, path, parseLog) ?? { path, text: '', entries: [], bad: [] };
  // In UTF-16 no line can be salvaged, and none must be added.
  if (file.text.startsWith('\ufffd\ufffd')) files.read(path);
  return file;
}

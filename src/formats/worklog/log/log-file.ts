import { parsedOrSalvaged, type Files, type Parser } from '../../../core/model/files';
import { countLeading } from '../../../core/model/lists';
import { sharedEnds, shift, type Span } from '../../../core/text/edits';
import { countLineFeeds, lineStart, nextLineStart } from '../../../core/text/lines';
import { readEvent, type LogEvent } from './event';

/** A line that is not blank, without its ending. */
export interface LogLine extends Span {
  readonly file: string;
  /** From 1. */
  readonly line: number;
}

/** A line that holds an event. It is the same object for as long as its text is, wherever edits move it. */
export interface Entry {
  readonly event: LogEvent;
  readonly file: string;
  readonly length: number;
  /** Its index when it was last looked for, which spares `placeIn` a search. */
  lastIndex: number;
  /** Set once the schema's rules have found nothing in it, so that they need not look again. */
  isSound: boolean;
}

export interface BadLine extends LogLine {
  readonly reason: string;
}

export interface LogFile {
  readonly path: string;
  readonly text: string;
  readonly entries: readonly Entry[];
  /** The offset and the line of each entry. */
  readonly starts: readonly number[];
  readonly lines: readonly number[];
  readonly bad: readonly BadLine[];
  /** The same object for every version of the file that was parsed from another. */
  readonly lineage: object;
}

export const emptyLogFile = (path: string): LogFile => ({
  path,
  text: '',
  entries: [],
  starts: [],
  lines: [],
  bad: [],
  lineage: {},
});

export function placeIn({ entries, starts, lines }: LogFile, entry: Entry): LogLine {
  if (entries[entry.lastIndex] !== entry) entries.forEach((each, index) => (each.lastIndex = index));
  const start = starts[entry.lastIndex] ?? 0;
  return { file: entry.file, line: lines[entry.lastIndex] ?? 1, start, end: start + entry.length };
}

export const NOT_UTF8 = 'it is not UTF-8 text';

/** The whole lines that two texts have in common at their start and at their end, as lengths. */
function sharedLines(old: string, text: string): { head: number; tail: number } {
  const { head, tail } = sharedEnds(old, text);
  return { head: lineStart(text, head), tail: text.length - nextLineStart(text, text.length - tail) };
}

/** Parses only the lines that differ from `previous`, so that an append or a keystroke costs one line. */
export const parseLog: Parser<LogFile> = ({ path: file, text, invalidLines }, previous) => {
  const old = previous ?? emptyLogFile(file);
  const { head, tail } = sharedLines(old.text, text);
  const countBefore = (offset: number): number => countLeading(old.starts, (start) => start < offset);
  const kept = countBefore(head);
  const entries = old.entries.slice(0, kept);
  const starts = old.starts.slice(0, kept);
  const lines = old.lines.slice(0, kept);
  const bad = old.bad.filter(({ start }) => start < head);
  const firstLine = (lines.at(-1) ?? 1) + countLineFeeds(text.slice(starts.at(-1) ?? 0, head));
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
    else {
      entries.push({ event, file, length: end - start, lastIndex: starts.length, isSound: false });
      starts.push(start);
      lines.push(line);
    }
  }
  if (tail === 0) return { path: file, text, entries, starts, lines, bad, lineage: old.lineage };
  const oldTail = old.text.length - tail;
  const resumed = countBefore(oldTail);
  const by = text.length - old.text.length;
  const down = line - firstLine - countLineFeeds(old.text.slice(head, oldTail));
  for (const was of old.bad)
    if (was.start >= oldTail) bad.push({ ...was, ...shift(was, by), line: was.line + down });
  const moved = (places: readonly number[], distance: number): number[] =>
    distance === 0 ? places.slice(resumed) : places.slice(resumed).map((place) => place + distance);
  return {
    path: file,
    text,
    entries: entries.concat(old.entries.slice(resumed)),
    starts: starts.concat(moved(old.starts, by)),
    lines: lines.concat(moved(old.lines, down)),
    bad,
    lineage: old.lineage,
  };
};

/** An absent file reads as an empty one. @throws UnreadableFile */
export function readLogFile(files: Files, path: string): LogFile {
  const file = parsedOrSalvaged(files, path, parseLog) ?? emptyLogFile(path);
  // In UTF-16 no line can be salvaged, and none must be added.
  if (file.text.startsWith('\ufffd\ufffd')) files.read(path);
  return file;
}

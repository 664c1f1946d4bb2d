import type { Change } from '../../../core/model/change';
import type { Finding, Fix } from '../../../core/model/finding';
import { remove, replace, textOf, type TextEdit } from '../../../core/text/edits';
import { lineEndingOf, wholeLines } from '../../../core/text/lines';
import { plural } from '../../../core/text/words';
import type { WorkBoard } from '../board';
import { readEvent } from '../log/event';
import { jsonNodes } from '../log/json-spans';
import { NOT_UTF8, type BadLine, type LogFile } from '../log/log-file';

const MERGE_MARKER = /^(?:={7}$|(?:<{7}|>{7}|\|{7})(?: |$))/;
/** How an event starts, in either order of keys that the format's tools have written. */
const EVENT_START = /\{"(?:actor|ev)":/g;
const MOST_STARTS_TRIED = 16;

const isEvent = (text: string): boolean => typeof readEvent(text) !== 'string';

/** Cuts a line into the whole events that it holds and the torn pieces between them. */
function piecesOf(line: string): string[] {
  const pieces: string[] = [];
  let position = 0;
  const starts = [0, ...[...line.matchAll(EVENT_START)].map(({ index }) => index)];
  for (const start of starts.slice(0, MOST_STARTS_TRIED)) {
    if (start < position) continue;
    for (const node of jsonNodes(line.slice(start), start)) {
      if (!isEvent(textOf(line, node))) break;
      pieces.push(line.slice(position, node.start), textOf(line, node));
      position = node.end;
    }
  }
  // A byte-order mark in mid-file, as joining two files leaves, counts as white space here.
  return [...pieces, line.slice(position)].map((piece) => piece.trim()).filter(Boolean);
}

const rewrite = (title: string, { path }: LogFile, edits: TextEdit[]): Fix => ({
  title,
  changes: [{ kind: 'edit', file: path, edits, keepsAppends: true }],
});

const isMarker = (file: LogFile, line: BadLine): boolean => MERGE_MARKER.test(textOf(file.text, line));
const deletion = (file: LogFile, line: BadLine): TextEdit => remove(wholeLines(file.text, line));

/** The edit that mends a line and loses nothing, if there is one. */
export function harmlessEdit(file: LogFile, line: BadLine): TextEdit | undefined {
  if (isMarker(file, line)) return deletion(file, line);
  const pieces = piecesOf(textOf(file.text, line));
  return pieces.some(isEvent) ? replace(line, pieces.join(lineEndingOf(file.text))) : undefined;
}

function findingFor(file: LogFile, line: BadLine): Finding {
  const place = { severity: 'error', file: file.path, span: { start: line.start, end: line.end } } as const;
  if (isMarker(file, line)) {
    const all = (): TextEdit[] =>
      file.bad.filter((bad) => isMarker(file, bad)).map((bad) => deletion(file, bad));
    return {
      ...place,
      kind: 'merge-conflict',
      message: 'This merge marker is skipped; the events on both sides count',
      choices: () => [rewrite('Remove the merge markers, keeping both sides', file, all())],
    };
  }
  const skipped = { ...place, kind: 'corrupt-event', message: `This line is skipped: ${line.reason}` };
  if (line.reason === NOT_UTF8) return skipped;
  const count = piecesOf(textOf(file.text, line)).filter(isEvent).length;
  if (count === 0)
    return { ...skipped, choices: () => [rewrite('Delete this line', file, [deletion(file, line)])] };
  return {
    ...skipped,
    message: `This line is skipped, but holds ${plural(count, 'whole event')} that a missing newline has hidden`,
    choices: () => [
      rewrite(
        `Split the line, recovering ${plural(count, 'event')}`,
        file,
        [harmlessEdit(file, line) ?? []].flat(),
      ),
    ],
  };
}

/** What makes a log UTF-8 again, if some of its lines are not. */
export function recoding({ path: file, bad }: LogFile): Fix | undefined {
  const count = bad.filter(({ reason }) => reason === NOT_UTF8).length;
  if (count === 0) return undefined;
  return {
    title: `Convert ${plural(count, 'line')} from Latin-1 (Windows-1252) to UTF-8`,
    changes: [{ kind: 'edit', file, edits: [], keepsAppends: true, recodes: true }],
  };
}

/** Only a person may rewrite a log, so none of these has a repair. */
export const unreadableLines = ({ log }: WorkBoard): Finding[] =>
  log.files.flatMap((file) => {
    const findings = file.bad.map((line) => findingFor(file, line));
    const recode = recoding(file);
    if (!recode) return findings;
    // Any other rewrite would also change the bytes that did not decode, so it must wait for this one.
    return findings.map((finding, index) => ({
      ...finding,
      choices: file.bad[index]?.reason === NOT_UTF8 ? () => [recode] : undefined,
    }));
  });

export function* missingNewlines({ log }: WorkBoard): Generator<Finding> {
  for (const part of log.files) {
    const { path: file, text } = part;
    if (text === '' || text.endsWith('\n')) continue;
    const end = { start: text.length, end: text.length };
    // An append starts a new line by itself, and works on any bytes.
    const append: Change = { kind: 'append', file, text: text.includes('\r\n') ? '\r\n' : '' };
    const edit: Change = {
      kind: 'edit',
      file,
      edits: [replace(end, lineEndingOf(text))],
      keepsAppends: true,
    };
    yield {
      severity: 'error',
      kind: 'missing-newline',
      message: 'The log does not end in a newline, so a careless append would fuse two events',
      file,
      span: { start: text.length - 1, end: text.length },
      repair: () => ({
        title: 'Add the newline',
        changes: [recoding(part) ? append : edit],
        asWriter: () => ({ changes: [append] }),
      }),
    };
  }
}

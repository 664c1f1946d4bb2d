import { editFix, type Finding, type Fix } from '../model/finding';
import { conflictMarkers } from './conflicts';
import { replace, type Span } from './edits';

const CONFLICT = /<{7,}(.*)\r?\n([^]*?)^(?:\|{7,}.*\r?\n[^]*?^)?={7,}\r?\n([^]*?)^>{7,}(.*)\r?\n?/my;

/** The ways to settle the conflict whose opening marker is at `marker`. */
export function conflictFixes(file: string, text: string, { start }: Span): Fix[] {
  CONFLICT.lastIndex = start;
  const [whole, ourName = '', ours = '', theirs = '', theirName = ''] = CONFLICT.exec(text) ?? [];
  // One that has lost a marker would run on into the next.
  if (whole === undefined || whole.includes('\n<<<<<<<')) return [];
  const keep = (what: string, kept: string): Fix =>
    editFix(`Keep ${what}`, file, replace({ start, end: start + whole.length }, kept));
  const side = (place: string, name: string): string =>
    `the ${place} version${name.trim() && ` (${name.trim()})`}`;
  const fieldOf = (version: string): string | undefined => /^(?:## \S+ \[|\s*[\w-]+:)/.exec(version)?.[0];
  // Two values of one field cannot both stay, and in JSON every conflict is over the same members.
  const canHoldBoth =
    ours !== '' && theirs !== '' && !file.endsWith('.json') && (fieldOf(ours) ?? 0) !== fieldOf(theirs);
  return [
    keep(side('upper', ourName), ours),
    keep(side('lower', theirName), theirs),
    ...(canHoldBoth ? [keep('both versions', ours + theirs)] : []),
  ];
}

/** A finding, with its fixes, for each conflict that a merge left in a file. */
export const conflictFindings = (file: string, text: string, task?: string): Finding[] =>
  conflictMarkers(text).map((span) => ({
    severity: 'error',
    kind: 'merge-conflict',
    message: 'A merge conflict is unresolved here',
    file,
    span,
    task,
    choices: () => conflictFixes(file, text, span),
  }));

import { join } from 'node:path';
import { editFile, type Change } from '../../core/model/change';
import type { Files } from '../../core/model/files';
import { orReported } from '../../core/model/finding';
import { insert, replace, textOf, type Span, type TextEdit } from '../../core/text/edits';
import { unfencedLines } from '../../core/text/fences';
import { lineEndingOf, withLineEnding, type LineEnding } from '../../core/text/lines';
import { appendToSection } from '../../core/text/markdown';
import { localDate } from '../../core/text/time';
import { collapseSpace } from '../../core/text/words';
import { asProse, contentEnd } from './block-edits';
import type { ManifestBoard } from './board';
import type { Layout } from './layout';

export interface Brief {
  readonly file: string;
  readonly text: string;
}

/** The headings of a full brief, in order, by the names that a batch gives them. */
export const BRIEF_HEADINGS = {
  intent: 'Intent',
  decisions: 'Decisions',
  pointers: 'Pointers',
  rejected: 'Rejected approaches',
  doneWhen: 'Done-when',
  gotchas: 'Gotchas',
} as const;

export type BriefParts = Readonly<Partial<Record<keyof typeof BRIEF_HEADINGS, string>>>;

const isHeading = (line: string): boolean => /^##?[ \t]/.test(line);
const asSectionText = (text: string, eol: LineEnding): string => asProse(text, eol, isHeading);

export const renderBrief = (parts: BriefParts): string =>
  Object.entries(BRIEF_HEADINGS)
    .map(([name, heading]) =>
      `## ${heading}\n${asSectionText(parts[name as keyof BriefParts] ?? '', '\n')}`.trimEnd(),
    )
    .join('\n\n');

/** The path of each brief, by its task's id. A live one counts before an archived one. */
export function listBriefs(files: Files, { archivedBriefs, briefs }: Layout): ReadonlyMap<string, string> {
  const entries = [archivedBriefs, briefs].flatMap(
    (folder) => orReported([], () => files.list(folder)) ?? [],
  );
  return new Map(
    entries.filter(({ name }) => name.endsWith('.md')).map(({ name, path }) => [name.slice(0, -3), path]),
  );
}

export const briefPath = ({ layout }: ManifestBoard, id: string): string => join(layout.briefs, `${id}.md`);

export const createBrief = (board: ManifestBoard, id: string, text: string): Change => ({
  kind: 'create',
  file: briefPath(board, id),
  text: withLineEnding(`${text.trimEnd()}\n`, board.document.eol),
});

/** From the end of a heading's line to the end of the text under it. */
function sectionSpan(text: string, heading: string): Span | undefined {
  const headings = unfencedLines(text, '#').filter((line) => isHeading(line.text));
  const index = headings.findIndex(
    (line) => collapseSpace(line.text).toLowerCase() === `## ${heading.toLowerCase()}`,
  );
  const start = headings[index]?.end;
  return start === undefined
    ? undefined
    : { start, end: contentEnd(text.slice(0, headings[index + 1]?.start)) };
}

export function sectionText({ text }: Brief, heading: string): string | undefined {
  const span = sectionSpan(text, heading);
  return span && (withLineEnding(textOf(text, span), '\n').trim() || undefined);
}

/** Nothing for a brief that has no such section. */
export function replaceSection({ file, text }: Brief, heading: string, body: string): Change[] {
  const span = sectionSpan(text, heading);
  const eol = lineEndingOf(text);
  return span ? [editFile(file, replace(span, eol + asSectionText(body, eol)))] : [];
}

/** Adds a dated line to `## Updates`, which stands above every other section, or to `## Attempts`, which is last. */
export function addDatedLine(
  board: ManifestBoard,
  id: string,
  heading: 'Updates' | 'Attempts',
  line: string,
): Change {
  const item = `- ${localDate(board.host)}: ${line}`;
  const brief = board.host.files.read(board.briefs().get(id) ?? briefPath(board, id));
  if (!brief) return createBrief(board, id, `## ${heading}\n${item}`);
  const { path, text } = brief;
  const eol = lineEndingOf(text);
  const [first] = heading === 'Updates' && !sectionSpan(text, heading) ? unfencedLines(text, '## ') : [];
  const edit: TextEdit = first
    ? insert(first.start, withLineEnding(`## ${heading}\n${item}\n\n`, eol))
    : appendToSection(text, heading, item, eol);
  return editFile(path, edit);
}

import { insert, type TextEdit } from './edits';
import { unclosedFence, unfencedLines } from './fences';
import { blankLineAfter, lineEnd, withLineEnding, type LineEnding } from './lines';

export interface Checklist {
  readonly done: number;
  readonly total: number;
}

export function checklistOf(markdown: string): Checklist | undefined {
  if (!/\[[ xX]\] +\S/.test(markdown)) return undefined;
  const marks = unfencedLines(markdown).flatMap(
    ({ text }) => /^\s*(?:[-*+]|\d+[.)]) +\[([ xX])\] +\S/.exec(text)?.[1] ?? [],
  );
  if (marks.length === 0) return undefined;
  return { done: marks.filter((mark) => mark !== ' ').length, total: marks.length };
}

/** A list item whose further lines are indented, so that none of them reads as a heading or a fence. */
export const listItem = (text: string): string => `- ${text.trim().replace(/\r?\n(?=.)/g, '\n    ')}`;

/** Adds a list item to the end of a second-level section, which is added last if it is missing. */
export function appendToSection(markdown: string, heading: string, item: string, eol: LineEnding): TextEdit {
  const headings = unfencedLines(markdown, '#').filter(({ text }) => /^##? /.test(text));
  const index = headings.findIndex(({ text }) => text.trim().toLowerCase() === `## ${heading.toLowerCase()}`);
  const next = index < 0 ? undefined : headings[index + 1];
  const end = lineEnd(markdown, markdown.slice(0, next?.start).trimEnd().length);
  const before = markdown.slice(0, end);
  const fence = next ? undefined : unclosedFence(before);
  const lead = fence ? `\n${fence.marker}` : '';
  const continuesList = index >= 0 && !fence && /(?:^|\n)(?:- | {4})[^\n]*$/.test(before.slice(-2000));
  const gap = continuesList ? '\n' : blankLineAfter(before + lead, '\n');
  const addition = `${lead}${gap}${index < 0 ? `## ${heading}\n\n` : ''}${item}`;
  return insert(end, withLineEnding(end === markdown.length ? `${addition}\n` : addition, eol));
}

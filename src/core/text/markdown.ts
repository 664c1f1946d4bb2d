import { insert, type TextEdit } from './edits';
import { findFences, unclosedFence, unfencedLines } from './fences';
import { blankLineAfter, lineEnd, withLineEnding, type LineEnding } from './lines';
import { collapseSpace } from './words';

/** A person's text for one line of Markdown: no link, image, tag, icon or emphasis comes of it. */
export const escapeMarkdown = (text: string): string =>
  collapseSpace(text).replace(/[\\`*_[\]<>&~|$]|^[#+=-]|#$|(?<=^\d+)[.)]|:(?=\/\/)/g, '\\$&');

export interface Checklist {
  readonly done: number;
  readonly total: number;
}

const CHECK_ITEM = /^[ \t]*(?:[-*+]|\d+[.)]) +\[([ xX])\] +\S/gm;

/** It runs on every task after every change, so it makes no list of lines. */
export function checklistOf(markdown: string): Checklist | undefined {
  if (!markdown.includes('] ')) return undefined;
  const fences = findFences(markdown);
  let [done, total, next] = [0, 0, 0];
  for (let item; (item = CHECK_ITEM.exec(markdown));) {
    while ((fences[next]?.end ?? Infinity) <= item.index) next++;
    if (item.index >= (fences[next]?.start ?? Infinity)) continue;
    total++;
    if (item[1] !== ' ') done++;
  }
  return total === 0 ? undefined : { done, total };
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

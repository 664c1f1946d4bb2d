import { usage } from '../../core/model/errors';
import { trimBlankLines } from '../../core/text/lines';
import type { PortableState } from '../../operations/teamwork';
import { bodyStartOf, isRule, markdownLines, type MarkdownLine } from './markdown-lines';
import { mentionedDependencies, ONLY_TASKS, stateOfWord, type Source, type SourceTask } from './source';

/** `T001 - `, `[BUG-12] ` or `**API-3:** `. */
const LEADING_ID =
  /^[*`]*(?:\[([A-Z]+-?\d[\d.]*)\]|([A-Z]+-\d[\d.]*|T\d[\d.]*)(?=[\s:*`]))[*`]*\s*[-–—:]?[*`]*\s+/;
const STATUS_LINE = /^\s*(?:[-*+] )?[*_]*status[*_]*:[*_]*\s*(\S.*)$/i;
const STATE_OF_MARK: Readonly<Record<string, PortableState>> = {
  x: 'done',
  X: 'done',
  '~': 'active',
  '/': 'active',
  '-': 'dropped',
  '>': 'backlog',
  '!': 'waiting',
};
const TITLE_COLUMNS = [/^(?:task|title|name|summary|item|feature)$/i, /^description$/i];

interface Entry {
  readonly title: string;
  /** The enclosing headings, outermost first. */
  readonly headings: readonly string[];
  readonly body: MarkdownLine[];
  readonly mark?: string;
  readonly parent?: number;
  readonly columns?: ReadonlyMap<string, string>;
}

interface Reading {
  readonly entries: Entry[];
  /** The lines outside any task, by the heading above them. */
  readonly loose: Map<string, MarkdownLine[]>;
}

const statusIn = (lines: readonly MarkdownLine[]): string | undefined =>
  lines.flatMap(({ text, isLiteral }) => (isLiteral ? [] : (STATUS_LINE.exec(text)?.[1] ?? [])))[0];

/** The index of the first line from `start` on that passes, or else the end. */
function until(lines: readonly MarkdownLine[], start: number, ends: (line: MarkdownLine) => unknown): number {
  let end = start;
  for (let line = lines[end]; line && !ends(line); line = lines[end]) end++;
  return end;
}

function tableEntries(rows: readonly MarkdownLine[], headings: readonly string[]): Entry[] {
  const [names = [], , ...data] = rows.map(({ cells = [] }) => cells);
  const columnOf = (name: RegExp): number => names.findIndex((cell) => name.test(cell.replaceAll('*', '')));
  const titleAt = TITLE_COLUMNS.map(columnOf).find((index) => index >= 0);
  if (titleAt === undefined || columnOf(/^(?:status|state|done)$/i) < 0) return [];
  return data.map((cells) => {
    const named = cells.map(
      (cell, at) => [names[at]?.replaceAll('*', '').toLowerCase() ?? '', cell] as const,
    );
    const columns = new Map(named.filter(([, cell], at) => at !== titleAt && !/^[-–—]?$/.test(cell)));
    return { title: cells[titleAt] ?? '', headings, body: [], columns };
  });
}

/** With `bullets`, an outermost list item is a task although it has no checkbox. */
function entriesIn(lines: readonly MarkdownLine[], bullets: boolean): Reading {
  const entries: Entry[] = [];
  const tops = lines.filter(({ heading }) => heading?.level === 1);
  const documentTitle =
    tops.length === 1 && !stateOfWord(tops[0]?.heading?.title ?? '') ? tops[0] : undefined;
  let above: NonNullable<MarkdownLine['heading']>[] = [];
  let open: { readonly indent: number; readonly index: number }[] = [];
  const loose: Reading['loose'] = new Map();
  const setAside = (line: MarkdownLine): void => {
    const title = (above.at(-1) ?? documentTitle?.heading)?.title ?? 'Introduction';
    if (!loose.get(title)?.push(line)) loose.set(title, [line]);
  };
  for (let at = 0, line = lines[0]; line; line = lines[++at]) {
    const { heading, item, indent, isLiteral } = line;
    if (heading) above = above.filter(({ level }) => level < heading.level);
    const headings = above.map(({ title }) => title);
    const isOutside = indent >= 0 && (!isLiteral || /^\s*(?:```|~~~|<!--)/.test(line.text));
    if (isOutside) open = open.filter((outer) => outer.indent < indent);
    const parent = open.at(-1)?.index;
    if (heading && line !== documentTitle) {
      const own = lines.slice(
        at + 1,
        until(lines, at + 1, (next) => next.heading),
      );
      const lead = own.slice(
        0,
        until(own, 0, (next) => next.item?.mark !== undefined),
      );
      if (LEADING_ID.test(heading.title) || statusIn(lead) !== undefined) {
        const end = until(lines, at + 1, (next) => (next.heading?.level ?? Infinity) <= heading.level);
        const inner = until(lines, at + 1, (next) => next.heading && LEADING_ID.test(next.heading.title));
        entries.push({ title: heading.title, headings, body: lines.slice(at + 1, Math.min(end, inner)) });
        at = Math.min(end, inner) - 1;
      } else above.push(heading);
    } else if (line.cells) {
      const rows = lines.slice(
        at,
        until(lines, at, (next) => !next.cells),
      );
      const found = tableEntries(rows, headings);
      for (const entry of found) entries.push(entry);
      if (found.length === 0) rows.forEach(setAside);
      at += rows.length - 1;
    } else if (item && (item.mark !== undefined || (bullets && parent === undefined))) {
      open.push({ indent, index: entries.push({ ...item, headings, body: [], parent }) - 1 });
    } else if (parent !== undefined) entries[parent]?.body.push(line);
    else if (!heading && !isRule(line)) setAside(line);
  }
  return { entries, loose };
}

function bodyOf(lines: readonly MarkdownLine[]): string {
  const content = lines.slice(0, lines.findLastIndex((line) => line.indent >= 0 && !isRule(line)) + 1);
  const margin = content.reduce((least, { indent }) => (indent < 0 ? least : Math.min(least, indent)), 99);
  return trimBlankLines(content.map(({ text }) => text.slice(margin)).join('\n'));
}

function idOf({ title, columns }: Entry): string | undefined {
  const [, bracketed, bare] = LEADING_ID.exec(title) ?? [];
  return columns?.get('id') ?? columns?.get('#')?.replace(/^#?/, '#') ?? bracketed ?? bare;
}

function portable(entry: Entry, index: number, keys: ReadonlyMap<string | undefined, number>): SourceTask {
  const { headings, mark = '', parent, columns = new Map<string, string>() } = entry;
  const body = bodyOf(entry.body);
  const given = columns.get('status') ?? columns.get('state') ?? columns.get('done') ?? statusIn(entry.body);
  const status = given?.replace(/[[\]*`]/g, '').trim();
  const ofHeading = headings.map(stateOfWord).findLast(Boolean) ?? 'ready';
  const topics = headings.filter((heading) => !stateOfWord(heading));
  const details = [...columns].filter(([name]) => !/^(?:id|#|status|state|done|priority)$/.test(name));
  const mentions = [entry.title, body, ...details.map((detail) => detail.join(': '))].join('\n');
  const ofStatus = status
    ? (stateOfWord(status) ?? stateOfWord(status.split(/[(,;–—]| - /)[0] ?? ''))
    : ofHeading;
  return {
    key: String(index),
    id: idOf(entry),
    title: entry.title.replace(LEADING_ID, '').replace(entry.mark === undefined ? /^\d+\. +/ : /^$/, ''),
    body,
    state: STATE_OF_MARK[mark] ?? ofStatus,
    status,
    isStatusNamed: ofStatus === null,
    dependsOn: mentionedDependencies(mentions).flatMap((id) => keys.get(id.toUpperCase())?.toString() ?? []),
    parent: parent?.toString(),
    labels: topics.slice(0, -1),
    phase: topics.at(-1),
    priority: columns.get('priority'),
    details,
  };
}

/** Tasks as people keep them in Markdown: checkboxes, headings with an id or a status, tables, or else bullets. */
export function fromChecklist(path: string, markdown: string): Source {
  const lines = markdownLines(markdown);
  const strict = entriesIn(lines, false);
  const { entries, loose } = strict.entries.length > 0 ? strict : entriesIn(lines, true);
  if (entries.length === 0)
    throw usage(
      `${path} has no tasks: no list, no table with a status, and no heading with an id or a status.`,
      {
        file: path,
      },
    );
  const keys = new Map(entries.map((entry, index) => [idOf(entry)?.toUpperCase(), index]));
  return {
    ...ONLY_TASKS,
    path,
    kind: 'checklist',
    tasks: entries.map((entry, index) => portable(entry, index, keys)),
    passages: [
      { title: 'Frontmatter', text: markdown.slice(0, bodyStartOf(markdown)).trim() },
      ...[...loose].map(([title, own]) => ({ title, text: bodyOf(own) })),
    ].flatMap((passage) => (passage.text === '' ? [] : { ...passage, what: 'passage' })),
  };
}

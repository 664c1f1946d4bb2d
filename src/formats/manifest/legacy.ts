import { applyEdits, replace, shift, spanAt, type Span, type TextEdit } from '../../core/text/edits';
import { unfencedLines, type Line } from '../../core/text/fences';
import { lineEndingOf, LineIndex } from '../../core/text/lines';
import { FIELD_NAMES } from './fields';
import { STATUS_NAMES, STATUS_SYNONYMS } from './statuses';

/** Fewer lines than this are notes that mention tasks, not a board. */
const FEWEST_LIST_ITEMS = 3;
const FEWEST_HEADINGS = 2;

const STATUS_WORDS = [...STATUS_NAMES, ...Object.keys(STATUS_SYNONYMS)].join('|');
const ID = String.raw`T\d+|k[0-9a-hjkmnp-tv-z]{4}`;
const LIST_ITEM = new RegExp(String.raw`^[-*] +\[([A-Za-z]+)\] +(?:\*\*)?(${ID})(?:\*\*)? +[-–—] +(\S.*)$`);
const HEADING = new RegExp(String.raw`^## +(${ID}) +[-–—] +(\S.*)$`);
const BOLD_FIELD = /^\*\*([A-Za-z -]+)(?::\*\*|\*\*:)(.*)$/;
const MAY_BE_LEGACY = new RegExp(
  String.raw`(?:^|\n)(?:[-*] +\[(?:${STATUS_WORDS})\]|## +(?:${ID}) +[-–—] )`,
  'i',
);

/** A task in one of the two shapes that came before blocks. */
export interface LegacyTask extends Span {
  readonly id: string;
  readonly idSpan: Span;
  readonly line: number;
  /** What converts it, touching only its own lines. */
  readonly edits: readonly TextEdit[];
  readonly block: string;
}

export const hasLegacyLine = (text: string): boolean => MAY_BE_LEGACY.test(text);

function statusOf(word: string): string | undefined {
  const lower = word.toLowerCase();
  return STATUS_NAMES.includes(lower)
    ? lower
    : Object.hasOwn(STATUS_SYNONYMS, lower)
      ? STATUS_SYNONYMS[lower]
      : undefined;
}

function fieldOf({ text }: Line): string | undefined {
  const [, label, typed = ''] = BOLD_FIELD.exec(text) ?? [];
  const spelled = label?.trim().toLowerCase().replace(/ +/g, '-') ?? '';
  const name = ['depends', 'depends-on', 'dependencies'].includes(spelled) ? 'deps' : spelled;
  if (!FIELD_NAMES.includes(name)) return undefined;
  const value = typed.trim();
  return `${name}: ${name === 'deps' && /^(?:none|[-–—]|)$/i.test(value) ? '-' : value}`;
}

export function findLegacyTasks(text: string, isCanonical: (id: string) => boolean): LegacyTask[] {
  const eol = lineEndingOf(text);
  const lines = unfencedLines(text);
  const items: Omit<LegacyTask, 'line'>[] = [];
  const headings: Omit<LegacyTask, 'line'>[] = [];
  let hasBoldFields = false;
  const task = (id: string, line: Line, end: number, edits: TextEdit[]): Omit<LegacyTask, 'line'> => {
    const own = edits.map((edit) => replace(shift(edit, -line.start), edit.text));
    const block = applyEdits(text.slice(line.start, end), own).trim();
    return {
      id,
      idSpan: spanAt(line.start + line.text.indexOf(id), id),
      start: line.start,
      end,
      edits,
      block,
    };
  };

  lines.forEach((line, index) => {
    const [, word = '', itemId, itemTitle = ''] = LIST_ITEM.exec(line.text.trimEnd()) ?? [];
    const status = statusOf(word);
    if (itemId !== undefined && status !== undefined) {
      const gap = lines[index + 1]?.text.trim() ? eol : '';
      items.push(
        task(itemId, line, line.end, [
          replace(line, `## ${itemId} [${status}] ${itemTitle}${eol}do: ${itemTitle}${gap}`),
        ]),
      );
    }
    const [, id, title = ''] = HEADING.exec(line.text.trimEnd()) ?? [];
    if (id === undefined) return;
    const fields: TextEdit[] = [];
    let next = index + 1;
    for (
      let below = lines[next];
      below && !below.text.startsWith('## ') && !LIST_ITEM.test(below.text);
      below = lines[++next]
    ) {
      const field = fieldOf(below);
      if (field !== undefined) fields.push(replace(below, field));
    }
    hasBoldFields ||= fields.length > 0;
    const missingDo = fields.some((field) => field.text.startsWith('do:')) ? '' : `${eol}do: ${title}`;
    headings.push(
      task(id, line, lines[next]?.start ?? text.length, [
        replace(line, `## ${id} [todo] ${title}${missingDo}`),
        ...fields,
      ]),
    );
  });

  const found = [
    ...(items.length >= FEWEST_LIST_ITEMS ? items : []),
    ...(headings.length >= FEWEST_HEADINGS && hasBoldFields ? headings : []),
  ].filter(({ id }) => !isCanonical(id));
  const index = new LineIndex(text);
  return found
    .sort((a, b) => a.start - b.start)
    .map((each) => ({ ...each, line: index.position(each.start).line + 1 }));
}

import {
  applyEdits,
  insert,
  remove,
  replace,
  shift,
  textOf,
  type Span,
  type TextEdit,
} from '../../core/text/edits';
import { unclosedFence, unfencedLines } from '../../core/text/fences';
import {
  lineEnd,
  nextLineStart,
  trimBlankLines,
  withLineEnding,
  type LineEnding,
} from '../../core/text/lines';
import { bracketSpan, titleSpan, type Block, type FieldLine } from './block';
import type { Section } from './document';
import { FIELD_NAMES, type FieldUpdates } from './fields';
import { hasLegacyLine } from './legacy';

// Edits within one block, in the block's own offsets. None touches a fence or another field's lines.

export const inFile = (section: Section, edits: readonly TextEdit[]): TextEdit[] =>
  edits.map((edit) => replace(shift(edit, section.start), edit.text));

const orderOf = (name: string): number => {
  const index = FIELD_NAMES.indexOf(name);
  return index < 0 ? FIELD_NAMES.indexOf('fork') : index;
};

/** Where a field's indented continuation lines end. */
export function endWithContinuation({ text }: Block, field: FieldLine): number {
  let { end } = field;
  for (
    let next = nextLineStart(text, end);
    /^[ \t]+(?!```|~~~)\S/.test(text.slice(next, lineEnd(text, next)));
    next = nextLineStart(text, end)
  ) {
    end = lineEnd(text, next);
  }
  return end;
}

/** A field's line with the ending before it, so that taking it out leaves a last line as it was. */
export const removeField = ({ text }: Block, { start, end }: Span): TextEdit =>
  remove({ start: start - (text[start - 2] === '\r' ? 2 : 1), end });

/** The end of a block's last line that is not blank. */
export const contentEnd = (text: string): number => lineEnd(text, text.trimEnd().length);

/** The end of the first unbroken run of fields, or of the header. Lines named in `leaving` are on their way out. */
export function endOfFields(block: Block, leaving: readonly string[] = []): number {
  let end = lineEnd(block.text, 0);
  let next: number | undefined;
  for (const field of block.fields) {
    if (field.start !== (next ?? field.start)) break;
    const fieldEnd = endWithContinuation(block, field);
    next = nextLineStart(block.text, fieldEnd);
    if (!leaving.includes(field.name)) end = fieldEnd;
  }
  return end;
}

/** Sets or removes fields. A new one goes where the format's order puts it. */
export function fieldEdits(block: Block, updates: FieldUpdates, eol: LineEnding): TextEdit[] {
  const names = Object.keys(updates).sort((a, b) => orderOf(a) - orderOf(b));
  return names.flatMap((name) => {
    const value = updates[name];
    // An earlier line with the same name would take over from the last, so all of them go.
    if (value === undefined)
      return block.fields.filter((field) => field.name === name).map((field) => removeField(block, field));
    const existing = block.field(name);
    if (existing) return existing.value === value ? [] : replace(existing, `${name}: ${value}`);
    const before = block.fields.findLast(
      (field) => FIELD_NAMES.includes(field.name) && orderOf(field.name) <= orderOf(name),
    );
    return insert(
      before ? endWithContinuation(block, before) : lineEnd(block.text, 0),
      `${eol}${name}: ${value}`,
    );
  });
}

export function titleEdit(block: Block, title: string): TextEdit[] {
  const { header } = block;
  if (!header) return [];
  return [
    header.title === ''
      ? insert(bracketSpan(header).end + 1, ` ${title}`)
      : replace(titleSpan(block, header), title),
  ];
}

/** The stretches below the header that belong to no field, each with the line ending before it. */
export function proseSpans(block: Block): Span[] {
  const spans: Span[] = [];
  let start = lineEnd(block.text, 0);
  for (const field of block.fields) {
    spans.push({ start, end: removeField(block, field).start });
    start = field.name === 'fork' ? endWithContinuation(block, field) : field.end;
  }
  spans.push({ start, end: Math.max(start, contentEnd(block.text)) });
  return spans.filter((span) => textOf(block.text, span).trim() !== '');
}

export const proseOf = (block: Block): string =>
  trimBlankLines(
    proseSpans(block)
      .map((span) => textOf(block.text, span))
      .join(''),
  );

const isBlockStructure = (line: string): boolean =>
  /^(?:## |[a-z][a-z-]*:|<{7}|>{7})/.test(line) || hasLegacyLine(line);

/** Free text as a block can hold it: lines that would read as structure are indented, and fences closed. */
export function asProse(text: string, eol: LineEnding, isStructure = isBlockStructure): string {
  const trimmed = trimBlankLines(text);
  const indents = unfencedLines(trimmed).flatMap((line) =>
    isStructure(line.text) ? insert(line.start, ' ') : [],
  );
  const fence = unclosedFence(trimmed);
  return withLineEnding(applyEdits(trimmed, indents) + (fence ? `\n${fence.marker}` : ''), eol);
}

/** Replaces a block's prose, and puts the new text below its fields. */
export function proseEdits(block: Block, text: string, eol: LineEnding): TextEdit[] {
  if (withLineEnding(trimBlankLines(text), eol) === proseOf(block)) return [];
  const prose = asProse(text, eol);
  const end = contentEnd(block.text);
  return [...proseSpans(block).map(remove), ...(prose === '' ? [] : [insert(end, eol + eol + prose)])];
}

export function renderBlock(header: string, fields: FieldUpdates, prose: string, eol: LineEnding): string {
  const names = Object.keys(fields).sort((a, b) => orderOf(a) - orderOf(b));
  const lines = names.flatMap((name) => (fields[name] === undefined ? [] : `${name}: ${fields[name]}`));
  const body = asProse(prose, eol);
  return [header, ...lines, ...(body === '' ? [] : ['', body]), ''].join(eol);
}

/** Offsets in UTF-16 code units; `end` is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface TextEdit extends Span {
  readonly text: string;
}

export const replace = ({ start, end }: Span, text: string): TextEdit => ({ start, end, text });
export const insert = (offset: number, text: string): TextEdit => ({ start: offset, end: offset, text });
export const remove = (span: Span): TextEdit => replace(span, '');
export const shift = ({ start, end }: Span, by: number): Span => ({ start: start + by, end: end + by });
export const spanAt = (start: number, text: string): Span => ({ start, end: start + text.length });
export const textOf = (text: string, { start, end }: Span): string => text.slice(start, end);

/** Insertions at one offset keep their order. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  const parts: string[] = [];
  let position = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (edit.start < position) throw new Error(`Edits overlap at offset ${edit.start}`);
    parts.push(text.slice(position, edit.start), edit.text);
    position = edit.end;
  }
  parts.push(text.slice(position));
  return parts.join('');
}

/** The one edit that turns a text into another and leaves their common first and last lines alone. */
export function editBetween(before: string, after: string): TextEdit {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && before[start] === after[start]) start++;
  while (start > 0 && before[start - 1] !== '\n') start--;
  let tail = 0;
  while (tail < shorter - start && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  while (tail > 0 && before.at(-1 - tail) !== '\n') tail--;
  return { start, end: before.length - tail, text: after.slice(start, after.length - tail) };
}

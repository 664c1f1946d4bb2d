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

/** The length of the run that two texts share. Comparing slices is far quicker than comparing characters. */
function sharedLength(most: number, agree: (from: number, to: number) => boolean): number {
  let length = 0;
  for (let step = 65_536; step >= 1; step /= 16) {
    while (length + step <= most && agree(length, length + step)) length += step;
  }
  return length;
}

/** How much two texts have in common at their start and, of what is left, at their end. */
export function sharedEnds(a: string, b: string): { head: number; tail: number } {
  const shorter = Math.min(a.length, b.length);
  const fromEnd = (text: string, from: number, to: number): string =>
    text.slice(text.length - to, text.length - from);
  const head = sharedLength(shorter, (from, to) => a.slice(from, to) === b.slice(from, to));
  const tail = sharedLength(shorter - head, (from, to) => fromEnd(a, from, to) === fromEnd(b, from, to));
  return { head, tail };
}

/** The one edit that turns a text into another and leaves their common first and last lines alone. */
export function editBetween(before: string, after: string): TextEdit {
  const shorter = Math.min(before.length, after.length);
  let { head: start, tail } = sharedEnds(before, after);
  while (start > 0 && before[start - 1] !== '\n') start--;
  while (tail < shorter - start && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  while (tail > 0 && before.at(-1 - tail) !== '\n') tail--;
  return { start, end: before.length - tail, text: after.slice(start, after.length - tail) };
}

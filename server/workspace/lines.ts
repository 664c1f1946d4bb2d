import type { Range } from 'vscode-languageserver';
import { BoardError, orRefusal } from '../../src/core/model/errors';
import { parsedOrSalvaged, type Files } from '../../src/core/model/files';
import type { Span } from '../../src/core/text/edits';
import { indexLines, LineIndex, type Position } from '../../src/core/text/lines';

/** A text, and the way between the model's offsets and the editor's positions. */
export interface Lines {
  readonly text: string;
  position(offset: number): Position;
  offset(position: Position): number;
}

const NO_LINES = new LineIndex('');

/** A file that is absent or unreadable counts as empty. */
export function linesIn(files: Files, path: string): Lines {
  const lines = orRefusal(() => parsedOrSalvaged(files, path, indexLines));
  return lines instanceof BoardError ? NO_LINES : (lines ?? NO_LINES);
}

export const rangeOf = (lines: Lines, { start, end }: Span): Range => ({
  start: lines.position(start),
  end: lines.position(end),
});

export const spanOf = (lines: Lines, { start, end }: Range): Span => ({
  start: lines.offset(start),
  end: lines.offset(end),
});

/** Ends count, because a cursor just after a word is still on it. */
export const touches = (a: Span, b: Span): boolean => a.start <= b.end && b.start <= a.end;

export const holds = (span: Span | undefined, offset: number): span is Span =>
  span !== undefined && span.start <= offset && offset <= span.end;

import type { Change } from '../../core/model/change';
import { BoardError, orRefusal } from '../../core/model/errors';
import { parsedOrSalvaged, type Files, type TextFile } from '../../core/model/files';
import { spanAt, type Span } from '../../core/text/edits';
import { isRecord } from '../../core/text/yaml/mapping';

export interface JsonLine {
  readonly record: Readonly<Record<string, unknown>>;
  /** With its ending. */
  readonly span: Span;
}

function parseJsonLines({ text }: TextFile): JsonLine[] {
  return [...text.matchAll(/[^\n]+\n?/g)].flatMap(({ 0: line, index }) => {
    try {
      const record: unknown = JSON.parse(line);
      return isRecord(record) ? { record, span: spanAt(index, line) } : [];
    } catch {
      // The format has readers skip a corrupt line.
      return [];
    }
  });
}

export function readJsonLines(files: Files, path: string): readonly JsonLine[] {
  const lines = orRefusal(() => parsedOrSalvaged(files, path, parseJsonLines));
  return lines instanceof BoardError ? [] : (lines ?? []);
}

export const appendJsonLines = (file: string, records: readonly object[]): Change => ({
  kind: 'append',
  file,
  text: records.map((record) => `${JSON.stringify(record)}\n`).join(''),
});

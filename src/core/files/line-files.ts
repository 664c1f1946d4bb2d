import type { Change } from '../model/change';
import type { Files } from '../model/files';
import { lineEndingOf } from '../text/lines';

/** Adds the lines that a file such as `.gitignore` lacks, keeping what is there. */
export function ensureLines(files: Files, file: string, lines: readonly string[]): Change[] {
  const text = files.read(file)?.text ?? '';
  const present = new Set(text.split('\n').map((line) => line.trim()));
  const missing = lines.filter((line) => !present.has(line));
  const eol = lineEndingOf(text);
  return missing.length === 0 ? [] : [{ kind: 'append', file, text: missing.join(eol) + eol }];
}

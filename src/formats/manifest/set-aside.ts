import type { Change } from '../../core/model/change';
import { BoardError, orRefusal } from '../../core/model/errors';
import type { Files } from '../../core/model/files';
import { groupBy } from '../../core/model/grouping';
import { remove, textOf, type Span } from '../../core/text/edits';
import { wholeLines } from '../../core/text/lines';
import type { Layout } from './layout';
import { parseFlipFile, type Flip } from './overlay';

/** Flips for ids that were not on the board when it was reconciled, as happens on another branch. */
export interface SetAside {
  readonly text: string;
  /** Oldest first. */
  readonly byId: ReadonlyMap<string, readonly Flip[]>;
}

export function readSetAside(files: Files, { setAside }: Layout): SetAside {
  const parsed = orRefusal(() => files.parsed(setAside, parseFlipFile));
  const flips = parsed instanceof BoardError ? undefined : parsed?.flips;
  const text = flips ? (files.read(setAside)?.text ?? '') : '';
  return { text, byId: groupBy(flips?.toSorted((a, b) => a.epoch - b.epoch) ?? [], ({ id }) => id) };
}

/** A flip's line, with its time filled in where that was only its file's. */
export const lineOfFlip = (files: Files, { file, span, epoch }: Flip): string =>
  textOf(files.read(file)?.text ?? '', span).replace(/^[^\t]*/, String(epoch));

export function removeLines(files: Files, file: string, spans: readonly Span[]): Change[] {
  const text = spans.length === 0 ? undefined : files.read(file)?.text;
  if (text === undefined) return [];
  return [{ kind: 'edit', file, edits: spans.map((span) => remove(wholeLines(text, span))) }];
}

import type { Change } from '../../core/model/change';
import { localDate } from '../../core/text/time';
import type { ManifestBoard } from './board';
import { appendJsonLines, readJsonLines } from './json-lines';

/** For `merged`, `a` is the duplicate and `b` the survivor. */
export interface Verdict {
  readonly a: string;
  readonly b: string;
  readonly verdict: 'merged' | 'rejected';
}

const pairKey = (a: unknown, b: unknown): string => JSON.stringify([a, b].sort());

/** Looks up the last verdict on a pair, in either order. */
export function readLedger({ host, layout }: ManifestBoard): (a: string, b: string) => Verdict | undefined {
  const verdicts = readJsonLines(host.files, layout.ledger)
    .map(({ record }) => record)
    .filter(({ verdict }) => verdict === 'merged' || verdict === 'rejected');
  const byPair = new Map(verdicts.map((entry) => [pairKey(entry.a, entry.b), entry as unknown as Verdict]));
  return (a, b) => byPair.get(pairKey(a, b));
}

export function recordVerdicts({ host, layout }: ManifestBoard, verdicts: readonly Verdict[]): Change[] {
  const records = verdicts.map((verdict) => ({ ...verdict, date: localDate(host) }));
  return records.length > 0 ? [appendJsonLines(layout.ledger, records)] : [];
}

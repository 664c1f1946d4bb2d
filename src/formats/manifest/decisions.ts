import type { ManifestBoard } from './board';
import { inOrder, journalLines, type JournalEvent } from './journal';

/** A decision is named by its time and author. */
export const refOf = ({ ts, by = '' }: JournalEvent): string => `${ts}@${by}`;

/** Decisions, and what reviews them. */
export const decisionEvents = ({ host, layout }: ManifestBoard): JournalEvent[] =>
  inOrder(
    journalLines(host.files, layout).filter(
      ({ kind, status }) => kind === 'decided' || kind === 'ack' || status === 'reverted',
    ),
  );

export const isDecision = ({ kind, choice, status }: JournalEvent): boolean =>
  kind === 'decided' && typeof choice === 'string' && status !== 'reverted';

/** What agents decided on their own, and nobody has acknowledged or reverted since. */
export function unreviewedDecisions(board: ManifestBoard): JournalEvent[] {
  const events = decisionEvents(board);
  const settled = new Set(
    events.filter(({ kind, status }) => kind === 'ack' || status === 'reverted').map(({ ref }) => ref),
  );
  const lastSweep = events.findLast(({ kind, all }) => kind === 'ack' && all === true);
  const sweptUntil = lastSweep ? Date.parse(lastSweep.ts) : -Infinity;
  return events.filter(
    (event) =>
      isDecision(event) &&
      event.status === 'auto' &&
      !settled.has(refOf(event)) &&
      Date.parse(event.ts) > sweptUntil,
  );
}

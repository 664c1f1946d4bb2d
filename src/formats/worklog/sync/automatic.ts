import { toBoardError } from '../../../core/model/errors';
import type { Session } from '../../../operations/session';
import type { Outcome } from '../../../operations/verb';
import { readBoard } from '../verbs/writing';
import type { SyncRequest } from './run';
import { isSwitchedOn, systemOf } from './settings';

// What follows a local command, where the settings ask for it. None of it can fail that command.

async function follow<T extends Outcome>(session: Session, outcome: T, request: SyncRequest): Promise<T> {
  const { runSync } = await import('./engine');
  const { message, warnings } = await runSync(session.on(session.location()), request).catch((error) => ({
    message: 'Nothing was synced.',
    warnings: [toBoardError(error).message],
  }));
  const notes = [message, ...warnings];
  const followUp = { title: 'Sync', verb: 'worklog.sync', input: { ...request }, notes };
  return {
    ...outcome,
    notes: [...(outcome.notes ?? []), ...notes],
    ...(warnings.length > 0 && { followUp }),
  };
}

/** `sync.push_on_capture`: makes the tickets of a plan's items, and publishes the plan. */
export async function afterCapture<T extends Outcome>(
  session: Session,
  outcome: T,
  ids: readonly string[],
): Promise<T> {
  const board = readBoard(session);
  if (session.dryRun || !isSwitchedOn(board, 'sync', 'push_on_capture')) return outcome;
  const tracker = systemOf(board, 'ticketing') ?? (await import('./engine')).configuredAdapter(board);
  return tracker ? follow(session, outcome, { only: ids }) : outcome;
}

/** `status.publish`: publishes a report that was just written. */
export async function afterReport<T extends Outcome>(session: Session, outcome: T): Promise<T> {
  const board = readBoard(session);
  const isDue = !session.dryRun && systemOf(board, 'wiki') && isSwitchedOn(board, 'status', 'publish');
  return isDue ? follow(session, outcome, { part: 'wiki' }) : outcome;
}

import { toBoardError } from '../../../core/model/errors';
import type { Session } from '../../../operations/session';
import type { Outcome } from '../../../operations/verb';
import type { WorkBoard } from '../board';
import { readBoard } from '../verbs/writing';
import { configuredAdapter, settingsOf } from './access';
import { runSync, type SyncRequest } from './run';
import { isSwitchedOn } from './wiki-pages';

// What follows a local command, where the settings ask for it. None of it can fail that command.

async function follow<T extends Outcome>(session: Session, outcome: T, request: SyncRequest): Promise<T> {
  const followUp = { title: 'Sync', verb: 'worklog.sync', input: { ...request } };
  const { message, warnings } = await runSync(session, request).catch((error) => ({
    message: 'Nothing was synced.',
    warnings: [toBoardError(error).message],
  }));
  const notes = [...(outcome.notes ?? []), message, ...warnings];
  return { ...outcome, notes, ...(warnings.length > 0 && { followUp }) };
}

const hasSystem = (board: WorkBoard, section: string): boolean =>
  (settingsOf(board, section)('system') ?? 'none') !== 'none';

/** `sync.push_on_capture`: makes the tickets of a plan's items, and publishes the plan. */
export async function afterCapture<T extends Outcome>(
  session: Session,
  outcome: T,
  ids: readonly string[],
): Promise<T> {
  const board = readBoard(session);
  if (session.dryRun || !isSwitchedOn(board, 'sync.push_on_capture')) return outcome;
  return hasSystem(board, 'ticketing') || configuredAdapter(board)
    ? follow(session, outcome, { only: ids })
    : outcome;
}

/** `status.publish`: publishes a report that was just written. */
export async function afterReport<T extends Outcome>(session: Session, outcome: T): Promise<T> {
  const board = readBoard(session);
  const isDue = !session.dryRun && hasSystem(board, 'wiki') && isSwitchedOn(board, 'status.publish');
  return isDue ? follow(session, outcome, { part: 'wiki' }) : outcome;
}

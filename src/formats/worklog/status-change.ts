import { isRecord } from '../../core/text/yaml/mapping';
import { textIn } from './log/event';
import { names, type Folded } from './log/fold';

/** The event that gave an item its status. It says since when the item is held, and why it waits. */
export interface StatusChange {
  readonly ev: string;
  readonly note: string | undefined;
}

/** Our snapshots keep it under `status_change`, so that listing a board opens no history file. */
export function lastStatusChange({ applied }: Folded): StatusChange | undefined {
  const event = applied.findLast((entry) => names(entry.event, 'status'))?.event;
  const change = event?.op === 'snapshot' ? event.status_change : event;
  return isRecord(change) && typeof change.ev === 'string'
    ? { ev: change.ev, note: textIn(change.note) }
    : undefined;
}

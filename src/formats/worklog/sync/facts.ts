import type { Conflict, TaskFacts } from '../../../core/model/task';
import { spell } from '../log/event';
import { openConflicts, resolveOffers } from '../sections';
import { ticketOf, type WorkTask } from '../task';

/** An item's ticket and its open conflicts, for cards and trees. */
export function trackerFacts(task: WorkTask): Pick<TaskFacts, 'ticket' | 'conflicts'> {
  const ticket = ticketOf(task.item);
  const conflicts = openConflicts(task).map((event): Conflict => {
    const { field, local, remote } = event.set ?? {};
    const [keepOurs, takeTheirs] = resolveOffers(task, event);
    return {
      field: spell(field),
      ours: spell(local ?? ''),
      theirs: spell(remote ?? ''),
      keepOurs,
      takeTheirs,
    };
  });
  return {
    ticket: ticket && {
      key: /^\d+$/.test(ticket.key) ? `#${ticket.key}` : ticket.key,
      url: /^https?:\/\//.test(ticket.url ?? '') ? ticket.url : undefined,
    },
    conflicts: conflicts.length > 0 ? conflicts : undefined,
  };
}

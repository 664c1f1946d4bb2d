import type { Offer } from '../../../core/model/extras';
import type { Conflict, TaskFacts } from '../../../core/model/task';
import { spell } from '../log/event';
import { openConflicts } from '../sections';
import { ticketOf, type WorkTask } from '../task';

/** An item's ticket and its open conflicts, for cards and trees. */
export function trackerFacts(task: WorkTask): Pick<TaskFacts, 'ticket' | 'conflicts'> {
  const ticket = ticketOf(task.item);
  const conflicts = openConflicts(task).map(({ set }): Conflict => {
    const field = spell(set?.field);
    const offer = (title: string, take: string): Offer => ({
      title,
      verb: 'worklog.resolve',
      input: { id: task.id, field, take },
    });
    return {
      field,
      ours: spell(set?.local ?? ''),
      theirs: spell(set?.remote ?? ''),
      keepOurs: offer('Keep the Local Value', 'local'),
      takeTheirs: offer("Take the Tracker's Value", 'remote'),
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

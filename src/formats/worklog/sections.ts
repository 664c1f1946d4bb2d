import type { Offer, Section, SectionItem } from '../../core/model/extras';
import type { WorkBoard } from './board';
import { spell, textIn, type LogEvent } from './log/event';
import { describeConflict } from './story';
import { isOpen, type WorkTask } from './task';

/** The latest open conflict on each field of an item. */
export const openConflicts = ({ item }: WorkTask): LogEvent[] => [
  ...new Map(item.conflicts.map(({ event }) => [event.set?.field, event])).values(),
];

export const interruptedBy = (board: WorkBoard, { item }: WorkTask): WorkTask | undefined =>
  board.find(textIn(item.fields.discovered_during) ?? '');

/** The two ways to settle a conflict: ours, then the tracker's. */
export function resolveOffers(task: WorkTask, { set }: LogEvent): [Offer, Offer] {
  const offer = (title: string, take: string): Offer => ({
    title,
    verb: 'worklog.resolve',
    input: { id: task.id, field: spell(set?.field), take },
  });
  return [offer('Keep the Local Value', 'local'), offer("Take the Tracker's Value", 'remote')];
}

const conflictItem = (task: WorkTask, event: LogEvent): SectionItem => ({
  label: task.title,
  detail: describeConflict(event),
  task: task.id,
  offers: resolveOffers(task, event),
});

export function sectionsOf(board: WorkBoard): Section[] {
  const conflicts = board
    .tasksWhere('in conflict', (item) => item.conflicts.length > 0)
    .flatMap((task) => openConflicts(task).map((event) => conflictItem(task, event)));
  const unplanned = board
    .tasksWhere('unplanned', ({ fields }) => fields.unplanned === true)
    .filter(isOpen)
    .map((task): SectionItem => {
      const during = interruptedBy(board, task);
      return { label: task.title, detail: during && `during ${during.title}`, task: task.id };
    });
  return [
    { title: 'Conflicts', items: conflicts },
    { title: 'Unplanned work', items: unplanned },
  ].filter(({ items }) => items.length > 0);
}

import { rankReady, unblockedBy } from '../../../core/graph/readiness';
import { plural } from '../../../core/text/words';
import type { WorkBoard } from '../board';
import { textIn } from '../log/event';
import { interruptedBy } from '../sections';
import { isBusyEpic, isEpic, type WorkTask } from '../task';

export interface Suggestion {
  readonly task: WorkTask;
  readonly reasons: readonly string[];
}

function reasonsFor(board: WorkBoard, task: WorkTask): string[] {
  const { priority, epic, dependencies, item } = task;
  const unblocked = unblockedBy(board, task);
  const interrupted = item.fields.unplanned === true && interruptedBy(board, task);
  const assignee = textIn(item.fields.assignee);
  return [
    priority ? `priority ${priority}` : 'no priority',
    epic && epic !== task && `part of "${epic.title}"${epic.priority ? ` (${epic.priority})` : ''}`,
    dependencies.length > 0 ? 'everything that it depends on is closed' : 'nothing blocks it',
    unblocked.length > 0 &&
      `unblocks ${unblocked.length === 1 ? `"${unblocked[0]?.title}"` : plural(unblocked.length, 'item')}`,
    interrupted && `found during "${interrupted.title}"`,
    isEpic(task) && 'an epic with no open items, so plan it or close it',
    assignee && `assigned to ${assignee}`,
  ].filter((reason) => typeof reason === 'string');
}

/** Open, unblocked work by priority and then epic order. An epic is left to the open items within it. */
export const nextUp = (board: WorkBoard, most: number): Suggestion[] =>
  rankReady(board.tasks)
    .filter((task) => !isBusyEpic(task))
    .slice(0, most)
    .map((task) => ({ task, reasons: reasonsFor(board, task) }));

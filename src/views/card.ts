import type { Board, FieldValues } from '../core/model/board';
import type { Attachment, Comment } from '../core/model/cards';
import type { Severity } from '../core/model/finding';
import type { HistoryEntry, Task } from '../core/model/task';
import { fieldValues, revisionOf } from '../operations/revision';

/** What the card editor shows of a task beyond its TaskView. */
export interface CardDetails {
  readonly id: string;
  readonly values: FieldValues;
  readonly brief?: { readonly file: string; readonly text: string };
  readonly attachments?: readonly Attachment[];
  readonly comments?: readonly Comment[];
  readonly history: readonly HistoryEntry[];
  readonly problems: readonly { readonly severity: Severity; readonly message: string }[];
}

export function cardDetails(board: Board, task: Task, problems: CardDetails['problems']): CardDetails {
  return {
    id: task.id,
    values: fieldValues(board, task),
    brief: board.brief?.(task),
    attachments: board.attachments?.(task),
    comments: board.comments?.(task),
    history: board.history(task),
    problems: problems.map(({ severity, message }) => ({ severity, message })),
  };
}

/** With what a gesture must know of the task before it changes it. */
export interface CardState extends CardDetails {
  readonly revision: string;
  readonly status: string;
  readonly holder?: string;
  readonly labels: readonly string[];
  readonly refs: readonly string[];
}

export const cardState = (board: Board, task: Task, problems: CardDetails['problems']): CardState => ({
  ...cardDetails(board, task, problems),
  revision: revisionOf(board, task),
  status: task.status,
  holder: task.claim?.by,
  labels: task.labels,
  refs: task.dependencies.map(({ ref }) => ref),
});

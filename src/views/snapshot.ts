import { sep } from 'node:path';
import type { Board } from '../core/model/board';
import type { Attachment } from '../core/model/cards';
import { groupBy } from '../core/model/grouping';
import { withoutEmpties } from '../core/model/lists';
import type { Task } from '../core/model/task';
import type { Session } from '../operations/session';
import { boardView, taskView, taskViews } from '../operations/views';
import type { TaskView } from '../protocol';
import { cardDetails, type CardDetails } from './card';
import { embeddedFiles } from './export-files';
import type { Snapshot } from './messages';

export interface SnapshotOptions {
  /** Leave out history from before this time. */
  readonly historySince?: number;
  /** The archived tasks to include, instead of all of them. Trashed ones are never included. */
  readonly archived?: (board: Board) => readonly Task[];
}

/** All that an exported page shows. It is silent on where the project is kept. */
export async function snapshotOf(
  session: Session,
  board: Board,
  { archived, historySince = -Infinity }: SnapshotOptions,
): Promise<{ readonly snapshot: Snapshot; readonly notes: readonly string[] }> {
  const { location } = board;
  const portable = (text: string): string => text.replaceAll(location.root + sep, '');
  const placed = <T extends { readonly file: string }>(item: T): T => ({
    ...item,
    file: portable(item.file),
  });
  const findings = groupBy(board.findings(), ({ task }) => task);
  const cards = board.tasks.map((task) => cardDetails(board, task, findings.get(task.id) ?? []));
  const { embedded, notes } = embeddedFiles(session.host.files, board, cards);

  const attached = (all: readonly Attachment[] = []): Attachment[] => all.map(placed);
  const shownCard = ({
    values,
    brief,
    attachments,
    comments,
    history,
    id,
    problems,
  }: CardDetails): CardDetails => ({
    id,
    values: withoutEmpties({ ...values, title: '' }),
    problems: problems.map((problem) => ({ ...problem, message: portable(problem.message) })),
    brief: brief && placed(brief),
    attachments: attachments?.length ? attached(attachments) : undefined,
    comments: comments?.map((comment) => ({
      ...placed(comment),
      attachments: attached(comment.attachments),
    })),
    history: history.filter(({ at }) => at >= historySince),
  });
  // A task's file matters only as the place that its links lead from.
  const shownTask = (task: TaskView): TaskView =>
    embedded.length > 0 ? placed(task) : { ...task, file: '' };
  const changed = Array.from(taskViews(board), shownTask);
  const shelved = archived?.(board) ?? board.shelved().filter(({ shelf }) => shelf !== 'trashed');
  const view = await boardView(session.format(location.format), board, session.actor(location));
  const snapshot: Snapshot = {
    at: session.host.now(),
    delta: {
      board: {
        ...view,
        location: { format: location.format, path: '', root: '' },
        statuses: view.statuses.map((status) => ({ ...status, file: undefined })),
        me: '',
        actions: [],
        sections: [],
        shelvedLanes: [],
        defects: [],
        writeError: undefined,
      },
      changed,
      removed: [],
      order: changed.map(({ key }) => key),
      isLastPart: true,
    },
    shelved: shelved.map((task) => shownTask(taskView(board, task))),
    cards: cards.map(shownCard),
    files: embedded.map(placed),
  };
  return { snapshot, notes };
}

import type { Board } from '../../core/model/board';
import type { Task } from '../../core/model/task';
import { utcSeconds } from '../../core/text/time';
import { plural } from '../../core/text/words';
import type { PortableState, Teamwork } from '../../operations/teamwork';
import { detailsOf, signed, stateOfWord, type Source, type SourceTask } from './source';

/** What the common model carries already, and what only records a place or a write. */
const NOT_DETAILS = [
  ...['phase', 'priority', 'parent', 'depends_on', 'created', 'claimed_by', 'brief', 'blocker', 'waiting'],
  ...['updated', 'modified', 'claimed_at', 'lease', 'lane', 'order', 'type'],
];

function stateOf(task: Task): PortableState | null {
  if (task.state === 'blocked') return task.waitingOn === undefined ? 'ready' : 'waiting';
  return task.state ?? stateOfWord(task.status);
}

function portable(board: Board, task: Task, key: string, teamwork: Teamwork | undefined): SourceTask {
  const outside = task.dependencies.filter(({ local }) => !local);
  const unmet = outside.filter(({ reason }) => reason !== null).map(({ ref }) => ref);
  // A task must not become ready only because what it waits for was left behind.
  const isHeldBack = unmet.length > 0 && stateOf(task) === 'ready';
  const own = board.ownFields(task);
  const comments = (board.comments?.(task) ?? []).map(({ text, by, at }) =>
    signed(text, by, at === undefined ? undefined : utcSeconds(at)),
  );
  const waitingOn = task.waitingOn ?? own.blocker ?? own.waiting;
  return {
    key,
    id: task.id,
    title: task.title,
    body: [board.body(task), board.brief?.(task)?.text].filter(Boolean).join('\n\n'),
    state: isHeldBack ? 'waiting' : stateOf(task),
    status: task.status,
    isStatusNamed: board.capabilities.namedLanes || task.state === null,
    dependsOn: task.dependencies.map(({ ref, local, target }) => (local && target ? target.id : ref)),
    parent: task.parent,
    labels: task.labels.filter((label) => label !== task.priority),
    phase: task.phase,
    priority: task.priority,
    holder: task.claim?.by,
    waitingOn: typeof waitingOn === 'string' ? waitingOn : isHeldBack ? unmet.join(', ') : undefined,
    created: board.facts(task).created,
    details: detailsOf(own, NOT_DETAILS).filter(([, value]) => value !== task.title),
    comments: [...comments, ...(teamwork?.remarks?.(board, task) ?? [])],
    attachments: board.attachments?.(task),
  };
}

export function fromBoard(board: Board, teamwork: Teamwork | undefined): Source {
  const shelved = board.shelved().length;
  const sections = (board.sections?.() ?? []).filter(({ items }) => items.length > 0);
  return {
    path: board.location.path,
    kind: board.location.format,
    tasks: board.tasks.map((task, index) =>
      portable(board, task, board.find(task.id) === task ? task.id : `${task.id}\n${index}`, teamwork),
    ),
    notes: [
      ...(shelved > 0 ? [`Left with the source: ${plural(shelved, 'archived or trashed task')}.`] : []),
      ...sections.map(({ title, items }) => `Left with the source: ${title} (${items.length}).`),
      ...board.hiddenTasks().map(({ file, message }) => `Not copied, being unreadable: ${file}: ${message}.`),
    ],
  };
}

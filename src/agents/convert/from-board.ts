import type { Board } from '../../core/model/board';
import type { Task } from '../../core/model/task';
import { utcSeconds } from '../../core/text/time';
import type { PortableState, Sender } from '../../operations/teamwork';
import { signed, stateOfWord, type Source, type SourceTask } from './source';

function stateOf(task: Task): PortableState | null {
  if (task.state === 'blocked') return task.waitingOn === undefined ? 'ready' : 'waiting';
  return task.state ?? stateOfWord(task.status);
}

function portable(board: Board, task: Task, key: string, sender: Sender): SourceTask {
  const outside = task.dependencies.filter(({ local }) => !local);
  const unmet = outside.filter(({ reason }) => reason !== null).map(({ ref }) => ref);
  // A task must not become ready only because what it waits for was left behind.
  const isHeldBack = unmet.length > 0 && stateOf(task) === 'ready';
  const comments = board.comments?.(task) ?? [];
  const numbers = new Map(comments.map(({ id }, index) => [id, index + 1]));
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
    waitingOn: task.waitingOn ?? (isHeldBack ? unmet.join(', ') : undefined),
    created: board.facts(task).created,
    details: sender.details(board, task).filter(([, value]) => value !== '' && value !== task.title),
    comments: comments.map(({ text, by, at, replyTo = '' }) => {
      const reply = numbers.has(replyTo) ? `in reply to comment ${numbers.get(replyTo)}` : undefined;
      return signed(text, by, at === undefined ? undefined : utcSeconds(at), reply);
    }),
    attachments: [
      ...(board.attachments?.(task) ?? []),
      ...comments.flatMap(({ attachments }) => attachments),
    ],
    history: board.history(task),
  };
}

export function fromBoard(board: Board, sender: Sender): Source {
  const { path, root, format } = board.location;
  const hidden = board.hiddenTasks();
  const unreadable = [...new Set(hidden.map(({ file }) => file))].map((file) => ({
    what: 'damaged file',
    path: file,
  }));
  const kept = new Map([...unreadable, ...sender.files(board)].map((file) => [file.path, file]));
  return {
    path,
    root,
    kind: format,
    tasks: board.tasks.map((task, index) =>
      portable(board, task, board.find(task.id) === task ? task.id : `${task.id}\n${index}`, sender),
    ),
    shelved: board.shelved().map((task) => portable(board, task, task.id, sender)),
    passages: (sender.passages?.(board) ?? []).filter(({ text }) => text.trim() !== ''),
    files: [...kept.values()],
    notes: hidden.map(({ file, message }) => `Not read as a task: ${file}: ${message}.`),
  };
}

import type { Board } from '../../core/model/board';
import type { Task } from '../../core/model/task';
import { defineVerb, type Action, type Prompt, type Verb } from '../../operations/verb';
import { attach, detach, purge, transfer } from '../../operations/verbs/cards';
import {
  addLane,
  removeLane,
  reorderLane,
  restoreLane,
  setBoard,
  setLane,
} from '../../operations/verbs/lanes';
import {
  duplicateBoard,
  eraseRemovedComments,
  newFromTemplate,
  saveTemplate,
  writeGuide,
} from './board-verbs';
import type { KanbanBoard } from './board';

// The common verbs as palette commands, with the questions that they ask.

const offered = (verb: Verb, action: Action): Verb => ({ ...verb, name: `kanban.${verb.name}`, action });

const text = (name: string, label: string, initial?: string): Prompt => ({
  name,
  label,
  kind: 'text',
  initial,
});

function pickLane({ statuses }: Board, name: string, label: string, optional = false): Prompt {
  return {
    name,
    label,
    optional,
    kind: 'pick',
    options: statuses.map((lane) => ({ value: lane.id ?? lane.name, label: lane.name })),
  };
}

const otherBoards = (board: Board): Prompt['options'] =>
  (board as KanbanBoard)
    .otherBoards()
    .map(({ name, location }) => ({ value: location.path, label: name, detail: location.path }));

const attachmentsOf = (board: Board, task: Task | undefined): Prompt['options'] =>
  task && board.attachments?.(task).map(({ id, name }) => ({ value: id, label: name }));

const renameLane = defineVerb({
  name: 'kanban.renameLane',
  summary: 'Give a lane a new title',
  writes: true,
  action: {
    title: 'Rename Lane',
    target: 'board',
    prompts: (board) => [pickLane(board, 'lane', 'Lane'), text('title', 'New title')],
  },
  input: (s) => s.object({ lane: s.text("The lane's title or id"), title: s.text('One line') }),
  run: ({ lane, title }, session) => setLane.run({ lane, fields: { title } }, session),
});

const renameBoard = defineVerb({
  name: 'kanban.renameBoard',
  summary: 'Give the board a new title; its folder keeps its name',
  writes: true,
  action: {
    title: 'Rename Board',
    target: 'board',
    prompts: ({ name }) => [text('title', 'New title', name)],
  },
  input: (s) => s.object({ title: s.text('One line') }),
  run: ({ title }, session) => setBoard.run({ fields: { title } }, session),
});

const sendCard = (name: string, summary: string, move: boolean, action: Omit<Action, 'target'>): Verb =>
  defineVerb({
    name,
    summary,
    writes: true,
    action: { ...action, target: 'task' },
    input: (s) =>
      s.object({ id: s.text('The card'), to: s.optional(s.text('The path of the receiving board')) }),
    run: ({ id, to }, session) => transfer.run({ ids: [id], to, move }, session),
  });

const toAnotherBoard = (title: string): Omit<Action, 'target'> => ({
  title,
  applies: (board) => Boolean(otherBoards(board)?.length),
  prompts: (board) => [{ name: 'to', label: 'Board', kind: 'pick', options: otherBoards(board) }],
});

const eraseCard = defineVerb({
  name: 'kanban.eraseCard',
  summary: 'Erase a card that is in the trash',
  writes: true,
  action: { title: 'Erase Card from Trash', target: 'shelved-task', erases: true },
  input: (s) => s.object({ id: s.text('The trashed card') }),
  run: ({ id }, session) => purge.run({ ids: [id] }, session),
});

export const verbs: readonly Verb[] = [
  offered(addLane, {
    title: 'Add Lane',
    target: 'board',
    prompts: () => [text('title', 'Title of the lane')],
  }),
  renameLane,
  offered(reorderLane, {
    title: 'Move Lane',
    target: 'board',
    prompts: (board) => [
      pickLane(board, 'lane', 'Lane to move'),
      pickLane(board, 'before', 'Put it before', true),
    ],
  }),
  offered(removeLane, {
    title: 'Move Lane to Trash',
    target: 'board',
    prompts: (board) => [pickLane(board, 'lane', 'Lane')],
  }),
  offered(restoreLane, {
    title: 'Restore Lane',
    target: 'board',
    applies: (board) => Boolean(board.shelvedLanes?.().length),
    prompts: (board) => [
      {
        name: 'lane',
        label: 'Lane',
        kind: 'pick',
        options: board.shelvedLanes?.().map(({ id, title }) => ({ value: id, label: title })),
      },
    ],
  }),
  sendCard('kanban.duplicateCard', 'Copy a card within its lane', false, { title: 'Duplicate Card' }),
  sendCard('kanban.copyCard', 'Copy a card to another board', false, toAnotherBoard('Copy Card to Board')),
  sendCard('kanban.moveCard', 'Move a card to another board', true, toAnotherBoard('Move Card to Board')),
  offered(attach, {
    title: 'Attach File',
    target: 'task',
    prompts: () => [{ name: 'file', label: 'File to attach', kind: 'file' }],
  }),
  offered(detach, {
    title: 'Erase Attachment',
    target: 'task',
    erases: true,
    applies: (board, task) => Boolean(attachmentsOf(board, task)?.length),
    prompts: (board, task) => [
      { name: 'attachment', label: 'Attachment', kind: 'pick', options: attachmentsOf(board, task) },
    ],
  }),
  eraseCard,
  offered(purge, {
    title: 'Empty Trash',
    target: 'board',
    erases: true,
    applies: (board) => (board as KanbanBoard).tree.trash.length > 0,
  }),
  eraseRemovedComments,
  renameBoard,
  duplicateBoard,
  saveTemplate,
  newFromTemplate,
  writeGuide,
];

import { table } from '../../core/text/table';
import { utcSeconds } from '../../core/text/time';
import {
  assignments,
  type Call,
  type Command,
  type Dialect,
  type Flag,
  type Reply,
} from '../../operations/command';
import { findTask } from '../../operations/lookup';
import { outcomeReply, shortPath, writtenReply } from '../../operations/replies';
import { boardJson, type Receipt } from '../../operations/results';
import type { Session } from '../../operations/session';
import type { Outcome, Verb } from '../../operations/verb';
import * as cards from '../../operations/verbs/cards';
import { reorder, restore } from '../../operations/verbs/edits';
import * as lanes from '../../operations/verbs/lanes';
import { heal } from '../../operations/verbs/lint';
import type { KanbanBoard } from './board';
import {
  allTemplates,
  duplicateBoard,
  eraseRemovedComments,
  newFromTemplate,
  saveTemplate,
  writeGuide,
} from './board-verbs';
import type { Card } from './cards';
import { titleOf } from './node';

const BEFORE_LANE: Flag = ['--before <lane>', 'the lane to precede'];
const TO: Flag = ['--to <board>', 'the receiving board, instead of this one'];
const PLACE: readonly Flag[] = [
  ['--lane <lane>', 'the receiving lane'],
  ['--before <id>', 'the card to precede'],
];

/** A command that runs one verb and prints its message, with the ids of whatever arrived. */
function spelling<Input>(
  name: string,
  args: string,
  verb: Verb<Input, Outcome & Receipt & { readonly ids?: readonly string[] }>,
  inputOf: (call: Call) => Input,
  { flags, summary = verb.summary }: { flags?: readonly Flag[]; summary?: string } = {},
): Command {
  const run = async (call: Call, session: Session): Promise<Reply> => {
    const outcome = await verb.run(inputOf(call), session);
    return {
      ...outcomeReply(session, outcome),
      text: () => [outcome.message, ...(outcome.ids ?? [])].join('\n'),
    };
  };
  return { name, args, summary, flags, writes: true, run };
}

const read = (session: Session, id?: string): KanbanBoard =>
  session.read(session.location(id)) as KanbanBoard;
const timeText = (epochMs: number | undefined): string | null =>
  epochMs === undefined ? null : utcSeconds(epochMs);
const rest = (call: Call, from: number): string => call.args.slice(from).join(' ');

const transfers = (verb: string, move: boolean): Command[] => {
  const name = verb.toLowerCase();
  const common = (call: Call): { to?: string; before?: string; move: boolean } => ({
    to: call.text('to'),
    before: call.text('before'),
    move,
  });
  return [
    spelling(
      name,
      '<id...>',
      cards.transfer,
      (call) => ({ ids: [...call.args], status: call.text('lane'), ...common(call) }),
      {
        flags: [TO, ...PLACE],
        summary: `${verb} cards, within this board or to another`,
      },
    ),
    spelling(
      `lane ${name}`,
      '<lane...>',
      cards.transfer,
      (call) => ({ lanes: [...call.args], ...common(call) }),
      {
        flags: [TO, BEFORE_LANE],
        summary: `${verb} lanes with their cards, within this board or to another`,
      },
    ),
  ];
};

const listings: Command[] = [
  {
    name: 'lanes',
    summary: 'List the lanes, with the state that each gives its cards',
    run(_call, session) {
      const board = read(session);
      const { name: title, location, tree } = board;
      const rows = board.statuses.map((lane) => {
        const { index, cards: members } = board.lane(lane.id);
        return { ...lane, order: index.order ?? null, count: members.length };
      });
      return {
        json: { board: boardJson(location), title, id: tree.root?.line('id') ?? null, lanes: rows },
        text: () =>
          table(
            ['ID', 'STATE', 'CARDS', 'LANE'],
            rows.map(({ id, state, count, name }) => [id, state ?? '', String(count), name]),
          ) || 'No lanes.',
      };
    },
  },
  {
    name: 'trash',
    summary: 'List the trashed cards and lanes, newest first',
    run(_call, session) {
      const { location, tree } = read(session);
      const items = tree.trash.map((item) => ({
        id: item.id,
        kind: item.kind,
        title: titleOf(item),
        trashed: timeText(item.index.time('modified')),
        cards: item.kind === 'lane' ? item.cards.length : undefined,
      }));
      return {
        json: { board: boardJson(location), items },
        text: () =>
          table(
            ['ID', 'KIND', 'TRASHED', 'TITLE'],
            items.map(({ id, kind, trashed, title }) => [id, kind, trashed ?? '', title]),
          ) || 'The trash is empty.',
      };
    },
  },
  {
    name: 'comments',
    args: '<id>',
    summary: "Show a card's thread",
    run(call, session) {
      const board = read(session, call.arg(0));
      const comments = board
        .comments(findTask(board, call.arg(0)) as Card)
        .map((comment) => ({ ...comment, at: timeText(comment.at) }));
      const spell = ({ id, at, by, edited, text, attachments }: (typeof comments)[number]): string =>
        [
          [id, at, by, edited && '(edited)'].filter(Boolean).join('  '),
          text,
          ...attachments.map(({ name }) => `Attached: ${name}`),
        ].join('\n');
      return { json: { comments }, text: () => comments.map(spell).join('\n\n') || 'No comments.' };
    },
  },
  {
    name: 'attachments',
    args: '<id>',
    summary: "List a card's files",
    run(call, session) {
      const board = read(session, call.arg(0));
      const attachments = board.attachments(findTask(board, call.arg(0)) as Card);
      const rows = attachments.map(({ name, file }) => [name, shortPath(session, file)]);
      return { json: { attachments }, text: () => table(['NAME', 'FILE'], rows) || 'No attachments.' };
    },
  },
  {
    name: 'template list',
    summary: "List the project's templates",
    run(_call, session) {
      const templates = allTemplates(session);
      const rows = templates.map(({ name, path }) => [name, shortPath(session, path)]);
      return { json: { templates }, text: () => table(['NAME', 'PATH'], rows) || 'No templates.' };
    },
  },
];

export const dialect: Dialect = {
  commands: [
    ...listings,
    spelling(
      'lane add',
      '<title...>',
      lanes.addLane,
      (call) => ({
        title: rest(call, 0),
        before: call.text('before'),
        fields: assignments(call.texts('field')),
      }),
      {
        flags: [BEFORE_LANE, ['--field <field=value>', 'its width, color, icon or body', 'many']],
      },
    ),
    spelling(
      'lane rename',
      '<lane> <title...>',
      lanes.setLane,
      (call) => ({ lane: call.arg(0), fields: { title: rest(call, 1) } }),
      {
        summary: 'Give a lane a new title',
      },
    ),
    spelling('lane set', '<lane> <field=value...>', lanes.setLane, (call) => ({
      lane: call.arg(0),
      fields: assignments(call.args.slice(1)),
    })),
    spelling('lane reorder', '<lane> [before]', lanes.reorderLane, (call) => ({
      lane: call.arg(0),
      before: call.args[1],
    })),
    spelling('lane trash', '<lane>', lanes.removeLane, (call) => ({ lane: call.arg(0) })),
    spelling(
      'lane restore',
      '<lane>',
      lanes.restoreLane,
      (call) => ({ lane: call.arg(0), before: call.text('before') }),
      { flags: [BEFORE_LANE] },
    ),
    {
      name: 'reorder',
      args: '<id> [before]',
      summary: 'Move a card before another in its lane, or last',
      writes: true,
      run: async (call, session) =>
        writtenReply(session, 'Moved', await reorder.run({ id: call.arg(0), before: call.args[1] }, session)),
    },
    ...transfers('Copy', false),
    ...transfers('Move', true),
    {
      name: 'restore',
      args: '<id>',
      summary: 'Bring a card back from the trash, into a lane',
      flags: PLACE,
      writes: true,
      async run(call, session) {
        const input = { id: call.arg(0), status: call.text('lane'), before: call.text('before') };
        return writtenReply(session, 'Restored', await restore.run(input, session));
      },
    },
    spelling(
      'empty-trash',
      '[id...]',
      cards.purge,
      (call) => ({ ids: call.args.length > 0 ? [...call.args] : undefined }),
      {
        summary: 'Erase these trashed cards and lanes for good, or all of them',
      },
    ),
    spelling(
      'attach',
      '<id> <file>',
      cards.attach,
      (call) => ({
        id: call.arg(0),
        file: call.arg(1),
        name: call.text('name'),
        comment: call.text('comment'),
      }),
      {
        flags: [
          ['--name <name>', "its name on the card, instead of the file's"],
          ['--comment <id>', 'attach it to this comment'],
        ],
      },
    ),
    spelling('detach', '<id> <name>', cards.detach, (call) => ({ id: call.arg(0), attachment: call.arg(1) })),
    spelling(
      'comment',
      '<id> <text...>',
      cards.addComment,
      (call) => ({ id: call.arg(0), text: rest(call, 1), reply_to: call.text('replyTo') }),
      {
        flags: [['--reply-to <comment>', 'the comment that it answers']],
      },
    ),
    spelling('edit-comment', '<id> <comment> <text...>', cards.editComment, (call) => ({
      id: call.arg(0),
      comment: call.arg(1),
      text: rest(call, 2),
    })),
    spelling('remove-comment', '<id> <comment>', cards.removeComment, (call) => ({
      id: call.arg(0),
      comment: call.arg(1),
    })),
    spelling('restore-comment', '<id> <comment>', cards.restoreComment, (call) => ({
      id: call.arg(0),
      comment: call.arg(1),
    })),
    spelling('erase-comments', '[id]', eraseRemovedComments, (call) => ({ id: call.args[0] })),
    spelling('set', '<field=value...>', lanes.setBoard, (call) => ({ fields: assignments(call.args) })),
    spelling('duplicate', '[name]', duplicateBoard, (call) => ({ name: call.args[0] })),
    spelling('template save', '[name]', saveTemplate, (call) => ({ name: call.args[0] })),
    spelling('template use', '<template> <name>', newFromTemplate, (call) => ({
      template: call.arg(0),
      name: call.arg(1),
    })),
    spelling('heal', '[id]', heal, (call) => ({ id: call.args[0] })),
    spelling('guide', '', writeGuide, () => ({})),
  ],
};

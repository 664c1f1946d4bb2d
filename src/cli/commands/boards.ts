import { table } from '../../core/text/table';
import type { Call, Command, Flag, Reply } from '../../operations/command';
import {
  collectionReply,
  detailReply,
  receiptNotes,
  shortPath,
  validationReply,
} from '../../operations/replies';
import type { Collection } from '../../operations/results';
import type { Session } from '../../operations/session';
import { approve } from '../../operations/verbs/approve';
import { boards, init } from '../../operations/verbs/boards';
import { lint } from '../../operations/verbs/lint';
import { list, next, search, show } from '../../operations/verbs/queries';
import { about, FILTER, PHASE } from './parts';

const SELECTION: readonly Flag[] = [PHASE, FILTER, ['--limit <count>', 'at most this many']];

const selection = (call: Call): Parameters<typeof next.run>[0] => ({
  all: call.flag('all'),
  phase: call.text('phase'),
  filter: call.text('filter'),
  limit: call.count('limit'),
});

async function listing(
  session: Session,
  result: Collection,
  query: string,
  whenEmpty: string,
): Promise<Reply> {
  const reply = collectionReply(session, result, whenEmpty);
  if (result.count > 0) return reply;
  const hints = (await import('./hints')).whyEmpty(session, query, result.phase !== null);
  return { ...reply, notes: [...(reply.notes ?? []), ...hints] };
}

export const boardCommands: readonly Command[] = [
  {
    ...about(boards),
    async run(_call, session) {
      const result = await boards.run({}, session);
      const rows = result.boards.map(({ format, count, path, error }) => [
        format,
        String(count),
        shortPath(session, path),
        error ?? '',
      ]);
      return {
        json: result,
        text: () =>
          table(['FORMAT', 'TASKS', 'PATH', 'PROBLEM'], rows) ||
          'No boards here. "plainboard init" makes one.',
      };
    },
  },
  {
    ...about(init),
    args: '[format] [name]',
    flags: [['--shared', 'make a board to commit, where the format also has a private form']],
    async run(call, session) {
      if (call.args.length === 0) throw (await import('./hints')).noFormatChosen(session);
      const result = await init.run(
        { format: call.arg(0), name: call.args[1], shared: call.flag('shared') },
        session,
      );
      return {
        json: result,
        text: () => `Created ${shortPath(session, result.path)}`,
        notes: receiptNotes(session, result),
      };
    },
  },
  {
    ...about(list),
    args: '[query...]',
    flags: [
      ['--all', 'every task that is not archived or trashed'],
      ['--archived', 'the archived or trashed tasks instead'],
      ...SELECTION,
    ],
    async run(call, session) {
      const filter = [call.text('filter') ?? [], call.args].flat().join(' ');
      const archived = call.flag('archived');
      const result = await list.run({ ...selection(call), filter, archived }, session);
      return archived ? collectionReply(session, result) : listing(session, result, filter, 'No tasks.');
    },
  },
  {
    ...about(next),
    flags: [['--all', 'look beyond the active phase or submodule'], ...SELECTION],
    run: async (call, session) =>
      listing(
        session,
        await next.run(selection(call), session),
        call.text('filter') ?? '',
        'Nothing is ready.',
      ),
  },
  {
    ...about(search),
    args: '<text...>',
    flags: [['--all', 'archived and trashed tasks too'], ...SELECTION],
    run: async (call, session) =>
      collectionReply(
        session,
        await search.run({ ...selection(call), text: call.args.join(' ') }, session),
        'No matches.',
      ),
  },
  {
    ...about(show),
    args: '<id>',
    flags: [['--archived', 'look among archived and trashed tasks too']],
    run: async (call, session) =>
      detailReply(session, await show.run({ id: call.arg(0), archived: call.flag('archived') }, session)),
  },
];

export const upkeepCommands: readonly Command[] = [
  {
    ...about(approve),
    args: '[command]',
    flags: [['--revoke', 'take the approval back']],
    async run(call, session) {
      const result = await approve.run({ command: call.args[0], revoke: call.flag('revoke') }, session);
      const notes = result.message === '' ? ['No command is approved for this project.'] : [];
      return { json: result, text: () => result.message, notes };
    },
  },
  {
    ...about(lint),
    flags: [
      ['--fix', 'apply the repairs that need no knowledge of intent'],
      ['--format <kind>', 'text, github for annotations in a workflow, or sarif'],
    ],
    async run(call, session) {
      const kind = call.text('format') ?? 'text';
      const print = kind !== 'text' && (await import('./lint-formats')).lintPrinter(kind, session);
      const result = await lint.run({ fix: call.flag('fix') }, session);
      return { ...validationReply(session, result), ...(print && { text: () => print(result.findings) }) };
    },
  },
];

import { conflict, usage } from '../../../core/model/errors';
import { plural } from '../../../core/text/words';
import type { Reply } from '../../../operations/command';
import type { Session } from '../../../operations/session';
import { init } from '../../../operations/verbs/boards';
import { draftsOf } from '../drafts';
import { statusListing } from '../reports/overview';
import { doctor, hygiene } from '../verbs/checks';
import { dropComments, looseComments } from '../verbs/comments';
import { backfillPath, relocate } from '../verbs/places';
import { readBoard } from '../verbs/support';
import { archive, FEWEST_TO_ARCHIVE, migrate, reconcile, tidy } from '../verbs/upkeep';
import { idsOf, some } from '../wording';
import { listingReply } from './status';
import { BOARD_WIDE, DRY, plainReply, reply, required, scoped, type ManifestCommand } from './support';

const archiveReply = (session: Session, result: Awaited<ReturnType<typeof archive.run>>): Reply =>
  reply(session, result, result.problems.length > 0 ? 1 : 0);

export const upkeepCommands: readonly ManifestCommand[] = [
  {
    name: 'init',
    summary: 'Create a board on this machine, or one to commit',
    writes: true,
    flags: [['--sync', 'make it shared, in .claude or .codex']],
    async run(call, session) {
      const result = await init.run({ format: 'manifest', shared: call.flag('sync') }, session);
      return reply(session, { ...result, message: `Created ${result.path}` });
    },
  },
  {
    name: 'relocate',
    summary: relocate.summary,
    writes: true,
    flags: [['--to <where>', 'sync or local'], DRY, BOARD_WIDE],
    async run(call, session) {
      const to = required(call, 'to');
      if (to !== 'sync' && to !== 'local') throw usage('--to takes sync or local.');
      return reply(session, await relocate.run({ to, ...scoped(call) }, session));
    },
  },
  {
    name: 'reconcile',
    summary: reconcile.summary,
    writes: true,
    flags: [DRY, BOARD_WIDE],
    run: async (call, session) => reply(session, await reconcile.run(scoped(call), session)),
  },
  {
    name: 'archive',
    summary: archive.summary,
    writes: true,
    flags: [['--auto', `do nothing until ${FEWEST_TO_ARCHIVE} tasks are done`], BOARD_WIDE],
    run: async (call, session) =>
      archiveReply(session, await archive.run({ auto: call.flag('auto'), ...scoped(call) }, session)),
  },
  {
    name: 'end',
    summary: 'End a working session: archive, and list what is left',
    writes: true,
    flags: [['--force', 'even with drafts in the inbox'], BOARD_WIDE],
    async run(call, session) {
      const drafts = draftsOf(readBoard(session)).map(({ name }) => name);
      if (drafts.length > 0 && !call.flag('force'))
        throw conflict(
          `The inbox holds ${plural(drafts.length, 'draft')}: ${some(drafts)}. Handle them, or add --force.`,
          { drafts },
        );
      const result = await archive.run(scoped(call), session);
      const board = readBoard(session);
      const listing = statusListing(board, call.flag('boardWide'));
      const doing = idsOf(board.tasks.filter(({ state }) => state === 'active'));
      const inFlight = doing.length > 0 ? [`Still doing: ${some(doing)}`] : [];
      const ended = { ...result, doing, status: listing.json };
      const text = [result.message, ...inFlight, listingReply(session, board, listing).text()].join('\n');
      return { ...archiveReply(session, ended), text: () => text };
    },
  },
  {
    name: 'tidy',
    summary: tidy.summary,
    writes: true,
    exitFor: () => 2,
    run: async (_call, session) => reply(session, await tidy.run({}, session)),
  },
  {
    name: 'migrate',
    summary: migrate.summary,
    writes: true,
    flags: [DRY],
    run: async (_call, session) => reply(session, await migrate.run({}, session)),
  },
  {
    name: 'doctor',
    summary: doctor.summary,
    async run(_call, session) {
      const result = await doctor.run({}, session);
      return reply(session, result, result.ok ? 0 : 1);
    },
  },
  {
    name: 'hygiene',
    summary: hygiene.summary,
    writes: true,
    flags: [['--apply', 'reconcile, complete cut-off ids, and merge exact duplicates'], BOARD_WIDE],
    async run(call, session) {
      const result = await hygiene.run({ apply: call.flag('apply'), ...scoped(call) }, session);
      return reply(session, result, result.refused.length > 0 ? 1 : 0);
    },
  },
  {
    name: 'backfill-path',
    summary: backfillPath.summary,
    writes: true,
    flags: [['--apply', 'write the paths, rather than list them']],
    run: async (call, session) =>
      reply(session, await backfillPath.run({ apply: call.flag('apply') }, session)),
  },
  {
    name: 'comments',
    args: '[drop] [lines...]',
    summary: 'List the comments outside blocks, or with "drop <line...>" remove some',
    writes: true,
    flags: [DRY],
    async run({ args: [word, ...lines] }, session) {
      if (word === 'drop' && lines.length > 0 && lines.every((line) => /^[1-9]\d*$/.test(line)))
        return reply(session, await dropComments.run({ lines: lines.map(Number) }, session));
      if (word !== undefined) throw usage('Use "comments", or "comments drop" with line numbers.');
      const comments = looseComments(readBoard(session)).map(({ line, text, isStale, isKept }) => ({
        line,
        text,
        stale_ids: isStale,
        kept: isKept,
      }));
      const rows = comments.map(
        ({ line, text, stale_ids }) => `${line}: ${text}${stale_ids ? '  (stale ids)' : ''}`,
      );
      return plainReply({ comments }, rows.join('\n') || 'There are no comments outside blocks.');
    },
  },
];

import { version } from '../../../core/version';
import { usage } from '../../../core/model/errors';
import type { Call, Reply } from '../../../operations/command';
import { findingLine } from '../../../operations/replies';
import { findingJson } from '../../../operations/results';
import type { Session } from '../../../operations/session';
import type { ManifestBoard } from '../board';
import { nextListing, statusListing, type Listing } from '../reports/overview';
import { STATUS_NAMES } from '../statuses';
import { did } from '../verbs/chores';
import { block, fail, flip, run, unblock } from '../verbs/status';
import { readBoard } from '../verbs/support';
import { plainReply, reply, type ManifestCommand } from './support';

/** The word after `status` that each flag goes with. */
const FLAG_SUITS: Readonly<Record<string, string | undefined>> = {
  evidence: 'done',
  fail: 'todo',
  reason: 'forbidden',
  path: 'doing',
  waitsOn: 'block',
  all: undefined,
  summary: undefined,
};

export const versionReply = (): Reply => plainReply({ version }, version);

export function listingReply(
  session: Session,
  board: ManifestBoard,
  listing: Listing,
  isShort = false,
): Reply {
  const hidden = board
    .hiddenTasks()
    .map((finding) => findingLine(session, findingJson(session.host.files, finding)));
  return {
    json: listing.json,
    text: () => (isShort ? listing.summary : listing.report().text),
    notes: [...listing.notes, ...hidden, ...(board.writeError ? [board.writeError.message] : [])],
  };
}

function refuseStrayFlags(call: Call, word: string | undefined): void {
  for (const [flag, suits] of Object.entries(FLAG_SUITS)) {
    const text = call.text(flag);
    const name = `--${flag.replace('On', '-on')}`;
    if (text?.trim() === '') throw usage(`${name} cannot be empty.`);
    if ((text !== undefined || call.flag(flag)) && word !== suits)
      throw usage(`${name} goes with "${['status', suits].join(' ').trim()}" only.`);
  }
}

async function runStatus(call: Call, session: Session): Promise<Reply> {
  if (call.flag('version')) return versionReply();
  const [word, ...ids] = call.args;
  refuseStrayFlags(call, word);
  if (word === undefined) {
    const board = readBoard(session);
    return listingReply(session, board, statusListing(board, call.flag('all')), call.flag('summary'));
  }
  if (!['did', 'fail', 'block', 'unblock', ...STATUS_NAMES].includes(word))
    throw usage(
      `"${word}" is neither a command nor a status (${STATUS_NAMES.join(', ')}, fail, block, unblock, did); see --help`,
    );
  if (ids.length === 0 && word !== 'done') throw usage(`"status ${word}" needs an id.`);
  const [id = '', ...words] = ids;
  const reason = words.join(' ');
  if (reason !== '' && (word === 'did' || word === 'unblock')) throw usage(`"status ${word}" takes one id.`);
  if (word === 'did') return reply(session, await did.run({ chore: id }, session));
  if (word === 'unblock') return reply(session, await unblock.run({ id }, session));
  if (word === 'fail') return reply(session, await fail.run({ id, reason }, session));
  if (word === 'block')
    return reply(session, await block.run({ id, reason, waits_on: call.text('waitsOn') }, session));
  const details = {
    evidence: call.text('evidence'),
    reason: call.text('fail') ?? call.text('reason'),
    stamp_path: call.flag('path'),
  };
  return reply(session, await flip.run({ status: word, ids, ...details }, session));
}

export const statusCommands: readonly ManifestCommand[] = [
  {
    name: 'status',
    args: '[status] [ids...]',
    summary:
      'List the board, or flip tasks. Also: fail <id> <why>, block <id> <why>, unblock <id>, did <chore>',
    writes: true,
    flags: [
      ['--all', 'inside a submodule, list the whole board'],
      ['--summary', 'print only the counts'],
      ['--evidence <text>', 'with done: what was observed'],
      ['--fail <why>', 'with todo: record a failed attempt'],
      ['--reason <why>', 'with forbidden: why it must never run'],
      ['--path', 'with doing: record the current folder as its path'],
      ['--waits-on <who>', 'with block: who can lift the blocker'],
      ['-V, --version', 'print the version'],
    ],
    exitFor: ({ details = {} }) => ('chore' in details ? 1 : undefined),
    run: runStatus,
  },
  {
    name: 'next',
    summary: 'List the runnable tasks, and what the others wait for',
    flags: [
      ['--all', 'inside a submodule, list the whole board'],
      ['--groups', 'group by who must act next'],
    ],
    run(call, session) {
      const board = readBoard(session);
      const listing = nextListing(board, call.flag('all'), call.flag('groups'));
      return { ...listingReply(session, board, listing), exit: board.tasks.length === 0 ? 1 : 0 };
    },
  },
  {
    name: 'run',
    summary: run.summary,
    writes: true,
    flags: [
      ['--take <count>', 'claim at most this many'],
      ['--renew', 'extend your live leases instead'],
    ],
    run: async (call, session) =>
      reply(session, await run.run({ take: call.count('take'), renew: call.flag('renew') }, session)),
  },
];

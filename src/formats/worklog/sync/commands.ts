import { resolve } from 'node:path';
import { isWithin } from '../../../core/files/paths';
import { conflict, usage } from '../../../core/model/errors';
import { table } from '../../../core/text/table';
import type { Call, Command, Reply } from '../../../operations/command';
import { outcomeReply, shortPath } from '../../../operations/replies';
import type { Session } from '../../../operations/session';
import { listFlag, listIn, required } from '../commands/flags';
import { portablePath } from '../documents/frozen';
import { canonicalJson } from '../log/event';
import { checkedChoice } from '../values';
import { readBoard, writeBoard } from '../verbs/writing';
import { configuredAdapter, openAdapter, remotesOf } from './access';
import { AdapterCheck } from './adapter-check';
import { reportOf } from './report';
import type { SyncRequest, SyncResult } from './run';
import { POLICIES } from './standing';
import { readState, saveState } from './state';
import { adopt, sync, wikiDue, wikiRecord } from './verbs';

const USUAL_ADAPTER = '.work/adapter';

function syncReply(result: SyncResult, showsEvents = false): Reply {
  const { entries, events, message, warnings, dry_run = false } = result;
  const lines =
    showsEvents && events.length > 0
      ? ['## Events to append', '', ...events.map((event) => canonicalJson(event)), '']
      : [];
  const text = (): string => [reportOf(entries, dry_run) || [], lines, message].flat().join('\n');
  return { json: { ...result, page: undefined }, text, notes: warnings };
}

function requestIn(call: Call): SyncRequest {
  const refuseBoth = (one: string, other: string, spelled: string): void => {
    if (call.flag(one) && call.flag(other)) throw usage(`Choose ${spelled}.`, { flag: one });
  };
  refuseBoth('pushOnly', 'pullOnly', '--push-only or --pull-only');
  refuseBoth('report', 'apply', '--report or --apply');
  const choice = <T extends string>(flag: string, allowed: readonly T[]): T | undefined => {
    const typed = call.text(flag);
    return typed === undefined ? undefined : (checkedChoice(flag, typed, allowed) as T);
  };
  const delay = call.text('retryBaseDelay');
  if (delay !== undefined && !/^\d*\.?\d+$/.test(delay))
    throw usage(`"${delay}" is not a number of seconds.`, { flag: 'retry-base-delay' });
  return {
    scope: choice('scope', ['active', 'all']),
    policy: choice('policy', POLICIES),
    keys: listIn(call, 'keys'),
    direction: call.flag('pushOnly') ? 'push' : call.flag('pullOnly') ? 'pull' : undefined,
    part: call.flag('wiki') ? undefined : 'tickets',
    retry_base_delay: delay === undefined ? undefined : Number(delay),
  };
}

/** Not a verb, so that no agent's tool can run a program of its choosing, or approve one. */
async function checkAdapter(call: Call, session: Session): Promise<Reply> {
  const board = readBoard(session);
  const { root, path: work } = board.location;
  const { files } = board.host;
  const [typed] = call.args;
  const path = typed === undefined ? undefined : resolve(session.host.cwd, typed);
  const command = path && (isWithin(path, root) ? `./${portablePath(root, path)}` : path);
  const adapter = command ? { command, isNamed: true } : configuredAdapter(board);
  if (!adapter)
    throw conflict('There is no adapter to check. Name its path, or start one with "adapter init".');
  const remotes = await remotesOf(session);
  const writes = call.flag('write') && !session.dryRun;
  const check = new AdapterCheck(board, remotes, openAdapter(session, remotes, board, adapter));
  await check.run(writes);
  const { breaches } = check;
  const passed = [...new Set(check.passed)];
  const ok = breaches.length === 0;
  const notes = writes
    ? []
    : ['push and close were not tried. Add --write to make, change and close one real ticket.'];
  if (ok && command && !session.dryRun) {
    await session.write(board.location, () => ({
      changes: saveState(files, work, readState(files, work), new Map(), { adapter_path: command }),
    }));
    session.programs().setApproved({ project: root, command }, true);
    notes.push(`Sync now uses ${command}, and you have approved it for this project.`);
  }
  const lines = [
    ...passed.map((rule) => `ok      ${rule}`),
    ...breaches.map((breach) => `BREACH  ${breach}`),
  ];
  return {
    json: { ok, adapter: adapter.command, passed, breaches, notes },
    text: () => lines.join('\n'),
    notes,
    exit: ok ? 0 : 1,
  };
}

export const syncCommands: readonly Command[] = [
  {
    name: 'sync',
    summary: sync.summary,
    writes: true,
    flags: [
      ['--scope <scope>', 'active, which is the default, or all, which reads every ticket again'],
      listFlag('keys', 'tickets or items to reconcile as well, whatever their age'),
      ['--report', 'print the drift, and write nothing anywhere'],
      ['--apply', 'make the changes, which is the default'],
      ['--push-only', 'take nothing from the tracker, and push no item that changed there'],
      ['--pull-only', 'send nothing to the tracker or the wiki'],
      ['--no-wiki', 'publish nothing'],
      ['--policy <policy>', `${POLICIES.join(', ')}; by default sync.conflict_policy`],
      ['--retry-base-delay <seconds>', 'the wait before the first retry; by default 0.5'],
    ],
    async run(call, session) {
      const request = requestIn(call);
      const result = await sync.run(
        request as Parameters<typeof sync.run>[0],
        call.flag('report') ? session.with({ dryRun: true }) : session,
      );
      return syncReply(result, session.dryRun);
    },
  },
  {
    name: 'adopt',
    args: '<key...>',
    summary: adopt.summary,
    writes: true,
    run: async (call, session) =>
      syncReply(await adopt.run({ keys: call.args.join(',') }, session), session.dryRun),
  },
  {
    name: 'adapter init',
    args: '[path]',
    summary: `Write a commented adapter to start from; by default ${USUAL_ADAPTER}`,
    writes: true,
    async run(call, session) {
      const { adapterTemplate: text } = await remotesOf(session);
      const [typed] = call.args;
      const outcome = await writeBoard(session, ({ host, location }) => {
        const file = typed === undefined ? resolve(location.root, USUAL_ADAPTER) : resolve(host.cwd, typed);
        if (host.files.stat(file)) throw conflict(`${file} already exists.`, { file });
        const shown = shortPath(session, file);
        const message = `Wrote ${shown}. Edit it, then run: plainboard worklog adapter check --write ${shown}`;
        return { changes: [{ kind: 'create', file, text, executable: true }], path: file, message };
      });
      return outcomeReply(session, outcome);
    },
  },
  {
    name: 'adapter check',
    args: '[path]',
    summary: 'Exercise an adapter and name each breach of the contract; one that passes becomes the adapter',
    writes: true,
    flags: [['--write', 'also make, change and close one real ticket']],
    run: checkAdapter,
  },
  {
    name: 'wiki publish',
    summary: 'Publish the pages that are due',
    writes: true,
    run: async (_call, session) => syncReply(await sync.run({ part: 'wiki' }, session)),
  },
  {
    name: 'wiki due',
    summary: wikiDue.summary,
    async run(_call, session) {
      const result = await wikiDue.run({}, session);
      const rows = result.pages.map(({ key, reason = '', source }) => [key, reason, source]);
      const text = (): string =>
        rows.length > 0 ? table(['KEY', 'REASON', 'SOURCE'], rows) : 'Nothing is due.';
      return { json: result, text, notes: result.notes };
    },
  },
  {
    name: 'wiki record',
    args: '<key>',
    summary: wikiRecord.summary,
    writes: true,
    flags: [
      ['--url <url>', 'its address'],
      ['--rev <rev>', 'its revision on the wiki'],
      ['--page-id <id>', "the wiki's own id for it"],
      ['--source-hash <hash>', 'the hash that "wiki due" listed, in case the file has changed since'],
    ],
    async run(call, session) {
      const details = {
        rev: call.text('rev'),
        page_id: call.text('pageId'),
        source_hash: call.text('sourceHash'),
      };
      return outcomeReply(
        session,
        await wikiRecord.run({ key: call.arg(0), url: required(call, 'url'), ...details }, session),
      );
    },
  },
];

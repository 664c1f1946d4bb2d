import { usage } from '../../../core/model/errors';
import { table } from '../../../core/text/table';
import type { Call, Command, Reply } from '../../../operations/command';
import { outcomeReply } from '../../../operations/replies';
import { listFlag, listIn, required } from '../commands/flags';
import { canonicalJson } from '../log/event';
import { checkedChoice } from '../values';
import type { SyncResult } from './run';
import { POLICIES } from './settings';
import { adopt, sync, wikiDue, wikiRecord } from './verbs';

async function syncReply(result: SyncResult, showsEvents = false): Promise<Reply> {
  const { reportOf } = await import('./engine');
  const { entries, events, message, warnings, dry_run = false } = result;
  const lines =
    showsEvents && events.length > 0
      ? ['## Events to append', '', ...events.map((event) => canonicalJson(event)), '']
      : [];
  const text = (): string => [reportOf(entries, dry_run) || [], lines, message].flat().join('\n');
  return { json: { ...result, page: undefined }, text, notes: warnings };
}

function requestIn(call: Call): Parameters<typeof sync.run>[0] {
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
      const result = await sync.run(request, call.flag('report') ? session.with({ dryRun: true }) : session);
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
    summary: 'Write a commented adapter to start from; by default .work/adapter',
    writes: true,
    run: async (call, session) => (await import('./engine')).initAdapter(call, session),
  },
  {
    name: 'adapter check',
    args: '[path]',
    summary: 'Exercise an adapter and name each breach of the contract; one that passes becomes the adapter',
    writes: true,
    flags: [['--write', 'also make, change and close one real ticket']],
    run: async (call, session) => (await import('./engine')).checkAdapter(call, session),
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
      const rows = result.pages.map(({ key, reason, source }) => [key, reason, source]);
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

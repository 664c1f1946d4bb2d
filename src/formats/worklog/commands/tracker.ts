import { usage } from '../../../core/model/errors';
import { assignments, type Call, type Command, type Flag } from '../../../operations/command';
import { outcomeReply } from '../../../operations/replies';
import { ingest, link, recordConflict, resolve, unlink } from '../verbs/tracker';
import { listFlag, listIn, required } from './flags';

const TICKET: readonly Flag[] = [
  ['--system <name>', 'the tracker'],
  ['--key <key>', "the ticket's key"],
  ['--rev <rev>', 'its revision'],
];
const FIELD: Flag = ['--field <name>', 'the field'];

const ticketIn = (call: Call): { id: string; system: string; key: string } => ({
  id: call.arg(0),
  system: required(call, 'system'),
  key: required(call, 'key'),
});

export const trackerCommands: readonly Command[] = [
  {
    name: 'link',
    args: '<id>',
    summary: link.summary,
    writes: true,
    flags: [
      ...TICKET,
      ['--url <url>', 'its address'],
      ['--hash <hash>', 'the hash of what was pushed'],
      ['--force', 'even if another item has that ticket'],
    ],
    async run(call, session) {
      const details = {
        url: call.text('url'),
        rev: call.text('rev'),
        hash: call.text('hash'),
        force: call.flag('force'),
      };
      return outcomeReply(session, await link.run({ ...ticketIn(call), ...details }, session));
    },
  },
  {
    name: 'unlink',
    args: '<id>',
    summary: unlink.summary,
    writes: true,
    run: async (call, session) => outcomeReply(session, await unlink.run({ id: call.arg(0) }, session)),
  },
  {
    name: 'ingest',
    args: '<id>',
    summary: ingest.summary,
    writes: true,
    flags: [
      ...TICKET,
      ['--rev-ts-ms <ms>', 'the time of that revision, in epoch milliseconds'],
      ['--set <field=value>', 'a new value; an empty one clears the field', 'many'],
      listFlag('add-label', 'labels added'),
      listFlag('del-label', 'labels removed'),
    ],
    async run(call, session) {
      const revMs = call.text('revTsMs');
      if (revMs !== undefined && !/^\d+$/.test(revMs))
        throw usage(`"${revMs}" is not a whole number.`, { flag: 'rev-ts-ms' });
      const input = {
        ...ticketIn(call),
        rev: required(call, 'rev'),
        rev_ms: revMs === undefined ? undefined : Number(revMs),
        fields: assignments(call.texts('set')),
        add_labels: listIn(call, 'add-label'),
        del_labels: listIn(call, 'del-label'),
      };
      return outcomeReply(session, await ingest.run(input, session));
    },
  },
  {
    name: 'conflict',
    args: '<id>',
    summary: recordConflict.summary,
    writes: true,
    flags: [
      FIELD,
      ['--local <value>', 'its value here'],
      ['--remote <value>', 'its value on the tracker'],
      ['--remote-rev <rev>', "the ticket's revision"],
    ],
    async run(call, session) {
      const sides = {
        local: required(call, 'local'),
        remote: required(call, 'remote'),
        remote_rev: required(call, 'remote-rev'),
      };
      return outcomeReply(
        session,
        await recordConflict.run({ id: call.arg(0), field: required(call, 'field'), ...sides }, session),
      );
    },
  },
  {
    name: 'resolve',
    args: '<id>',
    summary: resolve.summary,
    writes: true,
    flags: [FIELD, ['--take <side>', 'local or remote']],
    async run(call, session) {
      const take = required(call, 'take') as 'local' | 'remote';
      return outcomeReply(
        session,
        await resolve.run({ id: call.arg(0), field: required(call, 'field'), take }, session),
      );
    },
  },
];

import { usage } from '../../../core/model/errors';
import { fieldsIn, type Command } from '../../../operations/command';
import { outcomeReply, receiptNotes, shortPath } from '../../../operations/replies';
import { canonicalJson } from '../log/event';
import {
  capturePlan,
  renderRoadmap,
  report,
  reportFacts,
  snapshotRoadmap,
  wikiAdd,
} from '../verbs/documents';
import { required } from './flags';

export const documentCommands: readonly Command[] = [
  {
    name: 'plan-capture',
    summary: capturePlan.summary,
    writes: true,
    flags: [
      ['--file <path>', 'the draft; by default standard input'],
      ['--slug <slug>', 'a short name, never used before; by default made from the title'],
      ['--title <title>', "the epic's title; by default the draft's first heading"],
      ['--priority <priority>', "the epic's priority; by default P1"],
      ['--body <markdown>', "the epic's body"],
      ['--supersedes <plan>', 'the earlier plan that this one replaces'],
    ],
    async run(call, session) {
      const request = fieldsIn(call, ['slug', 'title', 'priority', 'body', 'supersedes']);
      const result = await capturePlan.run(
        { ...request, draft: call.input(call.text('file') ?? '-') },
        session,
      );
      const text = (): string => [shortPath(session, result.path), result.epic, ...result.items].join('\n');
      return { json: result, text, notes: receiptNotes(session, result) };
    },
  },
  {
    name: 'roadmap-render',
    summary: renderRoadmap.summary,
    writes: true,
    flags: [
      ['--viz [kinds]', 'add a Mermaid diagram of the dependencies'],
      ['--no-viz', 'leave it out, which is the default'],
      ['--force', 'replace a roadmap that was written by hand'],
    ],
    async run(call, session) {
      const diagram = call.flag('viz') || call.text('viz') !== undefined;
      return outcomeReply(session, await renderRoadmap.run({ diagram, force: call.flag('force') }, session));
    },
  },
  {
    name: 'roadmap-snapshot',
    summary: snapshotRoadmap.summary,
    writes: true,
    flags: [['--name <name>', 'a name to follow the date']],
    run: async (call, session) =>
      outcomeReply(session, await snapshotRoadmap.run({ name: call.text('name') }, session)),
  },
  {
    name: 'status',
    summary: report.summary,
    writes: true,
    flags: [
      ['--kind <kind>', 'daily, weekly or timecard; by default status.default_kind'],
      ['--since <date>', 'the first day, or a time'],
      ['--until <date>', 'the last day, or a time'],
      ['--week <week>', 'an ISO week, such as 2026-W29'],
      ['--for <actor>', 'whose work a timecard covers; by default status.timecard.actor'],
      ['--emit-facts', 'print the facts as JSON, and write nothing'],
      ['--write', 'take the prose from standard input; with none, it is written from the facts'],
      ['--no-commit', 'write the file, but do not commit it'],
      ['--force', 'replace a report that exists'],
    ],
    async run(call, session) {
      const request = { ...fieldsIn(call, ['kind', 'since', 'until', 'week']), actor: call.text('for') };
      if (call.flag('emitFacts')) {
        if (call.flag('write')) throw usage('Choose --emit-facts or --write.', { flag: 'write' });
        const json = await reportFacts.run(request, session);
        return { json, text: () => canonicalJson(json, '  ') };
      }
      const prose = call.flag('write') ? call.piped() : undefined;
      const save = call.flag('commit') ? 'commit' : 'write';
      const result = await report.run({ ...request, prose, save, force: call.flag('force') }, session);
      return {
        ...outcomeReply(session, result),
        text: () => (session.dryRun ? result.text.trimEnd() : result.message),
      };
    },
  },
  {
    name: 'wiki-add',
    args: '<file>',
    summary: wikiAdd.summary,
    writes: true,
    flags: [
      ['--key <key>', 'a lasting name for the page'],
      ['--title <title>', 'its title'],
    ],
    async run(call, session) {
      const input = { file: call.arg(0), key: required(call, 'key'), title: required(call, 'title') };
      return outcomeReply(session, await wikiAdd.run(input, session));
    },
  },
];

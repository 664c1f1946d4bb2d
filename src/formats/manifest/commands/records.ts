import { usage } from '../../../core/model/errors';
import { fieldsIn } from '../../../operations/command';
import { choresOf } from '../chores';
import { draftsOf } from '../drafts';
import { choreJson, choreLine } from '../reports/overview';
import { addChore, dropChore, setChore } from '../verbs/chores';
import { acceptDraft, draft, rejectDrafts } from '../verbs/drafts';
import { decide, review } from '../verbs/decisions';
import { journal, log, timeline } from '../verbs/journal';
import { readBoard } from '../verbs/support';
import { BY, fieldFlags, plainReply, reply, required, type ManifestCommand } from './support';

const CHORE_EXTRAS = ['last-done', 'exec', 'model', 'reasoning'];
const CHORE_FIELDS = ['title', 'every', 'do', ...CHORE_EXTRAS];

/** The commands about what a board keeps beside its tasks: drafts, chores and the journal. */
export const recordCommands: readonly ManifestCommand[] = [
  {
    name: 'draft',
    args: '<title...>',
    summary: draft.summary,
    writes: true,
    flags: [
      ['--to <folder>', 'a folder of the project that should get it'],
      ...fieldFlags(['do', 'done-when', 'why']),
      BY,
      ['--file <file>', 'its text, from a file'],
      ['--stdin', 'its text, from standard input'],
    ],
    async run(call, session) {
      if (call.flag('stdin') && call.text('file') !== undefined)
        throw usage('Give --file or --stdin, not both.');
      const file = call.flag('stdin') ? '-' : call.text('file');
      const input = {
        ...fieldsIn(call, ['to', 'do', 'why', 'by']),
        done_when: call.text('doneWhen'),
        body: file && call.input(file),
      };
      return reply(session, await draft.run({ title: call.args.join(' '), ...input }, session));
    },
  },
  {
    name: 'gather',
    aliases: ['inbox'],
    args: '[accept|reject] [drafts...]',
    summary: 'Print the pending drafts, or accept or reject some',
    writes: true,
    flags: [
      ['--all', 'with reject: every pending draft'],
      ['--reason <why>', 'with reject: for the journal'],
    ],
    async run(call, session) {
      const [word, ...names] = call.args;
      if (word === 'reject')
        return reply(
          session,
          await rejectDrafts.run(
            { drafts: names, all: call.flag('all'), reason: call.text('reason') },
            session,
          ),
        );
      if (word === 'accept' && names.length === 1)
        return reply(session, await acceptDraft.run({ draft: call.arg(1) }, session));
      if (word !== undefined)
        throw usage('Use "inbox", "inbox accept <draft>" or "inbox reject <draft...>".');
      const drafts = draftsOf(readBoard(session));
      const printed = drafts.map(({ name, header, body }) =>
        [`=== ${name}`, ...Object.entries(header).map(([key, value]) => `${key}: ${value}`), '', body].join(
          '\n',
        ),
      );
      return plainReply(
        { drafts },
        printed.join('\n\n') || 'There are no pending drafts.',
        drafts.length > 0 ? 0 : 1,
      );
    },
  },
  {
    name: 'recurring add',
    args: '[title...]',
    summary: `${addChore.summary}; needs --every and --do`,
    writes: true,
    flags: fieldFlags(CHORE_FIELDS),
    async run(call, session) {
      const title = call.args.join(' ') || required(call, 'title');
      const input = {
        title,
        every: required(call, 'every'),
        do: required(call, 'do'),
        fields: fieldsIn(call, CHORE_EXTRAS),
      };
      return reply(session, await addChore.run(input, session));
    },
  },
  {
    name: 'recurring set',
    args: '<id>',
    summary: `${setChore.summary}; - clears a field`,
    writes: true,
    flags: fieldFlags(CHORE_FIELDS),
    run: async (call, session) =>
      reply(
        session,
        await setChore.run({ chore: call.arg(0), fields: fieldsIn(call, CHORE_FIELDS) }, session),
      ),
  },
  {
    name: 'recurring drop',
    args: '<id>',
    summary: dropChore.summary,
    writes: true,
    run: async (call, session) => reply(session, await dropChore.run({ chore: call.arg(0) }, session)),
  },
  {
    name: 'recurring list',
    summary: 'List the chores, and which are due',
    run(_call, session) {
      const chores = choresOf(readBoard(session));
      return plainReply(
        { chores: chores.map(choreJson) },
        chores.map(choreLine).join('\n') || 'There are no chores.',
      );
    },
  },
  {
    name: 'recurring due-count',
    summary: 'Print how many chores are due',
    run(_call, session) {
      const due = choresOf(readBoard(session)).filter(({ isDue }) => isDue).length;
      return plainReply({ due }, String(due));
    },
  },
  {
    name: 'log',
    args: '<text...>',
    summary: `${log.summary}; each argument is one task`,
    writes: true,
    flags: [BY],
    run: async (call, session) =>
      reply(
        session,
        await log.run({ title: call.arg(0), more: call.args.slice(1), by: call.text('by') }, session),
      ),
  },
  {
    name: 'journal',
    args: '[title...]',
    summary: journal.summary,
    writes: true,
    flags: [
      ['--body <text>', 'more text'],
      ['--id <id>', 'the task that it concerns'],
      ['--title [text]', 'name the day instead'],
    ],
    async run(call, session) {
      const name = call.text('title');
      const title = [name ?? [], call.args].flat().join(' ');
      const input = {
        title,
        body: call.text('body'),
        about: call.text('id'),
        names_day: name !== undefined || call.flag('title'),
      };
      return reply(session, await journal.run(input, session));
    },
  },
  {
    name: 'timeline',
    args: '[date]',
    summary: timeline.summary,
    flags: [['--grep <text>', 'only events with this text']],
    exitFor: ({ details = {} }) => ('date' in details ? 1 : undefined),
    run: async (call, session) =>
      reply(session, await timeline.run({ date: call.args[0], grep: call.text('grep') }, session)),
  },
  {
    name: 'decide',
    args: '[id|refs...]',
    summary: 'Journal a decision about a task, or revert or acknowledge decisions by their refs',
    writes: true,
    flags: [
      ['--choice <text>', 'what was chosen'],
      ['--rejected <text>', 'what was not'],
      ['--reason <why>', 'why'],
      ['--status <status>', 'auto, which waits for review and is the default, or owner'],
      BY,
      ['--revert', 'revert the decisions named'],
      ['--ack', 'acknowledge the decisions named'],
      ['--all', 'with --ack: every decision so far'],
    ],
    async run(call, session) {
      const [verdict, other] = (['ack', 'revert'] as const).filter((flag) => call.flag(flag));
      if (other) throw usage('Give --ack or --revert, not both.');
      if (verdict)
        return reply(
          session,
          await review.run(
            { verdict, refs: [...call.args], all: call.flag('all'), reason: call.text('reason') },
            session,
          ),
        );
      if (call.args.length > 1) throw usage('A decision is about one task.');
      const said = {
        choice: required(call, 'choice'),
        rejected: required(call, 'rejected'),
        reason: required(call, 'reason'),
      };
      return reply(
        session,
        await decide.run({ id: call.arg(0), ...said, status: call.text('status') }, session),
      );
    },
  },
];

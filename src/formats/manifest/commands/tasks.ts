import { usage } from '../../../core/model/errors';
import { splitWords } from '../../../core/text/words';
import { fieldsIn, type Call, type Flag, type Reply } from '../../../operations/command';
import { writtenReply } from '../../../operations/replies';
import { dependencyJson } from '../../../operations/results';
import { add, note, set } from '../../../operations/verbs/edits';
import { checkedUpdates, refuseMismatches } from '../fields';
import { isChoreId } from '../ids';
import { findAnywhere } from '../planner';
import { BATCH_SHAPE, converge } from '../verbs/converge';
import { amend, briefNote, retier } from '../verbs/edits';
import { drop, forget, merge } from '../verbs/erase';
import { split } from '../verbs/split';
import { SPLIT_SHAPE } from '../verbs/split-input';
import { readBoard } from '../verbs/support';
import { move } from '../verbs/upkeep';
import {
  BY,
  DRY,
  fieldFlags,
  plainReply,
  PROVENANCE,
  provenanceOf,
  reply,
  required,
  type ManifestCommand,
} from './support';

const SETTABLE =
  'do done-when effort model exec reasoning priority area path why verify waits-on default undo-cost'.split(
    ' ',
  );
const AT_CREATION = [...SETTABLE, 'created-by'];

const JSON_INPUT: readonly Flag[] = [
  ['--input <file>', 'the JSON; without it, or with -, standard input'],
  ['--schema', 'print the shape of the JSON'],
];

const inputOf = (call: Call): string => call.input(call.text('input') ?? '-');
const shapeReply = (shape: string): Reply => plainReply({ shape }, shape);

function noteText(call: Call): string {
  if (isChoreId(call.arg(0))) throw usage(`${call.arg(0)} is a chore's id, and only tasks take notes.`);
  const provenance = checkedUpdates(provenanceOf(call));
  refuseMismatches('', provenance, () => undefined, false);
  const said = Object.entries(provenance).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}: ${value}`,
  );
  const text = call.args.slice(1).join(' ');
  return said.length === 0 || text.trim() === '' ? text : `${text} (${said.join('; ')})`;
}

export const taskCommands: readonly ManifestCommand[] = [
  {
    name: 'add',
    summary: 'Create one task; needs --title, --do, --done-when and --effort',
    writes: true,
    flags: [
      ...fieldFlags(['title', 'status', 'deps', ...AT_CREATION]),
      ['--brief <markdown>', 'its brief'],
      ['--brief-file <file>', 'its brief, from a file or - for standard input'],
      ...PROVENANCE,
    ],
    async run(call, session) {
      const [title = ''] = ['title', 'do', 'done-when', 'effort'].map((flag) => required(call, flag));
      const status = call.text('status') ?? 'todo';
      if (status !== 'todo' && status !== 'backlog') throw usage('A new task is todo or backlog.');
      const file = call.text('briefFile');
      if (file !== undefined && call.text('brief') !== undefined)
        throw usage('Give --brief or --brief-file, not both.');
      const brief = file === undefined ? call.text('brief') : call.input(file);
      const fields = {
        ...fieldsIn(call, AT_CREATION),
        ...provenanceOf(call),
        ...(brief !== undefined && { brief }),
      };
      const depends_on = splitWords(call.text('deps') ?? '').filter((ref) => ref !== '-');
      return writtenReply(session, 'Added', await add.run({ title, status, depends_on, fields }, session));
    },
  },
  {
    name: 'set',
    args: '[id]',
    summary: "Edit a task's fields, where - clears one; or with --batch re-tier many",
    writes: true,
    flags: [
      ...fieldFlags(['title', ...SETTABLE]),
      ['--reason <why>', 'for the journal; needed with --do or --done-when'],
      ['--batch <file>', 'JSON: {"changes":[{"id", "model", "reasoning", "exec", "priority", "effort"}]}'],
      BY,
      ...PROVENANCE,
    ],
    async run(call, session) {
      const fields = { ...fieldsIn(call, ['title', ...SETTABLE]), ...provenanceOf(call) };
      const batch = call.text('batch');
      if (batch === undefined)
        return writtenReply(
          session,
          'Updated',
          await amend.run({ id: call.arg(0), fields, reason: call.text('reason') }, session),
        );
      if (call.args.length + Object.keys(fields).length > 0)
        throw usage('With --batch, the file names the tasks and the fields.');
      return reply(session, await retier.run({ batch: call.input(batch) }, session));
    },
  },
  {
    name: 'deps set',
    args: '<id> <ids...>',
    summary: "Replace a task's dependencies; - clears them",
    writes: true,
    run: async (call, session) =>
      writtenReply(
        session,
        'Updated',
        await set.run({ id: call.arg(0), fields: { deps: call.args.slice(1).join(' ') } }, session),
      ),
  },
  {
    name: 'deps show',
    args: '<id>',
    summary: "Print a task's dependencies",
    run(call, session) {
      const board = readBoard(session);
      const task = findAnywhere(board, call.arg(0));
      const dependencies = task.dependencies.map(dependencyJson);
      const lines = dependencies.map(({ ref, reason, title }) =>
        `${ref}  ${reason ?? 'satisfied'}  ${title ?? ''}`.trim(),
      );
      return plainReply({ id: task.id, dependencies }, lines.join('\n') || '-');
    },
  },
  {
    name: 'converge-apply',
    aliases: ['save'],
    summary: converge.summary,
    writes: true,
    flags: JSON_INPUT,
    run: async (call, session) =>
      call.flag('schema')
        ? shapeReply(BATCH_SHAPE)
        : reply(session, await converge.run({ batch: inputOf(call) }, session)),
  },
  {
    name: 'split',
    args: '[id]',
    summary: split.summary,
    writes: true,
    flags: [...JSON_INPUT, DRY],
    run: async (call, session) =>
      call.flag('schema')
        ? shapeReply(SPLIT_SHAPE)
        : reply(session, await split.run({ id: call.arg(0), split: inputOf(call) }, session)),
  },
  {
    name: 'note',
    args: '<id> <text...>',
    summary: "Add a dated line to a task's block",
    writes: true,
    flags: PROVENANCE,
    run: async (call, session) =>
      writtenReply(session, 'Noted on', await note.run({ id: call.arg(0), text: noteText(call) }, session)),
  },
  {
    name: 'brief note',
    args: '<id> <text...>',
    summary: briefNote.summary,
    writes: true,
    flags: PROVENANCE,
    run: async (call, session) =>
      reply(session, await briefNote.run({ id: call.arg(0), text: noteText(call) }, session)),
  },
  {
    name: 'merge',
    args: '<duplicate> <survivor>',
    summary: merge.summary,
    writes: true,
    flags: [['--reject', 'record that they are not duplicates']],
    run: async (call, session) =>
      reply(
        session,
        await merge.run({ id: call.arg(0), survivor: call.arg(1), reject: call.flag('reject') }, session),
      ),
  },
  {
    name: 'move',
    args: '<id>',
    summary: move.summary,
    writes: true,
    flags: [
      ['--before <id>', 'the task to precede'],
      ['--after <id>', 'the task to follow'],
    ],
    exitFor: ({ details = {} }) => ('lock' in details ? 2 : undefined),
    async run(call, session) {
      const [side, other] = (['before', 'after'] as const).filter((flag) => call.text(flag) !== undefined);
      if (!side || other) throw usage('Give either --before or --after.');
      return reply(session, await move.run({ id: call.arg(0), side, anchor: required(call, side) }, session));
    },
  },
  {
    name: 'drop',
    args: '<ids...>',
    summary: drop.summary,
    writes: true,
    flags: [['--reason <why>', 'for the journal'], DRY],
    run: async (call, session) =>
      reply(session, await drop.run({ ids: [...call.args], reason: call.text('reason') }, session)),
  },
  {
    name: 'forget',
    args: '<ids...>',
    summary: forget.summary,
    writes: true,
    flags: [DRY],
    run: async (call, session) => reply(session, await forget.run({ ids: [...call.args] }, session)),
  },
];

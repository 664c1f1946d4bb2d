import { table } from '../../../core/text/table';
import { fieldsIn, type Command, type Flag } from '../../../operations/command';
import { findTask } from '../../../operations/lookup';
import { receiptNotes, writtenReply } from '../../../operations/replies';
import { collection } from '../../../operations/results';
import { add, status } from '../../../operations/verbs/edits';
import { shortener } from '../../../views/short-ids';
import type { WorkBoard } from '../board';
import { FIELD_SPECS, OPTIONAL_FIELDS } from '../fields';
import { canonicalJson, spell } from '../log/event';
import { itemJson } from '../log/fold';
import { ascending } from '../log/ulid';
import { isOpen, type WorkTask } from '../task';
import { checkedChoice } from '../values';
import { planNext } from '../verbs/documents';
import { history, reopen, update } from '../verbs/items';
import { readBoard } from '../verbs/writing';
import { fieldFlag, listFlag, listIn } from './flags';

const SHARED_FIELDS = [
  'priority',
  'level',
  'kind',
  'milestone',
  'parent',
  'assignee',
  'body',
  ...OPTIONAL_FIELDS.keys(),
];
const ADD_FIELDS = [...SHARED_FIELDS, 'plan', 'discovered_during', 'type'];
const UPDATE_FIELDS = ['title', ...SHARED_FIELDS];
const FORCE: Flag = ['--force', "override someone else's claim"];

function helpFor(name: string): string {
  const spec = FIELD_SPECS.find((field) => field.name === name);
  if (name === 'type') return 'deprecated: use --level and --kind';
  return spec?.values?.join(', ') ?? spec?.description ?? `its ${name}`;
}

const flagsFor = (names: readonly string[]): Flag[] => names.map((name) => fieldFlag(name, helpFor(name)));

const skippedLines = ({ log }: WorkBoard): string[] =>
  log.files.flatMap(({ bad }) => bad.map(({ file, line, reason }) => `${file}:${line}: skipped: ${reason}`));

export const itemCommands: readonly Command[] = [
  {
    name: 'add',
    args: '<title>',
    summary: 'Add an item, and print its id',
    writes: true,
    flags: [
      ...flagsFor(ADD_FIELDS),
      listFlag('labels', 'its labels'),
      listFlag('depends-on', 'items that must be closed first'),
      ['--unplanned', 'it was discovered during other work; needs --discovered-during'],
    ],
    async run(call, session) {
      const { body, ...fields } = fieldsIn(call, ADD_FIELDS);
      if (call.flag('unplanned')) fields.unplanned = 'true';
      const lists = { labels: listIn(call, 'labels'), depends_on: listIn(call, 'depends-on') };
      const task = await add.run({ title: call.arg(0), body, fields, ...lists }, session);
      return { json: task, text: () => task.id, notes: receiptNotes(session, task) };
    },
  },
  {
    name: 'update',
    args: '<id>',
    summary: update.summary,
    writes: true,
    flags: [
      ['--status <status>', 'todo, in_progress or blocked'],
      ...flagsFor(UPDATE_FIELDS),
      listFlag('add-label', 'labels to add'),
      listFlag('del-label', 'labels to remove'),
      listFlag('add-depends-on', 'items to wait for'),
      listFlag('del-depends-on', 'items to stop waiting for'),
      FORCE,
    ],
    async run(call, session) {
      const input = {
        id: call.arg(0),
        status: call.text('status'),
        fields: fieldsIn(call, UPDATE_FIELDS),
        add_labels: listIn(call, 'add-label'),
        del_labels: listIn(call, 'del-label'),
        add_depends_on: listIn(call, 'add-depends-on'),
        del_depends_on: listIn(call, 'del-depends-on'),
        force: call.flag('force'),
      };
      return writtenReply(session, 'Updated', await update.run(input, session));
    },
  },
  {
    name: 'close',
    args: '<id>',
    summary: 'Close an item',
    writes: true,
    flags: [
      ['--status <status>', 'done, the default, or cancelled'],
      ['--resolution <text>', 'how it ended'],
      FORCE,
    ],
    async run(call, session) {
      const to = checkedChoice('status for a close', call.text('status') ?? 'done', ['done', 'cancelled']);
      const input = {
        id: call.arg(0),
        status: to,
        reason: call.text('resolution'),
        force: call.flag('force'),
      };
      return writtenReply(session, 'Closed', await status.run(input, session));
    },
  },
  {
    name: 'reopen',
    args: '<id>',
    summary: reopen.summary,
    writes: true,
    run: async (call, session) =>
      writtenReply(session, 'Reopened', await reopen.run({ id: call.arg(0) }, session)),
  },
  {
    name: 'list',
    summary: 'List the open items, by priority and then by id',
    flags: [['--all', 'closed items too']],
    run(call, session) {
      const board = readBoard(session);
      const tasks = call.flag('all') ? board.tasks : board.tasks.filter(isOpen);
      const text = (): string => {
        const shownId = shortener([...board.log.items.keys()]);
        const rows = tasks.map((task) => [
          shownId(task.id),
          task.priority ?? '-',
          task.status || '-',
          task.title,
        ]);
        return table(['', '', '', ''], rows);
      };
      return {
        get json() {
          return collection(session, board, tasks);
        },
        text,
        notes: skippedLines(board),
      };
    },
  },
  {
    name: 'show',
    args: '<id>',
    summary: 'Print one item as JSON',
    run(call, session) {
      const { id, item } = findTask(readBoard(session), call.arg(0)) as WorkTask;
      const json = itemJson(id, item);
      return { json, text: () => canonicalJson(json, '  ') };
    },
  },
  {
    name: 'fold',
    summary: 'Print every item as JSON, sorted by id',
    run(_call, session) {
      const board = readBoard(session);
      const json = board.log.items
        .values()
        .toSorted((a, b) => ascending(a.id, b.id))
        .map((item) => itemJson(item.id, item));
      return { json, text: () => canonicalJson(json, '  '), notes: skippedLines(board) };
    },
  },
  {
    name: 'history',
    args: '<id>',
    summary: history.summary,
    async run(call, session) {
      const json = await history.run({ id: call.arg(0) }, session);
      const rows = json.events.map((event) => [
        event.at,
        event.ev,
        spell(event.actor ?? '-'),
        event.op,
        event.summary,
      ]);
      return { json, text: () => `${json.id}  ${json.title}\n${table(['', '', '', '', ''], rows)}` };
    },
  },
  {
    name: 'plan-next',
    summary: planNext.summary,
    flags: [['--limit <count>', 'how many to suggest']],
    async run(call, session) {
      const { board, count, tasks, message } = await planNext.run({ limit: call.count('limit') }, session);
      const lines = tasks.map(
        ({ id, title, reasons }, index) => `${index + 1}. ${id}  ${title}\n   ${reasons.join('; ')}`,
      );
      return { json: { board, count, tasks }, text: () => lines.join('\n') || message };
    },
  },
  {
    name: 'fields',
    summary: 'List the optional fields, and whether each is on',
    run(_call, session) {
      const { disabledFields } = readBoard(session).config();
      const fields = FIELD_SPECS.filter(({ name }) => OPTIONAL_FIELDS.has(name)).map(
        ({ name, values, description }) => ({
          name,
          enabled: !disabledFields.has(name),
          values,
          description,
        }),
      );
      const rows = fields.map(({ name, enabled, values, description }) => [
        name,
        enabled ? 'on' : 'off',
        values?.join(', ') ?? '',
        description,
      ]);
      return { json: { fields }, text: () => table(['FIELD', 'STATE', 'VALUES', 'MEANING'], rows) };
    },
  },
];

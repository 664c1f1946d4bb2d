import type { TaskPlan } from '../../../core/model/change';
import { usage } from '../../../core/model/errors';
import type { Offer } from '../../../core/model/extras';
import { parseTime } from '../../../core/text/time';
import { requireOneLine, shorten } from '../../../core/text/words';
import { findTask } from '../../../operations/lookup';
import type { Session } from '../../../operations/session';
import { defineVerb, type Outcome } from '../../../operations/verb';
import { writeTask, type WrittenTask } from '../../../operations/write-task';
import type { WorkBoard } from '../board';
import { ALLOWED_VALUES, REQUIRED_FIELDS } from '../fields';
import { spell, textIn, type Fields } from '../log/event';
import { isUlid } from '../log/ulid';
import type { EventWriter } from '../log/writer';
import { openConflicts } from '../sections';
import { ticketOf, type WorkTask } from '../task';
import {
  addConflict,
  addIngest,
  addLink,
  addResolution,
  addUnlink,
  refuseOwnedTicket,
} from '../tracker-events';
import { checkedChoice, checkedLabels } from '../values';

const ID = 'The item';
const SIDES = ['local', 'remote'] as const;
const INGESTED_FIELDS = 'title body status priority assignee parent type level kind milestone'.split(' ');
/** The last moment that a timestamp can spell. */
const LAST_REVISION_MS = Date.UTC(9999, 11, 31);

/** `record` adds events about the item, and says what it did. */
async function recordOn(
  session: Session,
  idOf: (board: WorkBoard) => string,
  record: (board: WorkBoard, writer: EventWriter, id: string) => Outcome | string,
): Promise<WrittenTask & Outcome> {
  let outcome = '' as Outcome | string;
  const task = await writeTask(session, session.location(), (draft): TaskPlan => {
    const board = draft.board as WorkBoard;
    const [id, writer] = [idOf(board), board.writer(draft.actor.name)];
    outcome = record(board, writer, id);
    const notes = board.find(id)
      ? []
      : [`${id} is not in this log, so it is an orphan until its "create" is merged.`];
    return { id, changes: writer.changes, notes };
  });
  return { ...task, ...(typeof outcome === 'string' ? { message: outcome } : outcome) };
}

const recordOnTask = (
  session: Session,
  typed: string,
  record: (board: WorkBoard, writer: EventWriter, task: WorkTask) => Outcome | string,
): ReturnType<typeof recordOn> =>
  recordOn(
    session,
    (board) => findTask(board, typed).id,
    (board, writer, id) => record(board, writer, findTask(board, id) as WorkTask),
  );

/** A ticket may name an item that only another branch has so far. */
const idFromTicket =
  (typed: string) =>
  (board: WorkBoard): string =>
    isUlid(typed) ? typed : findTask(board, typed).id;

/** What gives an item back the ticket that it has now, or none. */
function relinking({ id, item }: WorkTask): Offer {
  const ticket = ticketOf(item);
  if (!ticket) return { title: 'Undo', verb: 'worklog.unlink', input: { id } };
  const { rev, hash } = item.fields.external as Fields;
  const input = { id, ...ticket, system: ticket.system ?? 'other', rev: textIn(rev), hash: textIn(hash) };
  return { title: 'Undo', verb: 'worklog.link', input };
}

export const link = defineVerb({
  name: 'worklog.link',
  summary: 'Record the ticket that mirrors an item',
  writes: true,
  action: {
    title: 'Link to Ticket',
    target: 'task',
    undoes: true,
    prompts(board) {
      const system = textIn((board as WorkBoard).config().get('ticketing.system'));
      return [
        { name: 'system', kind: 'text', label: 'Tracker', initial: system === 'none' ? undefined : system },
        { name: 'key', kind: 'text', label: "The ticket's key" },
        { name: 'url', kind: 'text', label: 'Its address', optional: true },
      ];
    },
  },
  input: (s) =>
    s.object({
      id: s.text(ID),
      system: s.text('The tracker'),
      key: s.text("The ticket's key"),
      url: s.optional(s.text('Its address')),
      rev: s.optional(s.text('Its revision')),
      hash: s.optional(s.text('The hash of what was pushed')),
      force: s.flag('Even if another item has that ticket'),
    }),
  run: ({ id, force, system, key, url, ...rest }, session) =>
    recordOnTask(session, id, (board, writer, task) => {
      const ticket = {
        ...rest,
        system: requireOneLine('system', system),
        key: requireOneLine('key', key),
        url: url || undefined,
      };
      if (!force) refuseOwnedTicket(board, task, ticket);
      addLink(board, writer, task.id, ticket);
      return {
        message: `Linked "${task.title}" to ${ticket.system} ${ticket.key}.`,
        undo: [relinking(task)],
      };
    }),
});

export const unlink = defineVerb({
  name: 'worklog.unlink',
  summary: "Forget an item's ticket, which stays on the tracker",
  writes: true,
  action: {
    title: 'Unlink from Ticket',
    target: 'task',
    undoes: true,
    applies: (_board, task) => task === undefined || ticketOf((task as WorkTask).item) !== undefined,
  },
  input: (s) => s.object({ id: s.text(ID) }),
  run: ({ id }, session) =>
    recordOnTask(session, id, (_board, writer, task) => {
      const ticket = ticketOf(task.item);
      if (!ticket) return `"${task.title}" has no ticket.`;
      addUnlink(writer, task.id);
      return { message: `Unlinked "${task.title}" from ${ticket.key}.`, undo: [relinking(task)] };
    }),
});

function ingestedValue(name: string, text: string): string | null {
  if (!INGESTED_FIELDS.includes(name))
    throw usage(`A tracker cannot set "${name}". It can set: ${INGESTED_FIELDS.join(', ')}.`);
  if (text === '' && !REQUIRED_FIELDS.has(name)) return null;
  return ALLOWED_VALUES.has(name) ? checkedChoice(name, text) : text;
}

export const ingest = defineVerb({
  name: 'worklog.ingest',
  summary: 'Record a change made on the tracker, under an id that every clone derives alike',
  writes: true,
  input: (s) =>
    s.object({
      id: s.text(ID),
      system: s.text('The tracker'),
      key: s.text("The ticket's key"),
      rev: s.text('Its revision, as the tracker spells it'),
      rev_ms: s.optional(
        s.number('The time of that revision in epoch milliseconds, unless it is itself a time'),
      ),
      fields: s.optional(s.values('New values by field name; an empty one clears the field')),
      add_labels: s.optional(s.texts('Labels added')),
      del_labels: s.optional(s.texts('Labels removed')),
    }),
  run({ id: typed, system, key, rev, rev_ms, fields = {}, add_labels = [], del_labels = [] }, session) {
    const revMs =
      rev_ms ?? (/^\d{4}-\d\d-\d\dT.+(?:Z|[+-]\d\d:?\d\d)$/.test(rev) ? parseTime(rev) : undefined);
    if (revMs === undefined || !Number.isInteger(revMs) || revMs < 0 || revMs > LAST_REVISION_MS)
      throw usage('Give the time of the revision in whole epoch milliseconds.');
    const set = Object.fromEntries(
      Object.entries(fields).map(([name, text]) => [name, ingestedValue(name, text)]),
    );
    const change = { set, addLabels: checkedLabels(add_labels), delLabels: checkedLabels(del_labels) };
    if (Object.keys(set).length + add_labels.length + del_labels.length === 0)
      throw usage('Name something that changed.');
    return recordOn(session, idFromTicket(typed), (board, writer, id) =>
      addIngest(board, writer, id, { system, key, rev, revMs }, change)
        ? `Ingested ${system} ${key} at ${rev}.`
        : `${system} ${key} at ${rev} is already in the log.`,
    );
  },
});

export const recordConflict = defineVerb({
  name: 'worklog.conflict',
  summary: 'Record that a field changed both here and on the tracker; changes nothing',
  writes: true,
  input: (s) =>
    s.object({
      id: s.text(ID),
      field: s.text('The field'),
      local: s.text('Its value here'),
      remote: s.text('Its value on the tracker'),
      remote_rev: s.text("The ticket's revision"),
    }),
  run({ id: typed, ...dispute }, session) {
    if (!/^[a-z]\w*$/i.test(dispute.field) || dispute.field === 'id')
      throw usage(`"${dispute.field}" is not a field.`);
    return recordOn(session, idFromTicket(typed), (board, writer, id) =>
      addConflict(board, writer, id, dispute)
        ? `Recorded a conflict on ${dispute.field}.`
        : 'That conflict is already open.',
    );
  },
});

export const resolve = defineVerb({
  name: 'worklog.resolve',
  summary: "Settle a conflict with the local value or the tracker's",
  writes: true,
  input: (s) =>
    s.object({ id: s.text(ID), field: s.text('The field'), take: s.oneOf(SIDES, 'The side to keep') }),
  run: ({ id, field, take }, session) =>
    recordOnTask(session, id, (_board, writer, task) => {
      addResolution(writer, task, field, checkedChoice('side', take, SIDES) as typeof take);
      return `Took the ${take} ${field} for "${task.title}".`;
    }),
});

const sidesOnOffer = (
  board: WorkBoard,
): { value: string; label: string; detail: string; input: Parameters<typeof resolve.run>[0] }[] =>
  board.tasks.flatMap((task) =>
    openConflicts(task).flatMap(({ set }) =>
      SIDES.map((take) => {
        const field = spell(set?.field);
        return {
          value: `${task.id} ${field} ${take}`,
          label: `${task.title}: ${take === 'local' ? 'keep the local' : "take the tracker's"} ${field}`,
          detail: shorten(spell(set?.[take] ?? ''), 200) || '(none)',
          input: { id: task.id, field, take },
        };
      }),
    ),
  );

export const chooseSide = defineVerb({
  name: 'worklog.chooseSide',
  summary: 'Settle any one open conflict',
  writes: true,
  action: {
    title: 'Resolve Conflict',
    target: 'board',
    applies: (board) => (board as WorkBoard).tasks.some(({ item }) => item.conflicts.length > 0),
    prompts(board) {
      const options = sidesOnOffer(board as WorkBoard).map(({ value, label, detail }) => ({
        value,
        label,
        detail,
      }));
      return [{ name: 'choice', kind: 'pick', label: 'Which value should stand?', options }];
    },
  },
  input: (s) => s.object({ choice: s.text('The item, the field, and local or remote, separated by spaces') }),
  run({ choice }, session) {
    const side = sidesOnOffer(session.read(session.location()) as WorkBoard).find(
      ({ value }) => value === choice,
    );
    if (!side) throw usage('That conflict is no longer open.');
    return resolve.run(side.input, session);
  },
});

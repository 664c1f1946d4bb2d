import { notFound, usage } from '../../../core/model/errors';
import { groupBy } from '../../../core/model/grouping';
import { foldText } from '../../../core/query/filter';
import { localDate } from '../../../core/text/time';
import { collapseSpace, plural, requireOneLine } from '../../../core/text/words';
import { defineVerb } from '../../../operations/verb';
import type { ManifestBoard } from '../board';
import {
  dayOf,
  journalChanges,
  inOrder,
  journalLines,
  skippedInJournal,
  type JournalEvent,
  type NewEvent,
} from '../journal';
import { findAnywhere } from '../planner';
import { appendToArchive } from '../plans/archive';
import { harvest } from '../plans/harvest';
import { newId } from '../plans/new-task';
import type { Writer } from '../writer';
import { change, readBoard, report, tense, type Planned } from './support';

const oneLine = (name: string, text: string): string => requireOneLine(name, collapseSpace(text));

/** A decision is named by its time and author. */
export const refOf = ({ ts, by = '' }: JournalEvent): string => `${ts}@${by}`;

/** Decisions, and what reviews them. */
const decisionEvents = ({ host, layout }: ManifestBoard): JournalEvent[] =>
  inOrder(
    journalLines(host.files, layout).filter(
      ({ kind, status }) => kind === 'decided' || kind === 'ack' || status === 'reverted',
    ),
  );

const isDecision = ({ kind, choice, status }: JournalEvent): boolean =>
  kind === 'decided' && typeof choice === 'string' && status !== 'reverted';

/** What agents decided on their own, and nobody has acknowledged or reverted since. */
export function unreviewedDecisions(board: ManifestBoard): JournalEvent[] {
  const events = decisionEvents(board);
  const settled = new Set(
    events.filter(({ kind, status }) => kind === 'ack' || status === 'reverted').map(({ ref }) => ref),
  );
  const lastSweep = events.findLast(({ kind, all }) => kind === 'ack' && all === true);
  const sweptUntil = lastSweep ? Date.parse(lastSweep.ts) : -Infinity;
  return events.filter(
    (event) =>
      isDecision(event) &&
      event.status === 'auto' &&
      !settled.has(refOf(event)) &&
      Date.parse(event.ts) > sweptUntil,
  );
}

function planEvents(
  writer: Writer,
  fields: readonly NewEvent[],
  message: (events: JournalEvent[]) => string,
): Planned<{ message: string; events: JournalEvent[] }> {
  const events = fields.map((each) => writer.event(each));
  return {
    ...writer.rewrite([], { after: journalChanges(writer.board.layout, events) }),
    outcome: { message: message(events), events },
  };
}

export const log = defineVerb({
  name: 'manifest.log',
  summary: 'Put work that was done outside the board straight into the archive',
  writes: true,
  action: {
    title: 'Log Finished Work',
    target: 'board',
    prompts: () => [{ name: 'title', label: 'What was done?', kind: 'text' }],
  },
  input: (s) =>
    s.object({
      title: s.text('What was done'),
      more: s.optional(s.texts('Further tasks')),
      by: s.optional(s.text('The model that did it')),
    }),
  run: ({ title, more = [], by }, session) =>
    change(session, (writer) => {
      const { board } = writer;
      const today = localDate(board.host);
      const tasks = [title, ...more].map((text) => ({ id: newId(board), title: oneLine('text', text) }));
      const author = by === undefined ? [] : [`created-by: ${oneLine('author', by)}`];
      // The format fixes this layout, in which `completed` is not last.
      const blocks = tasks.map((task) =>
        [
          `## ${task.id} [done] ${task.title}`,
          `created: ${today}`,
          'exec: manual',
          'model: -',
          ...author,
          `completed: ${today}`,
          `do: ${task.title}`,
          'done-when: Done outside the task flow; logged retroactively.',
        ].join(board.document.eol),
      );
      const after = [
        ...appendToArchive(board, blocks),
        ...writer.journal(tasks.map((task) => ({ kind: 'done', ...task }))),
      ];
      const message = tasks
        .map((task) => `${tense(session, 'Logged', 'log')} ${task.id}: ${task.title}`)
        .join('\n');
      return { ...writer.rewrite([], { after }), outcome: { message, tasks } };
    }),
});

export const journal = defineVerb({
  name: 'manifest.journal',
  summary: 'Add a note to the journal, or name the day',
  writes: true,
  action: {
    title: 'Add Journal Note',
    target: 'board',
    prompts: () => [{ name: 'title', label: 'The note', kind: 'text' }],
  },
  input: (s) =>
    s.object({
      title: s.text('One line'),
      body: s.optional(s.text('More text')),
      about: s.optional(s.text('The task that it concerns')),
      names_day: s.flag("Make it today's title instead"),
    }),
  run: ({ title: typed, body, about, names_day }, session) =>
    change(session, (writer) => {
      const title = oneLine('title', typed);
      if (names_day && (body ?? about) !== undefined) throw usage("A day's title has no body and no task.");
      if (names_day)
        return planEvents(writer, [{ kind: 'title', v: title }], () => `Today is called: ${title}`);
      const id = about === undefined || about === '-' ? '-' : findAnywhere(writer.board, about).id;
      return planEvents(writer, [{ kind: 'note', id, title, body }], () => `Journalled: ${title}`);
    }),
});

export const decide = defineVerb({
  name: 'manifest.decide',
  summary: 'Journal a decision about a task',
  writes: true,
  input: (s) =>
    s.object({
      id: s.text('The task'),
      choice: s.text('What was chosen'),
      rejected: s.text('What was not'),
      reason: s.text('Why'),
      status: s.optional(s.text('auto, which waits for review and is the default, or owner')),
    }),
  run: ({ id: typed, status = 'auto', choice, rejected, reason }, session) =>
    change(session, (writer) => {
      if (status !== 'auto' && status !== 'owner') throw usage("A decision's status is auto or owner.");
      const { id, title } = findAnywhere(writer.board, typed);
      const said = {
        choice: oneLine('choice', choice),
        rejected: oneLine('rejected option', rejected),
        reason: oneLine('reason', reason),
      };
      return planEvents(
        writer,
        [{ kind: 'decided', id, title, ...said, status }],
        (events) => `Decided on ${id}: ${events.map(refOf).join()}`,
      );
    }),
});

export const review = defineVerb({
  name: 'manifest.review',
  summary: 'Acknowledge or revert decisions',
  writes: true,
  input: (s) =>
    s.object({
      verdict: s.oneOf(['ack', 'revert'], 'What to do with them'),
      refs: s.texts('Decisions, each as <time>@<author>'),
      all: s.flag('Acknowledge every decision so far'),
      reason: s.optional(s.text('Why they are reverted')),
    }),
  run: ({ verdict, refs, all = false, reason }, session) =>
    change(session, (writer) => {
      if (all === refs.length > 0 || (all && verdict === 'revert'))
        throw usage('Name the decisions, or acknowledge them all with --ack --all.');
      if (all) return planEvents(writer, [{ kind: 'ack', all }], () => 'Acknowledged every decision so far.');
      const events = decisionEvents(writer.board);
      const decisions = new Map(events.filter(isDecision).map((event) => [refOf(event), event]));
      const reviews = [...new Set(refs)].map((ref): NewEvent => {
        const decision = decisions.get(ref);
        if (!decision) throw notFound(`There is no decision ${ref}. "timeline" shows each one's name.`);
        if (events.some((event) => event.status === 'reverted' && event.ref === ref))
          throw usage(`${ref} is already reverted.`);
        const { id, title, choice, rejected } = decision;
        return verdict === 'ack'
          ? { kind: 'ack', id, ref }
          : { kind: 'decided', id, title, choice, rejected, reason, status: 'reverted', ref };
      });
      return planEvents(
        writer,
        reviews,
        () => `${verdict === 'ack' ? 'Acknowledged' : 'Reverted'} ${plural(reviews.length, 'decision')}.`,
      );
    }),
});

export function describeEvent(event: JournalEvent): string {
  const text = (key: string, label = ''): string[] =>
    typeof event[key] === 'string' && event[key] !== '-' ? [label + event[key]] : [];
  const kind = event.status === 'reverted' ? 'reverted' : event.kind;
  const details = [
    ...text('evidence', 'evidence: '),
    ...text('choice', 'chose: '),
    ...text('rejected', 'over: '),
    ...text('reason', 'because: '),
    ...(isDecision(event) ? [`ref: ${refOf(event)}`] : text('ref', 'ref: ')),
    ...text('body'),
  ];
  return [
    [event.ts.slice(11, 16), kind, ...text('id'), ...text('title'), ...text('v')].join('  '),
    ...details,
  ].join('\n');
}

export const timeline = defineVerb({
  name: 'manifest.timeline',
  summary: 'Read the journal, with the completions that a reconcile would add to it',
  writes: false,
  action: { title: 'Show Timeline', target: 'board' },
  input: (s) =>
    s.object({
      date: s.optional(s.text('Only this day, as YYYY-MM-DD')),
      grep: s.optional(s.text('Only events with this text')),
    }),
  run({ date, grep }, session) {
    if (date !== undefined && !/^\d{4}-\d\d-\d\d$/.test(date))
      throw usage(`"${date}" is not a date such as 2026-03-01.`);
    const board = readBoard(session);
    const byDay = groupBy(
      inOrder([...journalLines(board.host.files, board.layout), ...harvest(board)]),
      dayOf,
    );
    if (date !== undefined && !byDay.has(date))
      throw notFound(`The journal has nothing for ${date}.`, { date });
    const matches = (event: JournalEvent): boolean =>
      !grep || foldText(describeEvent(event)).includes(foldText(grep));
    const days = [...byDay]
      .filter(([day]) => day === (date ?? day))
      .sort(([a], [b]) => (a < b ? 1 : -1))
      .map(([day, events]) => {
        const name = events.findLast(({ kind }) => kind === 'title')?.v;
        return { date: day, title: typeof name === 'string' ? name : null, events: events.filter(matches) };
      })
      .filter(({ events }) => events.length > 0);
    const summary = `${plural(days.flatMap(({ events }) => events).length, 'event')} on ${plural(days.length, 'day')}.`;
    const parts = days.map(({ date: day, title, events }) => ({
      heading: title ? `${day}: ${title}` : day,
      lines: events.map(describeEvent),
    }));
    return {
      ...report(`Timeline of ${board.name}`, summary, parts),
      days,
      notes: skippedInJournal(board.host.files, board.layout),
    };
  },
});

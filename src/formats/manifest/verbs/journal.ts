import { notFound, usage } from '../../../core/model/errors';
import { groupBy } from '../../../core/model/grouping';
import { foldText } from '../../../core/query/filter';
import { localDate } from '../../../core/text/time';
import { plural } from '../../../core/text/words';
import { defineVerb } from '../../../operations/verb';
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
import { describeEvent } from '../reports/events';
import { oneLine } from '../wording';
import type { Writer } from '../writer';
import { change, readBoard, report, tense, type Planned } from './support';

export function planEvents(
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

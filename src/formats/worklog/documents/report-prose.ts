import { withLineEnding } from '../../../core/text/lines';
import { roughDuration, utcSeconds } from '../../../core/text/time';
import { plural, shorten } from '../../../core/text/words';
import { wordScalar } from '../../../core/text/yaml/frontmatter';
import type { WorkBoard } from '../board';
import { textIn } from '../log/event';
import { literal, markdownTable, mention, statusWord } from '../markdown';
import { interruptedBy } from '../sections';
import { isOpen, type WorkTask } from '../task';
import { utcDate } from './frozen';
import { isUnplanned, unplannedFigure, type Day, type Facts, type Moment } from './report-facts';
import { blockersOf, byEpic, conflictItems } from './roadmap';

// A report written from the facts alone, for when no person or model supplies the prose.

const MOST_NAMED_IN_A_SENTENCE = 5;

const bullets = (items: readonly string[], indent = ''): string =>
  items.map((item) => `${indent}- ${item}`).join('\n');
const section = (title: string, body: string, whenEmpty = 'Nothing.'): string =>
  `## ${title}\n\n${body || whenEmpty}`;
const epicName = (epic: WorkTask | undefined): string => (epic ? mention(epic) : 'Outside any epic');
const tasksIn = (moments: readonly Moment[]): WorkTask[] => moments.map(({ task }) => task);

function outcomeOf(task: WorkTask): string {
  const resolution = textIn(task.item.fields.resolution);
  return [task.status === 'cancelled' && 'cancelled', resolution && literal(shorten(resolution, 160))]
    .filter(Boolean)
    .join(': ');
}

const withRemark = (task: WorkTask, remark: string): string => mention(task) + (remark ? ` — ${remark}` : '');

function shippedAsBullets(board: WorkBoard, tasks: readonly WorkTask[]): string {
  const lines = (group: readonly WorkTask[]): string[] =>
    group.map((task) => withRemark(task, outcomeOf(task)));
  return byEpic(board, tasks)
    .map(([epic, group]) =>
      epic ? `- **${mention(epic)}**\n${bullets(lines(group), '  ')}` : bullets(lines(group)),
    )
    .join('\n');
}

function shippedAsTables(board: WorkBoard, tasks: readonly WorkTask[]): string {
  const members = new Map(byEpic(board, board.tasks));
  const groups = byEpic(board, tasks).map(([epic, group]) => {
    const left = members.get(epic)?.filter((task) => task !== epic && isOpen(task)).length ?? 0;
    const rows = group.map((task) => [
      mention(task),
      literal(task.priority ?? '—'),
      outcomeOf(task) || 'done',
    ]);
    const rollup = `${plural(group.length, 'item')} shipped, ${left} still open.`;
    return `### ${epicName(epic)}\n\n${rollup}\n\n${markdownTable(['Item', 'Priority', 'Outcome'], rows)}`;
  });
  return groups.join('\n\n');
}

function unplannedWork(board: WorkBoard, facts: Facts): string {
  const { count, percent, mostly } = unplannedFigure(board, facts);
  const cause = mostly ? `, mostly interrupting ${mention(mostly)}` : '';
  const figure =
    facts.closed.length > 0 &&
    `${percent}% of the closed items (${count} of ${facts.closed.length}) were unplanned${cause}.`;
  const items = facts.unplanned.map((task) => {
    const during = interruptedBy(board, task);
    return withRemark(task, statusWord(task) + (during ? `; interrupted ${mention(during)}` : ''));
  });
  return [figure, bullets(items)].filter(Boolean).join('\n\n');
}

function dailyOrWeekly(board: WorkBoard, facts: Facts): string[] {
  const isWeekly = facts.kind === 'weekly';
  const done = tasksIn(facts.closed).filter(({ status }) => status === 'done');
  const cancelled = tasksIn(facts.closed).filter(({ status }) => status !== 'done');
  const inFlight = facts.inProgress.map(({ task, at }) =>
    withRemark(
      task,
      [task.claim && literal(task.claim.by), roughDuration(board.host.now() - at)].filter(Boolean).join(', '),
    ),
  );
  const blocked = facts.blocked.map((task) => {
    const blockers = blockersOf(board, task).join(', ');
    return withRemark(task, blockers ? `waits for ${blockers}` : literal(shorten(task.waitingOn ?? '', 160)));
  });
  const summary =
    `${plural(done.length, 'item')} shipped and ${facts.opened.length} opened; ` +
    `${inFlight.length} in flight and ${blocked.length} blocked.`;
  return [
    isWeekly && summary,
    section('Shipped', (isWeekly ? shippedAsTables : shippedAsBullets)(board, done)),
    cancelled.length > 0 && section('Cancelled', shippedAsBullets(board, cancelled)),
    section('In flight', bullets(inFlight)),
    isWeekly &&
      section(
        'Slipped',
        bullets(facts.slipped.map((task) => withRemark(task, `begun earlier, and now ${statusWord(task)}`))),
      ),
    section('Blocked', bullets(blocked)),
    section('Unplanned work', unplannedWork(board, facts), 'None.'),
    isWeekly &&
      section(
        'Up next',
        bullets(facts.queued.map(({ task, reasons }) => withRemark(task, literal(reasons.join('; '))))),
      ),
    section(
      'Needs attention',
      [...conflictItems(board), ...facts.attention.map((text) => `- ${literal(text)}`)].join('\n'),
    ),
  ].filter((part) => typeof part === 'string');
}

function inWords(names: readonly string[]): string {
  const shown =
    names.length > MOST_NAMED_IN_A_SENTENCE
      ? [
          ...names.slice(0, MOST_NAMED_IN_A_SENTENCE - 1),
          `${names.length - MOST_NAMED_IN_A_SENTENCE + 1} more`,
        ]
      : names;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('');
}

function dayParagraph(board: WorkBoard, day: Day): string {
  const quoted = (text: string): string => `“${literal(text)}”`;
  const sentence = (verb: string, tasks: readonly WorkTask[], ending = ''): string | false =>
    tasks.length > 0 && `${verb} ${inWords([...new Set(tasks)].map(({ title }) => quoted(title)))}${ending}.`;
  const [closed, opened] = [tasksIn(day.closed), tasksIn(day.opened)];
  const surprises = opened.filter(isUnplanned);
  const interrupted = [...new Set(surprises.flatMap((task) => interruptedBy(board, task) ?? []))];
  const cause =
    interrupted.length > 0 ? ` during ${inWords(interrupted.map(({ title }) => quoted(title)))}` : '';
  const heading = new Date(day.date).toLocaleDateString('en-GB', { timeZone: 'UTC', weekday: 'long' });
  const date = new Date(day.date).toLocaleDateString('en-GB', {
    timeZone: 'UTC',
    day: 'numeric',
    month: 'long',
  });
  const sentences = [
    sentence(
      'Planned',
      opened.filter((task) => !isUnplanned(task)),
    ),
    sentence('Started', tasksIn(day.started)),
    sentence('Worked on', tasksIn(day.touched)),
    sentence('Took on', surprises, `, which came up unplanned${cause}`),
    sentence(
      'Finished',
      closed.filter(({ status }) => status === 'done'),
    ),
    sentence(
      'Cancelled',
      closed.filter(({ status }) => status !== 'done'),
    ),
    day.commits.length > 0 && `Committed ${inWords(day.commits.map(quoted))}.`,
  ];
  return section(`${heading}, ${date}`, sentences.filter(Boolean).join(' '));
}

export function reportProse(board: WorkBoard, facts: Facts): string {
  const { kind, window, actor, days } = facts;
  const span = `${utcDate(window.from)} to ${utcDate(window.to)}`;
  const title = {
    daily: `Daily status, ${window.date}`,
    weekly: `Weekly status, ${span}`,
    timecard: `Timecard${actor ? ` for ${literal(actor)}` : ''}, ${span}`,
  }[kind];
  const parts =
    kind === 'timecard' ? days.map((day) => dayParagraph(board, day)) : dailyOrWeekly(board, facts);
  return `# ${title} — ${literal(board.name)}\n\n${parts.join('\n\n') || 'No work was recorded.'}\n`;
}

/** The front matter names the last event, from which anyone can work out the report's inputs. */
export function reportText({ host }: WorkBoard, { kind, window, through }: Facts, prose: string): string {
  return `---
kind: ${kind}
date: ${window.date}
window: {from: ${utcSeconds(window.from)}, to: ${utcSeconds(window.to)}}
through: ${through ? wordScalar(through) : null}
generated_at: ${utcSeconds(host.now())}
---

${withLineEnding(prose, '\n').trimEnd()}
`;
}

const timeless = (report: string): string =>
  report.replace(/^(?:window|generated_at): .*|\b\d+ (?:s|min|h|days?)\b/gm, '');

/** Whether two reports differ in nothing but when they were written, and the ages that follow from it. */
export const isSameReport = (a: string, b: string): boolean => timeless(a) === timeless(b);

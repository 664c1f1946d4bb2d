import { MarkdownString } from 'vscode';
import { escapeMarkdown } from '../../core/text/markdown';
import { UNMET_REASONS } from '../../core/model/task';
import { roughDuration } from '../../core/text/time';
import { plural } from '../../core/text/words';
import type { TaskView } from '../../protocol';
import type { MirroredBoard } from '../mirror';
import { shortPath } from '../paths';
import {
  dependencyName,
  dueText,
  joinFacts,
  leaseLeft,
  lookOf,
  problemsText,
  shownId,
  ticketLink,
  titleOf,
} from '../wording';

const MOST_LISTED = 8;

type Line = readonly [icon: string, text: string | false | undefined];

function tooltip(title: string, ...paragraphs: (readonly Line[])[]): MarkdownString {
  const blocks = paragraphs.map((lines) =>
    lines.flatMap(([icon, text]) => (text ? `$(${icon}) ${escapeMarkdown(text)}` : [])).join('  \n'),
  );
  return new MarkdownString([`**${escapeMarkdown(title)}**`, ...blocks.filter(Boolean)].join('\n\n'), true);
}

const shortened = (lines: readonly Line[]): readonly Line[] =>
  lines.length <= MOST_LISTED
    ? lines
    : [...lines.slice(0, MOST_LISTED), ['ellipsis', `${lines.length - MOST_LISTED} more`]];

function relations(board: MirroredBoard, task: TaskView): (readonly Line[])[] {
  const named = (other: TaskView): string => [shownId(board, other), other.title].filter(Boolean).join(' ');
  const needs = task.dependencies.map((dependency): Line => {
    const target = board.task(dependency.id ?? '');
    const name = target ? named(target) : dependencyName(board, dependency);
    if (dependency.reason === null) return ['check', `Needs ${name}`];
    const why = target ? lookOf(target).title.toLowerCase() : UNMET_REASONS[dependency.reason];
    return ['lock', `Needs ${name} (${why})`];
  });
  const neededBy = board.tasks
    .filter(({ dependencies }) => dependencies.some(({ id }) => id === task.id))
    .map((dependant): Line => ['arrow-right', `Needed by ${named(dependant)}`]);
  const parent = board.task(task.parent ?? '');
  return [[['list-tree', parent && `Part of ${named(parent)}`]], shortened(needs), shortened(neededBy)];
}

export function taskTooltip(board: MirroredBoard, task: TaskView, remark?: string): MarkdownString {
  const now = Date.now();
  const { claim, checklist, problems } = task;
  const look = lookOf(task);
  const status = task.status.toLowerCase() !== look.title.toLowerCase() && task.status;
  const since = claim?.since !== undefined && `for ${roughDuration(now - claim.since)}`;
  const link = ticketLink(task.ticket);
  return tooltip(
    titleOf(task),
    [
      [look.icon, joinFacts(look.title, status, shownId(board, task))],
      ['lightbulb', remark],
      ['account', claim && joinFacts(`Claimed by ${claim.by}`, since, leaseLeft(task, now))],
      ['watch', task.waitingOn && `Waits for: ${task.waitingOn}`],
      ['warning', task.conflicts && `In conflict: ${task.conflicts.map(({ field }) => field).join(', ')}`],
      ['milestone', task.phase],
      ['flame', task.priority],
      ['tag', task.labels.join(', ')],
      ['calendar', dueText(task, now)],
      ['checklist', checklist && `${checklist.done} of ${checklist.total} done`],
      ['warning', problems && problemsText(problems)],
    ],
    ...relations(board, task),
    [['file', shortPath(task.file)]],
  ).appendMarkdown(link ? `  \n$(issues) ${link}` : '');
}

export function boardTooltip({ view, path, tasks }: MirroredBoard): MarkdownString {
  return tooltip(view.name, [
    ['file', path],
    ['project', joinFacts(view.formatTitle, plural(tasks.length, 'task'))],
    ['milestone', view.scope && `New work comes from ${view.scope} first`],
    ['account', `You are ${view.me}`],
    ['warning', problemsText(view.problems)],
    ['lock', view.loadError ?? view.writeError],
  ]);
}

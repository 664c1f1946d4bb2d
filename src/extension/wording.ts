import { escapeMarkdown } from '../core/text/markdown';
import type { State } from '../core/model/task';
import { roughDuration } from '../core/text/time';
import { plural } from '../core/text/words';
import type { DependencyView, ProblemCount, TaskView } from '../protocol';
import { inPlainWords } from '../views/wording';
import type { MirroredBoard } from './mirror';

// How every view speaks of a task, so that they agree.

export interface Look {
  readonly title: string;
  /** A codicon's name, and a theme colour's. */
  readonly icon: string;
  readonly colour?: string;
}

export const STATE_LOOKS: Readonly<Record<State, Look>> = {
  ready: { title: 'Ready', icon: 'circle-large-outline', colour: 'charts.green' },
  active: { title: 'Active', icon: 'play-circle', colour: 'charts.blue' },
  blocked: { title: 'Blocked', icon: 'lock', colour: 'charts.red' },
  waiting: { title: 'Waiting', icon: 'watch', colour: 'charts.yellow' },
  backlog: { title: 'Backlog', icon: 'inbox' },
  done: { title: 'Done', icon: 'pass', colour: 'charts.purple' },
  dropped: { title: 'Dropped', icon: 'circle-slash', colour: 'disabledForeground' },
};

export function lookOf({ state, shelf }: Pick<TaskView, 'state' | 'shelf'>): Look {
  if (shelf === 'archived') return { title: 'Archived', icon: 'archive' };
  if (shelf === 'trashed') return { title: 'Trashed', icon: 'trash' };
  return state ? STATE_LOOKS[state] : { title: 'Other', icon: 'circle-large-outline' };
}

export const joinFacts = (...facts: (string | false | undefined)[]): string =>
  facts.filter(Boolean).join(' · ');

type Named = Pick<TaskView, 'id' | 'title'>;

export const titleOf = ({ id, title }: Named): string => title || id;

/** The id, unless ids are not meant for people. */
export const shownId = ({ view }: MirroredBoard, { id }: Named): string | undefined =>
  view.capabilities.opaqueIds ? undefined : id;

/** For a sentence: `k4d7e "Paint the shed"`. */
export const mention = (board: MirroredBoard, task: Named): string =>
  [shownId(board, task), `"${titleOf(task)}"`].filter(Boolean).join(' ');

/** Kept on one line by no-break spaces. */
export const localTime = (time: string | number): string =>
  new Date(time)
    .toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })
    .replace(/\s/g, '\u00a0');

/** A verb's message, which is worded for the command line, as the editor should show it. */
export const reworded = (board: MirroredBoard | undefined, message: string): string =>
  inPlainWords(message, {
    titleFor: (word) => (board?.view.capabilities.opaqueIds ? board.task(word)?.title : undefined),
    time: localTime,
  });

export function dependencyName(board: MirroredBoard, { ref, id }: DependencyView): string {
  const target = board.view.capabilities.opaqueIds ? board.task(id ?? ref) : undefined;
  return target ? titleOf(target) : ref;
}

export const leaseLeft = ({ claim }: TaskView, now: number): string | undefined =>
  claim?.until === undefined ? undefined : `${roughDuration(claim.until - now)} left`;

export function dueText({ due }: TaskView, now: number): string | undefined {
  if (due === undefined) return undefined;
  return due < now ? `overdue by ${roughDuration(now - due)}` : `due in ${roughDuration(due - now)}`;
}

/** Who holds the task, or what holds it back. */
export function situation(board: MirroredBoard, task: TaskView, now: number): string | undefined {
  if (task.claim)
    return [
      board.isMine(task) ? 'you' : task.claim.by,
      task.claim.branch && `on ${task.claim.branch}`,
      leaseLeft(task, now),
    ]
      .filter(Boolean)
      .join(', ');
  if (task.state === 'waiting') return `waits: ${task.waitingOn}`;
  if (task.state !== 'blocked') return undefined;
  const unmet = task.dependencies.filter(({ reason }) => reason !== null);
  return `needs ${unmet.map((dependency) => dependencyName(board, dependency)).join(', ')}`;
}

export const problemsText = ({ errors, warnings }: ProblemCount): string =>
  [errors > 0 && plural(errors, 'error'), warnings > 0 && plural(warnings, 'warning')]
    .filter(Boolean)
    .join(', ');

/** A ticket's key in Markdown, as a link where it has an address. */
export function ticketLink(ticket: TaskView['ticket']): string | undefined {
  const address = URL.parse(ticket?.url ?? '')?.href;
  return ticket && (address ? `[${escapeMarkdown(ticket.key)}](<${address}>)` : escapeMarkdown(ticket.key));
}

import { join } from 'node:path';
import { BoardError, orRefusal } from '../../../core/model/errors';
import { groupBy } from '../../../core/model/grouping';
import { utcSeconds } from '../../../core/text/time';
import type { WorkBoard } from '../board';
import type { ReportKind } from '../config';
import { stringsIn, textIn, type LogEvent } from '../log/event';
import { cutoffOf, isClosed, statusAfter } from '../log/fold';
import { lastChangeOf } from '../log/log';
import { ascending, timeOf } from '../log/ulid';
import { interruptedBy } from '../sections';
import { isOpen, type WorkTask } from '../task';
import { utcDate } from './frozen';
import { readJsonFile } from './ledger';
import { nextUp, type Suggestion } from './next-up';
import type { ReportWindow } from './report-window';
import { isBlocked } from './roadmap';

const QUEUED_ITEMS = 5;

/** Something that happened to an item. */
export interface Moment {
  readonly task: WorkTask;
  readonly at: number;
  readonly by: string | undefined;
}

export interface Day {
  readonly date: string;
  readonly closed: readonly Moment[];
  readonly opened: readonly Moment[];
  readonly started: readonly Moment[];
  /** Other items that changed that day. */
  readonly touched: readonly Moment[];
  readonly commits: readonly string[];
}

export interface Facts {
  readonly kind: ReportKind;
  readonly window: ReportWindow;
  readonly through: string;
  readonly closed: readonly Moment[];
  readonly opened: readonly Moment[];
  /** Each with the time when it was started. */
  readonly inProgress: readonly Moment[];
  readonly blocked: readonly WorkTask[];
  /** In progress when the window opened, and open still. */
  readonly slipped: readonly WorkTask[];
  /** Unplanned items that were opened or closed in the window. */
  readonly unplanned: readonly WorkTask[];
  readonly queued: readonly Suggestion[];
  /** What the last sync could not do. */
  readonly attention: readonly string[];
  /** Whose work a timecard covers; without it, everyone's. */
  readonly actor: string | undefined;
  readonly days: readonly Day[];
}

interface Turn extends Moment {
  readonly op: string;
  readonly before: unknown;
  readonly status: unknown;
}

/** An item's events with the status that each left, compacted ones included. */
function timelineOf({ log }: WorkBoard, task: WorkTask): Turn[] {
  const place = (event: LogEvent): string =>
    event.op === 'snapshot' ? `${cutoffOf(event, log.grouped.watermarks)}~` : event.ev;
  let status: unknown;
  return log
    .storyOf(task.item)
    .toSorted((a, b) => ascending(place(a), place(b)))
    .map((event) => {
      const before = status;
      status = statusAfter(event.op === 'snapshot' ? undefined : before, event);
      const by = event.op === 'snapshot' ? undefined : textIn(event.actor);
      return { task, at: timeOf(place(event)) ?? 0, by, op: event.op, before, status };
    });
}

function commitsByDate(
  { host, location }: WorkBoard,
  { from, to }: ReportWindow,
  actor?: string,
): Map<string, { subject: string }[]> {
  const range = [`--since=${utcSeconds(from)}`, ...(actor ? ['-i', '-F', `--author=${actor}`] : [])];
  const log = host.git(
    ['log', '--no-merges', '--no-show-signature', '--reverse', '--format=%at %s', ...range],
    location.root,
  );
  const commits = [...(log ?? '').matchAll(/^(\d+) (.*)$/gm)]
    .map(([, seconds, subject = '']) => ({ at: Number(seconds) * 1000, subject }))
    .filter(({ at }) => at >= from && at <= to);
  return byDate(commits);
}

const byDate = <T extends { readonly at: number }>(things: readonly T[]): Map<string, T[]> =>
  groupBy(things, ({ at }) => utcDate(at));

function daysOf(
  moments: Record<'closed' | 'opened' | 'started' | 'touched', readonly Moment[]>,
  commits: ReturnType<typeof commitsByDate>,
): Day[] {
  const [closed, opened, started, touched] = [
    moments.closed,
    moments.opened,
    moments.started,
    moments.touched,
  ].map(byDate);
  const dates = new Set(
    [closed, opened, started, touched, commits].flatMap((days) => [...(days?.keys() ?? [])]),
  );
  return [...dates].sort().map((date) => {
    const day = {
      closed: closed?.get(date) ?? [],
      opened: opened?.get(date) ?? [],
      started: started?.get(date) ?? [],
    };
    const named = new Set(Object.values(day).flatMap((list) => list.map(({ task }) => task)));
    const others = (touched?.get(date) ?? []).filter(({ task }) => !named.has(task) && named.add(task));
    return { date, ...day, touched: others, commits: commits.get(date)?.map(({ subject }) => subject) ?? [] };
  });
}

/** A sync lists what it left undone under `attention`, in its results. */
function syncProblems({ host, location }: WorkBoard): string[] {
  return ['ticket.json', 'wiki.json'].flatMap((name) => {
    const results = orRefusal(() => readJsonFile(host.files, join(location.path, 'results', name)));
    return results instanceof BoardError ? results.message : stringsIn(results.attention);
  });
}

/** The configured actor, unless the log has never heard of them, as in a config copied from elsewhere. */
function timecardActor(board: WorkBoard): string | undefined {
  const { log } = board;
  const actor = textIn(board.config().get('status.timecard.actor'));
  const isKnown =
    actor && board.tasks.some(({ item }) => log.storyOf(item).some((event) => event.actor === actor));
  return isKnown ? actor : undefined;
}

export function gatherFacts(
  board: WorkBoard,
  kind: ReportKind,
  window: ReportWindow,
  forActor?: string,
): Facts {
  const { from, to } = window;
  const actor = kind === 'timecard' ? (forActor ?? timecardActor(board)) : undefined;
  const counts = ({ at, by }: Moment): boolean =>
    at >= from && at <= to && (actor === undefined || by === actor);
  const found = {
    closed: [] as Moment[],
    opened: [] as Moment[],
    started: [] as Moment[],
    touched: [] as Moment[],
  };
  const inProgress: Moment[] = [];
  const slipped: WorkTask[] = [];
  for (const task of board.tasks) {
    if (task.item.orphan || (task.state !== 'active' && (timeOf(lastChangeOf(task.item)) ?? 0) < from))
      continue;
    const timeline = timelineOf(board, task);
    const starts = timeline.filter(({ before, status }) => status === 'in_progress' && before !== status);
    const closing = timeline.findLast(({ before, status }) => isClosed(status) && !isClosed(before));
    const opening = timeline.find(({ op }) => op === 'create') ?? {
      task,
      at: timeOf(task.id) ?? 0,
      by: undefined,
    };
    if (closing && !isOpen(task) && counts(closing)) found.closed.push(closing);
    if (counts(opening)) found.opened.push(opening);
    for (const turn of starts) if (counts(turn)) found.started.push(turn);
    for (const turn of timeline) if (turn.op !== 'snapshot' && counts(turn)) found.touched.push(turn);
    if (task.state === 'active') inProgress.push(starts.at(-1) ?? opening);
    if (isOpen(task) && timeline.findLast(({ at }) => at < from)?.status === 'in_progress')
      slipped.push(task);
  }
  for (const list of [...Object.values(found), inProgress])
    list.sort((a, b) => a.at - b.at || ascending(a.task.id, b.task.id));
  const moved = new Set([...found.opened, ...found.closed].map(({ task }) => task));
  return {
    kind,
    window,
    through: board.log.greatestId(),
    closed: found.closed,
    opened: found.opened,
    inProgress,
    blocked: board.tasks.filter(isBlocked),
    slipped,
    unplanned: [...moved].filter(isUnplanned),
    queued: nextUp(board, QUEUED_ITEMS),
    attention: syncProblems(board),
    actor,
    days: kind === 'timecard' ? daysOf(found, commitsByDate(board, window, actor)) : [],
  };
}

export const isUnplanned = ({ item }: WorkTask): boolean => item.fields.unplanned === true;

/** How much of the work closed in the window was unplanned, and what it interrupted most often. */
export function unplannedFigure(
  board: WorkBoard,
  { closed }: Facts,
): { count: number; percent: number; mostly?: WorkTask } {
  const unplanned = closed.map(({ task }) => task).filter(isUnplanned);
  const tally = new Map<WorkTask, number>();
  for (const during of unplanned.flatMap((task) => interruptedBy(board, task) ?? []))
    tally.set(during, (tally.get(during) ?? 0) + 1);
  const [mostly] = [...tally].sort((a, b) => b[1] - a[1])[0] ?? [];
  return {
    count: unplanned.length,
    percent: Math.round((100 * unplanned.length) / (closed.length || 1)),
    mostly,
  };
}

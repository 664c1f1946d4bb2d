import { DAY_MS } from '../core/text/time';
import type { TaskView } from '../protocol';

export const WEEKS_SHOWN = 12;

export interface Week {
  /** Monday, at local midnight. */
  readonly start: number;
  finished: number;
  unplanned: number;
}

export interface ActiveAge {
  readonly task: TaskView;
  /** The best date that the board has for when the work began. */
  readonly basis: 'claimed' | 'last changed' | 'created' | undefined;
  readonly ms: number;
}

export interface Flow {
  readonly weeks: readonly Week[];
  /** Done tasks that carry no date of finishing, and so are in no week. */
  readonly undated: number;
  /** Oldest first. */
  readonly ages: readonly ActiveAge[];
  /** Among the tasks finished in those weeks. Absent where the format does not record it. */
  readonly unplanned?: { readonly count: number; readonly of: number };
}

/** A task that is done. */
export type Finish = Pick<TaskView, 'finished' | 'unplanned'>;

function mondays(now: number): number[] {
  const today = new Date(now);
  const monday = today.getDate() - ((today.getDay() + 6) % 7);
  return Array.from({ length: WEEKS_SHOWN }, (_, index) =>
    new Date(today.getFullYear(), today.getMonth(), monday - 7 * (WEEKS_SHOWN - 1 - index)).getTime(),
  );
}

function ageOf(task: TaskView, now: number): ActiveAge {
  const dates = [
    ['claimed', task.claim?.since],
    ['last changed', task.updated],
    ['created', task.created],
  ] as const;
  const [basis, since = now] = dates.find(([, at]) => at !== undefined) ?? [];
  return { task, basis, ms: Math.max(0, now - since) };
}

export function flowOf(
  tasks: readonly TaskView[],
  archived: readonly Finish[],
  now: number,
  recordsPlanning: boolean,
): Flow {
  const weeks = mondays(now).map((start): Week => ({ start, finished: 0, unplanned: 0 }));
  const done = [...tasks.filter(({ state }) => state === 'done'), ...archived];
  for (const { finished, unplanned } of done) {
    // A date without a time, from a zone further east, can lie up to a day ahead.
    if (finished === undefined || finished > now + DAY_MS) continue;
    const week = weeks.findLast(({ start }) => start <= finished);
    if (!week) continue;
    week.finished++;
    if (unplanned) week.unplanned++;
  }
  const sum = (part: 'finished' | 'unplanned'): number =>
    weeks.reduce((total, week) => total + week[part], 0);
  return {
    weeks,
    undated: done.filter(({ finished }) => finished === undefined).length,
    ages: tasks
      .filter(({ state }) => state === 'active')
      .map((task) => ageOf(task, now))
      .sort((a, b) => b.ms - a.ms),
    unplanned: recordsPlanning ? { count: sum('unplanned'), of: sum('finished') } : undefined,
  };
}

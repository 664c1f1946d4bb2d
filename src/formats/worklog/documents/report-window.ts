import { usage } from '../../../core/model/errors';
import { DAY_MS, parseTime } from '../../../core/text/time';
import type { WorkBoard } from '../board';
import type { ReportKind } from '../config';
import { timeOf } from '../log/ulid';
import { REPORT_NAME, utcDate } from './frozen';

const WEEK_MS = 7 * DAY_MS;

export interface WindowRequest {
  readonly kind: ReportKind;
  readonly since?: string;
  readonly until?: string;
  /** An ISO week, such as `2026-W29`. */
  readonly week?: string;
  /** Today's report is being replaced, so it is not "the last one". */
  readonly force?: boolean;
}

export interface ReportWindow {
  /** Both ends count. */
  readonly from: number;
  readonly to: number;
  /** The date in the report's name. */
  readonly date: string;
}

/** A date is a day in UTC, and as an end it includes that day. */
function instant(typed: string, end: 'start' | 'end'): number {
  const isDate = /^\d{4}-\d\d-\d\d$/.test(typed);
  const isTime = /^\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:?\d\d)$/.test(typed);
  const time = isDate || isTime ? parseTime(typed) : undefined;
  if (time === undefined || (isDate && utcDate(time) !== typed))
    throw usage(`"${typed}" is not a date such as 2026-07-13, or a time such as 2026-07-13T09:00:00Z.`);
  return isDate && end === 'end' ? time + DAY_MS - 1 : time;
}

function startOfWeek(week: string, weekStart: number): number {
  const [, year, number] = /^(\d{4})-W(\d\d)$/.exec(week) ?? [];
  // The first ISO week is the one that holds 4 January, and every week has its Thursday in its own year.
  const fourth = Date.UTC(Number(year), 0, 4);
  const monday = fourth - ((new Date(fourth).getUTCDay() + 6) % 7) * DAY_MS + (Number(number) - 1) * WEEK_MS;
  if (new Date(monday + 3 * DAY_MS).getUTCFullYear() !== Number(year))
    throw usage(`"${week}" is not a week such as 2026-W29.`);
  return monday - ((8 - weekStart) % 7) * DAY_MS;
}

function lastDaily(board: WorkBoard, latest: string): number | undefined {
  const dates = board.host.files.list(board.config().reports).flatMap(({ name }) => {
    const [, date = '', kind] = REPORT_NAME.exec(name) ?? [];
    return kind === 'daily' && date <= latest ? date : [];
  });
  return parseTime(dates.at(-1));
}

export function reportWindow(
  board: WorkBoard,
  { kind, since, until, week, force }: WindowRequest,
): ReportWindow {
  if (week !== undefined) {
    if (since ?? until) throw usage('Give a week, or since and until, but not both.');
    const from = startOfWeek(week, board.config().weekStart);
    return { from, to: from + WEEK_MS - 1, date: utcDate(from) };
  }
  const now = board.host.now();
  const newest = timeOf(board.log.through()) ?? now;
  // An event from a fast clock has still happened.
  const to = until === undefined ? Math.max(now, newest) : instant(until, 'end');
  const end = Math.min(now, to);
  const usualStart = (): number =>
    kind === 'daily'
      ? (lastDaily(board, utcDate(force ? end - DAY_MS : end)) ?? Math.min(newest, end) - DAY_MS)
      : end - WEEK_MS;
  const from = since === undefined ? usualStart() : instant(since, 'start');
  if (from > to) throw usage('The report would end before it starts.');
  return { from, to, date: utcDate(end) };
}

import { DAY_MS, roughDuration } from '../../src/core/text/time';

const DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });
const DAY_AND_YEAR = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export const shortDay = (at: number): string => DAY.format(at);
export const moment = (at: number): string => MOMENT.format(at);

export const day = (at: number, now: number): string =>
  (new Date(at).getFullYear() === new Date(now).getFullYear() ? DAY : DAY_AND_YEAR).format(at);

/** Calendar days from today, in the reader's zone. */
export const daysUntil = (at: number, now: number): number =>
  Math.round((new Date(at).setHours(0, 0, 0, 0) - new Date(now).setHours(0, 0, 0, 0)) / DAY_MS);

export function ago(at: number, now: number): string {
  if (now - at > 14 * DAY_MS) return day(at, now);
  return now - at < 60_000 ? 'just now' : `${roughDuration(now - at)} ago`;
}

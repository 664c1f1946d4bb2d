export const MINUTE_MS = 60_000;
export const DAY_MS = 86_400_000;

/** `2026-08-21T09:14:00Z` */
export const utcSeconds = (epochMs: number): string => `${new Date(epochMs).toISOString().slice(0, 19)}Z`;

/** `+07:00`, from minutes east of UTC. */
export function formatOffset(minutes: number): string {
  const pad = (part: number): string => String(Math.floor(part)).padStart(2, '0');
  return `${minutes < 0 ? '-' : '+'}${pad(Math.abs(minutes) / 60)}:${pad(Math.abs(minutes) % 60)}`;
}

/** `2026-08-21T16:14:00+07:00` */
export const zonedSeconds = (epochMs: number, offsetMinutes: number): string =>
  utcSeconds(epochMs + offsetMinutes * MINUTE_MS).slice(0, 19) + formatOffset(offsetMinutes);

/** Today in the local zone, as `2026-08-21`. */
export function localDate(clock: { now(): number; utcOffset(epochMs: number): number }): string {
  const now = clock.now();
  return zonedSeconds(now, clock.utcOffset(now)).slice(0, 10);
}

export function parseTime(text: string | null | undefined): number | undefined {
  const time = Date.parse(text ?? '');
  return Number.isNaN(time) ? undefined : time;
}

/** A bare date falls due as that day ends in the local zone. Any other text gives nothing. */
export function dueOnDay(
  text: string | undefined,
  clock: { utcOffset(epochMs: number): number },
): { due: number; dueDay: string } | undefined {
  const start = /^\d{4}-\d\d-\d\d$/.test(text ?? '') ? parseTime(text) : undefined;
  if (text === undefined || start === undefined) return undefined;
  const end = start + DAY_MS - 1000;
  // The offset is asked for twice, as the clocks may change between the two instants.
  const near = end - clock.utcOffset(end) * MINUTE_MS;
  return { due: end - clock.utcOffset(near) * MINUTE_MS, dueDay: text };
}

/** A rough length of time, for people: `45 s`, `12 min`, `3 h`, `4 days`. */
export function roughDuration(ms: number): string {
  if (ms < MINUTE_MS) return `${Math.max(0, Math.round(ms / 1000))} s`;
  if (ms < 120 * MINUTE_MS) return `${Math.round(ms / MINUTE_MS)} min`;
  if (ms < 2 * DAY_MS) return `${Math.round(ms / (60 * MINUTE_MS))} h`;
  return `${Math.floor(ms / DAY_MS)} days`;
}

const UNIT_MS: Readonly<Record<string, number>> = { s: 1000, m: MINUTE_MS, h: 60 * MINUTE_MS, d: DAY_MS };

/** Reads `90s`, `30m`, `2h` or `1d`. */
export function parseDuration(text: string): number | undefined {
  const [, count, unit = ''] = /^([1-9]\d{0,5})([smhd])$/.exec(text) ?? [];
  return count === undefined ? undefined : Number(count) * (UNIT_MS[unit] ?? 0);
}

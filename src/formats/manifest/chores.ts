import { DAY_MS, localDate, parseTime } from '../../core/text/time';
import { plural } from '../../core/text/words';
import type { Header } from './block';
import type { ManifestBoard } from './board';
import type { Section } from './document';

const DAYS_IN: Readonly<Record<string, number>> = { d: 1, w: 7, m: 30 };

/** A recurring block. It is never a task, and never done for good. */
export interface Chore {
  readonly id: string;
  readonly title: string;
  readonly section: Section;
  readonly header: Header;
  /** Since it was last done, if it ever was. */
  readonly days: number | undefined;
  readonly isDue: boolean;
}

/** Dates are compared as UTC midnights, so that a change of the clocks cannot cost a day. */
function daysBetween(from: string | undefined, to: string): number | undefined {
  const start = /^\d{4}-\d\d-\d\d$/.test(from ?? '') ? parseTime(from) : undefined;
  return start === undefined ? undefined : (Date.parse(to) - start) / DAY_MS;
}

export function choresOf({ document, host }: ManifestBoard): Chore[] {
  const today = localDate(host);
  const chores: Chore[] = [];
  for (const section of document.sections) {
    const { block } = section;
    const { header } = block;
    if (header?.kind !== 'chore') continue;
    const [, count, unit = ''] = /^(\d+)([dwm])$/.exec(block.value('every') ?? '') ?? [];
    const interval = Number(count) * (DAYS_IN[unit] ?? 0) || Infinity;
    const days = daysBetween(block.value('last-done'), today);
    const isDue = days === undefined || days >= interval;
    chores.push({ id: header.id, title: header.title || header.id, section, header, days, isDue });
  }
  return chores;
}

export function describeChore({ section, days }: Chore): string {
  const last =
    days === undefined ? 'never done' : `last done ${days === 0 ? 'today' : `${plural(days, 'day')} ago`}`;
  return `every ${section.block.value('every') ?? '?'}, ${last}`;
}

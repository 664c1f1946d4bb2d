import { plural } from '../../../core/text/words';
import { linkTo, literal } from '../markdown';

/** For each sort of entry: its heading in a preview, its heading afterwards, and its name in a count. */
const SORTS = {
  conflict: ['Conflicts', 'Conflicts', 'conflicted'],
  failed: ['Failed', 'Failed', 'failed'],
  deferred: ['Deferred', 'Deferred to the next sync', 'deferred'],
  pull: ['To take from the tracker', 'Taken from the tracker', 'pulled'],
  create: ['Tickets to create', 'Tickets created', 'created'],
  push: ['Tickets to update', 'Tickets updated', 'pushed'],
  close: ['Tickets to close', 'Tickets closed', 'closed'],
  link: ['Tickets to link', 'Tickets linked', 'linked'],
  publish: ['Pages to publish', 'Pages published', 'published'],
  drift: ['Drift', 'Drift', 'drifted'],
  unmarked: ['Tickets with no item', 'Tickets with no item', 'unmarked'],
} as const;
const WRITES: readonly Entry['sort'][] = ['pull', 'create', 'push', 'close', 'link', 'publish'];
const MOST_SHOWN = 200;

/** One thing that a sync did, would do, or found. */
export interface Entry {
  readonly sort: keyof typeof SORTS;
  readonly id?: string;
  readonly title: string;
  readonly key?: string;
  readonly url?: string;
  readonly detail?: string;
}

export type Counts = Record<(typeof SORTS)[Entry['sort']][2], number>;

export const isWrite = ({ sort }: Entry): boolean => WRITES.includes(sort);

const bySort = (entries: readonly Entry[]): [(typeof SORTS)[Entry['sort']], Entry[]][] =>
  Object.entries(SORTS).map(([sort, words]) => [words, entries.filter((entry) => entry.sort === sort)]);

export const countsOf = (entries: readonly Entry[]): Counts =>
  Object.fromEntries(bySort(entries).map(([words, list]) => [words[2], list.length])) as Counts;

export function summaryOf(entries: readonly Entry[], isPreview: boolean): string {
  const counts = bySort(entries).flatMap(([[, , word], [first, ...rest]]) =>
    first ? `${1 + rest.length} ${isPreview && isWrite(first) ? `to ${first.sort}` : word}` : [],
  );
  return counts.length === 0
    ? 'Nothing to sync.'
    : `${isPreview ? 'Preview' : 'Synced'}: ${counts.join(', ')}.`;
}

/** What a results file holds. Status reports list its `attention`. */
export const resultsOf = (results: readonly Entry[], stopped?: string): Record<string, unknown> => ({
  results,
  attention: [
    ...(stopped === undefined ? [] : [`The last sync stopped early. ${stopped}`]),
    ...results.flatMap(({ sort, title, detail }) =>
      sort === 'failed' || (sort === 'deferred' && detail) ? `Sync of "${title}" ${sort}: ${detail}` : [],
    ),
  ],
});

/** A tracker's text must not steer the terminal. */
const printable = (text: string): string => literal(text.replace(/\p{Cc}/gu, ' '));

function lineFor({ title, key, url, detail }: Entry): string {
  const label = key !== undefined && /^\d+$/.test(key) ? `#${key}` : key;
  const ticket = label && (url && /^https?:\/\/\P{Cc}+$/u.test(url) ? linkTo(label, url) : printable(label));
  return `- ${[ticket, printable(title)].filter(Boolean).join(' ')}${detail ? `: ${printable(detail)}` : ''}`;
}

/** Markdown that also reads well in a terminal. */
export function reportOf(entries: readonly Entry[], isPreview: boolean): string {
  const sections = bySort(entries).flatMap(([words, list]) => {
    if (list.length === 0) return [];
    const rest = list.length > MOST_SHOWN ? [`- and ${plural(list.length - MOST_SHOWN, 'other')}`] : [];
    const advice =
      list[0]?.sort === 'unmarked' ? ['', 'Make an item of one with `plainboard worklog adopt <key>`.'] : [];
    return [
      `## ${words[isPreview ? 0 : 1]}`,
      '',
      ...list.slice(0, MOST_SHOWN).map(lineFor),
      ...rest,
      ...advice,
      '',
    ];
  });
  return sections.join('\n');
}

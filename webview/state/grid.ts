import { computed, effect, signal } from '@preact/signals';
import { compileFilter, FILTER_KEYS } from '../../src/core/query/filter';
import type { TaskView } from '../../src/protocol';
import { columnsOf, priorityScale, rowsOf, type Column } from '../../src/views/grid';
import type { SearchText } from '../../src/views/messages';
import { request } from '../host';
import { board, loaded, tasks } from './board';
import { preferences, query } from './view';

const REFETCH_DELAY_MS = 200;

/** A move that is shown at once, while its write is under way. */
export interface PendingMove {
  readonly moved: readonly TaskView[];
  /** The key of the card to precede, or null to go last. Absent where the format stores no order. */
  readonly before?: string | null;
}

export const pendingMoves = signal<readonly PendingMove[]>([]);

function withMove(all: readonly TaskView[], { moved, before }: PendingMove): readonly TaskView[] {
  const byKey = new Map(moved.map((task) => [task.key, task]));
  if (before === undefined) return all.map((task) => byKey.get(task.key) ?? task);
  const rest = all.filter(({ key }) => !byKey.has(key));
  const index = rest.findIndex(({ key }) => key === before);
  return index < 0 ? rest.concat(moved) : rest.slice(0, index).concat(moved, rest.slice(index));
}

/** Where people cannot order cards themselves, the most urgent come first, as they would be claimed. */
const ranked = computed(() =>
  board.value.can.reorder ? tasks.value : tasks.value.toSorted((a, b) => (a.rank ?? 0) - (b.rank ?? 0)),
);
export const placed = computed(() => pendingMoves.value.reduce(withMove, ranked.value));

/** What the filter looks through beside titles, by id. It is fetched only while the query has words in it. */
const searchTexts = signal<ReadonlyMap<string, SearchText>>(new Map());
const WORD = new RegExp(`(?:^|\\s)(?!-?(?:${FILTER_KEYS.join('|')}):)\\S`);
const hasWords = computed(() => WORD.test(query.value));
let fetchedFor: unknown;

effect(() => {
  const reading = loaded.value;
  if (!reading || !hasWords.value || reading === fetchedFor) return;
  const fetch = (): void => {
    fetchedFor = reading;
    const known = Object.fromEntries(Array.from(searchTexts.value, ([id, { digest }]) => [id, digest]));
    request('searchTexts', { known }).then(
      (fresh) => {
        if (fresh.length > 0)
          searchTexts.value = new Map([
            ...searchTexts.value,
            ...fresh.map((each) => [each.id, each] as const),
          ]);
      },
      // The board does not load just now, and a banner says so.
      () => undefined,
    );
  };
  const timer = setTimeout(fetch, fetchedFor === undefined ? 0 : REFETCH_DELAY_MS);
  return () => clearTimeout(timer);
});

export const shown = computed(() => {
  if (query.value.trim() === '') return placed.value;
  const texts = searchTexts.value;
  return placed.value.filter(compileFilter<TaskView>(query.value, ({ id }) => texts.get(id)?.text ?? ''));
});

export const swimlanes = computed(() => preferences.value.swimlanes);
export const columns = computed(() => columnsOf(board.value.statuses, tasks.value));
export const rows = computed(() =>
  rowsOf(shown.value, columns.value, swimlanes.value, placed.value, priorityScale(board.value)),
);

function countByStatus(all: readonly TaskView[]): ReadonlyMap<string, number> {
  const counts = new Map<string, number>();
  for (const { status } of all) counts.set(status, (counts.get(status) ?? 0) + 1);
  return counts;
}

export const totals = computed(() => countByStatus(placed.value));
export const shownTotals = computed(() => countByStatus(shown.value));

export const isCollapsed = ({ name, collapsed = false }: Column): boolean =>
  new Map(preferences.value.collapsed).get(name) ?? collapsed;

export const rowName = (value: string): string => `${swimlanes.value}:${value}`;
export const isFolded = (value: string): boolean => preferences.value.foldedRows.includes(rowName(value));

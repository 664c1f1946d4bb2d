import type { Change } from '../../core/model/change';
import type { Item } from './tree';
import type { Writer } from './writer';

const STEP = 1024;

export interface Rerank {
  readonly item: Item;
  readonly order: number;
}

export interface Ranking {
  /** One for each arrival. */
  readonly orders: readonly number[];
  /** The siblings' ranks, which are new only where the arrivals cannot be placed otherwise. */
  readonly reranks: readonly Rerank[];
}

export const nextRank = (siblings: readonly Item[]): number =>
  (siblings.findLast(({ index }) => index.order !== undefined)?.index.order ?? 0) + STEP;

function between(low: number | undefined, high: number | undefined, count: number): number[] | undefined {
  const step = low === undefined || high === undefined ? STEP : (high - low) / (count + 1);
  const start = low ?? (high === undefined ? 0 : high - step * (count + 1));
  const orders = Array.from({ length: count }, (_, index) => start + step * (index + 1));
  const all = [low ?? -Infinity, ...orders, high ?? Infinity];
  return all.every((order, index) => index === 0 || order > (all[index - 1] ?? 0)) ? orders : undefined;
}

/**
 * Ranks for `count` arrivals among `siblings`, which are in order and without them. `append` goes after
 * the last sibling that has a rank, and so leaves those that have none alone.
 */
export function rank(siblings: readonly Item[], place: Item | 'last' | 'append', count = 1): Ranking {
  const ranked = siblings.filter(({ index }) => index.order !== undefined).length;
  const at = place === 'append' ? ranked : place === 'last' ? siblings.length : siblings.indexOf(place);
  const first = nextRank(siblings);
  // Only those that must end up above the arrivals need a rank.
  let wanted = siblings.map(
    ({ index }, n) => index.order ?? (n < at ? first + (n - ranked) * STEP : undefined),
  );
  let orders = between(wanted[at - 1], wanted[at], count);
  if (!orders) {
    wanted = siblings.map((_, n) => (n + 1 + (n < at ? 0 : count)) * STEP);
    orders = Array.from({ length: count }, (_, n) => (at + n + 1) * STEP);
  }
  const reranks = siblings.flatMap((item, n): Rerank[] => {
    const order = wanted[n];
    return order === undefined ? [] : [{ item, order }];
  });
  return { orders, reranks };
}

/** Those that rise go from the last, and the others from the first, so that no two swap places on the way. */
export function rerankInTurn(writer: Writer, reranks: readonly Rerank[]): Change[] {
  const due = reranks
    .filter(({ item, order }) => order !== item.index.order)
    .sort((a, b) => a.order - b.order);
  const rises = ({ item, order }: Rerank): boolean => order > (item.index.order ?? Infinity);
  return [...due.filter(rises).reverse(), ...due.filter((step) => !rises(step))].map(({ item, order }) =>
    writer.rerank(item.index, item.kind, order),
  );
}

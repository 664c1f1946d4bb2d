import type { Change } from '../../core/model/change';
import type { Item } from './tree';
import type { Writer } from './writer';

const STEP = 1024;

export interface Ranking {
  /** One for each arrival. */
  readonly orders: readonly number[];
  /** New ranks for the siblings, where the arrivals cannot be placed without them. */
  readonly changes: readonly Change[];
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
export function rank(
  writer: Writer,
  siblings: readonly Item[],
  place: Item | 'last' | 'append',
  count = 1,
): Ranking {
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
  const steps = siblings.flatMap(({ index, kind }, n) => {
    const order = wanted[n];
    if (order === undefined || order === index.order) return [];
    return { rises: order > (index.order ?? Infinity), change: writer.rerank(index, kind, order) };
  });
  // Those that rise go from the last, and the others from the first, so that no step changes the order.
  const inTurn = [...steps.filter(({ rises }) => rises).reverse(), ...steps.filter(({ rises }) => !rises)];
  return { orders, changes: inTurn.map(({ change }) => change) };
}

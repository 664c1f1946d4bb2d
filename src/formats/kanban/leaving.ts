import { dirname, sep } from 'node:path';
import { numberOf, subkey } from './values';

// An item's rank is in its file and its place in its path, so no one step can change both. While it moves, this key
// keeps the rank that it has in the place that it leaves.

export const LEAVING = 'plainboard-leaving';

/** A copy of a board has the same lanes, so the board's name is part of it. */
const placeOf = (index: string): string => dirname(dirname(index)).split(sep).slice(-2).join('/');

export const leavingMark = (
  index: string,
  was: number | undefined,
  next: number,
): Record<string, unknown> => ({
  from: placeOf(index),
  was,
  next,
});

/** Whether the item has yet to leave, and nobody has given it another rank meanwhile. */
export const isLeaving = (index: string, values: Readonly<Record<string, unknown>>): boolean =>
  values[LEAVING] !== undefined &&
  subkey(values[LEAVING], 'from') === placeOf(index) &&
  subkey(values[LEAVING], 'next') === values.order;

export const orderOf = (index: string, values: Readonly<Record<string, unknown>>): number | undefined =>
  numberOf(isLeaving(index, values) ? subkey(values[LEAVING], 'was') : values.order);

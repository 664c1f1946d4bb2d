const NONE: readonly never[] = [];

/** What `flat` gives, many times sooner where the lists are few enough to be arguments. */
export const joined = <T>(lists: readonly (readonly T[])[]): T[] =>
  lists.length > 1000 ? lists.flat() : ([] as T[]).concat(...lists);

/** For a list that each task keeps. One made by `push` or `filter` has room for sixteen more, which adds up. */
export const trimmed = <T>(list: readonly T[]): readonly T[] => (list.length === 0 ? NONE : list.slice());

/** How many members pass the test, in a list that has all of those first. */
export function countLeading<T>(list: readonly T[], test: (member: T) => boolean): number {
  let low = 0;
  for (let high = list.length; low < high;) {
    const middle = (low + high) >> 1;
    if (test(list[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Without the keys whose text or list is empty. A loop takes a fraction of the time of `fromEntries`. */
export function withoutEmpties<T extends string | readonly unknown[]>(
  values: Readonly<Record<string, T>>,
): Record<string, T> {
  const kept: Record<string, T> = {};
  for (const key in values) if (values[key]?.length) kept[key] = values[key];
  return kept;
}

const NONE: readonly never[] = [];

/** For a list that each task keeps. One made by `push` or `filter` has room for sixteen more, which adds up. */
export const trimmed = <T>(list: readonly T[]): readonly T[] => (list.length === 0 ? NONE : list.slice());

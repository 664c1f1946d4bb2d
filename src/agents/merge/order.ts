import type { Versions } from './lines';

/** The keys that a side moved: the fewest whose removal leaves the others in the base's order. */
function movedIn(side: readonly string[], positions: ReadonlyMap<string, number>): Set<string> {
  interface Link {
    readonly key: string;
    readonly position: number;
    readonly previous: Link | undefined;
  }
  const moved = new Set<string>();
  // The longest increasing subsequence, by patience sorting.
  const tails: Link[] = [];
  for (const key of side) {
    const position = positions.get(key);
    if (position === undefined) continue;
    moved.add(key);
    let [low, high] = [0, tails.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((tails[middle]?.position ?? 0) < position) low = middle + 1;
      else high = middle;
    }
    tails[low] = { key, position, previous: tails[low - 1] };
  }
  for (let link = tails.at(-1); link; link = link.previous) moved.delete(link.key);
  return moved;
}

export interface Slot {
  readonly key: string;
  /** Where the two sides moved it to different places, it has a slot for each. */
  readonly only?: 'ours' | 'theirs';
}

/** Every key that either side has, with both sides' moves made. At one place, our additions come first. */
export function mergeOrder({ base, ours, theirs }: Versions<readonly string[]>): Slot[] {
  const [inOurs, inTheirs] = [new Set(ours), new Set(theirs)];
  const shared = base.filter((key) => inOurs.has(key) && inTheirs.has(key));
  const positions = new Map(shared.map((key, position) => [key, position]));
  const moved = { ours: movedIn(ours, positions), theirs: movedIn(theirs, positions) };
  const fixed = new Set(shared.filter((key) => !moved.ours.has(key) && !moved.theirs.has(key)));
  const following = new Map<string | undefined, Slot[]>([undefined, ...fixed].map((key) => [key, []]));
  const anchorsIn = (side: readonly string[]): Map<string, string | undefined> => {
    let anchor: string | undefined;
    return new Map(side.map((key) => [key, fixed.has(key) ? (anchor = key) : anchor]));
  };
  const anchors = { ours: anchorsIn(ours), theirs: anchorsIn(theirs) };
  const placed = new Set(fixed);
  for (const side of ['ours', 'theirs'] as const) {
    for (const [key, anchor] of anchors[side]) {
      const isDisputed =
        moved.ours.has(key) && moved.theirs.has(key) && anchors.ours.get(key) !== anchors.theirs.get(key);
      const isTheOthersMove = positions.has(key) && !moved[side].has(key);
      if (isTheOthersMove || (placed.has(key) && !isDisputed)) continue;
      placed.add(key);
      following.get(anchor)?.push({ key, only: isDisputed ? side : undefined });
    }
  }
  return [...following].flatMap(([key, slots]) => (key === undefined ? slots : [{ key }, ...slots]));
}

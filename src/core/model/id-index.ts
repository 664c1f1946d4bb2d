export type ById<T> = Pick<ReadonlyMap<string, T>, 'get' | 'has' | 'size'> & {
  keys(): Iterable<string>;
  values(): Iterable<T>;
};

interface Identified {
  readonly id: string;
}

type Likeness<T> = (earlier: T, now: T) => boolean;

/** The ids of the members that are new or were edited. Nothing if one has gone, or changed places with another. */
function editedSince<T extends Identified>(
  earlier: readonly T[],
  members: readonly T[],
  isUnedited: Likeness<T>,
): string[] | undefined {
  const edited: string[] = [];
  let at = 0;
  members.forEach((member) => {
    const old = earlier[at];
    const isKnown = old === member || old?.id === member.id;
    if (isKnown) at++;
    if (!isKnown || !isUnedited(old, member)) edited.push(member.id);
  });
  return at === earlier.length ? edited : undefined;
}

function placesOf(members: readonly Identified[]): Map<string, number> {
  const places = new Map<string, number>();
  members.forEach(({ id }, at) => places.has(id) || places.set(id, at));
  return places;
}

/**
 * Things by id, in their order. A keystroke or a write touches few of them, so the next reading's index takes
 * over this one's table, and its shortlists.
 */
export class IdIndex<T extends Identified> implements ById<T> {
  /** By name: the ids that were picked last time, and those that have been edited since. */
  private readonly shortlists = new Map<string, ReadonlySet<string>>();

  private constructor(
    readonly members: readonly T[],
    private readonly places: ReadonlyMap<string, number>,
  ) {}

  /** Of several with one id, the first counts. */
  static of<T extends Identified>(
    members: readonly T[],
    earlier?: ById<T>,
    isUnedited: Likeness<T> = Object.is,
  ): IdIndex<T> {
    const known = earlier instanceof IdIndex ? (earlier as IdIndex<T>) : undefined;
    const edited = known && editedSince(known.members, members, isUnedited);
    if (!edited) return new IdIndex(members, placesOf(members));
    const index = new IdIndex(
      members,
      known.members.length === members.length ? known.places : placesOf(members),
    );
    if (!index.hasRepeats)
      for (const [name, ids] of known.shortlists) index.shortlists.set(name, new Set([...ids, ...edited]));
    return index;
  }

  get size(): number {
    return this.places.size;
  }

  private get hasRepeats(): boolean {
    return this.size < this.members.length;
  }

  get(id: string): T | undefined {
    const at = this.places.get(id);
    return at === undefined ? undefined : this.members[at];
  }

  has(id: string): boolean {
    return this.places.has(id);
  }

  placeOf(id: string): number | undefined {
    return this.places.get(id);
  }

  keys(): Iterable<string> {
    return this.places.keys();
  }

  values(): readonly T[] {
    return this.hasRepeats ? Array.from(this.places.values(), (at) => this.members[at] as T) : this.members;
  }

  repeatedIds(): Set<string> {
    const repeats = this.hasRepeats ? this.members.filter((member) => this.get(member.id) !== member) : [];
    return new Set(repeats.map(({ id }) => id));
  }

  /**
   * What `pick` makes of all members at first, and in later readings of only those that it picked before or that
   * were edited. So it must not come to want a member because another one was edited or added, unless it finds
   * that member itself.
   */
  shortlist(name: string, pick: (candidates: readonly T[]) => T[]): T[] {
    const known = this.shortlists.get(name);
    const places = known && Uint32Array.from(known, (id) => this.places.get(id) as number).sort();
    const picked = pick(places ? Array.from(places, (at) => this.members[at] as T) : this.members);
    if (!this.hasRepeats) this.shortlists.set(name, new Set(picked.map(({ id }) => id)));
    return picked;
  }

  /** A `shortlist` of the members that pass a test. */
  where(name: string, test: (member: T) => unknown): T[] {
    return this.shortlist(name, (candidates) => candidates.filter(test));
  }
}

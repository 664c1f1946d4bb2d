export type ById<T> = Pick<ReadonlyMap<string, T>, 'get' | 'has' | 'size'> & {
  keys(): Iterable<string>;
  values(): Iterable<T>;
};

export interface Identified {
  readonly id: string;
}

/** Things by id. Of several with one id, the first counts. */
export class IdIndex<T extends Identified> implements ById<T> {
  private readonly places: Map<string, number>;
  /** The places of the others with an id. */
  private readonly repeats: Map<string, number[]>;

  /** Most keystrokes move nothing, so an index can share the tables of one that has the same ids in the same order. */
  constructor(
    readonly members: readonly T[],
    sameIds?: IdIndex<T>,
  ) {
    const places = (this.places = sameIds?.places ?? new Map<string, number>());
    const repeats = (this.repeats = sameIds?.repeats ?? new Map<string, number[]>());
    if (sameIds) return;
    members.forEach(({ id }, at) => {
      if (!places.has(id)) places.set(id, at);
      else if (!repeats.get(id)?.push(at)) repeats.set(id, [at]);
    });
  }

  static of<T extends Identified>(members: readonly T[], earlier: ById<T>): IdIndex<T> {
    const known = earlier instanceof IdIndex ? (earlier as IdIndex<T>) : undefined;
    const isSame =
      known?.members.length === members.length && known.members.every(({ id }, at) => id === members[at]?.id);
    return new IdIndex(members, isSame ? known : undefined);
  }

  get size(): number {
    return this.places.size;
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
    if (this.repeats.size === 0) return this.members;
    return Array.from(this.places.values(), (at) => this.members[at] as T);
  }

  repeatedIds(): Set<string> {
    return new Set(this.repeats.keys());
  }

  /** Every member that has one of these ids, in their own order. */
  among(ids: ReadonlySet<string>): T[] {
    const found: number[] = [];
    for (const id of ids) {
      const at = this.places.get(id);
      if (at !== undefined) found.push(at);
      this.repeats.get(id)?.forEach((other) => found.push(other));
    }
    return found.sort((a, b) => a - b).map((at) => this.members[at] as T);
  }
}

export type ById<T> = Pick<ReadonlyMap<string, T>, 'get' | 'has' | 'size'> & {
  keys(): Iterable<string>;
  values(): Iterable<T>;
};

/** Things by id. Most keystrokes move nothing, so the next reading's index can share this one's table. */
export class IdIndex<T extends { readonly id: string }> implements ById<T> {
  private constructor(
    private readonly members: readonly T[],
    private readonly places: ReadonlyMap<string, number>,
  ) {}

  /** Of several with one id, the first counts. */
  static of<T extends { readonly id: string }>(members: readonly T[], earlier?: ById<T>): IdIndex<T> {
    const known = earlier instanceof IdIndex ? (earlier as IdIndex<T>) : undefined;
    if (
      known?.members.length === members.length &&
      known.members.every(({ id }, at) => id === members[at]?.id)
    )
      return new IdIndex(members, known.places);
    const places = new Map<string, number>();
    members.forEach(({ id }, at) => places.has(id) || places.set(id, at));
    return new IdIndex(members, places);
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

  keys(): Iterable<string> {
    return this.places.keys();
  }

  values(): T[] {
    return Array.from(this.places.values(), (at) => this.members[at] as T);
  }
}

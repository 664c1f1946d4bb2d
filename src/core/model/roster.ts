import { IdIndex, type Identified } from './id-index';

/** Beyond this many edited members, working everything out again costs little more. */
const MOST_EDITS_FOLLOWED = 1000;

export interface Membership<T> {
  isUnedited(earlier: T, now: T): boolean;
  /** The ids that a member names, whether or not any has them. */
  refsOf(member: T): readonly string[];
}

/** By an id, the ids of the members that name it. */
type Referrers = ReadonlyMap<string, readonly string[]>;

interface Difference {
  /** New ones included. */
  readonly edited: readonly string[];
  readonly gone: readonly string[];
}

/** Nothing if members have changed places, an id is repeated, or too much differs. */
function differenceOf<T extends Identified>(
  earlier: IdIndex<T>,
  members: readonly T[],
  kind: Membership<T>,
): Difference | undefined {
  if (earlier.size < earlier.members.length) return undefined;
  const edited: string[] = [];
  const gone: string[] = [];
  let next = 0;
  const skipTo = (place: number): void => {
    while (next < place) gone.push((earlier.members[next++] as T).id);
  };
  for (const member of members) {
    const expected = earlier.members[next];
    const place = expected === member || expected?.id === member.id ? next : earlier.placeOf(member.id);
    if ((place ?? next) < next || edited.length > MOST_EDITS_FOLLOWED) return undefined;
    if (place !== undefined) skipTo(place);
    if (place === undefined || !kind.isUnedited(earlier.members[next++] as T, member)) edited.push(member.id);
  }
  skipTo(earlier.members.length);
  return { edited, gone };
}

/**
 * The tasks of one reading of a board. A keystroke or a write touches few of them, so the next reading takes over
 * what has been found out about the rest.
 */
export class Roster<T extends Identified> extends IdIndex<T> {
  /** By name: the ids that were picked last time, and those that an edit may have affected since. */
  private readonly shortlists = new Map<string, ReadonlySet<string>>();
  private referrers: Referrers | undefined;
  private editedSinceReferrers: ReadonlySet<string> = new Set();
  private recentReferrers: Referrers | undefined;

  constructor(
    members: readonly T[],
    private readonly kind: Membership<T>,
    earlier?: Roster<T>,
  ) {
    const difference = earlier && differenceOf(earlier, members, kind);
    const hasSameIds = difference?.gone.length === 0 && earlier?.members.length === members.length;
    super(members, hasSameIds ? earlier : undefined);
    if (difference && this.size === members.length) this.takeOver(earlier, difference);
  }

  /** In their own order. Some may no longer name it. */
  thatMayName(id: string): T[] {
    const all = (this.referrers ??= this.referrersAmong(this.members));
    const recent = (this.recentReferrers ??= this.referrersAmong(this.among(this.editedSinceReferrers)));
    const ids = (all.get(id) ?? []).concat(recent.get(id) ?? []);
    return ids.length > 0 ? this.among(new Set(ids)) : [];
  }

  /**
   * What `pick` makes of all members at first. In later readings it is given only those that it picked before, that
   * were edited, or that name one which has gone. Any other that it has come to want, it must find itself.
   */
  shortlist(name: string, pick: (candidates: readonly T[]) => T[]): T[] {
    const known = this.shortlists.get(name);
    const picked = pick(known ? this.among(known) : this.members);
    this.shortlists.set(name, new Set(picked.map(({ id }) => id)));
    return picked;
  }

  /** A `shortlist` of the members that pass a test. */
  where(name: string, test: (member: T) => unknown): T[] {
    return this.shortlist(name, (candidates) => candidates.filter(test));
  }

  private takeOver(earlier: Roster<T>, { edited, gone }: Difference): void {
    if (earlier.referrers && earlier.editedSinceReferrers.size <= MOST_EDITS_FOLLOWED) {
      this.referrers = earlier.referrers;
      this.editedSinceReferrers = new Set([...earlier.editedSinceReferrers, ...edited]);
    }
    if (earlier.shortlists.size === 0 || gone.length > MOST_EDITS_FOLLOWED) return;
    const bereft = gone.flatMap((id) => this.thatMayName(id)).map(({ id }) => id);
    for (const [name, ids] of earlier.shortlists)
      this.shortlists.set(name, new Set([...ids, ...edited, ...bereft]));
  }

  private referrersAmong(members: readonly T[]): Referrers {
    const referrers = new Map<string, string[]>();
    for (const member of members)
      for (const ref of this.kind.refsOf(member))
        if (!referrers.get(ref)?.push(member.id)) referrers.set(ref, [member.id]);
    return referrers;
  }
}

import {
  orFailure,
  isRemoteFailure,
  RemoteFailure,
  type Listing,
  type RemoteTicket,
} from '../../../core/model/remotes';
import { DAY_MS, parseTime, utcSeconds } from '../../../core/text/time';
import type { WorkBoard } from '../board';
import { textIn } from '../log/event';
import { timeOf } from '../log/ulid';
import { isEarlier } from './baseline';
import { canRead } from './capabilities';
import type { Connection } from './connection';
import { isGone, wantsTicket, type Standing, type Terms } from './standing';

const EPOCH = utcSeconds(0);

/** What has been learnt from the tracker. */
export class Survey {
  readonly tickets = new Map<string, RemoteTicket>();
  /** Why each missing ticket is missing. */
  readonly gone = new Map<string, string>();
  /** Tickets that could not be read, and why. */
  readonly unread = new Map<string, string>();
  /** Items whose marker has been looked for. */
  readonly searched = new Set<string>();
  /** Items whose push the tracker refused. */
  readonly contested = new Set<string>();
  /** Items whose tickets this sync made. */
  readonly created = new Set<string>();
  /** When each ticket was last read by its key, which unlike a pull cannot trail the tracker. */
  readonly readAt = new Map<string, number>();
  isComplete = false;
  private readonly marked = new Map<string, Set<string>>();

  constructor(
    private readonly connection: Connection,
    private readonly earliest: string,
    public cursor: string | undefined,
  ) {}

  /** Everything that a plan for these items needs. */
  async gather(standings: readonly Standing[], terms: Terms): Promise<void> {
    const live = standings.filter(
      (standing) => !standing.obstacle && (standing.isNamed || !isGone(standing)),
    );
    const isUncertain = ({ key, record }: Standing): boolean =>
      key === undefined && record.attempted_at !== undefined;
    const seeking = live.filter((standing) => wantsTicket(standing, terms) || isUncertain(standing));
    const linked = live.filter(({ key, inScope }) => key !== undefined && inScope);
    await this.pull(terms.scope === 'all');

    // What changed before the cursor, on an item that this clone had not yet met, is in no pull to come.
    const unmet = [
      ...seeking,
      ...linked.filter(({ isTracked, key = '' }) => !isTracked && !this.tickets.has(key)),
    ];
    if (unmet.length > 0 && !this.isComplete) await this.search(unmet);
    const lastAttempt = seeking.reduce(
      (latest, { task, record }) =>
        this.marked.has(task.id) ? latest : Math.max(latest, record.attempted_at ?? 0),
      0,
    );
    if (await this.connection.outwaitLag(lastAttempt)) await this.search(seeking);
    for (const { task } of seeking) this.searched.add(task.id);

    if (linked.some(({ key = '' }) => this.tickets.has(key))) this.connection.hasSucceeded = true;

    const isNeeded = ({ isTracked, isNamed, isLinked, record }: Standing): boolean =>
      !isTracked ||
      isNamed ||
      !isLinked ||
      terms.scope === 'all' ||
      this.isComplete ||
      (terms.policy !== 'report' && !!record.held);
    const ids = new Set(standings.map(({ task }) => task.id));
    const isWanted = (standing: Standing): boolean => {
      const listed = this.tickets.get(standing.key ?? '');
      return standing.hasNews || (listed ? isEarlier(listed.rev, standing.base?.rev) : isNeeded(standing));
    };
    const named = [...terms.keys].filter((key) => !ids.has(key) && !this.tickets.has(key));
    if (canRead(terms.capabilities))
      await this.fetch([...linked.filter(isWanted).flatMap(({ key }) => key ?? []), ...named]);
  }

  async pull(fromTheStart = false): Promise<void> {
    const listing = await (fromTheStart
      ? this.list(undefined, EPOCH)
      : this.list(this.cursor, this.earliest));
    if (!isEarlier(listing?.cursor, this.cursor)) this.cursor = listing?.cursor ?? this.cursor;
    this.isComplete ||= listing?.isComplete === true;
  }

  /** Looks for tickets that another clone is making right now. */
  async glance(): Promise<void> {
    for (const ticket of (await this.connection.tracker.newest?.()) ?? []) this.see(ticket);
  }

  /** Pulls from before these items were made, so as to see any ticket that has their markers. */
  async search(standings: readonly Pick<Standing, 'task'>[]): Promise<void> {
    const oldest = standings.reduce((least, { task }) => Math.min(least, timeOf(task.id) ?? 0), Infinity);
    // A day covers the difference between two clocks.
    await this.list(utcSeconds(Math.max(0, Math.min(oldest, this.connection.now()) - DAY_MS)), this.earliest);
  }

  async fetch(keys: readonly string[]): Promise<void> {
    const unique = [...new Set(keys)];
    for (const [done, key] of unique.entries()) {
      this.connection.progress({ text: 'Reading tickets', done, total: unique.length });
      const ticket = await orFailure(() => this.read(key));
      if (!isRemoteFailure(ticket)) continue;
      this.forget(key);
      if (ticket.kind === 'not-found') this.lose(key, ticket);
      else if (this.connection.endsTheRun(ticket)) throw ticket;
      else this.unread.set(key, ticket.message);
    }
  }

  async read(key: string): Promise<RemoteTicket> {
    const ticket = await this.connection.get(key);
    this.forget(key);
    this.see(ticket);
    this.readAt.set(key, this.connection.now());
    return ticket;
  }

  forget(key: string): void {
    this.tickets.delete(key);
    this.readAt.delete(key);
  }

  lose(key: string, failure: RemoteFailure): void {
    this.forget(key);
    this.gone.set(key, failure.message);
    if (this.gone.size >= 3 && !this.connection.hasSucceeded)
      throw new RemoteFailure(
        'setup',
        'Three tickets are missing and none was found. Is this the right project?',
      );
  }

  see(ticket: RemoteTicket): void {
    if (!isEarlier(ticket.rev, this.tickets.get(ticket.key)?.rev)) this.tickets.set(ticket.key, ticket);
    if (ticket.id !== null)
      this.marked.set(ticket.id, (this.marked.get(ticket.id) ?? new Set<string>()).add(ticket.key));
  }

  /** The tickets that carry an item's marker, oldest first. Every clone must choose the same one. */
  markedWith(id: string): RemoteTicket[] {
    const keys = [...(this.marked.get(id) ?? [])].sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
    return keys.flatMap((key) => this.tickets.get(key) ?? []);
  }

  private async list(cursor: string | undefined, earliest: string): Promise<Listing | undefined> {
    if (!this.connection.capabilities.supports.includes('pull')) return undefined;
    this.connection.progress({ text: 'Reading the tracker' });
    const listing = await this.connection.pull(cursor, earliest);
    for (const ticket of listing.tickets) this.see(ticket);
    return listing;
  }
}

/** Where a first pull starts. */
export function earliestTime({ log }: WorkBoard): string {
  let earliest: string | undefined;
  for (const { entries } of log.files) {
    for (const { event } of entries) {
      const ts = textIn(event.ts);
      if (ts && (earliest === undefined || ts < earliest) && parseTime(ts) !== undefined) earliest = ts;
    }
  }
  return earliest ?? EPOCH;
}

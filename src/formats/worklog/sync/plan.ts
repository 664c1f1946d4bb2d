import type { Change } from '../../../core/model/change';
import type { RemoteTicket } from '../../../core/model/remotes';
import type { WorkBoard } from '../board';
import { textIn, type Fields } from '../log/event';
import { isClosed } from '../log/fold';
import type { EventWriter } from '../log/writer';
import { openConflicts } from '../sections';
import { describeConflict } from '../story';
import { isOpen, ticketOf } from '../task';
import { syncHash } from '../tracker-events';
import { baselineOfFound, confirmed, isEarlier, NO_BASELINE, type Baseline } from './baseline';
import { canRead } from './capabilities';
import { addPulled, addPushed, SYNC_ACTOR } from './events';
import { Merge, quoted } from './merge';
import type { Entry } from './report';
import { formerKeys, isGone, marksOf, wantsTicket, type Standing, type Terms } from './standing';
import type { ItemRecord } from './state';
import type { Survey } from './survey';
import { SYNCED_FIELDS, valueOf } from './values';

/** One item's part in a changeset. */
export interface Job {
  readonly standing: Standing;
  readonly action: 'create' | 'push' | 'close';
  /** The item, and what to send for it. */
  readonly fields: Fields;
  readonly outbound: Fields;
  readonly news: readonly string[];
  /** The ticket as it was planned against. */
  readonly ticket: RemoteTicket | undefined;
  readonly record: ItemRecord;
}

export function entryFor(
  sort: Entry['sort'],
  { task, key }: Standing,
  detail?: string,
  ticket?: Pick<RemoteTicket, 'key' | 'url'>,
): Entry {
  const url = ticket?.url ?? ticketOf(task.item)?.url;
  return { sort, id: task.id, title: task.title, key: ticket?.key ?? key, url, detail };
}

export const describeJob = ({ action, news }: Job): string | undefined =>
  action === 'create' ? undefined : news.join(', ') || undefined;

function describeIngest({ set, add, del }: Merge): string {
  const members = (sign: string, part: typeof add): string[] =>
    Object.entries(part).map(([name, values]) => `${name} ${values.map((value) => sign + value).join(' ')}`);
  const assigned = Object.entries(set).map(([name, value]) => `${name} → ${quoted(value)}`);
  return [...assigned, ...members('+', add), ...members('−', del)].join(', ');
}

/** Works out, without effects, what the log must take in and what the tracker must be sent. */
export class SyncPlan {
  readonly jobs: Job[] = [];
  readonly records = new Map<string, ItemRecord>();
  /** What this plan's events do. */
  readonly happened: Entry[] = [];
  /** What stays as it is, and should be known. */
  readonly standing: Entry[] = [];
  /** The tickets that some item accounts for. */
  readonly claimed = new Set<string>();
  readonly writer: EventWriter;

  constructor(
    private readonly board: WorkBoard,
    standings: readonly Standing[],
    private readonly survey: Survey,
    private readonly terms: Terms,
  ) {
    this.writer = board.writer(SYNC_ACTOR);
    for (const { key } of standings) if (key !== undefined) this.claimed.add(key);
    for (const standing of standings) this.planItem(standing);
  }

  get changes(): Change[] {
    return this.writer.changes;
  }

  private drift(standing: Standing, detail: string, ticket?: RemoteTicket): void {
    this.standing.push(entryFor('drift', standing, detail, ticket));
  }

  private planItem(standing: Standing): void {
    const { task, key, obstacle, disowned, inScope } = standing;
    if (obstacle) return void (isOpen(task) && this.drift(standing, `not synced, because ${obstacle}`));
    const marked = this.survey.markedWith(task.id).filter((ticket) => !disowned.includes(ticket.key));
    const found = key === undefined ? marked.find((ticket) => !this.claimed.has(ticket.key)) : undefined;
    const ticket = found ?? this.survey.tickets.get(key ?? '');
    for (const twin of marked) {
      if (
        twin === ticket ||
        isClosed(twin.fields.status) ||
        formerKeys(this.board, task.item).includes(twin.key)
      )
        continue;
      const advice = 'close it once the logs of all clones are merged';
      this.drift(standing, `this ticket duplicates ${ticket?.key ?? key}; ${advice}`, twin);
    }
    if (key === undefined && !found) this.planCreate(standing);
    else if (inScope || found) this.planLinked(standing, ticket);
    else if (ticket && ticket.fields.status !== undefined && !isClosed(ticket.fields.status))
      this.drift(standing, `it is open on the tracker but was closed here long ago; sync with --keys ${key}`);
    if (!isOpen(task)) return;
    for (const name of SYNCED_FIELDS) {
      if (
        this.terms.capabilities.fields[name] === 'unsupported' &&
        valueOf(name, task.item.fields[name]).length > 0
      )
        this.drift(standing, `the tracker does not support ${name}`);
    }
  }

  private planCreate(standing: Standing): void {
    const { task, record } = standing;
    if (!this.survey.searched.has(task.id)) return;
    // The search found nothing, so an earlier attempt made nothing.
    if (!wantsTicket(standing, this.terms))
      return void (record.attempted_at && this.records.set(task.id, {}));
    const { fields } = task.item;
    const start = { system: this.terms.capabilities.system, marks: marksOf(task.item) };
    this.jobs.push({
      standing,
      action: 'create',
      fields,
      outbound: fields,
      news: SYNCED_FIELDS,
      ticket: undefined,
      record: start,
    });
  }

  /** Why a ticket cannot be taken for this item's. */
  private doubtAbout({ task }: Standing, ticket: RemoteTicket): string | undefined {
    if (ticket.id !== null)
      return ticket.id === task.id
        ? undefined
        : this.board.find(ticket.id) && `its ticket has the marker of ${ticket.id}`;
    const linked = ticketOf(task.item)?.url;
    return linked && ticket.url && linked !== ticket.url
      ? `its link is to ${linked}, not to ${ticket.url}`
      : undefined;
  }

  private planLinked(standing: Standing, seen: RemoteTicket | undefined): void {
    const { task, record, key = seen?.key ?? '' } = standing;
    // A search index may still show the ticket as it was before our own write.
    const ticket =
      seen && (this.survey.readAt.has(key) || !isEarlier(seen.rev, standing.base?.rev)) ? seen : undefined;
    const loss = this.survey.gone.get(key);
    if (loss !== undefined) this.records.set(task.id, { ...record, last_pushed_key: key, gone_key: key });
    if (loss !== undefined || (isGone(standing) && !ticket))
      return this.drift(standing, `${loss ?? 'Its ticket is gone.'} Unlink the item to give it a new one`);
    const doubt = ticket && this.doubtAbout(standing, ticket);
    if (doubt) return this.drift(standing, `not synced, because ${doubt}`);
    if (ticket || (!canRead(this.terms.capabilities) && (standing.hasNews || !standing.base)))
      return this.reconcile(standing, key, ticket);
    const unread = this.survey.unread.get(key);
    if (unread) this.standing.push(entryFor('failed', standing, unread));
    else if (standing.hasNews && this.mayPush(standing))
      this.standing.push(entryFor('deferred', standing, 'it changed during the sync'));
    this.conclude(standing, record, []);
  }

  private mayPush({ task }: Standing): boolean {
    return this.terms.pushes && (this.terms.only?.has(task.id) ?? true);
  }

  private baseFor({ task, base, record, isLinked }: Standing, ticket: RemoteTicket | undefined): Baseline {
    if (!ticket) return base ?? NO_BASELINE;
    if (base) return base === record.agreed ? confirmed(this.board.host, base, ticket) : base;
    return isLinked || ticket.id === null ? NO_BASELINE : baselineOfFound(this.board, task.item, ticket);
  }

  private reconcile(standing: Standing, key: string, ticket: RemoteTicket | undefined): void {
    const { board, writer, terms } = this;
    const { task, record: old } = standing;
    const { system } = terms.capabilities;
    const base = this.baseFor(standing, ticket);
    let merge = new Merge(board, task, base, ticket, terms);
    if (this.survey.contested.has(task.id) && !merge.hasIngest && merge.disputes.length === 0)
      merge = new Merge(board, task, base, ticket, terms, true);
    if (!terms.pulls && (merge.hasIngest || merge.disputes.length > 0)) {
      this.standing.push(
        entryFor('deferred', standing, 'it changed on the tracker, and must be pulled first', ticket),
      );
      return this.conclude(standing, old, []);
    }
    const ingest =
      ticket && merge.hasIngest ? addPulled(board, writer, task.item, system, ticket, merge) : undefined;
    if (ingest) this.happened.push(entryFor('pull', standing, describeIngest(merge), ticket));
    const conflicts = merge.disputes.map((dispute) =>
      writer.add(task.id, 'conflict', { set: { ...dispute } }),
    );
    for (const detail of merge.overruled) this.happened.push(entryFor('drift', standing, detail, ticket));

    const { fields, news } = merge;
    const staysOpen = !isClosed(merge.kept.status ?? fields.status);
    const isClosing =
      !staysOpen && (old.closing ?? (news.includes('status') && !isClosed(ticket?.fields.status)));
    const isAgreed = news.length + merge.held.length + Object.keys(merge.kept).length === 0;
    const record: ItemRecord = {
      system,
      last_pushed_key: key,
      last_pushed_hash: isAgreed ? syncHash(board.host, fields) : old.last_pushed_hash,
      last_remote_rev: merge.base.rev,
      url: ticket?.url ?? old.url ?? ticketOf(task.item)?.url,
      agreed: merge.base,
      marks: marksOf(task.item, { ingest, conflict: conflicts.at(-1) }),
      held: merge.held.length > 0 ? merge.held : undefined,
      drift: merge.drift.length > 0 ? merge.drift : undefined,
      closing: isClosing ? old.closing : undefined,
      unlogged: old.unlogged,
    };
    this.conclude(standing, record, [...Object.keys(merge.set), ...merge.disputes.map(({ field }) => field)]);
    for (const set of merge.disputes)
      this.standing.push(
        entryFor(
          'conflict',
          standing,
          describeConflict({ ev: '', op: '', item: '', set: { ...set } }),
          ticket,
        ),
      );
    // A ticket that was linked by hand or adopted gets its marker, once.
    const lacksMarker = ticket?.id === null && !(standing.isTracked && old.last_pushed_hash);
    if (!this.mayPush(standing) || !(news.length > 0 || isClosing || lacksMarker)) return;
    const outbound = { ...fields, ...merge.kept };
    this.jobs.push({
      standing,
      action: isClosing ? 'close' : 'push',
      fields,
      outbound,
      news,
      ticket,
      record: this.records.get(task.id) ?? record,
    });
  }

  /** Logs a link that is due, keeps the record, and reports what stays open apart from `superseded`. */
  private conclude(standing: Standing, record: ItemRecord, superseded: readonly string[]): void {
    const { task, isLinked } = standing;
    const ticket = { key: record.last_pushed_key ?? standing.key ?? '', url: textIn(record.url) };
    if (record.last_pushed_key !== undefined && (record.unlogged || !isLinked)) {
      addPushed(this.board, this.writer, task.id, isLinked ? record : { ...record, unlogged: 'link' });
      if (!isLinked && !this.survey.created.has(task.id))
        this.happened.push(entryFor('link', standing, undefined, ticket));
    }
    if (record !== standing.record || record.unlogged)
      this.records.set(task.id, { ...record, unlogged: undefined });
    for (const detail of record.drift ?? []) this.standing.push(entryFor('drift', standing, detail, ticket));
    for (const event of openConflicts(task)) {
      if (!superseded.includes(String(event.set?.field)))
        this.standing.push(entryFor('conflict', standing, describeConflict(event)));
    }
  }
}

import { BoardError, orRefusal } from '../../../core/model/errors';
import type { RemoteTicket } from '../../../core/model/remotes';
import { shorten } from '../../../core/text/words';
import type { WorkBoard } from '../board';
import { MAX_BODY_BYTES, REQUIRED_FIELDS, valueProblem } from '../fields';
import { canonicalJson, isStrings, spell, type Fields } from '../log/event';
import { MAX_EVENT_BYTES } from '../log/writer';
import { openConflicts } from '../sections';
import type { WorkTask } from '../task';
import type { Dispute } from '../tracker-events';
import { byteLength, checkTogether } from '../values';
import { baselineOf, bothSides, type Baseline } from './baseline';
import type { Terms } from './standing';
import {
  agrees,
  digestOf,
  fieldsFor,
  isBlank,
  isSame,
  membersOf,
  PUSH_ONLY_FIELDS,
  SET_FIELDS,
  UNKNOWN,
  valueOf,
  type Value,
} from './values';

/** An event's envelope takes the rest. */
const PAYLOAD_BYTES = MAX_EVENT_BYTES - 400;

export const quoted = (value: unknown): string =>
  value === null || spell(value) === '' ? 'nothing' : `"${shorten(spell(value), 60)}"`;

const without = (members: readonly string[], others: readonly string[]): string[] =>
  members.filter((member) => !others.includes(member));

/** Compares an item and its ticket, field by field, with how they last agreed. */
export class Merge {
  /** The tracker's changes. */
  readonly set: Record<string, unknown> = {};
  readonly add: Record<string, string[]> = {};
  readonly del: Record<string, string[]> = {};
  readonly disputes: Dispute[] = [];
  /** Our changes. */
  readonly news: string[] = [];
  /** The item once the tracker's changes are in. */
  readonly fields: Record<string, unknown>;
  /** What to send in place of the item's own values, so that a push leaves those fields as they are. */
  readonly kept: Record<string, unknown> = {};
  readonly held: string[] = [];
  /** Differences that stay. */
  readonly drift: string[] = [];
  /** Values that a policy set aside. */
  readonly overruled: string[] = [];
  /** As it will be once the tracker's changes are in, and before ours are out. */
  readonly base: Baseline;
  private readonly local: Record<string, Value>;
  private readonly remote: Record<string, Value>;

  /** `isContested`: the tracker refused our changes, so they count as changed on both sides. */
  constructor(
    private readonly board: WorkBoard,
    private readonly task: WorkTask,
    private readonly before: Baseline,
    private readonly ticket: RemoteTicket | undefined,
    private readonly terms: Terms,
    private readonly isContested = false,
  ) {
    this.fields = { ...task.item.fields };
    [this.local, this.remote] = bothSides(before);
    const open = new Map(openConflicts(task).map(({ set }) => [set?.field, set ?? {}]));
    // The body goes last, since it gets the room that the other fields leave in the event.
    for (const field of fieldsFor(terms.capabilities).sort(
      (a, b) => Number(a === 'body') - Number(b === 'body'),
    )) {
      const dispute = open.get(field);
      if (dispute) this.mergeDisputed(field, dispute);
      else if (ticket?.fields[field] === undefined) this.pushIfChanged(field);
      else if (SET_FIELDS.includes(field)) this.mergeSet(field);
      else this.mergeText(field);
    }
    const unconfirmed = ticket ? [] : before.unconfirmed;
    this.base = baselineOf(this.local, this.remote, ticket?.rev ?? before.rev, unconfirmed);
  }

  get hasIngest(): boolean {
    return [this.set, this.add, this.del].some((part) => Object.keys(part).length > 0);
  }

  private ours = (field: string): Value => valueOf(field, this.task.item.fields[field]);
  private theirs = (field: string): Value => valueOf(field, this.ticket?.fields[field]);
  private digest = (value: Value): Value => digestOf(this.board.host, value);
  private changedHere = (field: string): boolean => !isSame(this.digest(this.ours(field)), this.local[field]);

  private pushIfChanged(field: string): void {
    if (this.local[field] === UNKNOWN)
      this.agree(field, this.ticket ? this.ours(field) : '', this.ticket ? this.ours(field) : '');
    if (this.changedHere(field)) this.news.push(field);
  }

  private agree(field: string, local: Value, remote: Value): void {
    [this.local[field], this.remote[field]] = [this.digest(local), this.digest(remote)];
  }

  private keepTheirs(field: string): void {
    this.kept[field] = this.ticket?.fields[field];
  }

  private mergeText(field: string): void {
    const [ours, theirs] = [this.ours(field), this.theirs(field)];
    const { capabilities, policy } = this.terms;
    // With no baseline, a value on one side only can be taken without loss.
    if (this.local[field] === UNKNOWN && (isBlank(field, theirs) || ours === '')) {
      const blank = isBlank(field, theirs) ? theirs : '';
      this.agree(field, blank, blank);
    }
    if (this.before.unconfirmed?.includes(field) && isBlank(field, theirs)) this.remote[field] = theirs;
    const changedHere = this.changedHere(field);
    const changedThere =
      !isSame(this.digest(theirs), this.remote[field]) || (changedHere && this.isContested);
    if (agrees(field, ours, theirs, capabilities)) {
      // A tracker may yet be able to tell cancelled from done.
      if (field === 'status' && ours !== theirs && changedHere && !changedThere) this.news.push(field);
      else this.agree(field, ours, theirs);
    } else if (changedHere && (!changedThere || PUSH_ONLY_FIELDS.includes(field))) {
      this.news.push(field);
    } else if (!changedThere || PUSH_ONLY_FIELDS.includes(field)) {
      this.drift.push(`${field} is ${quoted(ours)} here and ${quoted(theirs)} on the tracker`);
    } else if (!changedHere || policy === 'remote-wins') {
      if (this.take(field, theirs) && changedHere)
        this.overruled.push(`the tracker's ${field} replaced ${quoted(ours)}`);
    } else if (policy === 'local-wins') {
      this.agree(field, theirs, theirs);
      this.news.push(field);
      this.overruled.push(`our ${field} replaces the tracker's ${quoted(theirs)}`);
    } else {
      this.dispute(field, String(ours), theirs);
    }
  }

  private mergeDisputed(field: string, dispute: Fields): void {
    if (this.ticket?.fields[field] === undefined) {
      this.kept[field] = SET_FIELDS.includes(field) ? this.remote[field] : dispute.remote;
      return;
    }
    this.keepTheirs(field);
    if (SET_FIELDS.includes(field)) return;
    const theirs = this.theirs(field);
    if (theirs === valueOf(field, dispute.remote)) this.agree(field, theirs, theirs);
    else if (theirs === valueOf(field, dispute.local)) this.take(field, theirs);
    else this.dispute(field, spell(dispute.local ?? ''), theirs);
  }

  /** Each side's additions and removals hold, so sets never conflict. */
  private mergeSet(field: string): void {
    const [ours, theirs] = [membersOf(this.ours(field)), membersOf(this.theirs(field))];
    const shown = membersOf(this.remote[field]);
    const isUsable = (member: string): boolean => field === 'labels' || this.board.find(member) !== undefined;
    const added = without(theirs, shown).filter(isUsable);
    const removed = this.before.unconfirmed?.includes(field) ? [] : without(shown, theirs);
    const withTheirs = (members: readonly string[]): readonly string[] =>
      membersOf(valueOf(field, [...without(members, removed), ...added]));
    const [merged, agreed] = [withTheirs(ours), withTheirs(membersOf(this.local[field]))];
    if (canonicalJson([this.set, added, removed]).length > PAYLOAD_BYTES / 2)
      return this.hold(field, `the tracker's ${field} are too many for an event`);
    if (without(merged, ours).length > 0) this.add[field] = without(merged, ours);
    if (without(ours, merged).length > 0) this.del[field] = without(ours, merged);
    if (!isSame(merged, ours)) this.fields[field] = merged;
    this.agree(
      field,
      agreed,
      theirs.filter((member) => isUsable(member) || shown.includes(member)),
    );
    if (!isSame(merged, agreed)) this.news.push(field);
    // Removals and the tracker's own members aside, a push offers it every member again.
    const offered = valueOf(field, [...without(theirs, without(agreed, merged)), ...merged]);
    if (!isSame(offered, merged)) this.kept[field] = offered;
    const lacking = without(agreed, theirs).filter((member) => merged.includes(member));
    if (lacking.length > 0) this.drift.push(`the tracker lacks the ${field} ${quoted(lacking)}`);
  }

  private hold(field: string, why: string): void {
    this.keepTheirs(field);
    this.held.push(field);
    this.drift.push(`${why}, so neither side's ${field} is synced`);
  }

  private objectionTo(field: string, value: Value): string | undefined {
    const raw = this.ticket?.fields[field];
    if (raw !== null && typeof raw !== 'string' && !isStrings(raw)) return 'is not text';
    if (value === '') return REQUIRED_FIELDS.has(field) ? 'is empty' : undefined;
    const size = canonicalJson([this.set, this.add, this.del, value]).length;
    if (size > PAYLOAD_BYTES || byteLength(String(value)) > MAX_BODY_BYTES) return 'is too long for an event';
    if (field === 'parent' && !this.board.find(String(value)))
      return `names ${quoted(value)}, which is not in this log`;
    const refusal = orRefusal(() => checkTogether(this.board, this.task.id, this.fields, { [field]: value }));
    if (refusal instanceof BoardError) return `is not allowed here (${refusal.message})`;
    const problem = valueProblem(field, value);
    return problem && `is ${quoted(value)}, and ${problem}`;
  }

  private take(field: string, value: Value): boolean {
    const objection = this.objectionTo(field, value);
    if (objection) this.hold(field, `the tracker's ${field} ${objection}`);
    else {
      this.set[field] = this.fields[field] = value || null;
      this.agree(field, value, value);
    }
    return !objection;
  }

  private dispute(field: string, local: string, theirs: Value): void {
    const dispute = { field, local, remote: String(theirs), remote_rev: this.ticket?.rev ?? '' };
    // A conflict with a shortened value would, once resolved, push that over the whole.
    const objection =
      this.objectionTo(field, theirs) ??
      (canonicalJson(dispute).length > PAYLOAD_BYTES ? 'and ours are too long for one event' : undefined);
    if (objection) return this.hold(field, `both sides changed, and the tracker's ${field} ${objection}`);
    this.disputes.push(dispute);
    this.keepTheirs(field);
    // Whichever value the user then chooses counts as a change from the tracker's.
    this.agree(field, theirs, theirs);
  }
}

import type { Change } from '../../../core/model/change';
import type { WorkBoard } from '../board';
import { textIn, type LogEvent, type Members } from '../log/event';
import { assignmentsOf, cutoffOf, foldItem, names } from '../log/fold';
import { isDerived } from '../log/history';
import type { Item } from '../log/log';
import type { Entry } from '../log/log-file';
import { ascending } from '../log/ulid';
import { gitPast, UNCOMMITTED, type GitPast, type Sighting } from './git-past';

// A snapshot by another tool keeps no record of what went into it. Git does: it can only have folded the
// events of earlier commits.

export interface LostEvent {
  readonly event: LogEvent;
  /** The part of it that no later event has overwritten. */
  readonly remainder: LogEvent;
}

export interface Verdict {
  readonly item: Item;
  readonly lost: readonly LostEvent[];
  /** Git cannot tell whether some of the item's ignored lines were folded. */
  readonly isUnsure: boolean;
}

interface Snapshot extends Sighting {
  readonly cutoff: string;
  /** The earliest commit that has it. */
  readonly commit: string;
}

const isOurs = ({ event }: Sighting): boolean => typeof event.history === 'string';
const originalId = (event: LogEvent): string => textIn(event.rescued_from) ?? event.ev;
const writesStatus = (event: LogEvent): boolean =>
  event.op === 'close' || event.op === 'reopen' || names(event, 'status');

/** Re-issued whole, an old event would undo the newer ones that it now sorts after. */
function remainderOf(event: LogEvent, later: readonly LogEvent[]): LogEvent | undefined {
  if (event.op === 'conflict')
    return later.some((other) => names(other, event.set?.field)) ? undefined : event;
  const isStatusStale = later.some(writesStatus);
  const isStale = (name: string): boolean =>
    name === 'type' ||
    (name === 'status' && isStatusStale) ||
    later.some((other) => names(other, name) || (name === 'resolution' && other.op === 'reopen'));
  const members = (part: Members | null | undefined): Members | undefined => {
    const kept = Object.entries(part ?? {}).map(([name, values]): [string, string[]] => {
      const decides = (other: LogEvent, value: string): boolean =>
        Object.hasOwn(other.set ?? {}, name) ||
        [other.add, other.del].some(
          (theirs) => theirs && Object.hasOwn(theirs, name) && theirs[name]?.includes(value),
        );
      return [name, values.filter((value) => !later.some((other) => decides(other, value)))];
    });
    const filled = kept.filter(([, values]) => values.length > 0);
    return filled.length > 0 ? Object.fromEntries(filled) : undefined;
  };
  const set = Object.fromEntries(Object.entries(assignmentsOf(event)).filter(([name]) => !isStale(name)));
  const [add, del] = [members(event.add), members(event.del)];
  const movesStatus = (event.op === 'close' || event.op === 'reopen') && !isStatusStale;
  if (!movesStatus && Object.keys(set).length === 0 && !add && !del && !event.note) return undefined;
  return { ...event, op: movesStatus || event.op === 'link' ? event.op : 'update', set, add, del };
}

/** The snapshot in force, then the one that it was folded from, and so on back. */
function lineageOf(base: Snapshot, snapshots: readonly Snapshot[], past: GitPast): Snapshot[] {
  const lineage = [base];
  let last = base;
  const byRank = snapshots.toSorted(
    (a, b) => ascending(b.cutoff, a.cutoff) || ascending(b.event.ev, a.event.ev),
  );
  for (const earlier of byRank) {
    // Our own compactor looks through its earlier snapshots to the events behind them.
    if (past.precedes(earlier.commit, last.commit) && !(isOurs(last) && isOurs(earlier)))
      lineage.push((last = earlier));
  }
  return lineage;
}

function judge(item: Item, inputs: readonly Entry[], base: Entry, cutoff: string, past: GitPast): Verdict {
  const known = new Map(past.byItem.get(item.id));
  for (const { event } of inputs)
    if (!known.has(event.ev)) known.set(event.ev, { event, commits: [UNCOMMITTED] });
  const snapshots = [...known.values()]
    .filter(({ event }) => event.op === 'snapshot')
    .map((sighting) => ({
      ...sighting,
      cutoff: sighting.event.ev === base.event.ev ? cutoff : cutoffOf(sighting.event, past.watermarks),
      commit: sighting.commits.reduce((first, commit) => (past.precedes(commit, first) ? commit : first)),
    }));
  const inForce = snapshots.find(({ event }) => event.ev === base.event.ev);
  const lineage = inForce ? lineageOf(inForce, snapshots, past) : [];
  const events = [...known.values()].filter(
    (sighting) => sighting.event.op !== 'snapshot' && !isOurs(sighting),
  );
  const present = new Set(inputs.map(({ event }) => event.ev));
  const rescued = new Set(events.map(({ event }) => event.rescued_from));
  const lost: LostEvent[] = [];
  const wasBefore = ({ commits }: Sighting, { commit }: Snapshot): boolean =>
    commits.some((own) => past.precedes(own, commit));
  // A rival that came with the snapshot in force, as in an imported log, has no events to judge it by.
  let isUnsure = snapshots.some(
    (other) => other !== inForce && present.has(other.event.ev) && other.commit === inForce?.commit,
  );
  for (const sighting of events.sort((a, b) => ascending(a.event.ev, b.event.ev))) {
    const { event, commits } = sighting;
    const first = lineage.findLast((snapshot) => snapshot.cutoff >= event.ev);
    if (event.ev > cutoff || !first || wasBefore(sighting, first) || rescued.has(event.ev)) continue;
    // An event that left the log without any compaction was taken back on purpose.
    if (!present.has(event.ev) && !snapshots.some((snapshot) => wasBefore(sighting, snapshot))) continue;
    if (past.isShallow || commits.includes(first.commit)) {
      isUnsure ||= present.has(event.ev);
      continue;
    }
    const later = events.map((other) => other.event).filter((other) => originalId(other) > originalId(event));
    const remainder = remainderOf(
      event,
      later.filter((other) => other.op !== 'conflict'),
    );
    if (remainder) lost.push({ event, remainder });
  }
  return { item, lost, isUnsure };
}

/** Judges the items that ignore lines because of a snapshot which history cannot replace. */
export function judgeCoveredItems(board: WorkBoard): Verdict[] {
  const covered = board.log.items.where('covered', ({ applied, inputs }) => applied.length < inputs.length);
  const past = covered.length > 0 ? gitPast(board.host, board.location.path) : undefined;
  return covered.map((item) =>
    past && item.base
      ? judge(item, item.inputs, item.base, item.cutoff, past)
      : { item, lost: [], isUnsure: true },
  );
}

/** Judges every item that rests on such a snapshot, which also finds events that have since left the logs. */
export function judgeAllItems({ log }: WorkBoard, past: GitPast): Verdict[] {
  return log.items.values().flatMap((item) => {
    const { watermarks } = log.grouped;
    const unfolded = item.entries.some(isDerived)
      ? log.history.unfold(item.entries, watermarks)
      : { entries: item.entries, watermarks };
    const { base, cutoff } = foldItem(unfolded.entries, unfolded.watermarks);
    return base ? judge(item, unfolded.entries, base, cutoff, past) : [];
  });
}

export function reissue(board: WorkBoard, verdicts: readonly Verdict[]): Change[] {
  const writer = board.writer();
  for (const { item, lost } of verdicts)
    for (const { event, remainder } of lost)
      writer.add(item.id, remainder.op, { ...remainder, ev: undefined, rescued_from: event.ev });
  return writer.changes;
}

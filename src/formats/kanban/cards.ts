import type { Status } from '../../core/model/board';
import type { Lane as LaneDetails } from '../../core/model/cards';
import type { Host } from '../../core/model/host';
import type { Claim, Dependency, State, Task } from '../../core/model/task';
import { laneStates } from './lane-states';
import { titleOf, type Item } from './tree';
import { integerOf, nameOf, rankOf, subkey, textOfValue, timeOf } from './values';

export type Lane = Status & LaneDetails;

export interface Card extends Task {
  readonly item: Item;
  /** Absent in the trash. */
  readonly lane: Lane | undefined;
  state: State | null;
  dependencies: readonly Dependency[];
}

const NO_DEPENDENCIES: readonly Dependency[] = [];

/** Lanes as statuses. A title that an earlier lane has is numbered, because a status must be one column. */
export function lanesOf(items: readonly Item[], host: Host): Lane[] {
  const stateOf = laneStates(host);
  const titles = new Set(items.map(titleOf));
  const counts = new Map<string, number>();
  return items.map((item) => {
    const { id, index } = item;
    const title = titleOf(item);
    let count = (counts.get(title) ?? 0) + 1;
    while (count > 1 && titles.has(`${title} (${count})`)) count++;
    counts.set(title, count);
    return {
      name: count === 1 ? title : `${title} (${count})`,
      state: stateOf(title),
      id,
      title,
      file: index.path,
      width: Math.max(1, integerOf(index.value('width')) ?? 1),
      collapsed: index.line('collapsed')?.toLowerCase() === 'true',
      description: index.body(),
      ...index.look(),
    };
  });
}

/** The `claimed` key, whether or not its time has run out. */
export function leaseOf({ index: { claimed } }: Item): Claim | undefined {
  const by = claimed === undefined ? undefined : nameOf(subkey(claimed, 'by') ?? claimed);
  return by === undefined ? undefined : { by, until: timeOf(subkey(claimed, 'until')) };
}

/** The card's state, but for its dependencies. */
function stateIn(lane: Lane, lease: Claim | undefined, isLive: boolean, isWaiting: boolean): State | null {
  if (lane.state === 'done' || lane.state === 'dropped') return lane.state;
  if (isLive) return 'active';
  if (isWaiting) return 'waiting';
  // A lease that ran out gives the work back, although the card is still where the claim put it.
  return lane.state === 'active' && lease ? 'ready' : lane.state;
}

export function cardOf(item: Item, lane: Lane | undefined, now: number): Card {
  const { index } = item;
  const { waiting, priority } = index;
  const lease = leaseOf(item);
  const isLive = lease !== undefined && (lease.until ?? Infinity) > now;
  const state = lane ? stateIn(lane, lease, isLive, waiting !== undefined) : null;
  const person = waiting === undefined ? undefined : (nameOf(subkey(waiting, 'for')) ?? textOfValue(waiting));
  return {
    id: item.id,
    title: titleOf(item),
    status: lane?.name ?? 'Trash',
    state,
    file: index.path,
    span: { start: 0, end: index.text.length },
    line: 1,
    dependencies: NO_DEPENDENCIES,
    labels: index.labelNames,
    claim: isLive && state === 'active' ? lease : undefined,
    priority: priority?.text,
    rank: rankOf(priority),
    waitingOn: state === 'waiting' ? (person ?? (waiting === undefined ? lane?.name : 'someone')) : undefined,
    shelf: lane ? undefined : 'trashed',
    item,
    lane,
  };
}

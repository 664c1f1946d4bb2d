import type { Status } from '../../core/model/board';
import type { Lane as LaneDetails } from '../../core/model/cards';
import type { Host } from '../../core/model/host';
import type { Claim, Dependency, State, Task } from '../../core/model/task';
import type { Span } from '../../core/text/edits';
import { laneStates } from './lane-states';
import { titleOf } from './node';
import type { Item } from './tree';
import { integerOf, NOT_IN, subkey } from './values';

export type Lane = Status & LaneDetails;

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

/** The card's state, but for its dependencies. */
function stateIn(lane: Lane, lease: Claim | undefined, isLive: boolean, isWaiting: boolean): State | null {
  if (lane.state === 'done' || lane.state === 'dropped') return lane.state;
  if (isLive) return 'active';
  if (isWaiting) return 'waiting';
  // A lease that ran out gives the work back, although the card is still where the claim put it.
  return lane.state === 'active' && lease ? 'ready' : lane.state;
}

/** Relations are files of their own, which many commands never need, so they are read on first use. */
export class Card implements Task {
  readonly id: string;
  readonly title: string;
  readonly status: string;
  readonly file: string;
  readonly line = 1;
  readonly labels: readonly string[];
  readonly claim: Claim | undefined;
  readonly priority: string | undefined;
  readonly rank: number;
  readonly waitingOn: string | undefined;
  readonly shelf: 'trashed' | undefined;
  readonly ownState: State | null;
  private known: readonly Dependency[] | undefined = undefined;

  /** `lane` is absent in the trash. */
  constructor(
    readonly item: Item,
    readonly lane: Lane | undefined,
    now: number,
    private readonly dependenciesOf: (card: Card) => readonly Dependency[],
  ) {
    const { index } = item;
    const { lease: written, awaited, labelNames, priority, rank } = index.traits;
    const lease = written && lane && subkey(index.value('claimed'), NOT_IN) === lane.id ? undefined : written;
    const isLive = lease !== undefined && (lease.until ?? Infinity) > now;
    const state = lane ? stateIn(lane, lease, isLive, awaited !== undefined) : null;
    this.id = item.id;
    this.title = titleOf(item);
    this.status = lane?.name ?? 'Trash';
    this.file = index.path;
    this.labels = labelNames;
    this.claim = isLive && state === 'active' ? lease : undefined;
    this.priority = priority;
    this.rank = rank;
    this.waitingOn = state === 'waiting' ? (awaited ?? this.status) : undefined;
    this.shelf = lane ? undefined : 'trashed';
    this.ownState = state;
  }

  get span(): Span {
    return { start: 0, end: this.item.index.text.length };
  }

  get dependencies(): readonly Dependency[] {
    return (this.known ??= this.lane ? this.dependenciesOf(this) : []);
  }

  get state(): State | null {
    const isOpen = this.ownState === 'ready' || this.ownState === null;
    return isOpen && this.dependencies.some(({ reason }) => reason !== null) ? 'blocked' : this.ownState;
  }
}

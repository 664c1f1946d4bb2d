import { stateOfOpenTask } from '../../core/graph/readiness';
import type { Claim, Dependency, State, Task } from '../../core/model/task';
import type { Span } from '../../core/text/edits';
import { isRecord } from '../../core/text/yaml/mapping';
import { PRIORITIES, STATUSES } from './fields';
import { stringsIn, textIn } from './log/event';
import { isClosed } from './log/fold';
import type { Item, Log } from './log/log';
import type { Entry } from './log/log-file';
import { timeOf } from './log/ulid';
import { lastStatusChange } from './status-change';

const NONE: readonly never[] = [];
const STATE_BY_STATUS = new Map(STATUSES.map(({ name, state }) => [name, state]));
/** One for each priority, and one for items without. */
export const BANDS = PRIORITIES.length + 1;
/** No board has this many epics. */
const EPIC_PLACES = 1_000_000;

/** Where a task stands among the others. */
export interface Place {
  children: WorkTask[] | undefined;
  epic: WorkTask | undefined;
  /** Of an outermost epic, among those. */
  order: number | undefined;
}

/** What a task needs of its board. */
export interface Relatives {
  readonly log: Log;
  find(id: string): WorkTask | undefined;
  readonly dependencyOn: (ref: string) => Dependency;
  /** Fills in, once, the `place` of every task that is an epic or has a parent or a child. */
  readonly arrange: () => void;
}

/** Whatever involves other tasks is worked out on first use, since most commands are about one. */
export class WorkTask implements Task {
  readonly id: string;
  readonly status: string;
  place: Place | undefined = undefined;
  readonly ownState: State | null;
  private judged: readonly Dependency[] | undefined = undefined;
  private ranked: number | undefined = undefined;

  constructor(
    private readonly relatives: Relatives,
    readonly item: Item,
    /** The line that stands for it: its snapshot, or else its `create`. */
    readonly origin: Entry,
  ) {
    this.id = item.id;
    this.status = textIn(item.fields.status) ?? '';
    this.ownState = STATE_BY_STATUS.get(this.status) ?? null;
  }

  get title(): string {
    return textIn(this.item.fields.title) ?? this.id;
  }

  get file(): string {
    return this.origin.file;
  }

  get span(): Span {
    const { start, end } = this.relatives.log.placeOf(this.origin);
    return { start, end };
  }

  get line(): number {
    return this.relatives.log.placeOf(this.origin).line;
  }

  get labels(): readonly string[] {
    return stringsIn(this.item.fields.labels);
  }

  get priority(): string | undefined {
    return textIn(this.item.fields.priority);
  }

  get parent(): string | undefined {
    return textIn(this.item.fields.parent);
  }

  get state(): State | null {
    return this.ownState === 'ready' ? stateOfOpenTask(this.dependencies) : this.ownState;
  }

  get dependencies(): readonly Dependency[] {
    if (this.judged) return this.judged;
    const refs = stringsIn(this.item.fields.depends_on);
    return (this.judged = refs.length > 0 ? refs.map(this.relatives.dependencyOn) : NONE);
  }

  get claim(): Claim | undefined {
    const by = this.ownState === 'active' ? textIn(this.item.fields.assignee) : undefined;
    if (by === undefined) return undefined;
    const change = lastStatusChange(this.item);
    return { by, since: change && timeOf(change.ev) };
  }

  get waitingOn(): string | undefined {
    if (this.ownState !== 'waiting') return undefined;
    return lastStatusChange(this.item)?.note ?? 'marked as blocked';
  }

  /** The task that `parent` names. */
  get above(): WorkTask | undefined {
    const { parent } = this;
    return parent === undefined ? undefined : this.relatives.find(parent);
  }

  get children(): readonly WorkTask[] | undefined {
    return this.arranged()?.children;
  }

  /** The outermost epic that holds it, or itself if it is that epic. */
  get epic(): WorkTask | undefined {
    return this.arranged()?.epic;
  }

  get rank(): number {
    if (this.ranked !== undefined) return this.ranked;
    const band = priorityIndex(this) + (isBusyEpic(this) ? BANDS : 0);
    return (this.ranked = band * EPIC_PLACES + (this.epic?.place?.order ?? EPIC_PLACES - 1));
  }

  private arranged(): Place | undefined {
    this.relatives.arrange();
    return this.place;
  }
}

export const isEpic = ({ item }: WorkTask): boolean => item.fields.level === 'epic';
export const isOpen = ({ status }: WorkTask): boolean => !isClosed(status);

/** An epic's work is in the items within it, for as long as any is open. */
export const isBusyEpic = (task: WorkTask): boolean => isEpic(task) && task.children?.some(isOpen) === true;

export interface Ticket {
  readonly system?: string;
  readonly key: string;
  readonly url?: string;
}

export function ticketOf({ fields: { external } }: Pick<Item, 'fields'>): Ticket | undefined {
  if (!isRecord(external)) return undefined;
  const key = typeof external.key === 'number' ? String(external.key) : textIn(external.key);
  return key === undefined ? undefined : { system: textIn(external.system), key, url: textIn(external.url) };
}

/** An item without a valid priority comes last. */
export function priorityIndex({ priority = '' }: WorkTask): number {
  const index = PRIORITIES.indexOf(priority);
  return index < 0 ? PRIORITIES.length : index;
}

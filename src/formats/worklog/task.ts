import { stateOfOpenTask } from '../../core/graph/readiness';
import type { Claim, Dependency, State, Task } from '../../core/model/task';
import type { Span } from '../../core/text/edits';
import { isRecord } from '../../core/text/yaml/mapping';
import { PRIORITIES, STATUSES } from './fields';
import { stringsIn, textIn } from './log/event';
import { isClosed, names } from './log/fold';
import type { Item, Log } from './log/log';
import type { Entry } from './log/log-file';
import { timeOf } from './log/ulid';

const NONE: readonly never[] = [];
const STATE_BY_STATUS = new Map(STATUSES.map(({ name, state }) => [name, state]));

/** No board has this many epics. */
const EPIC_PLACES = 1_000_000;

export class WorkTask implements Task {
  readonly id: string;
  readonly title: string;
  readonly status: string;
  readonly file: string;
  readonly span: Span;
  readonly line: number;
  readonly labels: readonly string[];
  readonly priority: string | undefined;
  readonly parent: string | undefined;
  readonly claim: Claim | undefined;
  readonly waitingOn: string | undefined;
  // Set once every task exists.
  state: State | null;
  dependencies: readonly Dependency[] = NONE;
  rank = 0;
  /** The outermost epic that holds it, or itself if it is that epic. */
  epic: WorkTask | undefined;
  hasOpenChildren = false;

  constructor(
    readonly item: Item,
    /** The line that stands for it: its snapshot, or else its `create`. */
    readonly origin: Entry,
  ) {
    const { id, fields, applied } = item;
    this.id = id;
    this.title = textIn(fields.title) ?? id;
    this.status = textIn(fields.status) ?? '';
    this.file = origin.file;
    this.span = { start: origin.start, end: origin.end };
    this.line = origin.line;
    this.labels = stringsIn(fields.labels);
    this.priority = textIn(fields.priority);
    this.parent = textIn(fields.parent);
    this.state = STATE_BY_STATUS.get(this.status) ?? null;
    if (this.state !== 'active' && this.state !== 'waiting') return;
    const change = applied.findLast(({ event }) => event.op !== 'snapshot' && names(event, 'status'))?.event;
    const by = textIn(fields.assignee);
    if (this.state === 'waiting') this.waitingOn = textIn(change?.note) ?? 'marked as blocked';
    else if (by) this.claim = { by, since: change && timeOf(change.ev) };
  }
}

export const isEpic = ({ item }: WorkTask): boolean => item.fields.level === 'epic';
export const isOpen = ({ status }: WorkTask): boolean => !isClosed(status);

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

function originOf({ entries, plain, base }: Item): Entry | undefined {
  return (plain ? plain.base : base) ?? entries.find(({ event }) => event.op === 'create') ?? entries[0];
}

/** Walks up from each task once. A cycle of parents ends where it meets itself. */
function findEpics(tasks: readonly WorkTask[], byId: ReadonlyMap<string, WorkTask>): void {
  const placed = new Set<WorkTask>();
  for (const task of tasks) {
    if (task.parent === undefined && !isEpic(task)) continue;
    const chain: WorkTask[] = [];
    let above: WorkTask | undefined = task;
    for (; above && !placed.has(above); above = byId.get(above.parent ?? '')) {
      placed.add(above);
      chain.push(above);
    }
    let epic = above?.epic;
    for (const member of chain.reverse()) member.epic = epic ??= isEpic(member) ? member : undefined;
  }
}

function dependencyOn(ref: string, target: WorkTask | undefined): Dependency {
  const reason = target ? (isOpen(target) ? 'not-done' : null) : 'missing';
  return { ref, reason, target, local: target !== undefined };
}

/** A log's items as tasks, by priority and then by id. */
export function tasksOf(log: Log): { tasks: WorkTask[]; byId: Map<string, WorkTask> } {
  const byId = new Map<string, WorkTask>();
  const byPriority = [...PRIORITIES, ''].map((): WorkTask[] => []);
  for (const id of [...log.items.keys()].sort()) {
    const item = log.items.get(id);
    const origin = item && originOf(item);
    if (!item || !origin) continue;
    const task = new WorkTask(item, origin);
    byId.set(id, task);
    byPriority[priorityIndex(task)]?.push(task);
  }
  const tasks = ([] as WorkTask[]).concat(...byPriority);
  findEpics(tasks, byId);
  const epicOrder = new Map<WorkTask | undefined, number>();
  for (const task of tasks) {
    if (task.epic === task) epicOrder.set(task, epicOrder.size);
    const parent = task.parent !== undefined && isOpen(task) && byId.get(task.parent);
    if (parent) parent.hasOpenChildren = true;
  }
  for (const task of tasks) {
    const refs = stringsIn(task.item.fields.depends_on);
    if (refs.length > 0) task.dependencies = refs.map((ref) => dependencyOn(ref, byId.get(ref)));
    if (task.state === 'ready') task.state = stateOfOpenTask(task.dependencies);
    // An epic's work is in the items within it, so those are offered first.
    const band = priorityIndex(task) + (task.hasOpenChildren && isEpic(task) ? byPriority.length : 0);
    task.rank = band * EPIC_PLACES + (epicOrder.get(task.epic) ?? EPIC_PLACES - 1);
  }
  return { tasks, byId };
}

import { stateOfOpenTask } from '../../core/graph/readiness';
import type { Claim, Dependency, State, Task } from '../../core/model/task';
import type { Span } from '../../core/text/edits';
import { isRecord } from '../../core/text/yaml/mapping';
import { PRIORITIES, STATUSES } from './fields';
import { stringsIn, textIn } from './log/event';
import { names } from './log/fold';
import type { Item, Log } from './log/log';
import type { Entry, LogLine } from './log/log-file';
import { ascending, timeOf } from './log/ulid';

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
  /** The task that `parent` names. */
  above: WorkTask | undefined;
  /** The outermost epic that holds it, or itself if it is that epic. */
  epic: WorkTask | undefined;
  children: WorkTask[] | undefined;

  constructor(
    readonly item: Item,
    /** The line that stands for it: its snapshot, or else its `create`. */
    readonly origin: Entry,
    { start, end, line }: LogLine,
  ) {
    const { id, fields, applied } = item;
    this.id = id;
    this.title = textIn(fields.title) ?? id;
    this.status = textIn(fields.status) ?? '';
    this.file = origin.file;
    this.span = { start, end };
    this.line = line;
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
export const isOpen = ({ state }: WorkTask): boolean => state !== 'done' && state !== 'dropped';

/** An epic's work is in the items within it, for as long as any is open. */
export const isBusyEpic = (task: WorkTask): boolean =>
  task.children !== undefined && isEpic(task) && task.children.some(isOpen);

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

/** Hands each epic down to the tasks within it. No epic lies above a cycle of parents, or what hangs from one. */
function findEpics(tasks: readonly WorkTask[]): void {
  const reached = tasks.filter(({ above }) => !above);
  // An array iterates over members added meanwhile, so it is also the queue.
  for (const task of reached) {
    task.epic = task.above?.epic ?? (isEpic(task) ? task : undefined);
    for (const child of task.children ?? NONE) reached.push(child);
  }
}

/** A log's items as tasks, by priority and then by id. */
export function tasksOf(log: Log): { tasks: WorkTask[]; byId: Map<string, WorkTask> } {
  const byId = new Map<string, WorkTask>();
  const byPriority = [...PRIORITIES, ''].map((): WorkTask[] => []);
  for (const item of Array.from(log.items.values()).sort((a, b) => ascending(a.id, b.id))) {
    const origin = originOf(item);
    if (!origin) continue;
    const task = new WorkTask(item, origin, log.placeOf(origin));
    byId.set(item.id, task);
    byPriority[priorityIndex(task)]?.push(task);
  }
  const tasks = ([] as WorkTask[]).concat(...byPriority);
  const dependencyOn = (ref: string): Dependency => {
    const target = byId.get(ref);
    const reason = target ? (isOpen(target) ? 'not-done' : null) : 'missing';
    return { ref, reason, target, local: target !== undefined };
  };
  byId.forEach((task) => {
    task.above = task.parent === undefined ? undefined : byId.get(task.parent);
    if (task.above) (task.above.children ??= []).push(task);
    const refs = stringsIn(task.item.fields.depends_on);
    if (refs.length === 0) return;
    task.dependencies = refs.map(dependencyOn);
    if (task.state === 'ready') task.state = stateOfOpenTask(task.dependencies);
  });
  findEpics(tasks);
  const epics = tasks.filter((task) => task.epic === task);
  const epicOrder = new Map<WorkTask | undefined, number>(epics.map((epic, index) => [epic, index]));
  byPriority.forEach((group, priority) => {
    for (const task of group) {
      const band = priority + (isBusyEpic(task) ? byPriority.length : 0);
      task.rank = band * EPIC_PLACES + (epicOrder.get(task.epic) ?? EPIC_PLACES - 1);
    }
  });
  return { tasks, byId };
}

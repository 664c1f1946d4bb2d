import { lazy } from '../../core/model/lazy';
import { joined } from '../../core/model/lists';
import type { Dependency } from '../../core/model/task';
import type { Item, Log } from './log/log';
import type { Entry } from './log/log-file';
import { BANDS, isEpic, isOpen, priorityIndex, WorkTask, type Place, type Relatives } from './task';

const isCreation = ({ event }: Entry): boolean => event.op === 'create';

const originOf = ({ entries, plain, base }: Item): Entry | undefined =>
  (plain ? plain.base : base) ?? entries.find(isCreation) ?? entries[0];

const byId = (a: WorkTask, b: WorkTask): number => (a.id < b.id ? -1 : 1);
const inBoardOrder = (a: WorkTask, b: WorkTask): number => priorityIndex(a) - priorityIndex(b) || byId(a, b);

const placeOf = (task: WorkTask): Place =>
  (task.place ??= { children: undefined, epic: undefined, order: undefined });

/** A log's items as tasks, each made when it is first asked for. */
export class TaskList implements Relatives {
  private readonly made = new Map<string, WorkTask>();

  constructor(readonly log: Log) {}

  /** By priority, and then by id. */
  readonly all = lazy((): readonly WorkTask[] => {
    const bands = Array.from({ length: BANDS }, (): WorkTask[] => []);
    this.inIdOrder().forEach((task) => bands[priorityIndex(task)]?.push(task));
    return joined(bands);
  });

  readonly dependencyOn = (ref: string): Dependency => {
    const target = this.find(ref);
    const reason = target ? (isOpen(target) ? 'not-done' : null) : 'missing';
    return { ref, reason, target, local: target !== undefined };
  };

  readonly arrange = lazy((): void => {
    const reached: WorkTask[] = [];
    this.inIdOrder().forEach((task) => {
      const { above } = task;
      if (above) (placeOf(above).children ??= []).push(task);
      else reached.push(task);
    });
    // Each epic is handed down to the tasks within it, so none lies above a cycle of parents, or what hangs from one.
    // An array iterates over members added meanwhile, so it is also the queue.
    for (const task of reached) {
      if (isEpic(task)) placeOf(task).epic ??= task;
      task.place?.children?.forEach((child) => {
        placeOf(child).epic = task.place?.epic;
        reached.push(child);
      });
    }
    const outermost = reached.filter((task) => task.place?.epic === task).sort(inBoardOrder);
    outermost.forEach((epic, order) => (placeOf(epic).order = order));
  });

  private readonly inIdOrder = lazy((): WorkTask[] =>
    this.log.items
      .values()
      .map((item) => this.made.get(item.id) ?? this.make(item))
      .filter((task) => task !== undefined)
      .sort(byId),
  );

  find(id: string): WorkTask | undefined {
    const known = this.made.get(id);
    const item = known ? undefined : this.log.items.get(id);
    return item ? this.make(item) : known;
  }

  /** In the order of `all`, without making the others. */
  of(items: readonly Item[]): WorkTask[] {
    const found = items.map(({ id }) => this.find(id));
    return found.filter((task) => task !== undefined).sort(inBoardOrder);
  }

  private make(item: Item): WorkTask | undefined {
    const origin = originOf(item);
    const task = origin && new WorkTask(this, item, origin);
    if (task) this.made.set(item.id, task);
    return task;
  }
}

import { lazy } from '../../core/model/lazy';
import type { Dependency } from '../../core/model/task';
import type { Item, Log } from './log/log';
import type { Entry } from './log/log-file';
import { BANDS, isEpic, isOpen, priorityIndex, WorkTask, type Place, type Relatives } from './task';

const isCreation = ({ event }: Entry): boolean => event.op === 'create';

const originOf = ({ entries, plain, base }: Item): Entry | undefined =>
  (plain ? plain.base : base) ?? entries.find(isCreation) ?? entries[0];

const byId = (a: WorkTask, b: WorkTask): number => (a.id < b.id ? -1 : 1);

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
    return ([] as WorkTask[]).concat(...bands);
  });

  readonly dependencyOn = (ref: string): Dependency => {
    const target = this.find(ref);
    const reason = target ? (isOpen(target) ? 'not-done' : null) : 'missing';
    return { ref, reason, target, local: target !== undefined };
  };

  readonly arrange = lazy((): void => {
    const related = this.where(({ fields }) => fields.parent ?? fields.level === 'epic');
    for (const task of related.toSorted(byId))
      if (task.above) (placeOf(task.above).children ??= []).push(task);
    const reached = new Set(
      [...related, ...related.flatMap(({ above }) => above ?? [])].filter(({ above }) => !above),
    );
    // Each epic is handed down to the tasks within it, so none lies above a cycle of parents, or what hangs from one.
    // A Set iterates over members added meanwhile, so it is also the queue.
    for (const task of reached) {
      const place = placeOf(task);
      place.epic ??= isEpic(task) ? task : undefined;
      place.children?.forEach((child) => {
        placeOf(child).epic = place.epic;
        reached.add(child);
      });
    }
    related
      .filter((task) => task.place?.epic === task)
      .forEach((epic, order) => (placeOf(epic).order = order));
  });

  private readonly inIdOrder = lazy((): WorkTask[] =>
    Array.from(this.log.items.values(), (item) => this.made.get(item.id) ?? this.make(item))
      .filter((task) => task !== undefined)
      .sort(byId),
  );

  find(id: string): WorkTask | undefined {
    const known = this.made.get(id);
    const item = known ? undefined : this.log.items.get(id);
    return item ? this.make(item) : known;
  }

  /** In the order of `all`, without making the others. */
  where(test: (item: Item) => unknown): WorkTask[] {
    const found: WorkTask[] = [];
    this.log.items.forEach((item) => {
      const task = test(item) ? this.find(item.id) : undefined;
      if (task) found.push(task);
    });
    return found.sort((a, b) => priorityIndex(a) - priorityIndex(b) || byId(a, b));
  }

  private make(item: Item): WorkTask | undefined {
    const origin = originOf(item);
    const task = origin && new WorkTask(this, item, origin);
    if (task) this.made.set(item.id, task);
    return task;
  }
}

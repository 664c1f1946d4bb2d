import { joined } from '../core/model/lists';
import type { BoardDelta, BoardView, TaskView } from '../protocol';

export interface BoardChange {
  readonly board: MirroredBoard;
  readonly changed: readonly TaskView[];
  /** Keys. */
  readonly removed: readonly string[];
  readonly reordered: boolean;
}

/** The editor's copy of a board, kept current by the server's deltas. */
export class MirroredBoard {
  private readonly byKey = new Map<string, TaskView>();
  private order: readonly string[] = [];
  private ordered: readonly TaskView[] | undefined;

  constructor(public view: BoardView) {}

  get path(): string {
    return this.view.location.path;
  }

  /** In board order. The same array until the board changes. */
  get tasks(): readonly TaskView[] {
    return (this.ordered ??= this.order
      .map((key) => this.byKey.get(key))
      .filter((task) => task !== undefined));
  }

  task(key: string): TaskView | undefined {
    return this.byKey.get(key);
  }

  isMine(task: TaskView): boolean {
    return task.claim?.by === this.view.me && !task.claim.isElsewhere;
  }

  /** Takes all the parts of one delta, so that no view ever sees half of it. */
  apply(parts: readonly BoardDelta[]): BoardChange {
    for (const { board, changed, removed, order } of parts) {
      this.view = board;
      for (const key of removed) this.byKey.delete(key);
      for (const task of changed) this.byKey.set(task.key, task);
      this.order = order ?? this.order;
    }
    this.ordered = undefined;
    return {
      board: this,
      changed: joined(parts.map(({ changed }) => changed)),
      removed: parts.flatMap(({ removed }) => removed).filter((key) => !this.byKey.has(key)),
      reordered: parts.some(({ order }) => order !== undefined),
    };
  }
}

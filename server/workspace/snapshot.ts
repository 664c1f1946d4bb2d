import type { Board } from '../../src/core/model/board';
import type { Finding } from '../../src/core/model/finding';
import type { Host } from '../../src/core/model/host';
import { groupBy } from '../../src/core/model/grouping';
import { lazy } from '../../src/core/model/lazy';
import type { Task } from '../../src/core/model/task';
import type { FormatPlugin } from '../../src/operations/plugin';
import { twinKeys } from '../../src/operations/views';
import type { PlacedClaim } from '../../src/operations/worktree-claims';

const FEW_FILES = 4;

const byFile = <T extends { file: string }>(items: readonly T[]): Map<string, T[]> =>
  groupBy(items, ({ file }) => file);

/** Findings as the settings adjust them. */
export type Check = (find: () => readonly Finding[]) => readonly Finding[];

/** One reading of a board, unsaved edits included, with the indexes that the editor needs of it. */
export class Snapshot {
  /** The last reading that loaded. Views and features keep to it while a half-typed file breaks the board. */
  readonly board: Board;
  readonly findings = lazy(() => this.check(() => this.latest.findings()));
  readonly findingsByFile = lazy(() => byFile(this.findings()));
  private readonly otherFindingsByFile = lazy(() =>
    byFile(this.check(() => this.latest.generated?.otherFindings() ?? [])),
  );
  private readonly standing = new Map<string, readonly Task[]>();
  private readonly liveByFile = lazy(() => byFile(this.board.tasks));
  private readonly shelvedByFile = lazy(() => byFile(this.board.shelved()));
  private readonly twinKeys = lazy(() => twinKeys(this.board));

  constructor(
    readonly format: FormatPlugin,
    readonly latest: Board,
    previous: Board | undefined,
    readonly host: Host,
    private readonly check: Check,
    /** The claims that were taken in other worktrees, to show in place of the tasks' own. */
    readonly placedClaims: () => ReadonlyMap<Task, PlacedClaim>,
  ) {
    this.board = latest.loadError && previous ? previous : latest;
  }

  findingsIn(file: string): readonly Finding[] {
    const { generated } = this.latest;
    return (
      (generated && generated.file !== file ? this.otherFindingsByFile() : this.findingsByFile()).get(file) ??
      []
    );
  }

  /** The tasks that stand in a file, from the top. The archive is read only for a file that holds no live one. */
  tasksIn(file: string): readonly Task[] {
    let tasks = this.standing.get(file);
    if (tasks) return tasks;
    // After a keystroke only the open files are asked about, and picking theirs out is cheaper than an index.
    const live =
      this.standing.size < FEW_FILES
        ? this.board.tasks.filter((task) => task.file === file)
        : this.liveByFile().get(file);
    tasks = (live?.length ? live : (this.shelvedByFile().get(file) ?? [])).sort(
      (a, b) => a.span.start - b.span.start,
    );
    this.standing.set(file, tasks);
    return tasks;
  }

  keyOf(task: Task): string {
    return this.twinKeys().get(task) ?? task.id;
  }

  task(key: string): Task | undefined {
    return (
      this.board.find(key) ??
      [...this.twinKeys()].find(([, twinKey]) => twinKey === key)?.[0] ??
      this.board.shelved().find(({ id }) => id === key)
    );
  }
}

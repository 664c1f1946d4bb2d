import { parse, relative, sep } from 'node:path';
import type { Range } from 'vscode-languageserver';
import type { Board } from '../../src/core/model/board';
import type { Finding } from '../../src/core/model/finding';
import { lazy } from '../../src/core/model/lazy';
import { countLeading } from '../../src/core/model/lists';
import type { TaskSyntax } from '../../src/core/model/syntax';
import type { Task } from '../../src/core/model/task';
import type { Span } from '../../src/core/text/edits';
import { lineAt } from '../../src/core/text/lines';
import { rangeOf, touches, type Lines } from '../workspace/lines';
import type { Snapshot } from '../workspace/snapshot';
import type { Workspace } from '../workspace/workspace';
import { isLog } from './logs';
import { looseFrontmatter, looseParagraph } from './loose-syntax';
import { idsIn, lineAround } from './words';

/** A stretch of a file that is about one task. Half-typed text has no task yet. */
export interface Part {
  readonly task: Task | undefined;
  readonly syntax: TaskSyntax;
}

/** Where a task is defined: at its id, or failing that its title. */
export function declarationOf(board: Board, task: Task): { file: string; span: Span; whole: Span } {
  const [syntax] = board.syntax(task);
  const { file, span } = syntax ?? task;
  return { file, span: syntax?.id ?? syntax?.title ?? { start: span.start, end: span.start }, whole: span };
}

/** One file of a board, as language features see it. */
export class BoardFile {
  readonly board: Board;
  readonly lines: Lines;
  /** The tasks whose ids are in the path, as a brief's or a comment's task is. */
  private readonly namedTasks = lazy(() => {
    const names = relative(this.board.location.root, this.path).split(sep);
    return names.flatMap((name) => this.board.resolve(parse(name).name) ?? []);
  });
  /** For a file that holds no task: it may be about one, or be half typed. */
  private readonly otherParts = lazy((): Part[] => {
    const { board, path, snapshot } = this;
    const named = this.namedTasks();
    const parts = snapshot.latest.loadError ? [] : named.flatMap((task) => this.partsOf(task));
    const loose = parts.length > 0 ? undefined : looseFrontmatter(path, this.lines.text, board.fields);
    return loose ? [{ task: undefined, syntax: loose }] : parts;
  });

  constructor(
    readonly workspace: Workspace,
    readonly snapshot: Snapshot,
    readonly path: string,
  ) {
    this.board = snapshot.board;
    this.lines = workspace.buffers.lines(path);
  }

  static at(workspace: Workspace, path: string | undefined): BoardFile | undefined {
    const snapshot = path === undefined ? undefined : workspace.snapshotOf(path);
    return snapshot && path !== undefined ? new BoardFile(workspace, snapshot, path) : undefined;
  }

  static of(workspace: Workspace, { uri }: { readonly uri: string }): BoardFile | undefined {
    return BoardFile.at(workspace, workspace.pathOf(uri));
  }

  /** The tasks that stand here, from the top. None while the board does not load, as their spans are of an older text. */
  get tasks(): readonly Task[] {
    return this.snapshot.latest.loadError ? [] : this.snapshot.tasksIn(this.path);
  }

  range(span: Span): Range {
    return rangeOf(this.lines, span);
  }

  /** The board's findings here, and those that are worked out only for a file that is open. */
  findings(): readonly Finding[] {
    const { snapshot, path, workspace } = this;
    const { latest } = snapshot;
    const within = latest.findingsWithin && !latest.loadError ? this.namedTasks() : [];
    const more = within
      .flatMap((task) => latest.findingsWithin?.(task) ?? [])
      .filter(({ file }) => file === path);
    const message = latest.editWarning?.(path);
    if (message !== undefined && workspace.buffers.isUnsaved(path))
      more.push({
        severity: 'warning',
        kind: 'frozen-file',
        message,
        file: path,
        span: lineAt(this.lines.text, 0),
      });
    return [...snapshot.findingsIn(path), ...workspace.settings.adjust(more)];
  }

  /** Worked out one at a time, since a file may hold thousands. In a log they come task by task. */
  *parts(within?: Span): Generator<Part> {
    const isWithin = ({ syntax }: Part): boolean => !within || touches(syntax.span, within);
    if (this.tasks.length === 0) yield* this.otherParts().filter(isWithin);
    for (const task of this.tasksWrittenIn(within)) yield* this.partsOf(task).filter(isWithin);
  }

  /** Where one part ends and the next begins, the next. */
  partAt(offset: number): Part | undefined {
    const here = { start: offset, end: offset };
    // A log's line names its task, which spares making all the others after each key.
    const named = isLog(this) ? this.tasksNamedAround(here).flatMap((task) => this.partsOf(task)) : [];
    const own = named.find(({ syntax }) => touches(syntax.span, here)) ?? [...this.parts(here)].at(-1);
    if (own || this.snapshot.latest.loadError) return own;
    const loose = looseParagraph(this.path, this.lines.text, this.board.fields, offset);
    return loose && { task: undefined, syntax: loose };
  }

  /** The place in `tasks` of the first that does not end before an offset. */
  indexAt(offset: number): number {
    return countLeading(this.tasks, ({ span }) => span.end < offset);
  }

  private tasksWrittenIn(within: Span | undefined): Iterable<Task> {
    const { tasks } = this;
    if (!within) return tasks;
    const standing = tasks.slice(this.indexAt(within.start), this.indexAt(within.end) + 2);
    // In a log, a task's later lines lie outside its span, but each names it.
    return isLog(this) ? new Set([...standing, ...this.tasksNamedAround(within)]) : standing;
  }

  private tasksNamedAround(within: Span): Task[] {
    const { board, lines } = this;
    const reach = {
      start: lineAround(lines.text, within.start).start,
      end: lineAround(lines.text, within.end).end,
    };
    return Array.from(idsIn(board, lines.text, reach), ({ task }) => task);
  }

  partsOf(task: Task): Part[] {
    return this.board
      .syntax(task)
      .filter(({ file }) => file === this.path)
      .map((syntax) => ({ task, syntax }));
  }
}

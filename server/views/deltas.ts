import { boardView, taskViews } from '../../src/operations/views';
import type { Notifications, TaskView } from '../../src/protocol';
import type { Context } from '../context';
import { inSlices } from '../slices';
import { actorOn } from '../verbs';
import type { Snapshot } from '../workspace/snapshot';

const MOST_TASKS_IN_A_PART = 500;

/** What the client has been told of one board. */
interface Sent {
  readonly snapshot: Snapshot;
  /** By key, in board order. */
  readonly tasks: ReadonlyMap<string, TaskView>;
}

/** For plain data. It runs on every task after every change, where `isDeepStrictEqual` takes ten times as long. */
function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return false;
  for (const key in a) if (!isSame(a[key as never], b[key as never])) return false;
  for (const key in b) if (!(key in a)) return false;
  return true;
}

/** Keeps a client's copy of the boards current by sending what differs from the last time. */
export class Deltas {
  private readonly sent = new Map<string, Sent>();
  private listed: string | undefined;
  private queue = Promise.resolve();

  constructor(private readonly context: Context) {}

  publish(): Promise<void> {
    return (this.queue = this.queue.then(() => this.publishAll()).catch(this.context.onError));
  }

  private async publishAll(): Promise<void> {
    const snapshots = this.context.workspace.snapshots();
    for (const snapshot of snapshots) await this.publishBoard(snapshot).catch(this.context.onError);
    const boards = snapshots.map(({ board }) => board.location.path).filter((path) => this.sent.has(path));
    for (const path of this.sent.keys()) if (!boards.includes(path)) this.sent.delete(path);
    if (this.listed === JSON.stringify(boards)) return;
    this.listed = JSON.stringify(boards);
    await this.notify('plainboard/boards', { boards });
  }

  private async publishBoard(snapshot: Snapshot): Promise<void> {
    const { format, latest } = snapshot;
    const { location } = latest;
    const old = this.sent.get(location.path);
    if (old?.snapshot === snapshot) return;
    const findings = snapshot.findings();
    const tasks = new Map<string, TaskView>();
    const changed: TaskView[] = [];
    await inSlices(taskViews(snapshot.board, findings, snapshot.placedClaims()), (view) => {
      tasks.set(view.key, view);
      if (!isSame(view, old?.tasks.get(view.key))) changed.push(view);
    });
    const actor = actorOn(this.context.workspace, snapshot);
    const board = await boardView(format, snapshot.board, actor, { latest, findings });
    this.sent.set(location.path, { snapshot, tasks });
    const keys = [...tasks.keys()];
    const oldKeys = [...(old?.tasks.keys() ?? [])];
    const isReordered = !old || keys.length !== oldKeys.length || keys.some((key, i) => key !== oldKeys[i]);
    for (let start = 0, isLastPart = false; !isLastPart; start += MOST_TASKS_IN_A_PART) {
      isLastPart = start + MOST_TASKS_IN_A_PART >= changed.length;
      await this.notify('plainboard/changed', {
        board,
        changed: changed.slice(start, start + MOST_TASKS_IN_A_PART),
        removed: isLastPart ? oldKeys.filter((key) => !tasks.has(key)) : [],
        order: isLastPart && isReordered ? keys : undefined,
        isLastPart,
      });
    }
  }

  private notify<Method extends keyof Notifications>(
    method: Method,
    params: Notifications[Method],
  ): Promise<void> {
    return this.context.connection.sendNotification(method, params);
  }
}

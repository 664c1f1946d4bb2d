import { MessageType } from 'vscode-languageserver';
import type { Context } from './context';
import { Diagnostics } from './diagnostics';
import { tell } from './features/commands';
import { Deltas } from './views/deltas';
import type { Snapshot } from './workspace/snapshot';

/** Views cost a pass over all tasks, so they wait for a pause in the typing, though not for long. */
const VIEW_PAUSE_MS = 150;
const LONGEST_VIEW_DELAY_MS = 1000;

/** Tells the client what has changed: the diagnostics of open files at once, everything else shortly after. */
export class Publisher {
  private readonly diagnostics: Diagnostics;
  private readonly deltas: Deltas | undefined;
  private readonly warned = new Set<string>();
  private readonly refreshedFor = new WeakSet<Snapshot>();
  private soon: NodeJS.Timeout | undefined;
  private later: NodeJS.Timeout | undefined;
  private viewsDueAt: number | undefined;
  private typedAt = -Infinity;
  private isRunning = false;

  constructor(private readonly context: Context) {
    this.diagnostics = new Diagnostics(context);
    this.deltas = context.hasViews ? new Deltas(context) : undefined;
  }

  start(): Promise<void> {
    this.isRunning = true;
    return this.flush();
  }

  stop(): void {
    this.isRunning = false;
  }

  /** A timer rather than an immediate, so that edits which are already queued are taken in together. */
  schedule(): void {
    this.soon ??= setTimeout(() => this.publishDiagnostics('publishOpen'), 0);
    const now = performance.now();
    this.viewsDueAt ??= now + LONGEST_VIEW_DELAY_MS;
    clearTimeout(this.later);
    const delay = Math.min(this.typedAt + VIEW_PAUSE_MS, this.viewsDueAt) - now;
    this.later = setTimeout(() => void this.flush(), Math.max(0, delay));
  }

  typed(): void {
    this.typedAt = performance.now();
    this.schedule();
  }

  async flush(): Promise<void> {
    clearTimeout(this.later);
    this.viewsDueAt = undefined;
    if (!this.isRunning) return;
    this.publishDiagnostics('publishAll');
    for (const message of this.context.workspace.refusals())
      if (this.warned.size < this.warned.add(message).size) tell(this.context, message, MessageType.Warning);
    this.refreshDecorations();
    await this.deltas?.publish();
  }

  private publishDiagnostics(which: 'publishOpen' | 'publishAll'): void {
    clearTimeout(this.soon);
    this.soon = undefined;
    try {
      if (this.isRunning) this.diagnostics[which]();
    } catch (error) {
      this.context.onError(error);
    }
  }

  /** Lenses, hints and colours tell of other tasks, so they go stale with no edit to their own file. */
  private refreshDecorations(): void {
    const { connection, client, workspace } = this.context;
    if (!workspace.buffers.paths().some((path) => workspace.snapshotOf(path))) return;
    const snapshots = workspace.snapshots();
    if (snapshots.every((snapshot) => this.refreshedFor.has(snapshot))) return;
    for (const snapshot of snapshots) this.refreshedFor.add(snapshot);
    for (const feature of ['codeLens', 'inlayHint', 'semanticTokens'] as const)
      if (client.workspace?.[feature]?.refreshSupport)
        connection.sendRequest(`workspace/${feature}/refresh`).catch(() => {});
  }
}

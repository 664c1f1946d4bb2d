import { setImmediate as nextTurn } from 'node:timers/promises';
import type { FileStat } from '../core/model/files';
import { DiskFiles, type Use } from './disk-files';
import { PathWatcher, type WatchFolder } from './watch-paths';

/** A folder's own time changes with every lock and temporary file in it, and its listing tells the rest. */
const versionOf = (stat: FileStat | undefined): string =>
  stat?.kind === 'file' ? `${stat.size} ${stat.modifiedNs}` : (stat?.kind ?? 'absent');

const SEEN_TO_DIFFER = '';
/** Enough for a small board, and for the lanes of a large one. */
const MOST_PROMPT_WATCHES = 500;

/** The disk for a long-lived process: whatever has been read, listed or stat-ed is kept current. */
export class WatchedFiles extends DiskFiles {
  private watcher: PathWatcher;
  private readonly statVersions = new Map<string, string>();
  private promptWatchesLeft = Infinity;
  private resumed = 0;
  private readonly unwatched: (readonly [path: string, use: Use])[] = [];

  /** `onChanged` hears of every change, whether a watch or a write through this cache found it. */
  constructor(
    private readonly onChanged: (paths: readonly string[]) => void = () => {},
    private readonly watchFolder?: WatchFolder,
  ) {
    super((path, use) => this.watch(path, use));
    this.watcher = this.newWatcher();
  }

  override stat(path: string): FileStat | undefined {
    const stat = super.stat(path);
    const version = versionOf(stat);
    const isAsKnown = (this.statVersions.get(path) ?? version) === version;
    this.statVersions.set(path, isAsKnown ? version : SEEN_TO_DIFFER);
    return stat;
  }

  override refresh(paths: Iterable<string>): string[] {
    const asked = [...paths];
    const changed = new Set(super.refresh(asked));
    for (const path of asked) {
      const known = this.statVersions.get(path);
      if (known === undefined) continue;
      const version = versionOf(super.stat(path));
      this.statVersions.set(path, version);
      if (version !== known) changed.add(path);
    }
    if (changed.size === 0) return [];
    // Also where only a stat has changed, which a plan may rest on as well.
    this.generation++;
    this.onChanged([...changed]);
    return [...changed];
  }

  /** A watch costs more than reading its folder, so a large first reading may go ahead of its watches. */
  postponeWatches(): void {
    this.promptWatchesLeft = MOST_PROMPT_WATCHES;
  }

  /** Ends that. Each step begins one watch, and takes in what has changed there meanwhile. */
  *resumeWatches(): Generator<void> {
    this.promptWatchesLeft = Infinity;
    // Outermost first, and each just once however many callers are at it.
    while (this.resumed < this.unwatched.length) {
      const [path, use] = this.unwatched[this.resumed++] as [string, Use];
      this.watcher.add(path, use);
      if (this.refresh([path]).length > 0) this.watcher.add(path, 'link');
      yield;
    }
    this.resumed = this.unwatched.length = 0;
  }

  /** Takes in the changes that have been noticed but are still settling. Cheap enough for every request. */
  settle(): void {
    this.watcher.flush();
  }

  /** Like `settle`, and also looks at any folder that could not be watched. For use before a verb runs. */
  catchUp(): void {
    Array.from(this.resumeWatches());
    this.watcher.poll();
  }

  /** On Linux, where an event is queued before its write returns, this takes in every write made so far. */
  async catchUpFully(): Promise<void> {
    // Between two turns the event loop polls once, which delivers every event that is queued.
    await nextTurn();
    await nextTurn();
    this.catchUp();
  }

  /** Also ends every watch. What is read from now on is watched anew. */
  override forgetAll(): void {
    super.forgetAll();
    this.statVersions.clear();
    this.close();
    this.watcher = this.newWatcher();
  }

  close(): void {
    this.resumed = this.unwatched.length = 0;
    this.watcher.close();
  }

  private watch(path: string, use: Use): void {
    const mayWait = this.promptWatchesLeft !== Infinity && (use === 'read' || use === 'list');
    if (mayWait && !this.watcher.covers(path, use) && this.promptWatchesLeft-- <= 0)
      this.unwatched.push([path, use]);
    else this.watcher.add(path, use);
  }

  private newWatcher(): PathWatcher {
    return new PathWatcher((paths) => this.refresh(paths), this.watchFolder);
  }
}

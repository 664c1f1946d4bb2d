import { lstatSync, statfsSync, statSync, watch, type Stats } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { realPath, type Use } from './disk-files';
import { isAbsent } from './system-errors';

/** Long enough for a save's temporary file to have come and gone. */
const SETTLE_MS = 15;
const LONGEST_SAVE_MS = 120;
/** The kernel drops events without a word once its queue is full, so a burst this large is not trusted. */
const LARGEST_TRUSTED_BURST = 8000;
const SHORTEST_POLL_MS = 1000;
/** Polling rests this many times as long as it works. */
const POLL_REST = 30;

/** NFS, SMB, CIFS, SMB2, 9P and FUSE, by their Linux `statfs` types. */
const SHARED_FILE_SYSTEMS = new Set([0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x01021997, 0x65735546]);

const sharedDevices = new Map<number, boolean>();

/** Whether others may write to a folder unseen by our kernel. */
function isShared(folder: string, { dev }: Stats): boolean {
  if (!sharedDevices.has(dev)) sharedDevices.set(dev, SHARED_FILE_SYSTEMS.has(statfsSync(folder).type));
  return sharedDevices.get(dev) === true;
}

/** With no name, anything in or below the folder may have changed. */
export type FolderListener = (event: string, name: string | null) => void;

interface Watch {
  close(): void;
  on(event: 'error', listener: () => void): void;
}

export type WatchFolder = (folder: string, listener: FolderListener) => Watch;

export const watchOneFolder: WatchFolder = (folder, listener) =>
  watch(folder, { persistent: false }, listener);

function quietly(look: typeof statSync, path: string): Stats | undefined {
  try {
    return look(path, { throwIfNoEntry: false });
  } catch {
    // A link loop or a folder that we may not enter. Whoever reads the path reports it.
    return undefined;
  }
}

function addTo(sets: Map<string, Set<string>>, key: string, value: string): boolean {
  const set = sets.get(key) ?? new Set<string>();
  sets.set(key, set);
  return set.size < set.add(value).size;
}

/**
 * Tells which of some paths may have changed. It watches the folders that hold them, or the nearest that
 * exist, because a watch on a file ends with the first atomic save. A folder that the system will not watch,
 * or that other machines write to, is polled.
 */
export class PathWatcher {
  private readonly known = new Set<string>();
  private readonly listed = new Set<string>();
  /** The known paths and the folders above them, as a tree. */
  private readonly children = new Map<string, Set<string>>();
  private readonly linksTo = new Map<string, Set<string>>();
  /** Each folder whose entries matter. An absent one has no watch. */
  private readonly watches = new Map<string, Watch | undefined>();
  private readonly polled = new Set<string>();
  /** Watches that failed after they began. Trying them again at once would go round for ever. */
  private readonly failed = new Set<string>();
  private readonly polledVersions = new Map<string, string>();
  private readonly touched = new Set<string>();
  /** Paths that may be something else altogether now, with all that is below them. */
  private readonly replaced = new Set<string>();
  private burst = 0;
  private settling: NodeJS.Timeout | undefined;
  private polling: NodeJS.Timeout | undefined;

  constructor(
    private readonly onTouched: (paths: ReadonlySet<string>) => void,
    private readonly watchFolder = watchOneFolder,
  ) {}

  /** Call it before looking at the path, so that no change falls in between. */
  add(path: string, use: Use): void {
    const isNew = this.known.size < this.known.add(path).size;
    if (isNew) {
      const folder = dirname(path);
      for (let step = path, above = folder; above !== step && addTo(this.children, above, step);)
        above = dirname((step = above));
      this.cover(folder);
    }
    if (use === 'list') {
      this.listed.add(path);
      this.cover(path);
    } else if (use === 'link' || (isNew && use === 'stat')) this.followLink(path);
  }

  /** Whether adding this path would need no further watch. */
  covers(path: string, use: Use): boolean {
    return this.watches.has(use === 'list' ? path : dirname(path));
  }

  /** Reports at once what has been noticed so far. */
  flush(): void {
    clearTimeout(this.settling);
    this.settling = undefined;
    if (this.burst > LARGEST_TRUSTED_BURST)
      for (const folder of this.watches.keys()) this.replaced.add(folder);
    this.burst = 0;
    const { touched, replaced } = this;
    // A Set iterates over entries added meanwhile, so each is also its own queue.
    for (const path of replaced) {
      for (const child of this.children.get(path) ?? []) replaced.add(child);
      for (const link of this.linksTo.get(path) ?? []) replaced.add(link);
    }
    for (const path of touched) for (const link of this.linksTo.get(path) ?? []) touched.add(link);
    const folders = [...replaced].filter((path) => this.watches.has(path));
    for (const folder of folders) this.uncover(folder);
    for (const folder of folders) this.cover(folder);
    for (const path of replaced) if (this.known.has(path)) this.followLink(path);
    const paths = new Set([...touched, ...replaced]);
    touched.clear();
    replaced.clear();
    if (paths.size > 0) this.onTouched(paths);
  }

  /** Looks now at the folders that have no watch, and flushes. */
  poll(): void {
    for (const folder of this.polled) {
      for (const path of [folder, ...(this.children.get(folder) ?? [])]) {
        const stats = quietly(statSync, path);
        const version = stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : '';
        if (version === this.polledVersions.get(path)) continue;
        this.polledVersions.set(path, version);
        (this.polled.has(path) || this.watches.get(path) ? this.touched : this.replaced).add(path);
      }
    }
    this.flush();
  }

  close(): void {
    clearTimeout(this.settling);
    clearTimeout(this.polling);
    for (const folder of this.watches.keys()) this.uncover(folder);
  }

  private cover(folder: string): void {
    if (this.watches.has(folder)) return;
    this.watches.set(folder, undefined);
    let stats = quietly(lstatSync, folder);
    if (!stats?.isDirectory()) {
      this.cover(dirname(folder));
      this.followLink(folder);
      // It may be a link to a folder, or have been made just before the watch above began.
      stats = quietly(statSync, folder);
      if (!stats?.isDirectory()) return void this.failed.delete(folder);
    }
    if (!this.failed.has(folder) && this.tryWatch(folder, stats)) return;
    this.polled.add(folder);
    if (!this.polling) this.pollAfter(SHORTEST_POLL_MS);
  }

  /** Says whether the watch makes polling needless. */
  private tryWatch(folder: string, stats: Stats): boolean {
    try {
      const watcher = this.watchFolder(folder, (event, name) => this.notice(folder, event, name));
      this.watches.set(folder, watcher);
      watcher.on('error', () => {
        this.failed.add(folder);
        this.notice(folder, 'rename', null);
      });
      return !isShared(folder, stats);
    } catch (error) {
      if (isAbsent(error)) this.notice(folder, 'rename', null);
      return isAbsent(error);
    }
  }

  private uncover(folder: string): void {
    this.watches.get(folder)?.close();
    this.watches.delete(folder);
    this.polled.delete(folder);
  }

  private followLink(path: string): void {
    if (!quietly(lstatSync, path)?.isSymbolicLink()) return;
    const target = realPath(path);
    if (target !== path && addTo(this.linksTo, target, path)) this.add(target, 'stat');
  }

  private notice(folder: string, event: string, name: string | null): void {
    const isRename = event === 'rename';
    // A folder that is itself moved or removed reports its own name.
    if (name === null || (isRename && name === basename(folder))) this.replaced.add(folder);
    if (isRename && this.listed.has(folder)) this.touched.add(folder);
    const path = join(folder, name ?? '');
    const isKnown = this.children.get(folder)?.has(path) === true;
    if (isKnown) (isRename ? this.replaced : this.touched).add(path);
    this.burst++;
    if (!this.settling) this.flushOnceStill(isKnown ? path : folder);
  }

  /** A file that is saved in place is empty at first, and then grows. */
  private flushOnceStill(path: string, waitedMs = 0, size = quietly(statSync, path)?.size): void {
    this.settling = setTimeout(() => {
      const now = quietly(statSync, path)?.size;
      if ((now === size && now !== 0) || waitedMs >= LONGEST_SAVE_MS) this.flush();
      else this.flushOnceStill(path, waitedMs + SETTLE_MS, now);
    }, SETTLE_MS).unref();
  }

  private pollAfter(delayMs: number): void {
    this.polling = setTimeout(() => {
      const start = performance.now();
      this.poll();
      this.polling = undefined;
      if (this.polled.size > 0)
        this.pollAfter(Math.max(SHORTEST_POLL_MS, (performance.now() - start) * POLL_REST));
    }, delayMs).unref();
  }
}

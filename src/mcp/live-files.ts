import type { Board } from '../core/model/board';
import { orRefusal } from '../core/model/errors';
import type { FolderEntry } from '../core/model/files';
import type { Host } from '../core/model/host';
import { lazy } from '../core/model/lazy';
import type { FormatPlugin } from '../operations/plugin';
import { Session, type SessionOptions } from '../operations/session';
import { DiskStore } from '../store/disk-store';
import { watchOneFolder, type WatchFolder } from '../store/watch-paths';
import { WatchedFiles } from '../store/watched-files';

/** A board also depends on the clock, as when a claim grows stale. */
const LONGEST_REUSE_MS = 60_000;
/** After a change, boards are read again this soon, so that the next call finds them ready. */
const READ_AHEAD_MS = 20;
/** The steps of one call share a reading without asking whether a lease has run out between them. */
const SAME_MOMENT_MS = 50;
const LOCK_NAME = /^\..*\blocks?\b/;

/** Only Linux queues an event before the write returns. Elsewhere, every file is looked at on each call. */
const watchIfPrompt: WatchFolder = (folder, listener) => {
  if (process.platform !== 'linux') throw new Error('Events from this folder may come late');
  return watchOneFolder(folder, listener);
};

function differInLocksOnly(before: unknown, after: unknown): boolean {
  if (!Array.isArray(before) || !Array.isArray(after)) return false;
  const [a = [], b = []] = [before, after].map((entries: readonly FolderEntry[]) =>
    entries.filter(({ name }) => !LOCK_NAME.test(name)),
  );
  return (
    before !== after &&
    a.length === b.length &&
    a.every(({ name, kind }, at) => name === b[at]?.name && kind === b[at].kind)
  );
}

/** Tells of every change but a lock coming or going, which each write causes and no reading shows. */
class BoardFiles extends WatchedFiles {
  constructor(private readonly onContentChanged: (paths: readonly string[]) => void) {
    super(undefined, watchIfPrompt);
  }

  override refresh(paths: Iterable<string>): string[] {
    const asked = [...paths];
    const listing = (path: string): unknown => this.hasListed(path) && orRefusal(() => this.list(path));
    const before = new Map(asked.map((path) => [path, listing(path)]));
    const { generation } = this;
    const changed = super.refresh(asked);
    const content = changed.filter((path) => !differInLocksOnly(before.get(path), listing(path)));
    if (content.length > 0) this.onContentChanged(content);
    // Otherwise each write would be planned again because of its own lock.
    else this.generation = generation;
    return changed;
  }
}

interface Reading {
  readonly board: Board;
  readonly at: number;
  /** When it, or the reading that it was made from, was read whole. */
  readonly wholeAt: number;
  /** When the clock alone may have made it wrong. Working that out takes every task. */
  readonly until: () => number;
  readonly changedSince: Set<string>;
}

/** The known reading if it holds, else one made from it, else a new one. */
function readingAfter(known: Reading | undefined, host: Host, readWhole: () => Board): Reading {
  const at = host.now();
  const isInDate = (reading: Reading): boolean => at - reading.at < SAME_MOMENT_MS || at < reading.until();
  if (known?.changedSince.size === 0 && isInDate(known)) return known;
  const canUpdate = known?.board.afterChanges && isInDate(known) && at < known.wholeAt + LONGEST_REUSE_MS;
  const updated = canUpdate ? known.board.afterChanges?.([...known.changedSince], host) : undefined;
  const [board, wholeAt] = updated && known ? [updated, known.wholeAt] : [readWhole(), at];
  const until = lazy(() =>
    board.tasks.reduce(
      (soonest, { claim }) => Math.min(soonest, claim?.until ?? soonest),
      wholeAt + LONGEST_REUSE_MS,
    ),
  );
  return { board, at, wholeAt, until, changedSince: new Set() };
}

/** Sessions that see every write finished before they began, without reading what has not changed. */
export class LiveFiles {
  readonly host: Host;
  private readonly boards = new Map<string, Reading>();
  private callsUnderWay = 0;
  private readAgain: (() => Board) | undefined;
  private readonly readAhead = setTimeout(() => this.readQuietly(), READ_AHEAD_MS).unref();
  private readonly disk = new BoardFiles((paths) => {
    for (const { changedSince } of this.boards.values()) for (const path of paths) changedSince.add(path);
    this.readAhead.refresh();
  });
  private readonly formats: readonly FormatPlugin[];

  constructor(
    private readonly cwd: string,
    formats: readonly FormatPlugin[],
    private readonly settings: (name: string) => unknown,
  ) {
    this.host = new DiskStore(cwd).host;
    this.formats = formats.map((format) => this.reusingBoards(format));
  }

  async withSession<T>(options: SessionOptions, work: (session: Session) => T | Promise<T>): Promise<T> {
    // The store sees by the cache's generation whether this took anything in.
    const catchUp = (): Promise<boolean> => this.disk.catchUpFully().then(() => false);
    this.callsUnderWay++;
    try {
      await catchUp();
      const store = new DiskStore(this.cwd, { disk: this.disk, settings: this.settings, catchUp });
      return await work(new Session(store, this.formats, options));
    } finally {
      this.callsUnderWay--;
      this.readAhead.refresh();
    }
  }

  /** Only once for each use, so that an idle server does not follow every write of the others. */
  private readQuietly(): void {
    if (this.callsUnderWay > 0) return;
    const { readAgain } = this;
    try {
      // Some formats work a state out only when asked.
      for (const task of readAgain?.().tasks ?? []) void task.state;
    } catch {
      // The next call meets the same fault, and reports it.
    }
    this.readAgain = undefined;
  }

  private reusingBoards(format: FormatPlugin): FormatPlugin {
    const read: FormatPlugin['read'] = (location, host) => {
      if (host.files !== this.disk) return format.read(location, host);
      this.readAgain = () => read(location, host);
      const known = this.boards.get(location.path);
      const reading = readingAfter(known, host, () => format.read(location, host));
      this.boards.set(location.path, reading);
      return reading.board;
    };
    return { ...format, read };
  }
}

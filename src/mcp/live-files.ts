import { statfsSync, watch } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Board } from '../core/model/board';
import type { Host } from '../core/model/host';
import type { FormatPlugin } from '../operations/plugin';
import { Session, type SessionOptions } from '../operations/session';
import { DiskStore } from '../store/disk-store';
import type { WatchFolder } from '../store/watch-paths';
import { WatchedFiles } from '../store/watched-files';

/** NFS, SMB, CIFS, SMB2, 9P and FUSE, by their `statfs` types. Others write to these unseen by our kernel. */
const SHARED_FILE_SYSTEMS = new Set([0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x01021997, 0x65735546]);
/** A board also depends on the clock, as when a claim grows stale. */
const LONGEST_REUSE_MS = 60_000;

/** Only Linux queues an event before the write returns. Any other folder is looked at on every call. */
const watchIfPrompt: WatchFolder = (folder, listener) => {
  if (process.platform !== 'linux' || SHARED_FILE_SYSTEMS.has(statfsSync(folder).type))
    throw new Error('Events from this folder may come late');
  return watch(folder, { persistent: false }, listener);
};

/** Sessions that see every write finished before they began, without reading what has not changed. */
export class LiveFiles {
  readonly host: Host;
  private generation = 0;
  private readonly boards = new Map<string, { readonly board: Board; readonly until: number }>();
  private readonly disk = new WatchedFiles(() => {
    this.generation++;
    this.boards.clear();
  }, watchIfPrompt);
  private readonly formats: readonly FormatPlugin[];

  constructor(
    private readonly cwd: string,
    formats: readonly FormatPlugin[],
    private readonly settings: (name: string) => unknown,
  ) {
    this.host = new DiskStore(cwd).host;
    this.formats = formats.map((format) => this.reusingBoards(format));
  }

  async session(options: SessionOptions): Promise<Session> {
    let seen = await this.catchUp();
    const catchUp = async (): Promise<boolean> => seen !== (seen = await this.catchUp());
    return new Session(
      new DiskStore(this.cwd, { disk: this.disk, settings: this.settings, catchUp }),
      this.formats,
      options,
    );
  }

  private async catchUp(): Promise<number> {
    // Between two turns the event loop polls once, which delivers every event queued so far.
    await nextTurn();
    await nextTurn();
    this.disk.catchUp();
    return this.generation;
  }

  private reusingBoards(format: FormatPlugin): FormatPlugin {
    const read: FormatPlugin['read'] = (location, host) => {
      if (host.files !== this.disk) return format.read(location, host);
      const now = host.now();
      const known = this.boards.get(location.path);
      if (known && now < known.until) return known.board;
      const board = format.read(location, host);
      const until = board.tasks.reduce(
        (soonest, { claim }) => Math.min(soonest, claim?.until ?? soonest),
        now + LONGEST_REUSE_MS,
      );
      this.boards.set(location.path, { board, until });
      return board;
    };
    return { ...format, read };
  }
}

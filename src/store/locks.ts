import { mkdirSync, rmdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { ancestors, isWithin } from '../core/files/paths';
import type { Lock } from '../core/model/change';
import { BoardError } from '../core/model/errors';
import { fileLock } from './file-lock';
import { flushFolder } from './flush';
import { folderLock } from './folder-lock';
import type { LockProtocol, Release } from './lock-protocol';
import { isInUse } from './rename';
import { errorCode, quietly, unless } from './system-errors';

const PROTOCOLS: Record<Lock['protocol'], LockProtocol> = { folder: folderLock, file: fileLock };
const POLL_MS = 10;
const SLOWEST_POLL_MS = 150;
const RETRY_MS = 250;
/** For one holder. A queue that keeps moving is waited out. */
const PATIENCE_MS = 5000;
const LONGEST_WAIT_MS = 60_000;

/** Two processes that both judge a lock stale must not both remove it: the second would remove a live one. */
function breakIfStale(protocol: LockProtocol, path: string): boolean {
  if (!protocol.isStale(path)) return false;
  const turn = `${path}.breaking`;
  folderLock.breakStale(turn);
  const release = folderLock.take(turn);
  if (!release) return false;
  try {
    protocol.breakStale(path);
  } finally {
    release();
  }
  return true;
}

/** The write's own outcome is what counts. But the lock of a server never goes stale, so it keeps trying. */
function releaseSoon(release: Release): void {
  try {
    release();
  } catch {
    setTimeout(() => releaseSoon(release), RETRY_MS).unref();
  }
}

/** Board-wide locks, then per-task ones, each by path. */
export const inLockingOrder = (a: Lock, b: Lock): number =>
  Number(a.protocol === 'file') - Number(b.protocol === 'file') ||
  (a.path < b.path ? -1 : Number(a.path > b.path));

/** The locks that one write holds. */
export class HeldLocks {
  /** Whether one was taken over from a dead writer, which may have left other things behind. */
  followsCrash = false;
  private readonly releases = new Map<string, Release>();
  private readonly madeFolders: string[] = [];

  has({ path }: Lock): boolean {
    return this.releases.has(path);
  }

  /** Whether the locks held are exactly the first ones of `ordered`. */
  isStartOf(ordered: readonly Lock[]): boolean {
    const paths = [...new Set(ordered.map(({ path }) => path))];
    return [...this.releases.keys()].every((path, index) => path === paths[index]);
  }

  /** One attempt, breaking the lock first if it is stale. */
  tryTake(lock: Lock): boolean {
    const protocol = PROTOCOLS[lock.protocol];
    const folder = dirname(lock.path);
    let release: Release | undefined;
    try {
      const first = mkdirSync(folder, { recursive: true });
      if (first) this.madeFolders.unshift(...[...ancestors(folder)].filter((made) => isWithin(made, first)));
      release = protocol.take(lock.path);
      if (!release && breakIfStale(protocol, lock.path)) {
        this.followsCrash = true;
        release = protocol.take(lock.path);
      }
    } catch (error) {
      // Another writer may be removing its lock, or the folder that it made for it, just as we come.
      if (errorCode(error) !== 'ENOENT' && !isInUse(error)) throw error;
    }
    if (release) this.releases.set(lock.path, release);
    return release !== undefined;
  }

  async take(lock: Lock): Promise<void> {
    const started = Date.now();
    let holder: string | undefined;
    let heldSince = started;
    while (!this.tryTake(lock)) {
      const current = PROTOCOLS[lock.protocol].holder(lock.path);
      if (current !== holder) [holder, heldSince] = [current, Date.now()];
      if (Date.now() - heldSince > PATIENCE_MS || Date.now() - started > LONGEST_WAIT_MS) {
        const message = `Another writer holds the lock ${lock.path}${holder ? ` (${holder})` : ''}. Try again shortly.`;
        throw new BoardError('CONFLICT', message, { lock: lock.path });
      }
      // A crowd that keeps asking takes the processor from the writer that it waits for.
      const pauseMs = Math.min(POLL_MS + (Date.now() - started) / 4, SLOWEST_POLL_MS) * (0.5 + Math.random());
      await new Promise((resolve) => setTimeout(resolve, pauseMs));
    }
  }

  /** Also removes the folders made for the locks, so that a refusal leaves no trace. */
  releaseAll(): void {
    for (const release of [...this.releases.values()].reverse()) releaseSoon(release);
    this.releases.clear();
    for (const folder of this.madeFolders.splice(0)) {
      quietly(() => {
        // The write may have put its files there.
        if (!unless(['ENOTEMPTY', 'EEXIST'], () => rmdirSync(folder))) flushFolder(dirname(folder));
      });
    }
  }
}

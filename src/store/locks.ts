import { mkdirSync, rmdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { ancestors, isWithin } from '../core/files/paths';
import type { Lock } from '../core/model/change';
import { BoardError } from '../core/model/errors';
import { fileLock } from './file-lock';
import { folderLock } from './folder-lock';
import type { LockProtocol, Release } from './lock-protocol';
import { unless } from './system-errors';

const PROTOCOLS: Record<Lock['protocol'], LockProtocol> = { folder: folderLock, file: fileLock };
const POLL_MS = 20;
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

/** Board-wide locks, then per-task ones, each by path. */
export const inLockingOrder = (a: Lock, b: Lock): number =>
  Number(a.protocol === 'file') - Number(b.protocol === 'file') ||
  (a.path < b.path ? -1 : Number(a.path > b.path));

/** The locks that one write holds. */
export class HeldLocks {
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
    // Another writer may remove the folder that it made, just as we are about to use it.
    const attempt = (): void => {
      const first = mkdirSync(folder, { recursive: true });
      if (first) this.madeFolders.unshift(...[...ancestors(folder)].filter((made) => isWithin(made, first)));
      release =
        protocol.take(lock.path) ??
        (breakIfStale(protocol, lock.path) ? protocol.take(lock.path) : undefined);
    };
    unless(['ENOENT'], attempt);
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
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }

  /** Also removes the folders made for the locks, so that a refusal leaves no trace. */
  releaseAll(): void {
    const steps = [...this.releases.values()].reverse();
    this.releases.clear();
    for (const folder of this.madeFolders.splice(0)) steps.push(() => rmdirSync(folder));
    for (const step of steps) {
      try {
        step();
      } catch {
        // The write's own outcome is what counts. A lock left behind goes stale, and a folder may be in use.
      }
    }
  }
}

import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { normaliseHostname, thisHostname } from './node-host';
import { errorCode, unless } from './system-errors';
import type { LockProtocol } from './lock-protocol';

const STALE_WITHOUT_OWNER_MS = 5 * 60_000;

/** What tells one holding of a lock from the next. */
interface Holding {
  readonly stamp: string;
  readonly modifiedMs: number;
}

function holdingAt(path: string): Holding | undefined {
  let stamp = '';
  try {
    stamp = readFileSync(join(path, 'owner'), 'utf8');
  } catch {
    // The owner has not stamped it yet, or died before it could.
  }
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats && { stamp, modifiedMs: stats.mtimeMs };
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

function isStale({ stamp, modifiedMs }: Holding): boolean {
  const [pid = '', stampedMs = '', host] = stamp.trim().split('\t');
  const isLocal = !host || normaliseHostname(host) === thisHostname();
  // A live owner keeps its lock however long it takes. Another machine's pid means nothing here.
  if (isLocal && /^[1-9]\d*$/.test(pid)) return !isAlive(Number(pid));
  return Date.now() - (Number(stampedMs) || modifiedMs) >= STALE_WITHOUT_OWNER_MS;
}

const isSame = (a: Holding, b: Holding | undefined): boolean =>
  a.stamp === b?.stamp && (a.stamp !== '' || a.modifiedMs === b.modifiedMs);

/** The manifest's mkdir protocol, which Plainboard's own board-wide locks use too. */
export const folderLock: LockProtocol = {
  take(path) {
    if (!unless(['EEXIST'], () => mkdirSync(path))) return undefined;
    const stamp = `${process.pid}\t${Date.now()}\t${thisHostname()}`;
    const remove = (): void => rmSync(path, { recursive: true, force: true });
    try {
      // A lock that a crash leaves behind must not be committed.
      writeFileSync(join(path, '.gitignore'), '*\n');
      writeFileSync(join(path, 'owner'), stamp);
    } catch (error) {
      remove();
      throw error;
    }
    return () => {
      if (holdingAt(path)?.stamp === stamp) remove();
    };
  },

  holder: (path) => holdingAt(path)?.stamp.split('\t').join(' '),

  isStale(path) {
    const holding = holdingAt(path);
    // An owner that released and exited just now also looks dead, so the lock must still be that one.
    return holding !== undefined && isStale(holding) && isSame(holding, holdingAt(path));
  },

  breakStale(path) {
    const judged = holdingAt(path);
    if (!judged || !isStale(judged) || !isSame(judged, holdingAt(path))) return;
    const grave = `${path}.stale.${process.pid}.${Date.now()}`;
    if (!unless(['ENOENT'], () => renameSync(path, grave))) return;
    if (isSame(judged, holdingAt(grave))) rmSync(grave, { recursive: true, force: true });
    else unless(['ENOTEMPTY', 'EEXIST'], () => renameSync(grave, path));
  },
};

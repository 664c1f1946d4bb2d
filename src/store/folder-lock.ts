import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { normaliseHostname } from '../core/model/host';
import { thisHostname } from './node-host';
import { unless } from './system-errors';
import { STAMPING_MS, type LockProtocol } from './lock-protocol';
import { isAlive, isReused } from './processes';
import { rename } from './rename';
import { discard } from './temporaries';

const STALE_WITHOUT_OWNER_MS = 5 * 60_000;
const PENDING_STAMP = '.owner.';
const OUR_MARK = '.gitignore';

/** What tells one holding of a lock from the next. */
interface Holding {
  readonly stamp: string;
  readonly modifiedMs: number;
}

function readStamp(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    // The owner has not stamped it yet, or died before it could.
    return '';
  }
}

function holdingAt(path: string): Holding | undefined {
  const stamp = readStamp(join(path, 'owner'));
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats && { stamp, modifiedMs: stats.mtimeMs };
}

/** Whether the stamp names a process on this machine that is alive, is dead, or cannot be asked. */
function ownerIsAlive(stamp: string): boolean | undefined {
  const [pid = '', , host] = stamp.trim().split('\t');
  // Another machine's pid means nothing here.
  const isLocal = !host || normaliseHostname(host) === thisHostname();
  return isLocal && /^[1-9]\d*$/.test(pid) ? isAlive(Number(pid)) : undefined;
}

/** Stamps that were written for this lock just as it was made, by a process that died before moving one in. */
function abandonedStamps(path: string, { modifiedMs }: Holding): string[] {
  const folder = dirname(path);
  return readdirSync(folder)
    .filter((name) => name.startsWith(basename(path) + PENDING_STAMP))
    .map((name) => join(folder, name))
    .filter((file) => {
      const stamp = readStamp(file);
      return (
        Math.abs(Number(stamp.split('\t')[1]) - modifiedMs) < STAMPING_MS && ownerIsAlive(stamp) === false
      );
    });
}

function isStale(path: string, holding: Holding): boolean {
  const { stamp, modifiedMs } = holding;
  // A live owner keeps its lock however long it takes.
  const alive = ownerIsAlive(stamp);
  const [pid, stampedMs] = stamp.split('\t').map(Number);
  // Other tools do not ask whether an id was reused, as after a restart, so only our own locks are judged by it.
  if (alive && existsSync(join(path, OUR_MARK))) return isReused(pid ?? 0, stampedMs ?? modifiedMs);
  if (alive !== undefined) return !alive;
  const age = Date.now() - (stampedMs || modifiedMs);
  if (stamp === '' && age > STAMPING_MS && abandonedStamps(path, holding).length > 0) return true;
  return age >= STALE_WITHOUT_OWNER_MS;
}

const graveFor = (path: string): string => `${path}.stale.${process.pid}.${Date.now()}`;

const isSame = (a: Holding, b: Holding | undefined): boolean =>
  a.stamp === b?.stamp && (a.stamp !== '' || a.modifiedMs === b.modifiedMs);

/** The manifest's mkdir protocol, which Plainboard's own board-wide locks use too. */
export const folderLock: LockProtocol = {
  take(path) {
    if (existsSync(path)) return undefined;
    const stamp = `${process.pid}\t${Date.now()}\t${thisHostname()}`;
    // The stamp is written first, so that a crash just after the mkdir leaves a trace of whose lock it is.
    const pending = path + PENDING_STAMP + process.pid;
    let isOurs = false;
    try {
      writeFileSync(pending, stamp);
      isOurs = unless(['EEXIST'], () => mkdirSync(path));
      if (!isOurs) return undefined;
      rename(pending, join(path, 'owner'));
      // A lock that a crash leaves behind must not be committed.
      writeFileSync(join(path, OUR_MARK), '*\n');
    } catch (error) {
      if (isOurs) discard(path);
      throw error;
    } finally {
      discard(pending);
    }
    return () => {
      if (holdingAt(path)?.stamp !== stamp) return;
      // In one step, so that a crash cannot leave the lock without its stamp.
      const grave = graveFor(path);
      try {
        rename(path, grave);
      } catch {
        // Left there, it would hold for as long as this process lives.
        return rmSync(path, { recursive: true, force: true });
      }
      discard(grave);
    };
  },

  holder: (path) => holdingAt(path)?.stamp.split('\t').join(' '),

  isStale(path) {
    const holding = holdingAt(path);
    // An owner that released and exited just now also looks dead, so the lock must still be that one.
    return holding !== undefined && isStale(path, holding) && isSame(holding, holdingAt(path));
  },

  breakStale(path) {
    const judged = holdingAt(path);
    if (!judged || !isStale(path, judged) || !isSame(judged, holdingAt(path))) return;
    const grave = graveFor(path);
    if (!unless(['ENOENT'], () => rename(path, grave))) return;
    if (isSame(judged, holdingAt(grave))) [grave, ...abandonedStamps(path, judged)].forEach(discard);
    else unless(['ENOTEMPTY', 'EEXIST'], () => rename(grave, path));
  },
};

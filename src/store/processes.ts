import { readFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { errorCode } from './system-errors';

/** Allows for a clock that was set since. */
const MARGIN_MS = 60_000;

/** A killed process still answers until its parent collects it, which in a container may be never. */
function isZombie(pid: number): boolean {
  try {
    return /\) Z [^)]*$/.test(readFileSync(`/proc/${pid}/stat`, 'latin1'));
  } catch {
    // Only Linux can tell.
    return false;
  }
}

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
  return !isZombie(pid);
}

/** Whether the process that had this id at that time cannot be the one that has it now. */
export function isReused(pid: number, epochMs: number): boolean {
  const runningMs = pid === process.pid ? process.uptime() * 1000 : uptime() * 1000;
  return epochMs < Date.now() - runningMs - MARGIN_MS;
}

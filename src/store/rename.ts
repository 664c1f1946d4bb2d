import { renameSync } from 'node:fs';
import { errorCode } from './system-errors';

const PAUSE_MS = 10;
const PATIENCE_MS = 3000;

export const pause = (ms: number): void =>
  void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

/** Windows refuses to rename, replace or make again what any process has open: a reader, or a virus scanner. */
export const isInUse = (error: unknown): boolean =>
  process.platform === 'win32' && ['EPERM', 'EACCES', 'EBUSY'].includes(errorCode(error) ?? '');

export function rename(from: string, to: string): void {
  for (let waited = 0; ; waited += PAUSE_MS) {
    try {
      return renameSync(from, to);
    } catch (error) {
      if (!isInUse(error) || waited >= PATIENCE_MS) throw error;
      pause(PAUSE_MS);
    }
  }
}

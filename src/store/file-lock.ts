import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import type { LockProtocol } from './lock-protocol';
import { unless } from './system-errors';

const STALE_AFTER_MS = 10_000;

function holder(path: string): string | undefined {
  let content: string | undefined;
  unless(['ENOENT'], () => (content = readFileSync(path, 'utf8')));
  return content;
}

function isStale(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats !== undefined && Date.now() - stats.mtimeMs > STALE_AFTER_MS;
}

/** The per-task lock of `.tasks`, as that format's own tool takes it. */
export const fileLock: LockProtocol = {
  take(path) {
    const content = JSON.stringify({
      pid: process.pid,
      hostname: hostname(),
      timestamp: new Date().toISOString(),
    });
    if (!unless(['EEXIST'], () => writeFileSync(path, content, { flag: 'wx' }))) return undefined;
    return () => {
      if (holder(path) === content) rmSync(path, { force: true });
    };
  },
  holder,
  isStale,
  breakStale(path) {
    if (isStale(path)) rmSync(path, { force: true });
  },
};

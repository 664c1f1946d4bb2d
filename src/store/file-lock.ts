import { closeSync, openSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { STAMPING_MS, type LockProtocol } from './lock-protocol';
import { isAlive } from './processes';
import { unless } from './system-errors';
import { discard } from './temporaries';

const STALE_AFTER_MS = 10_000;
const SLOWEST_WRITE_MS = 5 * 60_000;
const OUR_MARK = '"tool":"plainboard"}';

function holder(path: string): string | undefined {
  let content: string | undefined;
  unless(['ENOENT'], () => (content = readFileSync(path, 'utf8')));
  return content;
}

function isStale(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return false;
  // Only our own locks are read back: nothing says what another tool's `pid` stands for.
  const content = holder(path) ?? '';
  const pid = Number(/"pid":(\d+)/.exec(content)?.[1]);
  const isOurs = content.endsWith(OUR_MARK) && content.includes(`"hostname":${JSON.stringify(hostname())}`);
  // A writer that is only slow keeps its lock. An empty one was left by a writer that died just as it made it.
  const limitMs = isOurs ? SLOWEST_WRITE_MS : stats.size === 0 ? STAMPING_MS : STALE_AFTER_MS;
  const isOver = Date.now() - stats.mtimeMs > limitMs || (isOurs && !isAlive(pid));
  return isOver && statSync(path, { throwIfNoEntry: false })?.mtimeMs === stats.mtimeMs;
}

/** The per-task lock of `.tasks`, as that format's own tool takes it. */
export const fileLock: LockProtocol = {
  take(path) {
    const content = JSON.stringify({
      pid: process.pid,
      hostname: hostname(),
      timestamp: new Date().toISOString(),
      tool: 'plainboard',
    });
    let descriptor = -1;
    if (!unless(['EEXIST'], () => (descriptor = openSync(path, 'wx')))) return undefined;
    try {
      writeFileSync(descriptor, content);
    } catch (error) {
      discard(path);
      throw error;
    } finally {
      closeSync(descriptor);
    }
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

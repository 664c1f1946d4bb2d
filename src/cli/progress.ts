import { writeSync } from 'node:fs';
import { join } from 'node:path';
import { STDERR } from './output';
import { isTerminal } from './terminal';

export const CLEAR_LINE = '\r\x1b[K';

/** Where the two threads stand. Only the one that moved it to `drawing` or `ended` may write. */
export const PHASE = { quiet: 0, drawing: 1, shown: 2, ended: 3 } as const;

/**
 * In a terminal, says that a command is still at work once it has taken a second. Another thread does that,
 * since reading a board never yields. Returns what takes the line away again.
 */
export function showProgress(): () => void {
  if (!isTerminal(STDERR) || process.env.TERM === 'dumb') return () => undefined;
  const phase = new Int32Array(new SharedArrayBuffer(4));
  const { Worker } = process.getBuiltinModule('node:worker_threads');
  new Worker(join(__dirname, 'progress-worker.js'), { workerData: phase }).unref();
  return () => {
    for (;;) {
      const was = Atomics.load(phase, 0);
      if (was === PHASE.drawing || Atomics.compareExchange(phase, 0, was, PHASE.ended) !== was) continue;
      if (was === PHASE.shown) writeSync(STDERR, CLEAR_LINE);
      return;
    }
  };
}

import { writeSync } from 'node:fs';
import { workerData } from 'node:worker_threads';
import { STDERR } from './output';
import { CLEAR_LINE, PHASE } from './progress';

const phase = workerData as Int32Array;
let seconds = 0;

setInterval(() => {
  const expected = seconds++ === 0 ? PHASE.quiet : PHASE.shown;
  if (Atomics.compareExchange(phase, 0, expected, PHASE.drawing) !== expected) return;
  try {
    writeSync(STDERR, `${CLEAR_LINE}Working, ${seconds} s. Ctrl+C stops, and loses nothing.`);
  } finally {
    Atomics.store(phase, 0, PHASE.shown);
  }
}, 1000);

import * as fs from 'node:fs';
import { conflict } from '../core/model/errors';
import { lineEndingOf } from '../core/text/lines';

// Writes to files that others append to without a lock.

export function append(path: string, text: string): void {
  const descriptor = fs.openSync(path, 'a+');
  try {
    const { size } = fs.fstatSync(descriptor);
    const last = Buffer.from('\n');
    if (size > 0) fs.readSync(descriptor, last, 0, 1, size - 1);
    fs.writeFileSync(descriptor, last.toString() === '\n' ? text : lineEndingOf(text) + text);
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** How long a replaced log must stay still. A writer that had just opened it writes within this time. */
const SETTLE_MS = 100;

/** Renames a new log into place, and moves to it whatever the old one gained since it read as `before`. */
export function renameKeepingAppends(temporary: string, path: string, before: string): void {
  const old = fs.openSync(path, 'r');
  try {
    const expected = Buffer.from(before);
    const present = fs.readFileSync(old);
    if (!present.subarray(0, expected.length).equals(expected))
      throw conflict(`${path} was rewritten meanwhile. Try again.`, { file: path });
    fs.appendFileSync(temporary, present.subarray(expected.length), { flush: true });
    fs.renameSync(temporary, path);
    for (let still = 0, waited = 0; still < SETTLE_MS && waited < 10 * SETTLE_MS; waited += 10) {
      const late = fs.readFileSync(old);
      if (late.length > 0) fs.appendFileSync(path, late, { flush: true });
      still = late.length > 0 ? 0 : still + 10;
      if (still < SETTLE_MS) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    }
  } finally {
    fs.closeSync(old);
  }
}

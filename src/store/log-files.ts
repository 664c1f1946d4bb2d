import { isUtf8 } from 'node:buffer';
import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { conflict } from '../core/model/errors';
import { lineEndingOf } from '../core/text/lines';
import { flushFolder, withFile } from './flush';
import { pause, rename } from './rename';
import { quietly } from './system-errors';
import { discard, temporaryBeside } from './temporaries';

// Writes to files that others append to without a lock.

function readFrom(descriptor: number, start: number): Buffer {
  const bytes = Buffer.alloc(Math.max(0, fs.fstatSync(descriptor).size - start));
  return bytes.subarray(0, fs.readSync(descriptor, bytes, 0, bytes.length, start));
}

/** Overwrites what an append left after `start`. Truncating could cut off another writer's line. */
function blankOut(path: string, start: number, fragment: Buffer): void {
  withFile(path, 'r+', (descriptor) => {
    const at = readFrom(descriptor, start).indexOf(fragment);
    const blank = '\n'.padStart(fragment.length);
    if (at >= 0 && fragment.length > 0) fs.writeSync(descriptor, blank, start + at);
  });
}

/** Returns what blanks the text out again. */
export function append(path: string, text: string): () => void {
  return withFile(path, 'a+', (descriptor) => {
    const { size } = fs.fstatSync(descriptor);
    const last = Buffer.from('\n');
    if (size > 0) fs.readSync(descriptor, last, 0, 1, size - 1);
    const bytes = Buffer.from(last.toString() === '\n' ? text : lineEndingOf(text) + text);
    let sent = 0;
    try {
      while (sent < bytes.length) sent += fs.writeSync(descriptor, bytes, sent);
      fs.fsyncSync(descriptor);
      if (size === 0) flushFolder(dirname(path));
    } catch (error) {
      quietly(() => blankOut(path, size, bytes.subarray(0, sent)));
      throw error;
    }
    return () => blankOut(path, size, bytes);
  });
}

/** A log as text, with any line that is not UTF-8 read as Windows-1252, in which every byte means something. */
export function recoded(log: Buffer): string {
  const western = new TextDecoder('windows-1252');
  const lines = log
    .toString('latin1')
    .split('\n')
    .map((line) => Buffer.from(line, 'latin1'));
  // Without streaming, some versions of Node 20 read this encoding as plain Latin-1.
  return lines
    .map((line) => (isUtf8(line) ? line.toString() : western.decode(line, { stream: true })))
    .join('\n');
}

/** How long a replaced log must stay still. A writer that had just opened it writes within this time. */
const SETTLE_MS = 100;
const POLL_MS = 10;

function carryOver(old: number, start: number, path: string): void {
  for (let still = 0, waited = 0; still < SETTLE_MS && waited < 10 * SETTLE_MS; waited += POLL_MS) {
    const late = readFrom(old, start);
    if (late.length > 0) fs.appendFileSync(path, late, { flush: true });
    start += late.length;
    still = late.length > 0 ? 0 : still + POLL_MS;
    if (still < SETTLE_MS) pause(POLL_MS);
  }
}

/** Renames a new log into place, and moves to it whatever the old one gained since it read as `before`. */
export function renameKeepingAppends(temporary: string, path: string, before: string | Buffer): void {
  const catchUp = (old: number): number => {
    const [expected, present] = [Buffer.from(before), readFrom(old, 0)];
    if (!present.subarray(0, expected.length).equals(expected))
      throw conflict(`${path} was rewritten meanwhile. Try again.`, { file: path });
    fs.appendFileSync(temporary, present.subarray(expected.length), { flush: true });
    return present.length;
  };
  if (process.platform !== 'win32') {
    return withFile(path, 'r', (old) => {
      const length = catchUp(old);
      rename(temporary, path);
      carryOver(old, length, path);
    });
  }
  // Windows cannot replace a file that we hold open, so there a second name keeps the old one in reach.
  const alias = temporaryBeside(path, '');
  fs.linkSync(path, alias);
  try {
    const length = withFile(alias, 'r', catchUp);
    rename(temporary, path);
    withFile(alias, 'r', (old) => carryOver(old, length, path));
  } finally {
    discard(alias);
  }
}

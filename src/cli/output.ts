import { writeSync } from 'node:fs';
import type { BoardError } from '../core/model/errors';
import type { Reply } from '../operations/command';
import { errorCode } from '../store/system-errors';

const STDOUT = 1;
export const STDERR = 2;

/** Writes straight to the descriptor: setting up `process.stdout` takes longer than reading a small board. */
function write(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let sent = 0; sent < bytes.length;) {
    try {
      sent += writeSync(descriptor, bytes, sent);
    } catch (error) {
      if (errorCode(error) === 'EPIPE') return;
      if (errorCode(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** A board's text must not be able to drive the terminal. */
const printable = (text: string): string =>
  // eslint-disable-next-line no-control-regex -- control characters are what this removes
  text.replaceAll('\r\n', '\n').replace(/[\0-\x08\v-\x1f\x7f-\x9f]/g, '\ufffd');

const jsonLine = (value: unknown): string =>
  `${JSON.stringify(value).replace(/[\x7f-\x9f]/g, (control) => `\\u00${control.charCodeAt(0).toString(16)}`)}\n`;

export interface Printout {
  readonly out: string;
  readonly notes: string;
  readonly exit: number;
}

const lines = (text: string): string => (text === '' ? '' : `${printable(text)}\n`);

/** Making the text of a large list is much of a command's work, so it is a step apart from printing. */
export function printoutOf(reply: Reply, asJson: boolean): Printout {
  const exit = reply.exit ?? 0;
  if (asJson) return { out: jsonLine(reply.json), notes: '', exit };
  return { out: lines(reply.text()), notes: lines(reply.notes?.join('\n') ?? ''), exit };
}

export function print({ out, notes }: Printout): void {
  write(STDOUT, out);
  write(STDERR, notes);
}

export function printError({ code, message, details }: BoardError, asJson: boolean): void {
  write(
    STDERR,
    asJson ? jsonLine({ error: { code, message, details } }) : `plainboard: ${printable(message)}\n`,
  );
}

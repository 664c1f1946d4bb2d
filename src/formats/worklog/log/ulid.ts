import { conflict } from '../../../core/model/errors';
import type { Host } from '../../../core/model/host';

const DIGITS = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
const ULID = /^[0-7][0-9A-HJKMNP-TV-Z]{25}$/;
const LAST_TIME = 2 ** 48 - 1;
const COUNTER_DIGITS = 3;
const COUNTER_END = 32 ** COUNTER_DIGITS;

export const isUlid = (text: string): boolean => ULID.test(text);

export const greater = (a: string, b: string): string => (a > b ? a : b);
export const ascending = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

function encode(value: number, length: number): string {
  let text = '';
  for (let rest = value; text.length < length; rest = Math.floor(rest / 32)) text = DIGITS[rest % 32] + text;
  return text;
}

/** The time inside an id. Real logs hold shortened ids, so its first ten characters are enough. */
export function timeOf(id: string): number | undefined {
  let time = 0;
  for (let index = 0; index < 10; index++) {
    const digit = DIGITS.indexOf(id[index] ?? '-');
    if (digit < 0) return undefined;
    time = time * 32 + digit;
  }
  return time <= LAST_TIME ? time : undefined;
}

/** An id from a time and ten bytes, given in hex. */
export function ulidOf(time: number, hex: string): string {
  const half = (start: number): string => encode(parseInt(hex.slice(start, start + 10), 16), 8);
  return encode(time, 10) + half(0) + half(10);
}

/** The least id above another. */
export function successor(id: string): string {
  const last = id.search(/[^Z]Z*$/);
  return isUlid(id)
    ? id.slice(0, last) + DIGITS[DIGITS.indexOf(id.charAt(last)) + 1] + '0'.repeat(25 - last)
    : `${id}0`;
}

/** The earliest time whose ids all sort above `floor`, which need not be an id. */
function timeAbove(floor: string): number {
  let [low, high] = [0, LAST_TIME + 1];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (encode(middle, 10) + '0'.repeat(16) > floor) high = middle;
    else low = middle + 1;
  }
  if (low > LAST_TIME) throw conflict(`No event id can sort after "${floor}". Correct that line of the log.`);
  return low;
}

/**
 * Mints ids that keep their order within a millisecond. The counter follows the time, so that short prefixes
 * tell them apart, and the rest is random, so that two clones stepping past one id never mint the same.
 */
export class IdMinter {
  private time: number;
  private counter: number;
  private readonly tail: string;

  constructor(host: Pick<Host, 'now' | 'random'>) {
    const digits = (length: number): string => encode(Math.floor(host.random() * 32 ** length), length);
    this.time = host.now();
    this.counter = Math.floor((host.random() * COUNTER_END) / 2);
    this.tail = digits(5) + digits(4) + digits(4);
  }

  next(floor = ''): string {
    if (++this.counter === COUNTER_END) [this.time, this.counter] = [this.time + 1, 0];
    const entropy = encode(this.counter, COUNTER_DIGITS) + this.tail;
    const id = encode(this.time, 10) + entropy;
    return id > floor ? id : encode(timeAbove(floor), 10) + entropy;
  }
}

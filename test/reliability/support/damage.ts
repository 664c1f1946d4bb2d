import assert from 'node:assert/strict';
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';

const DEBRIS = [
  ...'\n\r\t "\'`[]{}()<>:;,.#-_*&!|=~@%\\/$0aé😀\0\u2028',
  ...[
    '\r\n',
    '\n\n',
    ' \n',
    '---\n',
    '\n---\n',
    '```\n',
    '\n~~~\n',
    '## ',
    '# ',
    '- ',
    '\n  - ',
    '\n- [ ] ',
    ': ',
    '<!--',
    '-->',
  ],
  ...[
    '\n## T1 [todo] x\n',
    '\ndeps: T1\n',
    '\nid: x\n',
    '\ncolour: red\n',
    'null',
    '2048',
    '1e999',
    '__proto__',
    'constructor',
  ],
  ...[
    '\n<<<<<<< HEAD\n',
    '\n=======\n',
    '\n>>>>>>> topic\n',
    '../',
    '*a ',
    '&a ',
    '[]',
    '{}',
    '%zz',
    '\\u',
    '9999-99-99',
  ],
];

/** `at` and `from` are thousandths of the text's length. Without `debris`, a piece of the text itself is put in. */
export const damage = fc.record({
  at: fc.integer({ min: 0, max: 1000 }).map((at) => (at * 617) % 1001),
  cut: fc.constantFrom(0, 0, 1, 3, 12, 60),
  debris: fc.option(fc.constantFrom('', '', '', ...DEBRIS), { nil: undefined, freq: 4 }),
  from: fc.nat(999),
  length: fc.constantFrom(1, 2, 5, 20, 80),
});

/** With a `size`, what is put in is repeated to that length. */
export function damaged(text, { at, cut, debris, from, length }, size = 0) {
  const [start, source] = [at, from].map((share) => Math.floor((text.length * share) / 1000));
  const piece = debris ?? text.slice(source, source + length);
  const count = piece === '' ? 0 : Math.max(1, Math.floor(size / piece.length));
  // A file that was decoded has no half of a character.
  return (text.slice(0, start) + piece.repeat(count) + text.slice(start + cut)).toWellFormed();
}

const SIZE = 60_000;
/** Linear work on that size stays below this, and quadratic work takes seconds. */
const UNREMARKABLE_MS = 150;

function processorMs(action) {
  const before = process.cpuUsage();
  // Unlike a test's time-out, this also stops a regular expression.
  runInNewContext('action()', { action }, { timeout: 120_000 });
  return process.cpuUsage(before).user / 1000;
}

/** Four times the text takes four times as long if the work is linear, and sixteen if it is quadratic. */
export function assertLinear(read, text, repeated, name) {
  const cost = (size) => processorMs(() => read(damaged(text, repeated, size)));
  if (cost(SIZE) < UNREMARKABLE_MS) return;
  const least = (size) => Math.min(cost(size), cost(size));
  const [small, large] = [SIZE / 4, SIZE].map(least);
  if (large < UNREMARKABLE_MS || large < small * 10) return;
  const around = Math.floor((text.length * repeated.at) / 1000);
  const sample = JSON.stringify(damaged(text, repeated, 30).slice(Math.max(0, around - 30), around + 120));
  assert.fail(`${name}: ${small} ms, then ${large} ms for four times as much of ${sample}`);
}

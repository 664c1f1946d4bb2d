import assert from 'node:assert/strict';
import fc from 'fast-check';
import { parse } from 'yaml';
import { quotedScalar, readMapping, wordScalar } from '../../src/core/text/yaml/frontmatter';
import { readAnyMapping } from '../../src/core/text/yaml/full-reader';
import { readSimpleMapping } from '../../src/core/text/yaml/line-reader';

const read = (text) => readMapping(text, { start: 0, end: text.length });

const word = fc.constantFrom(
  ...[
    'a',
    'b c',
    'x-1',
    '12',
    '-3',
    '1.50',
    '007',
    '1e3',
    '0x1F',
    '.5',
    '+1',
    'true',
    'True',
    'null',
    '~',
    'no',
    'é',
    '😀',
  ],
  ...[
    '2026-08-21T09:14:00Z',
    '../api:login',
    'a#b',
    'http://x/y',
    '"q r"',
    '"a\\"b\\n"',
    "'it''s'",
    '""',
    '-x',
  ],
);
const UNUSUAL = '\t\r\x07\x85\xa0\u2028\ufeff';
const mark = fc.constantFrom(
  ...': :#,[]{}"\'-?&*!|>%@`\\',
  ...UNUSUAL,
  ': ',
  ' #',
  '- ',
  '---',
  '\n',
  '\n  ',
);
const scalar = fc.oneof(
  { weight: 6, arbitrary: word },
  { weight: 1, arbitrary: fc.array(fc.oneof(word, mark), { maxLength: 4 }).map((parts) => parts.join('')) },
);
const key = fc.constantFrom('id', 'a_b', 'depends-on', 'X1', 'title', 'at');
const gap = fc.constantFrom('', ' ', '  ');
const { value } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 2 }, scalar, scalar, tie('list'), tie('map')),
  list: fc
    .tuple(fc.array(tie('value'), { maxLength: 3 }), gap)
    .map(([items, pad]) => `[${pad}${items.join(`,${pad}`)}${pad}]`),
  map: fc
    .array(fc.tuple(key, tie('value')), { maxLength: 3 })
    .map((pairs) => `{${pairs.map((pair) => pair.join(': ')).join(', ')}}`),
}));
const tail = fc.oneof(
  { weight: 20, arbitrary: fc.constantFrom('', '', '', ' ', ' # note') },
  { weight: 1, arbitrary: fc.constantFrom(...UNUSUAL).map((odd) => ` # a${odd}b`) },
);
const entry = fc.oneof(
  fc.tuple(key, value, tail).map(([name, text, end]) => `${name}: ${text}${end}`),
  fc
    .tuple(key, gap, fc.array(fc.tuple(value, tail), { maxLength: 3 }))
    .map(([name, indent, items]) =>
      [`${name}:`, ...items.map(([text, end]) => `${indent}- ${text}${end}`)].join('\n'),
    ),
  fc.constantFrom('', '# comment', '  # indented'),
);
const nested = (inner) =>
  fc
    .tuple(key, fc.constantFrom('  ', '  ', ' '), fc.array(inner, { maxLength: 3 }))
    .map(([name, indent, entries]) =>
      [`${name}:`, ...entries.map((lines) => lines.replace(/^/gm, indent))].join('\n'),
    );
const onNextLine = fc
  .tuple(key, gap, value, tail)
  .map(([name, indent, text, end]) => `${name}:\n${indent}${text}${end}`);
const listOfMappings = (inner) =>
  fc
    .tuple(
      key,
      gap,
      fc.constantFrom('  ', '  ', '  ', '   '),
      fc.array(fc.array(inner, { minLength: 1, maxLength: 2 }), { maxLength: 2 }),
    )
    .map(([name, indent, hang, items]) =>
      [
        `${name}:`,
        ...items.map((lines) => `- ${lines.join('\n').replaceAll('\n', `\n${hang}`)}`.replace(/^/gm, indent)),
      ].join('\n'),
    );
const inner = fc.oneof(entry, entry, entry, nested(entry), onNextLine, listOfMappings(entry));
const anyEntry = fc.oneof(entry, entry, entry, nested(inner), onNextLine, listOfMappings(inner));
const document = fc
  .tuple(fc.array(anyEntry, { maxLength: 4 }), fc.constantFrom('\n', '\r\n'))
  .map(([entries, eol]) => `${entries.join('\n')}\n`.replaceAll('\n', eol));

describe('YAML readers', () => {
  it('agree on values, places and comments wherever the line reader accepts', () => {
    let accepted = 0;
    const withoutEmptyPlaces = ({ entries, ...rest }) => ({
      ...rest,
      entries: entries.map((each) =>
        each.valueStart === each.valueEnd ? { ...each, valueStart: 0, valueEnd: 0 } : each,
      ),
    });
    fc.assert(
      fc.property(document, (text) => {
        const simple = readSimpleMapping(`\n\n\n---\n${text}---\nbody: 1\n`, {
          start: 7,
          end: 7 + text.length,
        });
        if (!simple) return;
        accepted++;
        assert.deepEqual(
          withoutEmptyPlaces(simple),
          withoutEmptyPlaces({ ...readAnyMapping(text, 7), isSimple: true }),
        );
      }),
      { seed: 1, numRuns: 6000 },
    );
    assert.ok(accepted > 1500, `only ${accepted} documents were accepted`);
  });

  it('write any string so that it reads back as itself', () => {
    fc.assert(
      fc.property(fc.oneof(scalar, fc.string({ unit: 'binary' })), (text) => {
        assert.deepEqual(parse(`a: ${wordScalar(text)}\nb: [${quotedScalar(text)}]`), { a: text, b: [text] });
      }),
      { seed: 2, numRuns: 1000 },
    );
  });

  it('refuse deep nesting, alias bombs and huge input by name', () => {
    const bomb = ['a0: &a0 [x, x, x, x, x, x, x, x, x]'];
    for (let level = 1; level < 9; level++)
      bomb.push(`a${level}: &a${level} [${Array(9).fill(`*a${level - 1}`)}]`);
    for (const text of [
      `a: ${'['.repeat(5000)}${']'.repeat(5000)}`,
      bomb.join('\n'),
      `a: ${'é'.repeat(140_000)}`,
    ]) {
      assert.equal(read(text).problem?.kind, 'too-large');
    }
    assert.equal(read(`a: ${'['.repeat(60)}${']'.repeat(60)}`).problem, undefined);
  });
});

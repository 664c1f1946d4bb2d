import assert from 'node:assert/strict';
import fc from 'fast-check';
import { parse } from 'yaml';
import { applyEdits } from '../../src/core/text/edits';
import { findFrontmatter } from '../../src/core/text/yaml/frontmatter';
import { editKeys } from '../../src/core/text/yaml/span-editor';
import { readLeniently } from '../../src/core/text/yaml/span-editor-reader';
import { A, file, Kanban, TODO, undated } from './support';

function edit(text, values) {
  const frontmatter = findFrontmatter(text);
  const mapping = readLeniently(text, frontmatter.yaml);
  assert.equal(mapping.problem, undefined);
  return applyEdits(text, editKeys({ path: 'index.md', text, frontmatter, mapping }, values));
}

const yamlOf = (text) => parse(/^---\r?\n([^]*?)^---/m.exec(text)[1]) ?? {};

/** What follows `key:`, as people and tools write it. */
const AWKWARD_VALUES = [
  ' plain words',
  '    spaced   ',
  ' "double # not a comment"',
  " 'it''s'",
  ' 12 # why',
  '',
  ' # nothing yet',
  ' ~',
  ' !!str 12',
  ' [a, {b: c}]  # inline',
  ' {at: 2026-01-01T00:00:00Z, by: {name: x}}',
  ' [a,\n  b, # second\n  c]',
  '\n  - one\n  # between\n  - {two: 2}',
  '\n- flush\n- list',
  ' # on the key\n  inner: 1\n  deep:\n    - x',
  ' |\n  # text, not a comment\n  --- indented\n\n  more',
  ' >- # folded\n  one\n  two',
  ' starts here\n  and goes on',
  ' "quoted\n  over lines"',
  '\n  below',
  ' ünï 😀 $& $1',
];
const KEYS = ['title', 'due', 'sprint', 'x-team', 'labels', 'constructor', '"quoted key"', 'modified'];

const awkward = fc.record({
  blocks: fc.uniqueArray(
    fc.record({
      key: fc.constantFrom(...KEYS),
      value: fc.constantFrom(...AWKWARD_VALUES),
      above: fc.constantFrom('', '', '# a remark\n', '\n', '# title: commented out\n\n'),
      eol: fc.constantFrom('\n', '\n', '\r\n'),
    }),
    { selector: ({ key }) => key },
  ),
  eol: fc.constantFrom('\n', '\r\n'),
  end: fc.constantFrom('---', '---\n', '---\r\nBody  \n\n---\ntitle: no\n', '---\n\n# H\r\nno final newline'),
});

function spell({ blocks, eol, end }) {
  const parts = blocks.map((block) => ({
    key: block.key.replaceAll('"', ''),
    above: block.above.replaceAll('\n', block.eol),
    lines: `${block.key}:${block.value}\n`.replaceAll('\n', block.eol),
  }));
  return { parts, text: `---${eol}${parts.map(({ above, lines }) => above + lines).join('')}${end}` };
}

/** Matches the file with anything in place of these keys' lines, and anything after the last key. */
function allBut(sample, keys) {
  const literal = (text) => text.replace(/[^\w\s]/gu, (mark) => `\\u{${mark.codePointAt(0).toString(16)}}`);
  const own = '(?:(?:[ #]|"?(?:' + keys.join('|') + ')"?:)[^\\n]*\\n)*';
  const kept = spell(sample).parts.map(
    ({ key, above, lines }) => literal(above) + (keys.includes(key) ? own : literal(lines)),
  );
  return new RegExp(`^---${sample.eol}${kept.join('')}${own}${literal(sample.end)}$`, 'u');
}

const text = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.constantFrom('null', '1e3', 'a: b', '- x', '---', '#', '$&'),
);
const scalar = fc.oneof(text, fc.integer(), fc.boolean());
const mapping = fc.dictionary(fc.constantFrom('at', 'by', 'a b', 'true'), scalar, { noNullPrototype: true });
const newValue = fc.oneof(
  fc.constant(undefined),
  scalar,
  mapping,
  fc.array(fc.oneof(scalar, mapping), { maxLength: 8 }),
);

describe('The span editor', () => {
  it("changes only one key's lines, keeps its comments, and is read as intended by yaml", () => {
    const key = fc.constantFrom('title', 'labels', 'constructor', 'quoted key', 'fresh');
    const property = fc.property(awkward, key, newValue, (sample, name, value) => {
      const before = spell(sample).text;
      const after = edit(before, { [name]: value });
      const intended = { ...yamlOf(before), [name]: value };
      if (value === undefined) delete intended[name];
      assert.deepEqual(yamlOf(after), intended);
      assert.match(after, allBut(sample, [name]));
      const remarks = (source) =>
        source.match(/# (?:why|nothing yet|inline|second|between|on the key|folded)/g);
      assert.deepEqual(remarks(after), remarks(before));
    });
    fc.assert(property, { seed: 5, numRuns: 1500 });
  });

  it("changes only that key's lines and the stamp, when a card is edited", async () => {
    const project = new Kanban();
    const cards = awkward.map((sample) => ({
      ...sample,
      blocks: [
        { key: 'order', value: ' 1', above: '', eol: '\n' },
        { key: 'kind', value: ' card', above: '', eol: '\n' },
        ...sample.blocks,
      ],
    }));
    const property = fc.asyncProperty(
      cards,
      fc.constantFrom('Fix: "it" #1', '---', 'null', '$& \\n'),
      async (sample, title) => {
        const before = spell(sample).text;
        project.write({ [project.at(TODO, A, 'index.md')]: before });
        await project.do('set', { id: A, fields: { title } });
        const after = project.text(TODO, A);
        assert.match(after, allBut(sample, ['title', 'modified']));
        assert.deepEqual(yamlOf(undated(after)), { ...yamlOf(before), title, modified: { at: 'NOW' } });
      },
    );
    await fc.assert(property, { seed: 5, numRuns: 80 });
  });

  const cases = {
    'keeps the spacing and the comment of a rewritten line': [
      'a:   1  # why\nb: 2',
      { a: 5 },
      'a:   5  # why\nb: 2',
    ],
    'rewrites the last of a repeated key, and removes the others': [
      'a: 1\nb: 2\na: 3',
      { a: 4 },
      'b: 2\na: 4',
    ],
    'removes every occurrence of a key': ['a: 1\nb: 2\na: 3', { a: undefined }, 'b: 2'],
    'quotes a rescued value on its first write, and leaves another alone': [
      'a: x: y\nb: p: q',
      { a: 'x: y' },
      'a: "x: y"\nb: p: q',
    ],
    'adds to frontmatter that holds only a comment': ['# empty', { a: 1 }, '# empty\na: 1'],
    'follows the indentation of the keys': ['  a: 1', { b: 2 }, '  a: 1\n  b: 2'],
    'writes a collection on one line while it fits in 120 characters': [
      'a:\n  - x',
      { a: ['x'.repeat(115)] },
      `a: [${'x'.repeat(115)}]`,
    ],
    'writes a longer one as a block': ['a: [x]', { a: ['x'.repeat(116)] }, `a:\n  - ${'x'.repeat(116)}`],
  };
  for (const [name, [before, values, after]] of Object.entries(cases)) {
    it(name, () => assert.equal(edit(file(before, 'Body'), values), file(after, 'Body')));
  }

  it('gives a new line the ending of the opening delimiter, and a rewritten one its own', () => {
    assert.equal(edit('---\r\na: 1\n---\n', { a: 2, b: 3 }), '---\r\na: 2\nb: 3\r\n---\n');
  });

  const shapes = {
    '{title: a, order: 1}': /one flow mapping/,
    '{\n title: a\n}': /one flow mapping/,
    '[a, b]: c\ntitle: a': /not a scalar/,
    '? title\n: a': /explicit/,
    '{}': /empty mapping/,
    null: /empty mapping/,
    '~ # nothing': /empty mapping/,
    'title: &t a\nalias: *t': /anchor/,
  };
  for (const [yaml, name] of Object.entries(shapes)) {
    it(`reads ${JSON.stringify(yaml)}, and refuses to write it by name`, async () => {
      const project = new Kanban({ [`${TODO}/${A}`]: file(yaml) });
      assert.equal(project.titles().length, 1);
      await project.refuses(name, 'set', { id: A, fields: { title: 'b' } });
    });
  }
});

import assert from 'node:assert/strict';
import fc from 'fast-check';
import { parse } from 'yaml';
import { indexOfText } from '../../src/formats/kanban/index-file';
import { coercionsIn } from '../../src/formats/kanban/rules/coercions';

/** Mostly the first, which is how tools write it. */
const usually = (usual, ...others) =>
  fc.oneof(
    { weight: 12, arbitrary: fc.constant(usual) },
    { weight: 3, arbitrary: fc.constantFrom(...others) },
  );

const stamp = (key) =>
  fc
    .tuple(
      usually(
        '2026-10-30T13:49:18Z',
        '2026-02-30T00:00:00Z',
        '2028-02-29T00:00:00Z',
        '2026-04-31T00:00:00Z',
        '2026-01-01T25:00:00Z',
      ),
      usually(
        ', by: {name: a, kind: agent, model: m-5, session: "b c"}',
        '',
        ', by: {name: a, name: b}',
        ', by: {name: "a\\"}',
        ', by: x',
      ),
    )
    .map(([at, by]) => `${key}:  {at: ${at}${by}}\n`);

const otherLines = fc
  .array(
    fc.constantFrom(
      'labels: [{text: "Round 1", kind: {type: round, text: Round}}]\n',
      'labels:\n  - {text: High, rank: 1, kind: {type: priority}}\n  - bare\n',
      'claimed: {by: ann, until: 2999-01-01T00:00:00Z}\n',
      'waiting: {for: ann}\n',
      'due: soon\n',
      'component: 1.50\n',
      'deleted: true\n',
      'title: again\n',
      'schema: 2\n',
      '  continued\n',
      '  - item\n',
      'empty:\n',
      'open: [\n',
      '# remark\n',
      '--- \n',
    ),
    { maxLength: 2 },
  )
  .map((lines) => lines.join(''));

const files = fc
  .tuple(
    fc.constant('---\nschema: 1\nkind: card\n'),
    usually(
      'title: "Q7: what #1"\n',
      '',
      'title: ""\n',
      'title: " é😀 "\n',
      'title: "a\\nb"\n',
      'title: "a"b"\n',
      'title: "\t"\n',
    ),
    usually('order: 1024\n', '', 'order: 007\n', 'order: 1.5\n', 'order: 99999999999999999999\n'),
    usually('', 'rel: depends-on\nto: lanework://a/b\n', 'rel: 12\nto: "x y"\n'),
    otherLines,
    stamp('created'),
    stamp('modified'),
    usually('', 'width: 2\n', 'width: 0\n', '  - item\n', 'labels: []\n', 'modified: x\n'),
    usually('---\nBody\n---\n', '---', ''),
  )
  .map((parts) => parts.join(''));

describe('Lanework: a tidy file, whose places are not kept', () => {
  it('reads as it does through yaml, with the same hints', () => {
    const view = (index) => ({
      isRefused: index.refusal !== undefined,
      values: ['schema', 'kind', 'order', 'rel', 'to', 'labels', 'empty', 'width'].map((key) =>
        index.value(key),
      ),
      texts: [index.title, index.line('component'), index.body(), index.stamped('created')],
      times: [index.time('created'), index.time('modified')],
      traits: index.traits,
      hints: coercionsIn(index, 'card').map(({ message }) => message),
    });
    let tidy = 0;
    const property = fc.property(files, (text) => {
      const quick = indexOfText('index.md', text);
      if (!quick.isTidy) return;
      tidy++;
      // A tab in a comment changes no value, but only yaml reads it.
      const full = indexOfText('index.md', text.replace('\n', '\n#\t\n'));
      assert.equal(full.isTidy, false);
      assert.deepEqual(view(quick), view(full));
      assert.equal(quick.value('title'), parse(/^---\n([^]*?)^---/m.exec(text)[1]).title);
    });
    fc.assert(property, { seed: 5, numRuns: 3000 });
    assert.ok(tidy > 300, `Only ${tidy} files were tidy`);
  });
});

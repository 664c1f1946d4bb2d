import assert from 'node:assert/strict';
import fc from 'fast-check';
import { lineEdits } from '../../src/agents/merge/lines';
import { applyEdits } from '../../src/core/text/edits';
import { loadMerge } from '../../src/extension/saving/merge';

let mergeUnsaved;

const clean = (base, buffer, disk) => {
  const { text, conflicts } = mergeUnsaved({ base, buffer, disk });
  assert.equal(conflicts, 0, text);
  return text;
};

describe('merging unsaved edits with a write made meanwhile', () => {
  before(async () => {
    const merge = await loadMerge();
    mergeUnsaved = (versions) => merge('/project/notes.md', versions);
  });

  it('takes changes to neighbouring lines from both sides', () => {
    assert.equal(
      clean('status: todo\ndeps: []\n', 'status: todo\ndeps: [a]\n', 'status: done\ndeps: []\n'),
      'status: done\ndeps: [a]\n',
    );
  });

  it('keeps both versions of a line that both changed', () => {
    assert.deepEqual(mergeUnsaved({ base: 'a\nb\nc\n', buffer: 'a\nmine\nc\n', disk: 'a\ntheirs\nC\n' }), {
      text: 'a\n<<<<<<< your unsaved edits\nmine\n=======\ntheirs\n>>>>>>> on disk\nC\n',
      conflicts: 1,
    });
  });

  it('never gives a new field to a task that the other side added at the same place', () => {
    const [base, field, task] = ['## a\ndo: x\n', 'why: y\n', '\n## b\ndo: z\n'];
    assert.equal(clean(base, base + field, base + task), base + field + task);
    assert.equal(clean(base, base + task, base + field), base + field + task);
  });

  it('asks about a line added to a block that the other side removed', () => {
    const merged = mergeUnsaved({
      base: '## a\ndo: x\n## b\ndo: y\n',
      buffer: '## a\ndo: x\n## b\ndo: y\nwhy: z\n',
      disk: '## a\ndo: x\n',
    });
    assert.equal(merged.conflicts, 1);
    assert.match(merged.text, /## b\ndo: y\nwhy: z\n=======\n>>>>>>>/);
  });

  it('asks about a block that one side moved and the other removed', () => {
    const { conflicts } = mergeUnsaved({ base: 'a\nb\nc\nd\n', buffer: 'b\nc\nd\na\n', disk: 'b\nc\nd\n' });
    assert.equal(conflicts, 1);
  });

  it('leaves a last line that is being typed without its line ending', () => {
    assert.equal(clean('a\nb\n', 'a\nb\ntypi', 'A\nb\n'), 'A\nb\ntypi');
  });

  const edited = (name) =>
    fc
      .array(fc.constantFrom('keep', 'keep', 'keep', 'change', 'drop', 'add', 'blank'), {
        minLength: 12,
        maxLength: 12,
      })
      .map((steps) =>
        steps
          .map((step, index) => {
            const [line, own] = [index % 4 === 3 ? '\n' : `line ${index}\n`, `${name} ${index}\n`];
            return { keep: line, change: own, drop: '', add: line + own, blank: `${line}\n` }[step];
          })
          .join(''),
      );
  const base = Array.from({ length: 12 }, (_, index) => (index % 4 === 3 ? '\n' : `line ${index}\n`)).join(
    '',
  );
  const options = { seed: 7, numRuns: 1500 };

  it('keeps every line that either side wrote, once, and every line that both kept', () => {
    fc.assert(
      fc.property(edited('mine'), edited('theirs'), (buffer, disk) => {
        const { text, conflicts } = mergeUnsaved({ base, buffer, disk });
        const count = (within, line) => within.split('\n').filter((other) => other === line).length;
        for (const line of `${buffer}${disk}`.split('\n').filter(Boolean)) {
          const isInBoth = count(buffer, line) > 0 && count(disk, line) > 0;
          if (!line.startsWith('line')) assert.equal(count(text, line), 1);
          else if (isInBoth) assert.ok(count(text, line) > 0);
          else if (conflicts === 0) assert.equal(count(text, line), 0);
        }
      }),
      options,
    );
  });

  it('gives the changed side when the other is unchanged or the same', () => {
    fc.assert(
      fc.property(edited('mine'), (text) => {
        assert.deepEqual(
          [clean(base, text, base), clean(base, base, text), clean(base, text, text)],
          [text, text, text],
        );
      }),
      options,
    );
  });

  it('turns any text into any other by line edits', () => {
    const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n', '😀'), maxLength: 30 });
    fc.assert(
      fc.property(text, text, (before, after) => applyEdits(before, lineEdits(before, after)) === after),
      options,
    );
  });
});

import assert from 'node:assert/strict';
import fc from 'fast-check';
import { columnsOf, rowsOf } from '../../src/views/grid';
import { shortener } from '../../src/views/short-ids';

const task = (id, more) => ({ id, status: 'todo', labels: [], ...more });

function rows(by, tasks, shown = tasks, priorities = []) {
  const columns = columnsOf([{ name: 'todo' }], tasks);
  return rowsOf(shown, columns, by, tasks, priorities).map(
    ({ value, cells }) => `${value}: ${cells.flat().map(({ id }) => id)}`,
  );
}

describe('swimlanes', () => {
  it('put a task under the topmost task above it, even one that the filter hides', () => {
    const tasks = [
      task('sub', { parent: 'story' }),
      task('loose'),
      task('story', { parent: 'epic' }),
      task('epic'),
    ];
    assert.deepEqual(rows('epic', tasks), ['epic: sub,story,epic', ': loose']);
    assert.deepEqual(rows('epic', tasks, tasks.slice(0, 1)), ['epic: sub']);
  });

  it('survive parents that form a circle, or a very long line', () => {
    assert.deepEqual(rows('epic', [task('a', { parent: 'b' }), task('b', { parent: 'a' })]), ['b: a,b']);
    const line = Array.from({ length: 30_000 }, (_, index) => task(`${index}`, { parent: `${index + 1}` }));
    assert.equal(rows('epic', line).length, 1);
  });

  it('order priorities by rank and phases by number, with the rest last', () => {
    const tasks = [
      task('a'),
      task('b', { priority: 'Low', rank: 3, phase: 'v10' }),
      task('c', { priority: 'Urgent', rank: 0, phase: 'v9' }),
    ];
    assert.deepEqual(rows('priority', tasks), ['Urgent: c', 'Low: b', ': a']);
    assert.deepEqual(rows('phase', tasks), ['v9: c', 'v10: b', ': a']);
  });

  it('order priorities as the board lists them, although a busy epic ranks below the work within it', () => {
    const tasks = [
      task('step', { priority: 'P2', rank: 2 }),
      task('odd', { priority: 'soon', rank: 4 }),
      task('epic', { priority: 'P1', rank: 6 }),
    ];
    assert.deepEqual(rows('priority', tasks, tasks, ['P0', 'P1', 'P2']), [
      'P1: epic',
      'P2: step',
      'soon: odd',
    ]);
  });

  it('lose no task whose status the board does not know', () => {
    assert.deepEqual(rows('none', [task('a', { status: 'LATER' }), task('b')]), [': b,a']);
  });
});

describe('a short id', () => {
  it('starts its own id and no other', () => {
    const ids = fc.uniqueArray(fc.stringMatching(/^0{6}[01]{6}$/), { minLength: 1 });
    const property = fc.property(ids, (all) => {
      const shorten = shortener(all);
      for (const id of all)
        assert.deepEqual(
          all.filter((other) => other.startsWith(shorten(id))),
          [id],
        );
    });
    fc.assert(property, { seed: 5 });
  });
});

import assert from 'node:assert/strict';
import { flowOf } from '../../src/views/flow';

const at = (day, hour = 12) => new Date(2026, 2, day, hour).getTime();
// A Wednesday.
const NOW = at(18);
const done = (finished, more) => ({ state: 'done', finished, ...more });

describe('the flow of work', () => {
  it('counts finished work in local weeks that start on Monday', () => {
    const tasks = [done(at(16, 0)), done(at(15, 23)), done(at(9, 0)), done(at(-200)), done(undefined)];
    const { weeks, undated, unplanned } = flowOf(
      [...tasks, { state: 'dropped', finished: NOW }],
      [],
      NOW,
      false,
    );
    assert.deepEqual(
      weeks.map(({ finished }) => finished),
      [...Array(10).fill(0), 2, 1],
    );
    assert.equal(weeks.at(-1).start, at(16, 0));
    assert.equal(undated, 1);
    assert.equal(unplanned, undefined);
  });

  it('gives the share of unplanned work where the format records it, archived work included', () => {
    const { unplanned } = flowOf(
      [done(NOW, { unplanned: true }), done(NOW)],
      [{ finished: at(2) }],
      NOW,
      true,
    );
    assert.deepEqual(unplanned, { count: 1, of: 3 });
  });

  it('ages active work by the best date that it has, and names that date', () => {
    const active = (id, dates) => ({ id, state: 'active', ...dates });
    const tasks = [
      active('bare', {}),
      active('claimed', { claim: { since: at(17) }, updated: NOW }),
      active('old', { created: at(16) }),
      { id: 'ready', state: 'ready', created: at(1) },
    ];
    assert.deepEqual(
      flowOf(tasks, [], NOW, false).ages.map(({ task, basis, ms }) => [task.id, basis, ms / 3_600_000]),
      [
        ['old', 'created', 48],
        ['claimed', 'claimed', 24],
        ['bare', undefined, 0],
      ],
    );
  });
});

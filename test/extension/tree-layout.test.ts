import assert from 'node:assert/strict';
import fc from 'fast-check';
import { MirroredBoard } from '../../src/extension/mirror';
import { boardNode, findRow, pageOf, rowsOfBoard, rowsWithin } from '../../src/extension/tree/nodes';
import { upNext } from '../../src/extension/tree/ranking';
import { ShownRows } from '../../src/extension/tree/shown-rows';

function board(tasks, view = {}) {
  const full = {
    location: { path: 'board' },
    me: 'me',
    problems: { errors: 0, warnings: 0 },
    fields: [{ name: 'priority', values: ['high', 'low'] }],
    statuses: [
      { name: 'Ideas', state: null },
      { name: 'Next', state: 'ready' },
      { name: 'Shipped', state: 'done' },
    ],
    capabilities: { phases: true, labels: true, priorities: true },
    ...view,
  };
  const changed = Object.entries(tasks).map(([id, task]) => ({
    ...{ id, key: id, title: id, status: 'Next', state: 'ready', labels: [], dependencies: [] },
    ...task,
  }));
  const mirror = new MirroredBoard(full);
  mirror.apply([{ board: full, changed, removed: [], order: Object.keys(tasks), isLastPart: true }]);
  return mirror;
}

const rows = (mirror, grouping) => rowsOfBoard(boardNode(mirror), mirror, grouping);
const groups = (mirror, grouping) =>
  rows(mirror, grouping).map(({ group }) => `${group.title}: ${group.tasks.map(({ id }) => id).join(' ')}`);
const needs = (...ids) => ({
  state: 'blocked',
  dependencies: ids.map((id) => ({ ref: id, id, reason: 'not-done' })),
});

describe('the rows of the Boards view', () => {
  const tasks = {
    a: { rank: 2, priority: 'low', labels: ['ui', 'api'], phase: 'step-10' },
    b: { rank: 1, priority: 'high', phase: 'step-9' },
    c: { state: null, status: 'Ideas', claim: { by: 'agent' } },
    d: { ...needs('a'), claim: { by: 'me' } },
  };

  it('groups by each axis, in an order that suits it', () => {
    const of = (grouping) => groups(board(tasks), grouping);
    assert.deepEqual(of('automatic'), ['Ready: b a', 'Blocked: d', 'Done: ', 'Other: c']);
    assert.deepEqual(of('status'), ['Ideas: c', 'Next: a b d', 'Shipped: ']);
    assert.deepEqual(of('phase'), ['step-9: b', 'step-10: a', 'No phase: c d']);
    assert.deepEqual(of('label'), ['api: a', 'ui: a', 'No label: b c d']);
    assert.deepEqual(of('priority'), ['high: b', 'low: a', 'No priority: c d']);
    assert.deepEqual(of('holder'), ['me (you): d', 'agent: c', 'Unclaimed: a b']);
  });

  it('groups a board with lanes by lane, also when it lacks the chosen axis', () => {
    const lanes = board(tasks, { capabilities: { namedLanes: true } });
    for (const grouping of ['automatic', 'phase', 'parent'])
      assert.deepEqual(groups(lanes, grouping), groups(lanes, 'status'));
  });

  it('mentions the errors that belong to no row', () => {
    const one = { a: { problems: { errors: 1, warnings: 0 } } };
    const notices = (errors) =>
      rows(board(one, { problems: { errors } }), 'state').flatMap(({ text }) => text ?? []);
    assert.deepEqual([notices(1), notices(3)], [[], ['2 errors outside these tasks']]);
  });

  it('shows every task once in a hierarchy, even with missing or circular parents', () => {
    fc.assert(
      fc.property(fc.array(fc.nat(12), { minLength: 1, maxLength: 10 }), (parents) => {
        const mirror = board(
          Object.fromEntries(parents.map((parent, id) => [`t${id}`, { parent: `t${parent}` }])),
        );
        const seen = [];
        for (let level = rows(mirror, 'parent'); level.length > 0; level = level.flatMap(rowsWithin))
          seen.push(...level.map(({ key }) => key));
        assert.deepEqual(seen.sort(), mirror.tasks.map(({ key }) => key).sort());
      }),
      { seed: 3 },
    );
  });

  it('shows a long group a page at a time, with the task at the cursor', () => {
    const mirror = board(Object.fromEntries(Array.from({ length: 6 }, (_, id) => [`t${id}`, {}])));
    const top = rows(mirror, 'state');
    const page = pageOf(top[0], rowsWithin(top[0]), 2, new Set([findRow(top, 't4').id]));
    assert.deepEqual(
      page.map(({ key, hidden }) => key ?? hidden),
      ['t0', 't1', 't4', 3],
    );
  });
});

describe('refreshing a view', () => {
  it('reloads only the rows that changed, and keeps the others as they are', async () => {
    const tasks = { a: {}, b: {}, c: needs('a'), d: needs('a') };
    let mirror = board(tasks);
    const shown = new ShownRows(
      async (parent) => (parent ? rowsWithin(parent) : rows(mirror, 'state')),
      (row) => row.task?.title ?? `${row.group.title} ${row.group.tasks.length}`,
    );
    const [ready, blocked] = await shown.load(undefined);
    const [[a]] = await Promise.all([ready, blocked].map((group) => shown.load(group)));
    const after = (changes) => {
      mirror = board(Object.assign(tasks, changes));
      return shown.update();
    };
    assert.deepEqual(await after({}), []);
    assert.deepEqual(await after({ a: { title: 'Renamed' } }), [a]);
    assert.equal(a.task.title, 'Renamed');
    assert.deepEqual(await after({ e: needs('a') }), [blocked]);
    assert.deepEqual(await after({ b: { state: 'waiting' } }), [undefined]);
  });
});

describe('Up next', () => {
  const queueOf = (board) => ({
    board,
    keys: board.tasks.filter(({ state }) => state === 'ready').map(({ key }) => key),
  });
  const ranked = (...boards) =>
    upNext(boards.map(queueOf), 10, 0).map(({ task, why }) => `${task.id}: ${why}`);

  it("keeps a board's own order, and says why", () => {
    const tasks = {
      urgent: { rank: 1, priority: 'high' },
      late: { rank: 2, priority: 'low' },
      freed: needs('late'),
      stuck: needs('late', 'urgent'),
    };
    assert.deepEqual(ranked(board(tasks, { scope: 'now' })), [
      'urgent: priority high · in now',
      'late: unblocks 1 · in now',
    ]);
  });

  it('puts due dates first between boards, then what unblocks most, and otherwise takes turns', () => {
    assert.deepEqual(
      ranked(
        board({ a1: {}, a2: {} }),
        board({ b1: {}, b2: {}, b3: {}, x: needs('b1') }),
        board({ c1: { due: 3 * 86_400_000 } }),
      ),
      [
        'c1: due in 3 days',
        'b1: unblocks 1',
        'a1: first on its board',
        'b2: next in board order',
        'a2: next in board order',
        'b3: next in board order',
      ],
    );
  });
});

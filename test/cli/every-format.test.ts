import assert from 'node:assert/strict';
import { FORMAT_NAMES, newBoard } from '../support/every-format';
import { ids as idsOf } from '../support/project';

const TASK_KEYS = ['id', 'title', 'status', 'state', 'depends_on', 'labels', 'claimed_by', 'path', 'line'];

for (const format of FORMAT_NAMES) {
  describe(`one contract for every format: ${format}`, () => {
    it('gives the same shapes, states and exit codes', async () => {
      const { project, ids, words } = await newBoard(format, ['First', 'Second']);
      const [first, second] = ids;
      const listed = project.ok('list');
      assert.deepEqual(
        [Object.keys(listed), listed.board.format],
        [['board', 'phase', 'count', 'tasks'], format],
      );
      for (const task of listed.tasks)
        assert.deepEqual(Object.keys(task).slice(0, TASK_KEYS.length), TASK_KEYS);
      assert.deepEqual(
        listed.tasks.map(({ state, depends_on, labels, claimed_by }) => [
          state,
          depends_on,
          labels,
          claimed_by,
        ]),
        Array(2).fill(['ready', [], [], null]),
      );

      assert.equal(project.ok('dep', 'add', second, first).state, 'blocked');
      project.refused(4, 'dep', 'add', first, second);
      project.refused(3, 'show', 'no-such-task');
      project.refused(2, 'status', first, 'no such status');
      project.refused(2, 'set', first, 'title=two\nlines');
      assert.equal(project.ok('claim', '--as', 'one').id, first);
      project.refused(3, 'claim', '--as', 'two');
      project.refused(4, 'claim', first, '--as', 'one');
      project.refused(4, 'status', first, words.done, '--as', 'two');
      project.ok('note', first, 'Half way: costs $&');
      assert.ok(JSON.stringify(project.ok('show', first)).includes('Half way: costs $&'));
      assert.equal(project.ok('status', first, words.done, '--as', 'one').state, 'done');
      assert.deepEqual([idsOf(project.ok('list')), idsOf(project.ok('next'))], [[second], [second]]);
      assert.deepEqual(
        project.ok('lint').findings.filter(({ severity }) => severity === 'error'),
        [],
      );
    });

    it('gives four agents in four worktrees different tasks', async () => {
      const { project, ids } = await newBoard(format, ['One', 'Two', 'Three', 'Four']);
      const checkouts = [project.commit(), ...['b', 'c', 'd'].map((name) => project.worktree(name))];
      const results = await Promise.all(
        [...checkouts, ...checkouts].map((checkout) => checkout.start('claim', '--json')),
      );
      assert.deepEqual(
        results.flatMap((result) => (result.code === 0 ? result.json.id : [])).sort(),
        ids.toSorted(),
      );
    });
  });
}

import assert from 'node:assert/strict';
import { BOTH_FORMATS, independent } from '../support/both-formats';
import { ids } from '../support/project';

const race = (count, start) => Promise.all(Array.from({ length: count }, (_, index) => start(index)));
const codes = (results) => results.map(({ code }) => code).sort();

for (const { format, board, id } of BOTH_FORMATS) {
  describe(`racing writers: ${format}`, () => {
    it('gives 32 claimants of 16 ready tasks 16 different ones', async () => {
      const project = board(independent(16));
      const results = await race(32, (n) => project.start('claim', '--json', '--as', `agent-${n}`));
      assert.deepEqual(codes(results), [...Array(16).fill(0), ...Array(16).fill(3)]);
      const won = results.flatMap((result, n) => (result.code === 0 ? [[result.json.id, `agent-${n}`]] : []));
      assert.deepEqual(
        project
          .ok('list')
          .tasks.map((task) => [task.id, task.claimed_by])
          .sort(),
        won.sort(),
      );
    });

    it('lets one of eight claim a task, and tells the others who holds it', async () => {
      const project = board(independent(1));
      const results = await race(8, (n) => project.start('claim', id(0), '--json', '--as', `agent-${n}`));
      assert.deepEqual(codes(results), [0, 4, 4, 4, 4, 4, 4, 4]);
      const winner = `agent-${results.findIndex(({ code }) => code === 0)}`;
      assert.equal(project.ok('show', id(0)).claimed_by, winner);
      for (const { error } of results.filter(({ code }) => code !== 0))
        assert.equal(error.details.claimed_by, winner);
    });

    it('lands 20 simultaneous adds, even with one title', async () => {
      const project = board([]);
      const results = await race(20, () => project.start('add', 'Same title', '--json'));
      assert.deepEqual(codes(results), Array(20).fill(0));
      const added = results.map(({ json }) => json.id).sort();
      assert.equal(new Set(added).size, 20);
      assert.deepEqual(ids(project.ok('list')).sort(), added);
      const remarks = format === 'manifest' ? Array(19).fill('likely-duplicate') : [];
      assert.deepEqual(
        project.ok('lint').findings.map(({ kind }) => kind),
        remarks,
      );
    });

    it('keeps every one of several changes to one task', async () => {
      const project = board(independent(7));
      const results = await race(7, (n) =>
        n === 0 ? project.start('set', id(0), 'title=Renamed') : project.start('dep', 'add', id(0), id(n)),
      );
      assert.deepEqual(codes(results), Array(7).fill(0));
      const { title, depends_on } = project.ok('show', id(0));
      assert.deepEqual([title, depends_on.sort()], ['Renamed', [1, 2, 3, 4, 5, 6].map(id)]);
    });

    it('never lets several writers close a cycle between them', async () => {
      const project = board(independent(6));
      const results = await race(6, (n) => project.start('dep', 'add', id(n), id((n + 1) % 6)));
      assert.deepEqual(codes(results), [0, 0, 0, 0, 0, 4]);
      assert.deepEqual(project.ok('lint').findings, []);
    });
  });
}

import assert from 'node:assert/strict';
import { seededRandom } from '../../bench/tasks';
import { FORMAT_NAMES, newBoard } from '../support/every-format';

const IS_LONG = Boolean(process.env.PLAINBOARD_LONG_TESTS);
const WORKERS = IS_LONG ? 32 : 8;
const OPERATIONS = IS_LONG ? 2500 : 80;

/** The writes that rewrite or move what other writers are using. */
const UPKEEP = {
  manifest: [
    ['manifest', 'reconcile'],
    ['manifest', 'archive'],
  ],
  worklog: [['worklog', 'compact', '--yes']],
};

for (const format of FORMAT_NAMES) {
  describe(`many processes at once: ${format}`, function () {
    this.timeout(IS_LONG ? 0 : 300_000);

    it('keep every acknowledged write, and never hold one task twice', async () => {
      const { project, ids, words } = await newBoard(format, ['Notes', 'One', 'Two', 'Three']);
      const [notebook] = ids;
      await project.run('claim', { id: notebook }, { as: 'keeper' });
      const upkeep = UPKEEP[format] ?? [['lint', '--fix']];
      const [titles, notes, finished] = [new Map(), [], []];
      const holders = new Map();
      let started = 0;

      const work = async (name, random) => {
        const run = async (expected, ...args) => {
          started++;
          const result = await project.start('--json', ...args, '--as', name);
          assert.ok(expected.includes(result.code), `${args.join(' ')}: ${result.stderr}`);
          return result.code === 0 ? result.json : undefined;
        };
        while (started < OPERATIONS) {
          const roll = random();
          const text = `${name}-${started}-end`;
          if (roll < 0.25) titles.set((await run([0], 'add', text)).id, text);
          else if (roll < 0.45) notes.push((await run([0], 'note', notebook, text)) && text);
          else if (roll < 0.55) await run([0], ...upkeep[started % upkeep.length]);
          else {
            const task = await run([0, 3], 'claim');
            if (!task) continue;
            assert.equal(holders.get(task.id), undefined, `${name} was also given ${task.id}`);
            holders.set(task.id, name);
            assert.equal((await run([0], 'renew', task.id)).claimed_by, name);
            if (random() < 0.5) finished.push((await run([0], 'status', task.id, words.done)).id);
            else await run(holders.delete(task.id) && [0], 'release', task.id);
          }
        }
      };
      await Promise.all(
        Array.from({ length: WORKERS }, (_, n) => work(`worker-${n}`, seededRandom(n * 7919 + 1))),
      );

      const tasks = [...project.ok('list', '--all').tasks, ...project.ok('list', '--archived').tasks];
      const byId = new Map(tasks.map((task) => [task.id, task]));
      assert.equal(tasks.length, ids.length + titles.size);
      for (const [id, title] of titles) assert.equal(byId.get(id).title, title);
      assert.deepEqual(
        tasks
          .filter(({ state }) => state === 'done')
          .map(({ id }) => id)
          .sort(),
        finished.sort(),
      );
      assert.deepEqual(
        tasks.filter(({ claimed_by }) => claimed_by).map(({ id }) => id),
        [notebook],
      );
      const shown = JSON.stringify(project.ok('show', notebook));
      for (const note of notes) assert.ok(shown.includes(note), `the note ${note} was lost`);
      assert.equal(project.ok('lint').ok, true);
    });
  });
}

import assert from 'node:assert/strict';
import { seededRandom } from '../../bench/tasks';
import { FORMAT_NAMES, newBoard } from '../support/every-format';
import { IS_LONG } from './support/running';
import { commandLine, languageServer, mcpServer, residentCommandLine } from './support/workers';

const times = (count, worker) => Array.from({ length: count }, () => worker);
const WORKERS = IS_LONG
  ? [
      times(2, languageServer),
      times(2, mcpServer),
      times(4, commandLine),
      times(24, residentCommandLine),
    ].flat()
  : [languageServer, mcpServer, ...times(5, commandLine), residentCommandLine];
const OPERATIONS = IS_LONG ? 2500 : 100;

/** The writes that rewrite or move what other writers are using. */
const UPKEEP = {
  manifest: ['manifest.reconcile', 'manifest.archive'],
  dottasks: ['dottasks.reindex', 'lint'],
  kanban: ['lint'],
  worklog: ['worklog.compact'],
};

/** What the writers were told, to hold the board against afterwards. */
class Acknowledged {
  titles = new Map();
  notes = [];
  finished = new Set();
  removed = new Set();
  holders = new Map();
  operations = 0;
  busy = 0;
}

async function work(worker, name, random, { format, notebook, words, told }) {
  const run = async (verb, input = {}, mayRefuse = undefined) => {
    for (;;) {
      const { value, error } = await worker.run(verb, input);
      // A writer that waited too long for a lock says so, and has written nothing.
      if (/holds the lock/.test(error?.message)) told.busy++;
      else {
        assert.ok(!error || mayRefuse?.test(error.message), `${name}, ${verb}: ${JSON.stringify(error)}`);
        told.operations++;
        return value;
      }
    }
  };
  const upkeep = (verb) => run(verb, verb === 'lint' ? { fix: true } : {});
  const takeOne = async (text) => {
    const { id } = (await run('claim', {}, /Nothing is ready/)) ?? {};
    if (!id) return;
    assert.equal(told.holders.get(id), undefined, `${name} was also given ${id}`);
    told.holders.set(id, name);
    if (random() < 0.3 && format !== 'worklog') assert.equal((await run('renew', { id })).claimed_by, name);
    if (random() < 0.3) told.titles.set(id, (await run('set', { id, fields: { title: text } })).title);
    if (random() < 0.4) return told.holders.delete(id) && run('release', { id });
    await run('status', { id, status: words.done });
    told.finished.add(id);
    // In a worklog, removing would cancel it instead.
    if (random() < 0.5 && format !== 'worklog' && (await run('remove', { id }, /is archived/)))
      told.removed.add(id);
  };
  for (let count = 0; told.operations < OPERATIONS; count++) {
    const roll = random();
    const text = `${name}-${count}-end`;
    if (roll < 0.3) {
      const { id } = await run('add', { title: text });
      if (!told.titles.has(id)) told.titles.set(id, text);
    } else if (roll < 0.5) told.notes.push((await run('note', { id: notebook, text })) && text);
    else if (roll < 0.62) await upkeep(UPKEEP[format][count % UPKEEP[format].length]);
    else await takeOne(text);
  }
}

for (const format of FORMAT_NAMES) {
  describe(`many processes at once: ${format}`, function () {
    this.timeout(IS_LONG ? 0 : 300_000);

    it('keep every acknowledged write, and never hold one task twice', async () => {
      const { project, ids, words } = await newBoard(format, ['Notes', 'One', 'Two', 'Three']);
      const [notebook] = ids;
      await project.run(
        'claim',
        { id: notebook, ...(format !== 'worklog' && { lease: '24h' }) },
        { as: 'keeper' },
      );
      const told = new Acknowledged();
      const names = WORKERS.map((_, n) => `worker-${n}`);
      const workers = await Promise.all(names.map((name, n) => WORKERS[n](project, name)));
      const scene = { format, notebook, words, told };
      const stopAll = (error) => {
        told.operations = Infinity;
        throw error;
      };
      const ends = await Promise.allSettled(
        workers.map((worker, n) => work(worker, names[n], seededRandom(n * 7919 + 1), scene).catch(stopAll)),
      );
      await Promise.all(workers.map((worker) => worker.stop()));
      for (const { reason } of ends) assert.ifError(reason);

      const [live, shelved] = ['--all', '--archived'].map((flag) => project.ok('list', flag).tasks);
      const byId = new Map([...live, ...shelved].map((task) => [task.id, task]));
      const idsOf = (tasks) => tasks.map(({ id }) => id).sort();
      assert.deepEqual(idsOf([...live, ...shelved]), [...new Set([...ids, ...told.titles.keys()])].sort());
      for (const [id, title] of told.titles) assert.equal(byId.get(id).title, title);
      assert.deepEqual(
        idsOf([...live.filter(({ state }) => state === 'done'), ...shelved]),
        [...told.finished].sort(),
      );
      for (const id of told.removed) assert.ok(byId.get(id).shelf, `${id} was not removed`);
      assert.deepEqual(idsOf(live.filter(({ claimed_by }) => claimed_by)), [notebook]);
      const shown = JSON.stringify(project.ok('show', notebook));
      for (const note of told.notes) assert.ok(shown.includes(note), `the note ${note} was lost`);
      assert.equal(project.ok('lint').ok, true);
      if (IS_LONG)
        console.log(`      ${told.operations} operations, ${byId.size} tasks, ${told.busy} refused as busy`);
    });
  });
}

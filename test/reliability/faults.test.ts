import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { FORMAT_NAMES, newBoard } from '../support/every-format';
import { Project } from '../support/project';

const IS_LONG = Boolean(process.env.PLAINBOARD_LONG_TESTS);
const FAULTS = ['SIGKILL', 'ENOSPC', 'EACCES'];
/** Of each write's faults and steps. The long mode tries them all. */
const SAMPLED = 4;

/** The board has tasks a (ready), b (needs a), held (claimed) and finished. */
const WRITES = {
  all: ({ a, b, held, finished, words }) => [
    ['add', 'Fresh'],
    ['claim', a],
    ['release', held],
    ['status', held, words.done],
    ['set', a, 'title=Retitled'],
    ['dep', 'add', b, finished],
    ['note', a, 'A note'],
    ['remove', finished],
  ],
  manifest: ({ a }) => [
    ['manifest', 'reconcile'],
    ['manifest', 'archive'],
    ['rename', a, 'k0000'],
  ],
  dottasks: ({ a }) => [
    ['set', a, 'phase=later'],
    ['rename', a, 'renamed'],
  ],
  kanban: ({ a, b }) => [['reorder', b, a]],
  worklog: () => [['worklog', 'compact', '--yes']],
};

async function prepared(format) {
  const { project, ids, words } = await newBoard(format, ['Task a', 'Task b', 'Task held', 'Task finished']);
  const [a, b, held, finished] = ids;
  await project.run('dependencies', { id: b, add: [a] });
  for (const id of [held, finished]) await project.run('claim', { id });
  await project.run('status', { id: finished, status: words.done });
  return { project, names: { a, b, held, finished, words } };
}

function copyOf(project) {
  const copy = new Project();
  cpSync(project.root, copy.root, { recursive: true, preserveTimestamps: true });
  return copy;
}

/** Each task as one line. Titles stand for ids, which a rerun may mint afresh. */
function tasksOf(project) {
  const session = project.session();
  const board = session.read(session.location());
  assert.deepEqual(
    board.hiddenTasks().filter(({ kind }) => kind !== 'corrupt-event'),
    [],
  );
  const lines = [...board.tasks, ...board.shelved()].map(({ title, status, claim, dependencies, shelf }) =>
    JSON.stringify([
      title,
      status,
      claim?.by,
      shelf,
      dependencies.map(({ target }) => target?.title.replace('Retitled', 'Task a')),
    ]),
  );
  return lines.sort();
}

/** A Lanework card that has left the active lane but still has its claim counts as not yet released. */
const heldInPlace = (task, { ready, active }) => task.replace(`"${ready}","tester"`, `"${active}","tester"`);

function withFault(project, fault, args) {
  project.env = {
    FAULT: fault,
    NODE_OPTIONS: `--require ${JSON.stringify(join(__dirname, 'support/inject-fault.cjs'))}`,
  };
  return project.start(...args).finally(() => (project.env = {}));
}

for (const format of FORMAT_NAMES) {
  describe(`a write that fails or is killed: ${format}`, function () {
    this.timeout(IS_LONG ? 0 : 300_000);

    it('leaves each task old or new, wedges no lock, and is finished by running it again', async () => {
      const { project, names } = await prepared(format);
      const before = tasksOf(project);
      let tried = 0;
      for (const [seed, args] of [...WRITES.all(names), ...WRITES[format](names)].entries()) {
        const clean = copyOf(project);
        const { code, stderr } = await withFault(clean, 'none:0', args);
        assert.equal(code, 0, stderr);
        const after = tasksOf(clean);
        const steps = Number(/steps taken: (\d+)/.exec(stderr)[1]);
        const all = FAULTS.flatMap((fault) =>
          Array.from({ length: steps }, (_, step) => `${fault}:${step + 1}`),
        );
        const [some] = fc.sample(fc.shuffledSubarray(all, { minLength: SAMPLED, maxLength: SAMPLED }), {
          seed,
          numRuns: 1,
        });
        for (const fault of IS_LONG ? all : some) {
          const copy = copyOf(project);
          const what = `${args.join(' ')} with ${fault}`;
          const hurt = await withFault(copy, fault, args);
          // On Lanework a claim and its move are two steps. Between them the holder has the card, and can give it back.
          if (format === 'kanban' && args[0] === 'claim' && hurt.code !== 0)
            await copy.start('release', names.a);
          const left = tasksOf(copy).map((task) =>
            args[0] === 'release' ? heldInPlace(task, names.words) : task,
          );
          for (const task of left)
            assert.ok(before.includes(task) || after.includes(task), `${what} left ${task}`);
          assert.ok(left.length >= Math.min(before.length, after.length), `${what} lost a task`);
          if (hurt.code === 0) assert.deepEqual(left, after, `${what} reported success`);
          // Adding again would add a second task, so another write stands in to show that no lock is wedged.
          const isAdded = args[0] === 'add' && left.length > before.length;
          const again = await copy.start(...(isAdded ? ['note', names.a, 'Still here'] : args));
          assert.doesNotMatch(again.stderr, /holds the lock/, what);
          assert.deepEqual(tasksOf(copy), after, `${what}, then again: ${again.stderr}`);
          tried++;
        }
      }
      if (IS_LONG) console.log(`      ${tried} faults`);
    });
  });
}

import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { seededRandom } from '../../bench/tasks';
import { FORMAT_NAMES } from '../support/every-format';
import { FAULTS } from './support/inject-fault.cjs';
import { assertOldOrNew, assertSameThings, assertHasLines, Observer } from './support/observing';
import { IS_LONG, run, runLater, runWithFault } from './support/running';
import { copyOf, preparedFor, startingBoard, writesOn } from './support/writes';

const ONLY = new RegExp(process.env.PLAINBOARD_WRITES ?? '');

/** Each run of these asks for one more, so they are repeated only where the first has added nothing. */
const ADDS = /(?:^|(?:manifest|kanban|lane|brief) )(?:add|note|log|copy|attach|run) /;
/** The manifest's journal follows the write that it tells of, so a crash between the two costs that line. */
const JOURNAL_NOTE = /\/journal\/.*"kind":"note"/;

/** The long mode tries each fault at each step. Otherwise: a crash in each state that shows, and one seeded other fault. */
function faultsFor(steps, random) {
  const all = Object.entries(FAULTS).flatMap(([fault, { strikes }]) =>
    steps.flatMap(({ name }, at) => (strikes.includes(name) ? [[fault, at + 1]] : [])),
  );
  if (IS_LONG) return all.filter(([fault]) => fault !== 'crash');
  const shows = ({ name, target }) =>
    /^(?:rename|link|unlink|writeSync)/.test(name)
      ? !/lock|\.tmp\//.test(target)
      : name === 'rmSync' && !/lock|\.tmp/.test(target);
  // A crash before the first of them leaves nothing to see.
  const crashes = all.filter(([fault, at]) => fault === 'crash' && shows(steps[at - 1])).slice(1);
  return [...crashes, all[Math.floor(random() * all.length)]];
}

/** `.tasks` has a task's new file written before its old one goes. While both exist, nobody can take either. */
async function assertUnclaimable(project, versions, oldAndNew) {
  assert.deepEqual(versions, oldAndNew.sort());
  const { stderr } = await run(project, ['claim', JSON.parse(versions[0])[2], '--dry-run']);
  assert.match(stderr, /Several tasks have the id/);
}

async function tryWrite(board, write, random) {
  const { args, leavesBoth } = write;
  const original = await preparedFor(write, board);
  const observer = new Observer(original);
  const clean = copyOf(original);
  const { code, stderr, steps } = await runWithFault(clean, args);
  assert.equal(code, 0, stderr);
  const [before, after] = [original, clean].map((project) => observer.things(project));
  const finished = observer.files(clean);
  const needed = finished.filter((line) => !JOURNAL_NOTE.test(line));
  assert.notDeepEqual(clean.snapshot(), original.snapshot(), 'it changes nothing');

  const faults = faultsFor(steps, random);
  const failures = [];
  for (const [fault, step] of faults) {
    const copy = copyOf(original);
    try {
      const hurt = await runWithFault(copy, args, fault, step);
      const left = observer.things(copy);
      if (leavesBoth && left[leavesBoth].length === 2)
        await assertUnclaimable(
          copy,
          left[leavesBoth],
          [before, after].map((things) => things[leavesBoth][0]),
        );
      else assertOldOrNew(left, before, after);
      if (hurt.code === 0) assertSameThings(left, after, 'it reported success');
      const isFinished = isDeepStrictEqual(observer.files(copy), finished);
      const again = await runLater(copy, args);
      assert.doesNotMatch(again.stderr, /the lock/);
      if (!isFinished) assertHasLines(observer.files(copy), needed, `run again: ${again.stderr}`);
      const mayAddAgain = ADDS.test(args.join(' ')) && !isDeepStrictEqual(left, before);
      if (!mayAddAgain) assertSameThings(observer.things(copy), after, `run again: ${again.stderr}`);
    } catch (error) {
      const { name, target } = steps[step - 1];
      failures.push(`${fault} at step ${step}, ${name} ${target.replace(clean.root, '')}: ${error.message}`);
    }
    rmSync(copy.root, { recursive: true });
  }
  assert.ok(failures.length === 0, failures.slice(0, 2).join('\n'));
  return faults.length;
}

for (const format of FORMAT_NAMES) {
  describe(`a write that fails or is killed: ${format}`, function () {
    this.timeout(IS_LONG ? 0 : 300_000);

    it('leaves each task old or new, wedges no lock, and is finished by running it again', async () => {
      const { project, names } = await startingBoard(format);
      const writes = writesOn(names).filter(({ args }) => ONLY.test(args.join(' ')));
      const failures = [];
      let tried = 0;
      for (const [seed, write] of writes.entries()) {
        await tryWrite(project, write, seededRandom(seed * 7919 + 1)).then(
          (count) => (tried += count),
          ({ message }) => failures.push(`## ${write.args.join(' ')}\n${message}`),
        );
      }
      assert.ok(failures.length === 0, failures.join('\n\n'));
      if (IS_LONG) console.log(`      ${writes.length} writes, ${tried} faults`);
    });
  });
}

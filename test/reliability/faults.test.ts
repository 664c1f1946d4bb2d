import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { seededRandom } from '../../bench/tasks';
import { commands as commonCommands } from '../../src/cli/commands';
import { formats } from '../../src/formats/registry';
import { FAULTS } from './support/inject-fault.cjs';
import { assertOldOrNew, assertSameThings, assertHasLines, Observer } from './support/observing';
import { assertOutlastsPowerCut } from './support/power-cut';
import { attempt, attemptWithFault, everyVerb, IS_LONG, later } from './support/running';
import { ARE_ALL_CHOSEN, chosenWritesIn, copyOf, GROUPS } from './support/writes';

/** Each run of these asks for one more, so they are repeated only where the first has added nothing. */
const ADDS =
  /(?:^|(?:manifest|kanban|worklog|lane|brief) )(?:add|note|log|copy|attach|run|comment) |^claim$|(?:copy|duplicate)Card|addUnplanned/;

/** The long mode tries each fault at each step. Otherwise: a crash in each state that shows, and one seeded other fault. */
function faultsFor({ args }, steps, random) {
  // Only a command has a process of its own to kill.
  const all = Object.entries(FAULTS).flatMap(([fault, { strikes }]) =>
    steps.flatMap(({ name }, at) =>
      strikes.includes(name) && (args || fault !== 'SIGKILL') ? [[fault, at + 1]] : [],
    ),
  );
  if (IS_LONG) return all.filter(([fault]) => !args || fault !== 'crash');
  const shows = ({ name, target }) =>
    /^(?:rename|link|unlink|symlink|writeSync|spawn)/.test(name)
      ? !/lock(?!s\/.*moving)|\.tmp\//.test(target)
      : name === 'rmSync' && !/lock(?!s\/.*moving)|\.tmp/.test(target);
  // A crash before the first of them leaves nothing to see.
  const crashes = all.filter(([fault, at]) => fault === 'crash' && shows(steps[at - 1])).slice(1);
  return [...crashes, all[Math.floor(random() * all.length)]];
}

async function tryWrite(write, random) {
  const { original, clean, steps } = await write.rehearsal();
  const observer = new Observer(original);
  const [before, after] = [original, clean].map((project) => observer.things(project));
  const finished = observer.files(clean);
  const needed = finished.filter((line) => !write.varies?.test(line));
  assert.notDeepEqual(
    [finished, clean.snapshot()],
    [observer.files(original), original.snapshot()],
    'it changes nothing',
  );
  // A converted board can be made again from its source.
  if (!write.name.startsWith('convert')) assertOutlastsPowerCut(steps, clean.root);

  const faults = faultsFor(write, steps, random);
  const failures = [];
  for (const [fault, step] of faults) {
    const copy = copyOf(original);
    try {
      const hurt = await attemptWithFault(copy, write, fault, step);
      if (fault === 'SIGKILL') assert.equal(hurt.code, 'SIGKILL', 'it was not killed');
      const left = observer.things(copy);
      assertOldOrNew(left, before, after);
      if (hurt.code === 0 && !hurt.stderr.includes('local-only'))
        assertSameThings(left, after, 'it reported success');
      const isFinished = isDeepStrictEqual(observer.files(copy), finished);
      const again = await later(() => attempt(copy, write));
      assert.doesNotMatch(again.stderr, /the lock|Another sync/);
      if (!isFinished) assertHasLines(observer.files(copy), needed, `run again: ${again.stderr}`);
      const mayAddAgain = ADDS.test(write.name) && !isDeepStrictEqual(left, before);
      if (!mayAddAgain) assertSameThings(observer.things(copy), after, `run again: ${again.stderr}`);
    } catch (error) {
      const { name, target } = steps[step - 1];
      failures.push(`${fault} at step ${step}, ${name} ${target.replace(clean.root, '')}: ${error.message}`);
    }
    rmSync(dirname(copy.root), { recursive: true });
  }
  assert.ok(failures.length === 0, failures.slice(0, 2).join('\n'));
  return faults.length;
}

describe('a write that fails or is killed', function () {
  this.timeout(IS_LONG ? 0 : 300_000);

  for (const group of GROUPS) {
    it(`leaves each task old or new, wedges no lock, and is finished by running it again: ${group}`, async () => {
      const writes = await chosenWritesIn(group);
      const failures = [];
      let tried = 0;
      for (const [seed, write] of writes.entries()) {
        await tryWrite(write, seededRandom(seed * 7919 + 1)).then(
          (count) => (tried += count),
          ({ message }) => failures.push(`## ${write.name}\n${message}`),
        );
      }
      assert.ok(failures.length === 0, failures.join('\n\n'));
      if (IS_LONG) console.log(`      ${group}: ${writes.length} writes, ${tried} faults`);
    });
  }

  it('is tried for every verb and every command that writes', async function () {
    if (!ARE_ALL_CHOSEN) this.skip();
    const writes = (await Promise.all(GROUPS.map(chosenWritesIn))).flat();
    const tried = new Set();
    for (const write of writes) for (const run of (await write.rehearsal()).verbs) tried.add(run);
    // Some verbs are another's under a second name.
    const verbs = [...(await everyVerb()).values()].filter(({ run, writes }) => writes && !tried.has(run));
    const commands = [...commonCommands];
    for (const format of formats)
      for (const command of (await format.dialect()).commands)
        commands.push({ ...command, name: `${format.name} ${command.name}` });
    const typed = writes.map(({ name }) => `${name.replace(/^--board \S+ /, '')} `);
    const untyped = commands.filter(
      ({ name, writes }) => writes && !typed.some((line) => line.startsWith(`${name} `)),
    );
    assert.deepEqual(
      [...verbs, ...untyped].map(({ name }) => name),
      [],
      'add these to support/writes',
    );
  });
});

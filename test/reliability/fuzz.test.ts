import assert from 'node:assert/strict';
import { relative } from 'node:path';
import fc from 'fast-check';
import { fromText, importableIn } from '../../src/agents/convert/find-source';
import { mergerFor } from '../../src/agents/merge/merge';
import { hostAfter } from '../../src/core/files/overlay';
import { editFile } from '../../src/core/model/change';
import { orRefusal } from '../../src/core/model/errors';
import { taskFilter } from '../../src/core/query/board-search';
import { formats } from '../../src/formats/registry';
import { readDraft } from '../../src/formats/worklog/documents/plan-draft';
import { shellWrites } from '../../src/operations/hooks/shell-writes';
import { taskJson } from '../../src/operations/results';
import { FORMAT_NAMES } from '../support/every-format';
import { Project } from '../support/project';
import { assertLinear, damage, damaged } from './support/damage';
import { IS_LONG } from './support/running';
import { furnishedBoard, SAMPLES } from './support/samples';

const RUNS = IS_LONG ? 10_000 : 300;
const REPEATS = IS_LONG ? 1000 : 30;
const damages = fc.array(damage, { minLength: 1, maxLength: 3 });
const afterAll = (text, list) => list.reduce((old, one) => damaged(old, one), text);

/** Tries every case, so that one run reports each kind of failure. */
function check(arbitraries, runs, test) {
  const failures = new Map();
  for (const values of fc.sample(fc.tuple(...arbitraries), { seed: 11, numRuns: runs, unbiased: true })) {
    try {
      test(...values);
    } catch (error) {
      const message = error instanceof assert.AssertionError ? error.message : error.stack;
      failures.set(
        message
          .split('\n')[0]
          .replace(/\d+|"[^"]*"/g, '')
          .slice(0, 70),
        message,
      );
    }
  }
  assert.ok(failures.size === 0, [...failures.values()].join('\n\n'));
}

const withText = (host, file, text) =>
  hostAfter(host, [editFile(file, { start: 0, end: host.files.read(file).text.length, text })]);

/** Asks a board everything that a front end would. */
function interrogate(board, files) {
  for (const task of [...board.tasks, ...board.shelved()]) {
    JSON.stringify([taskJson(board, task), board.body(task), board.facts(task), board.history(task)]);
    JSON.stringify([board.comments?.(task), board.attachments?.(task)]);
    for (const { file, span, references } of board.syntax(task)) {
      const { length } = files.read(file).text;
      for (const { start, end } of [span, ...references.map((reference) => reference.span)])
        assert.ok(start >= 0 && start <= end && end <= length, `A span lies outside ${file}`);
    }
  }
  board.sections?.();
  board.hiddenTasks();
  return [...board.findings(), ...board.tasks.flatMap((task) => board.findingsWithin?.(task) ?? [])];
}

const errorsIn = (findings) => findings.filter(({ severity }) => severity === 'error');

/** Applies each fix by itself, and returns how many there were. */
function tryFixes(read, host, where) {
  const board = read(host);
  const findings = interrogate(board, host.files);
  const offers = findings.flatMap((finding) => {
    assert.ok(finding.span.start >= 0 && finding.span.start <= finding.span.end, JSON.stringify(finding));
    return [finding.repair?.() ?? [], finding.choices?.() ?? []].flat().map((fix) => [finding, fix]);
  });
  for (const [finding, fix] of offers) {
    const fixed = hostAfter(host, fix.changes);
    const left = interrogate(read(fixed), fixed.files);
    const alike = (all) =>
      all.filter(({ kind, message }) => kind === finding.kind && message === finding.message);
    const context = `${finding.kind}: "${fix.title}" for "${finding.message}" in ${where}`;
    assert.ok(alike(left).length < alike(findings).length, `Not cleared, ${context}`);
    // Making text readable may uncover its other faults, so only fixes on a board that reads are held to this.
    if (board.loadError || board.hiddenTasks().length > 0 || finding.kind.startsWith('malformed')) continue;
    const others = errorsIn(findings).filter((other) => other !== finding);
    assert.ok(
      errorsIn(left).length <= others.length,
      `New error, ${context}\n${errorsIn(left).at(-1)?.message}`,
    );
  }
  return offers.length;
}

for (const format of FORMAT_NAMES) {
  describe(`damaged files: ${format}`, function () {
    this.timeout(0);
    let host, files, read, textOf, nameOf, merge;

    before(async () => {
      const project = await furnishedBoard(format);
      const session = project.session();
      const location = session.location();
      host = session.host;
      files = fc.constantFrom(
        ...Object.entries(project.snapshot()).flatMap(([name, text]) =>
          text && !/schema|AGENTS|CLAUDE/.test(name) ? project.path(name) : [],
        ),
      );
      read = (world) => session.inspect(location, world);
      textOf = (file) => host.files.read(file).text;
      nameOf = (file) => relative(project.root, file).replace(/[\da-f-]{36}/g, 'ID');
      merge = await mergerFor(formats);
    });

    const merged = (file, ours, theirs) =>
      orRefusal(() => merge(file, { base: textOf(file), ours, theirs }, { ours: 'ours', theirs: 'theirs' }));

    it('never make the reader throw, and every fix offered clears its finding without adding an error', () => {
      let fixes = 0;
      check([files, damages], RUNS, (file, list) => {
        const text = afterAll(textOf(file), list);
        fixes += tryFixes(read, withText(host, file, text), `${nameOf(file)}:\n${JSON.stringify(text)}`);
      });
      assert.ok(fixes > RUNS / 50, `only ${fixes} fixes were tried`);
      if (IS_LONG) console.log(`      ${fixes} fixes`);
    });

    it('never make the merge throw, and a side that alone changed wins', () => {
      check([files, damages, damages], RUNS / 4, (file, ...sides) => {
        const [ours, theirs] = sides.map((list) => afterAll(textOf(file), list));
        merged(file, ours, theirs);
        assert.equal(
          merged(file, textOf(file), theirs).text,
          theirs,
          `${nameOf(file)}:\n${JSON.stringify(theirs)}`,
        );
      });
    });

    it('are read and merged in linear time when one piece is repeated', () => {
      check([files, damage], REPEATS, (file, repeated) => {
        const readAll = (text) => {
          const world = withText(host, file, text);
          interrogate(read(world), world.files);
        };
        assertLinear(readAll, textOf(file), repeated, `Reading ${nameOf(file)}`);
        assertLinear(
          (text) => merged(file, text, `${textOf(file)}x\n`),
          textOf(file),
          repeated,
          `Merging ${nameOf(file)}`,
        );
      });
    });
  });
}

describe('damaged input', function () {
  this.timeout(0);
  const BACKLOG_TASK = 'backlog/tasks/task-1 - Felt.md';
  let board, backlog;

  before(async () => {
    const session = (await furnishedBoard('manifest')).session();
    board = session.read(session.location());
    backlog = new Project({
      'backlog/config.yml': SAMPLES.backlogConfig,
      [BACKLOG_TASK]: SAMPLES.backlogTask,
    });
  });

  const inBacklog = (name) => (text) =>
    importableIn({ host: withText(backlog.session().host, backlog.path(name), text), formats }, backlog.root);
  const READERS = {
    checklist: (text) => fromText('TODO.md', text),
    issues: (text) => fromText('issues.json', text),
    backlogConfig: inBacklog('backlog/config.yml'),
    backlogTask: inBacklog(BACKLOG_TASK),
    query: (text) => board.tasks.filter(taskFilter(board, text)),
    plan: readDraft,
    shellCommand: (text) => shellWrites(text, '/project', {}),
  };

  for (const [name, reader] of Object.entries(READERS)) {
    it(`is read or refused, in linear time: ${name}`, () => {
      assert.ok(JSON.stringify(reader(SAMPLES[name])).length > 10, 'the sample reads as nothing');
      const read = (text) => orRefusal(() => reader(text));
      check([damages], RUNS, (list) => read(afterAll(SAMPLES[name], list)));
      check([damage], REPEATS, (repeated) => assertLinear(read, SAMPLES[name], repeated, name));
    });
  }
});

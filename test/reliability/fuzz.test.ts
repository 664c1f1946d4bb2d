import assert from 'node:assert/strict';
import { relative } from 'node:path';
import fc from 'fast-check';
import { hostAfter } from '../../src/core/files/overlay';
import { editFile } from '../../src/core/model/change';
import { applyEdits } from '../../src/core/text/edits';
import { taskJson } from '../../src/operations/results';
import { FORMAT_NAMES, newBoard } from '../support/every-format';

const RUNS = process.env.PLAINBOARD_LONG_TESTS ? 20_000 : 400;
const DEBRIS = [
  ...'\n\t "\'[]{}:,#-*&!|>\\$é😀\0',
  '\r\n',
  '---\n',
  '\n---\n',
  '```\n',
  '\n~~~\n',
  '## ',
  '\n## T1 [todo] x\n',
  ': ',
  'null',
  '2048',
  '\ndeps: T1\n',
  '\nid: x\n',
  '\ncolour: red\n',
  '\n<<<<<<< HEAD\n',
  '\n>>>>>>> topic\n',
  '__proto__',
  '../',
];

const damage = fc.record({
  at: fc.nat(999),
  cut: fc.constantFrom(0, 0, 1, 3, 12, 60),
  text: fc.oneof(fc.constantFrom(...DEBRIS), fc.constant('')),
});

async function sample(format) {
  const { project, ids } = await newBoard(format, ['First task', 'Second task', 'Third task']);
  await project.run('dependencies', { id: ids[2], add: [ids[0], ids[1]] });
  await project.run('note', { id: ids[1], text: 'A note' });
  await project.run('claim', { id: ids[0] });
  const session = project.session();
  const location = session.location();
  const board = session.read(location);
  const files = Object.entries(project.snapshot()).flatMap(([name, bytes]) =>
    bytes && board.owns(project.path(name)) ? project.path(name) : [],
  );
  return { project, session, location, files, read: (host) => session.inspect(location, host) };
}

const isAboutSyntax = ({ kind }) => kind.startsWith('malformed');

/** Asks a board everything that a front end would. */
function interrogate(board, files) {
  for (const task of [...board.tasks, ...board.shelved()]) {
    JSON.stringify([taskJson(board, task), board.body(task), board.facts(task), board.history(task)]);
    for (const { file, span, references } of board.syntax(task)) {
      const { length } = files.read(file).text;
      for (const { start, end } of [span, ...references.map((reference) => reference.span)])
        assert.ok(start >= 0 && start <= end && end <= length);
    }
  }
  board.sections?.();
  board.hiddenTasks();
  return board.findings();
}

for (const format of FORMAT_NAMES) {
  describe(`damaged files: ${format}`, function () {
    this.timeout(0);

    it('never make the reader throw, and every fix offered for them clears its finding', async () => {
      const { project, session, files, read } = await sample(format);
      let fixes = 0;
      fc.assert(
        fc.property(fc.nat(), fc.array(damage, { minLength: 1, maxLength: 2 }), (which, damages) => {
          const file = files[which % files.length];
          const original = session.host.files.read(file).text;
          const text = damages.reduce((old, { at, cut, text: debris }) => {
            const start = Math.floor((old.length * at) / 1000);
            return applyEdits(old, [{ start, end: Math.min(old.length, start + cut), text: debris }]);
          }, original);
          const host = hostAfter(session.host, [editFile(file, { start: 0, end: original.length, text })]);
          const board = read(host);
          const findings = interrogate(board, host.files);
          for (const finding of findings) {
            assert.ok(
              finding.span.start >= 0 && finding.span.start <= finding.span.end,
              JSON.stringify(finding),
            );
            for (const fix of [finding.repair?.() ?? [], finding.choices?.() ?? []].flat()) {
              const fixed = hostAfter(host, fix.changes);
              const left = interrogate(read(fixed), fixed.files);
              const alike = (all) =>
                all.filter(({ kind, message }) => kind === finding.kind && message === finding.message)
                  .length;
              const context = `"${fix.title}" for "${finding.message}" in ${relative(project.root, file)}:\n${text}`;
              assert.ok(alike(left) < alike(findings), `Not cleared: ${context}`);
              // Making a file readable may uncover its other faults, so only fixes to readable ones are held to this.
              const errors = (all) => all.filter(({ severity }) => severity === 'error').length;
              if (!board.loadError && board.hiddenTasks().length === 0 && !isAboutSyntax(finding))
                assert.ok(errors(left) <= errors(findings), `New error: ${context}`);
              fixes++;
            }
          }
        }),
        { seed: 11, numRuns: RUNS },
      );
      assert.ok(fixes > RUNS / 20, `only ${fixes} fixes were tried`);
    });

    it('are read to the end when one piece is repeated many times', async function () {
      // Quadratic work on inputs of this size would outlast the time-out many times over.
      this.timeout(240_000);
      const { session, files, read } = await sample(format);
      const file = files.find((candidate) =>
        read(session.host).tasks.some((task) => task.file === candidate),
      );
      const { length } = session.host.files.read(file).text;
      for (const debris of DEBRIS.slice(0, process.env.PLAINBOARD_LONG_TESTS ? undefined : 8)) {
        for (const start of [Math.floor(length / 3), length]) {
          const host = hostAfter(session.host, [
            editFile(file, { start, end: start, text: `${debris.repeat(200_000 / debris.length)}x` }),
          ]);
          const board = read(host);
          assert.ok(interrogate(board, host.files).length > 0 || board.tasks.length === 3);
        }
      }
    });
  });
}

import assert from 'node:assert/strict';
import { ids, referenceProject } from '../../support/project';

const MANIFEST = '.claude/TASKS.md';
const sample = (test, name) => referenceProject(test, `manifest/inputs/${name}`);
const summary = (project) =>
  project
    .ok('list', '--all')
    .tasks.map(({ id, status, state }) => `${id} ${status} ${state}`)
    .join(', ');
const problems = (project) =>
  project
    .cli('lint', '--json')
    .json.findings.filter(({ severity }) => severity === 'error' || severity === 'warning')
    .map(({ kind, subject, task }) => `${kind} ${subject ?? task}`);

const READINGS = {
  '01-fences': ['T1 todo ready, T2 doing active, T3 done done', []],
  '02-ghost-ids': [
    'k7m2q todo ready, T4 done done',
    ['ghost-id k1l0o', 'ghost-id k7m2', 'malformed-bracket T4', 'unknown-status T5'],
  ],
  '03-deps-and-cycles': [
    'T1 todo blocked, T2 todo blocked, T3 todo ready, T4 todo blocked, T5 todo waiting, T6 todo ready',
    ['cycle T1', 'cycle T2', 'malformed-ref PENDING-DECISION'],
  ],
  '04-fields': ['T1 todo ready', ['unknown-field colour']],
  '05-overlay-order': ['T1 done done, T2 todo ready, T3 doing active, T4 backlog backlog'],
  '06-overlay-time-zones': ['T1 done done, T2 done done, T3 done done, T4 todo ready', []],
  '07-duplicate-of': [
    'T1 done done, T2 todo dropped, T3 todo dropped, T4 todo ready, T5 todo ready, T6 done dropped, T7 todo ready, T8 todo dropped, T9 done dropped, T10 todo blocked',
  ],
  '08-legacy-list': [
    'T1 done done, T2 done done, T3 doing active, T4 todo ready, T5 todo ready, T6 todo ready, T7 backlog backlog, T8 backlog backlog',
    [],
  ],
  '09-legacy-headings': ['T001 todo ready, T002 todo blocked, T003 todo ready', []],
  '10-crlf': ['T1 done done, T2 todo ready', []],
  '11-bom': ['T1 todo ready, T2 todo blocked', []],
  '12-no-final-newline': ['T2 todo ready, T3 done done', []],
  '13-format-too-new': ['T1 todo ready'],
};

describe('manifest: reading the reference boards', () => {
  for (const [name, [tasks, findings]] of Object.entries(READINGS)) {
    it(name, function () {
      const project = sample(this, name);
      const before = project.snapshot();
      assert.equal(summary(project), tasks);
      if (findings) assert.deepEqual(problems(project), findings);
      assert.deepEqual(project.snapshot(), before);
    });
  }

  it('offers an urgent task first', function () {
    assert.deepEqual(ids(sample(this, '03-deps-and-cycles').ok('next')), ['T6', 'T3']);
  });

  it('takes the last value of a field, and keeps every other line in an edit', function () {
    const project = sample(this, '04-fields');
    const before = project.read(MANIFEST);
    const { priority, effort, blocker } = project.ok('set', 'T1', 'do=Changed.');
    assert.deepEqual([priority, effort, blocker], ['p0', undefined, undefined]);
    assert.equal(project.read(MANIFEST), before.replace('Keep every line.', 'Changed.'));
  });

  it('refuses every write to a newer format', function () {
    const project = sample(this, '13-format-too-new');
    for (const args of [['status', 'T1', 'done'], ['add', 'New'], ['claim']]) project.refused(2, ...args);
  });

  it("leaves another tool's TASKS.md alone", function () {
    const project = sample(this, '14-not-a-board');
    project.refused(3, 'add', 'New');
    project.refused(4, 'init', 'manifest', '--shared');
  });
});

import assert from 'node:assert/strict';
import { ids, referenceProject } from '../support/project';

describe('.tasks: the reference board', () => {
  it('reads as expected, and reading changes no byte', function () {
    const project = referenceProject(this, 'dottasks/real/speekl-roadmap');
    const expected = JSON.parse(project.read('expected.json'));
    const before = project.snapshot();

    const tasks = ids(project.ok('list', '--all')).map((id) => project.ok('show', id));
    assert.deepEqual(
      tasks.map(({ id, phase, status, title, depends_on, dependencies, state }) => ({
        id,
        phase,
        status,
        title,
        depends_on,
        unsatisfied: dependencies
          .filter(({ satisfied }) => !satisfied)
          .map(({ ref, reason }) => ({ ref, reason })),
        ready: state === 'ready',
      })),
      expected.tasks,
    );
    assert.deepEqual(ids(project.ok('next')), expected.ready);
    const { statuses, roles, phases } = project.ok('dottasks', 'config');
    assert.deepEqual([statuses, roles, phases], [expected.statuses, expected.roles, expected.phases]);
    assert.deepEqual(
      project
        .ok('lint')
        .findings.map(({ severity, kind, task, subject }) => ({ severity, kind, task, ref: subject })),
      expected.findings,
    );
    assert.deepEqual(project.snapshot(), before);
  });

  it('rewrites each task with no change but `updated`', function () {
    const project = referenceProject(this, 'dottasks/real/speekl-roadmap');
    const undated = (text) => text.replace(/^updated: .*$/m, '');
    for (const { id, phase, title } of project.ok('list', '--all').tasks) {
      const file = `.tasks/${phase}/${id}.md`;
      const before = project.read(file);
      project.ok('set', id, `title=${title}`);
      assert.notEqual(project.read(file), before);
      assert.equal(undated(project.read(file)), undated(before));
    }
  });
});

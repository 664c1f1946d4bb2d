import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { basename } from 'node:path';
import { Project, referenceProject } from '../support/project';
import { fold } from './support/log';

/** Each folder of a reference set, as a project with its expected result. */
function casesIn(test, set) {
  const source = referenceProject(test, `worklog/${set}`);
  const names = source.list('').filter((name) => source.exists(`${name}/expected.json`));
  return names.map((name) => {
    const project = new Project();
    fs.cpSync(source.path(name), project.path('.work'), { recursive: true });
    return { name, project, expected: JSON.parse(source.read(`${name}/expected.json`)) };
  });
}

describe('worklog reference logs', () => {
  it('folds every golden case, and skips the lines that it should', async function () {
    const cases = casesIn(this, 'golden');
    assert.equal(cases.length, 18);
    for (const { name, project, expected } of cases) {
      assert.deepEqual(fold(project), expected.items, name);
      const { problems = [] } = await project.run('list');
      assert.deepEqual(
        problems.map(({ file, line }) => `${basename(file)}:${line}`),
        expected.skipped,
        name,
      );
    }
  });

  it('folds the real logs, and finds no error in them', async function () {
    const cases = casesIn(this, 'real');
    assert.equal(cases.length, 5);
    for (const { name, project, expected } of cases) {
      const items = fold(project).map(
        ({ id, title = null, status = null, parent = null, labels = [], depends_on = [] }) => ({
          id,
          title,
          status,
          parent,
          labels: labels.toSorted(),
          depends_on: depends_on.toSorted(),
        }),
      );
      assert.deepEqual(items, expected, name);
      const { findings } = await project.run('lint');
      assert.deepEqual(
        findings.filter(({ severity }) => severity === 'error'),
        [],
        name,
      );
    }
  });

  it('compacts the real logs to the same items', async function () {
    for (const { name, project } of casesIn(this, 'real')) {
      const before = fold(project);
      await project.run('worklog.compact');
      assert.deepEqual(fold(project), before, name);
      const { findings } = await project.run('lint');
      assert.deepEqual(
        findings.filter(({ kind }) => kind === 'covered-event'),
        [],
        name,
      );
    }
  });
});

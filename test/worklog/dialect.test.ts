import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { REPOSITORY } from '../support/project';
import { A, B, close, create, eventsIn, fold, initialised, worklog } from './support/log';

describe('plainboard worklog', () => {
  it("takes the format's own verbs and flags", async () => {
    const project = await initialised(create(1, A, 'One'), create(2, B, 'Two'));
    const run = (...args) => {
      const { code, stdout, stderr } = project.cli('worklog', ...args);
      assert.equal(code, 0, stderr);
      return stdout.trim();
    };
    const id = run(
      '--actor',
      'bo',
      'add',
      'Leak',
      '--type',
      'bug',
      '--priority',
      'P0',
      '--parent',
      A,
      '--labels',
      'api,db',
      '--depends-on',
      `${A},${B}`,
      '--unplanned',
      '--discovered-during',
      B,
      '--acceptance-criteria',
      'Dry',
    );
    project.env = { SECOND_BRAIN_IDENTITY: 'cy' };
    run(
      'update',
      id.slice(0, 12),
      '--status',
      'in_progress',
      '--title',
      'Big leak',
      '--add-label',
      'ui',
      '--del-label',
      'db',
      '--del-depends-on',
      A,
      '--estimate',
      'S',
    );
    run('close', id, '--status', 'cancelled', '--resolution', 'Not ours');
    assert.deepEqual(JSON.parse(run('show', id)), {
      id,
      title: 'Big leak',
      status: 'cancelled',
      resolution: 'Not ours',
      priority: 'P0',
      level: 'task',
      kind: 'bug',
      parent: A,
      labels: ['api', 'ui'],
      depends_on: [B],
      unplanned: true,
      discovered_during: B,
      acceptance_criteria: 'Dry',
      estimate: 'S',
    });
    assert.doesNotMatch(run('list'), /leak/);
    run('reopen', id);
    assert.deepEqual(
      run('list')
        .split('\n')
        .map((line) => line.split(/ {2,}/).slice(1)),
      [
        ['P0', 'todo', 'Big leak'],
        ['P2', 'todo', 'One'],
        ['P2', 'todo', 'Two'],
      ],
    );
    assert.deepEqual(
      eventsIn(project)
        .slice(2)
        .map(({ op, actor }) => `${op} ${actor}`),
      ['create bo', 'update cy', 'close cy', 'reopen cy'],
    );
    assert.deepEqual(JSON.parse(run('fold')), fold(project));
    assert.match(run('history', id), /close +cancelled: resolution → Not ours\n.*reopened$/);
    assert.match(run('plan-next', '--limit', '1'), /^1\. \w+ {2}One\n {3}priority P2; nothing blocks it$/);
  });

  it('exits 1 for a refusal and 2 for a usage error', () => {
    const project = worklog(create(1, A, 'One'), create(2, B, 'Two'), close(3, B));
    for (const args of [
      ['show', 'NOPE'],
      ['show', A.slice(0, 8)],
      ['update', B, '--status', 'todo'],
      ['add', 'x', '--unplanned'],
    ])
      project.refused(1, 'worklog', ...args);
    for (const args of [['frobnicate'], ['update', A, '--status', 'done'], ['link', A, '--key', '7']])
      project.refused(2, 'worklog', ...args);
  });

  it('takes an optional field only where the configuration turns it on', async () => {
    const project = worklog(create(1, A, 'One')).write({
      '.work/config.yml': 'work_item_fields:\n  risk: off\n  due_date: yes\n',
    });
    const set = (fields) => project.run('worklog.update', { id: A, fields });
    assert.equal((await set({ due_date: '2026-09-30' })).due_date, '2026-09-30');
    await assert.rejects(set({ due_date: '2026-09-31' }), /not a date/);
    await assert.rejects(set({ risk: 'low' }), /is off/);
    const enabled = project.ok('worklog', 'fields').fields.filter((field) => field.enabled);
    assert.deepEqual(
      enabled.map(({ name }) => name),
      ['estimate', 'owner', 'acceptance_criteria', 'due_date'],
    );
  });

  it('works with a tracker configured and out of reach, and its core names none (invariants 6 and 10)', async () => {
    const project = worklog().write({
      '.work/config.yml':
        'ticketing:\n  system: other\nwiki:\n  system: other\nsync:\n  push_on_capture: true\n',
    });
    await project.run('worklog.capturePlan', { draft: '# Plan\n## Tasks\n- [ ] Step\n' });
    assert.equal(fold(project).length, 2);
    const folder = join(REPOSITORY, 'src/formats/worklog');
    for (const name of readdirSync(folder, { recursive: true }).filter(
      (file) => file.endsWith('.ts') && !file.startsWith('sync'),
    ))
      assert.doesNotMatch(
        readFileSync(join(folder, name), 'utf8'),
        /jira|github|gitlab|gitea|confluence/i,
        name,
      );
  });
});

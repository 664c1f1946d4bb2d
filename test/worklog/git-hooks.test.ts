import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { CLI, Project, temporaryFolder } from '../support/project';
import { A, append, B, create, initialised, TODO } from './support/log';

const PRE_COMMIT = '.git/hooks/pre-commit';

async function repository() {
  const project = (await initialised(create(1, A, 'One'))).commit();
  project.env = { XDG_DATA_HOME: join(temporaryFolder(), "it's here") };
  return project;
}

const git = (project, ...args) =>
  spawnSync('git', args, {
    cwd: project.root,
    encoding: 'utf8',
    env: { ...process.env, NODE_OPTIONS: '', ...project.env },
  });
const commit = (project) => git(project, 'commit', '--allow-empty', '-m', 'Try');

describe('setup git-hooks', () => {
  it('stops a commit of a broken log, judging by what is staged', async () => {
    const project = await repository();
    project.ok('setup', 'git-hooks');
    const clean = project.read(TODO);
    project.write({ [TODO]: clean.trimEnd() });
    assert.equal(commit(project).status, 0);
    project.git('add', '-A');
    project.write({ [TODO]: clean });
    const refused = commit(project);
    assert.equal(refused.status, 1);
    assert.match(refused.stderr, /todo\.jsonl:1:\d+: error: .*\[missing-newline\]/);
  });

  it('stops a merge that would commit a stale roadmap', async () => {
    const project = await repository();
    project.git('checkout', '-q', '-b', 'topic');
    append(project, create(2, B, 'Two'))
      .commit()
      .git('checkout', '-q', 'main');
    await project.run('worklog.renderRoadmap');
    project.commit().ok('setup', 'git-hooks');
    assert.match(git(project, 'merge', '--no-edit', 'topic').stderr, /stale-roadmap/);
    await project.run('lint', { fix: true });
    project.git('add', '-A');
    assert.equal(commit(project).status, 0);
  });

  it('stops a compaction from being committed without its history, in a linked worktree too', async () => {
    const main = await repository();
    main.ok('setup', 'git-hooks');
    const project = Object.assign(main.worktree('side'), { env: main.env });
    await project.run('worklog.compact');
    assert.match(git(project, 'commit', '-am', 'Compact').stderr, /unstaged-history/);
    project.git('add', '-A');
    assert.equal(commit(project).status, 0);
  });

  const earlierHooks = {
    'a shell script that exits': '#!/usr/bin/env bash\nset -eu\necho earlier >&2\nexit 0\n',
    'another language': '#!/usr/bin/env node\nconsole.error("earlier");\n',
  };
  for (const [name, text] of Object.entries(earlierHooks)) {
    it(`runs beside ${name}, changes nothing a second time, and comes out whole`, async () => {
      const project = (await repository()).write({ [PRE_COMMIT]: text });
      fs.chmodSync(project.path(PRE_COMMIT), 0o755);
      const hooks = project.list('.git/hooks');
      project.ok('setup', 'git-hooks');
      assert.deepEqual(project.ok('setup', 'git-hooks', '--dry-run').changes, []);
      assert.equal(commit(project).stderr, 'earlier\n');
      append(project, 'torn').git('add', '-A');
      assert.equal(commit(project).status, 1);
      project.ok('setup', 'git-hooks', '--remove');
      assert.deepEqual([project.read(PRE_COMMIT), project.list('.git/hooks')], [text, hooks]);
    });
  }

  it('checks a board in a subfolder, through core.hooksPath', async () => {
    const project = new Project({ 'my app/.work/todo.jsonl': '' }).commit();
    project.env = { XDG_DATA_HOME: temporaryFolder() };
    project.git('config', 'core.hooksPath', 'hooks');
    project.ok('-C', 'my app', 'setup', 'git-hooks');
    assert.ok(
      !project.read('hooks/pre-commit').includes(dirname(CLI)),
      'a shared hook names no path of this machine',
    );
    project.write({ 'my app/.work/todo.jsonl': '{"ev":1,"op":2}\n' }).git('add', '-A');
    assert.match(commit(project).stderr, /corrupt-event/);
  });

  it('survives an update of the extension, and never blocks when Plainboard is gone', async () => {
    const project = await repository();
    const extensions = temporaryFolder();
    const version = (number) => join(extensions, `plainboard.plainboard-${number}`);
    fs.cpSync(dirname(CLI), join(version('0.9.0'), 'dist'), { recursive: true });
    const options = { cwd: project.root, env: { ...process.env, NODE_OPTIONS: '', ...project.env } };
    assert.equal(
      spawnSync(process.execPath, [join(version('0.9.0'), 'dist/cli.js'), 'setup', 'git-hooks'], options)
        .status,
      0,
    );
    fs.renameSync(version('0.9.0'), version('0.10.0'));
    append(project, 'torn').git('add', '-A');
    assert.match(commit(project).stderr, /corrupt-event/);
    fs.rmSync(version('0.10.0'), { recursive: true });
    assert.equal(commit(project).status, 0);
  });

  it('refuses outside a repository, and an unknown target', async () => {
    const project = await initialised();
    assert.match(project.refused(3, 'setup', 'git-hooks').message, /not in a git repository/);
    assert.match(project.refused(2, 'setup', 'nothing').message, /git-hooks/);
  });
});

import assert from 'node:assert/strict';
import { ids, Project } from '../../support/project';

const ONE = '## T1 [todo] One\n';
const boardOf = (project, ...args) => project.ok(...args, 'boards').boards[0]?.path;

describe('manifest: finding the board', () => {
  it('tries .claude, .codex and .local in order, with the preferred folder first', () => {
    const project = new Project({ '.local/tasks/ACTIVE.md': ONE });
    for (const name of ['.local/tasks/ACTIVE.md', '.codex/TASKS.md', '.claude/TASKS.md']) {
      assert.equal(boardOf(project.write({ [name]: ONE })), project.path(name));
    }
    project.env = { NF_TASKS_SYNC_DIR: '.codex' };
    assert.equal(boardOf(project), project.path('.codex/TASKS.md'));
  });

  it("uses the top of the checkout, never a subfolder's file", () => {
    const project = new Project({ '.claude/TASKS.md': ONE, 'app/.claude/TASKS.md': ONE }).commit();
    assert.equal(boardOf(project, '-C', 'app'), project.path('.claude/TASKS.md'));
  });

  it("takes a linked worktree's own copy to mean the main one", () => {
    const main = new Project({ '.claude/TASKS.md': ONE }).commit();
    assert.equal(
      boardOf(main.worktree('side'), '--board', '.claude/TASKS.md'),
      main.path('.claude/TASKS.md'),
    );
  });

  it('obeys the strongest pin, and objects to one that names no folder', () => {
    const [here, weak, strong] = [1, 2, 3].map(() => new Project({ '.claude/TASKS.md': ONE }));
    here.env = { NF_TASKS_ROOT: weak.root };
    assert.equal(boardOf(here), weak.path('.claude/TASKS.md'));
    here.env.TASKBOARD_ROOT = strong.root;
    assert.equal(boardOf(here), strong.path('.claude/TASKS.md'));
    here.env = { CYBERINE_TASKS_ROOT: 'nowhere' };
    here.refused(2, 'list');
    here.env = { NF_TASKS_ROOT: 'nowhere' };
    assert.deepEqual(
      here.ok('lint').findings.map(({ kind }) => kind),
      ['ignored-pin'],
    );
  });

  it("gives a submodule its superproject's board, scoped, until it has its own", () => {
    const outer = new Project({ '.claude/TASKS.md': `${ONE}\n## T2 [todo] Two\npath: lib/src\n` }).commit();
    outer.git('submodule', 'add', '-q', new Project({ 'a.txt': '' }).commit().root, 'lib');
    const lib = new Project({}, outer.commit().path('lib'));
    const linked = lib.worktree('side');
    assert.deepEqual(
      [ids(lib.ok('list')), lib.ok('list').phase, ids(lib.ok('list', '--all'))],
      [['T2'], 'lib', ['T1', 'T2']],
    );
    assert.equal(boardOf(linked), outer.path('.claude/TASKS.md'));
    lib.write({ '.claude/TASKS.md': ONE });
    assert.deepEqual([boardOf(lib), boardOf(linked)], Array(2).fill(lib.path('.claude/TASKS.md')));
  });

  it('creates the first board of a submodule inside it', () => {
    const outer = new Project().commit();
    outer.git('submodule', 'add', '-q', new Project({ 'a.txt': '' }).commit().root, 'lib');
    assert.equal(outer.ok('-C', 'lib', 'init', 'manifest').path, outer.path('lib/.local/tasks/ACTIVE.md'));
  });

  it('refuses to climb out of a scratch folder, unless pinned', () => {
    const project = new Project({ '.claude/TASKS.md': ONE, 'jobs/1/': '' }).commit();
    project.env = { CLAUDE_JOB_DIR: project.path('jobs') };
    assert.match(project.refused(1, '-C', 'jobs/1', 'add', 'Two').message, /scratch folder/);
    assert.equal(project.ok('list').count, 1);
    project.env.NF_TASKS_ROOT = project.root;
    assert.equal(project.ok('-C', 'jobs/1', 'list').count, 1);
  });

  it('makes a private board unless asked to share it, keeping what git is already told', () => {
    const local = new Project({ '.gitignore': 'dist' });
    assert.equal(local.ok('init', 'manifest').path, local.path('.local/tasks/ACTIVE.md'));
    assert.equal(local.read('.gitignore'), 'dist\n.local/\n');
    const shared = new Project();
    assert.equal(shared.ok('init', 'manifest', '--shared').path, shared.path('.claude/TASKS.md'));
    assert.equal(shared.read('.gitattributes'), '.claude/journal/*.jsonl merge=union\n');
  });

  it('takes neither a checklist nor a lone legacy line for a board', () => {
    for (const text of [
      '# Tasks\n\n- [ ] Paint (after T05)\n\n### T001 - Audit\n',
      'Notes\n\n- [done] T9 — x\n',
      '```\n## T1 [todo] Example\n```\n',
    ]) {
      assert.equal(boardOf(new Project({ '.claude/TASKS.md': text })), undefined);
    }
  });
});

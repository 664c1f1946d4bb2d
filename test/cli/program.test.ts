import assert from 'node:assert/strict';
import { tree } from '../support/dottasks';
import { ids, Project } from '../support/project';

const twoBoards = () =>
  new Project({
    '.claude/TASKS.md': '## T1 [todo] In the manifest\ncolour: red\n',
    ...tree({ paint: { deps: ['gone'] } }),
    'src/deep/': '',
  });

describe('the command line', () => {
  it('answers bad usage with exit 2 and one JSON error', () => {
    const project = twoBoards();
    for (const args of [
      ['frobnicate'],
      ['list', '--bogus'],
      ['show'],
      ['dep'],
      ['init', 'excel'],
      ['set', 'T1', 'title'],
      ['-C', 'nowhere', 'list'],
      ['claim', 'T1', '--lease', 'soon'],
    ]) {
      assert.equal(project.refused(2, ...args).code, 'USAGE');
    }
  });

  it("takes a format's own fields as flags of add", () => {
    const project = new Project({ '.claude/TASKS.md': '## T1 [todo] One\n' });
    const task = project.ok(
      'add',
      '--effort',
      'S',
      'Two',
      '--done-when=a = b',
      '--depends-on',
      'T1',
      '--area',
      'web',
    );
    assert.deepEqual(
      [task.title, task.effort, task['done-when'], task.depends_on, task.labels],
      ['Two', 'S', 'a = b', ['T1'], ['web']],
    );
    assert.match(project.refused(2, 'add', 'Three', '--efort', 'S').message, /Did you mean effort/);
    assert.equal(project.ok('add', '--', '--effort').title, '--effort');
  });

  it('exits 0 for help and version, and 3 where there is no board', () => {
    const project = new Project();
    for (const args of [[], ['--help'], ['add', '--help'], ['dottasks', '--help']]) {
      const { code, stdout } = project.cli(...args);
      assert.deepEqual([code, stdout.startsWith('Usage: plainboard')], [0, true]);
    }
    assert.match(project.cli('--version').stdout, /^\d+\.\d+\.\d+\n$/);
    assert.deepEqual(project.ok('boards'), { boards: [] });
    assert.match(project.refused(3, 'list').message, /plainboard init/);
  });

  it('with several boards, finds a task by its id, lints all, and otherwise asks', () => {
    const project = twoBoards();
    assert.deepEqual(
      project.ok('-C', 'src/deep', 'boards').boards.map(({ format }) => format),
      ['manifest', 'dottasks'],
    );
    assert.equal(project.ok('show', 'paint').board.format, 'dottasks');
    assert.equal(project.ok('claim', 'T1').board.format, 'manifest');
    assert.deepEqual(
      project.ok('lint').findings.map(({ kind }) => kind),
      ['unknown-field', 'dependency-missing'],
    );
    assert.equal(project.refused(2, 'list').details.boards.length, 2);
    project.refused(3, 'show', 'nothing');
    assert.deepEqual(ids(project.ok('--board', '.tasks', 'list')), ['paint']);
    assert.deepEqual(ids(project.ok('list', '--board', '.claude/TASKS.md')), ['T1']);
    project.env = { PLAINBOARD_BOARD: 'manifest' };
    assert.deepEqual(ids(project.ok('list')), ['T1']);
    project.refused(3, 'list', '--board', 'src');
  });

  it("does not reach an enclosing project's boards from a nested checkout", () => {
    const project = twoBoards().commit();
    project.git('init', '-q', 'src/deep');
    assert.deepEqual(project.ok('-C', 'src/deep', 'boards'), { boards: [] });
  });

  it('prints tables for people, with control characters made harmless', () => {
    const project = new Project({
      '.claude/TASKS.md': '## T1 [todo] Red \x1b[31m\x9b text\n\n## T22 [todo] Second\ndeps: T1\n',
    });
    assert.equal(
      project.cli('list').stdout,
      [
        'ID   STATE    STATUS  PRIORITY  TITLE',
        'T1   ready    todo    p1        Red \ufffd[31m\ufffd text',
        'T22  blocked  todo    p1        Second  (needs T1)\n',
      ].join('\n'),
    );
    assert.equal(project.ok('show', 'T1').title, 'Red \x1b[31m\x9b text');
  });

  it('filters with one query syntax', async () => {
    const project = new Project({
      '.claude/TASKS.md':
        '## T1 [todo] Cafe\u0301 menu\narea: web api\npriority: p0\n\n## T2 [todo] Two words\ndeps: T1\ndo: see http://x\n\n## T3 [done] Words two\narea: api\n',
    });
    const expected = {
      'label:api': ['T1', 'T3'],
      '-label:api': ['T2'],
      'label:none': ['T2'],
      'state:ready,blocked': ['T1', 'T2'],
      'priority:p0 CAFÉ': ['T1'],
      'two words': ['T2', 'T3'],
      '"two words"': ['T2'],
      'http://x': ['T2'],
    };
    for (const [filter, found] of Object.entries(expected)) {
      assert.deepEqual(ids(await project.run('list', { all: true, filter })), found, filter);
    }
  });
});

import assert from 'node:assert/strict';
import { lstatSync, symlinkSync, truncateSync } from 'node:fs';
import { taskFile, tree } from '../support/dottasks';
import { newBoard } from '../support/every-format';
import { Project } from '../support/project';

describe('the project boundary', () => {
  it('keeps a link to the manifest, inside the project or made by the user', () => {
    const outside = new Project({ 'board.md': '## T1 [todo] One\n' });
    const inside = new Project({ 'docs/board.md': '## T1 [todo] One\n', '.claude/': '' });
    const linkedOut = new Project({ '.claude/': '' }).commit();
    symlinkSync('../docs/board.md', inside.path('.claude/TASKS.md'));
    symlinkSync(outside.path('board.md'), linkedOut.path('.claude/TASKS.md'));
    for (const project of [inside, linkedOut]) {
      project.ok('add', 'Two');
      assert.ok(lstatSync(project.path('.claude/TASKS.md')).isSymbolicLink());
    }
    for (const text of [inside.read('docs/board.md'), outside.read('board.md')]) assert.match(text, /\] Two/);
  });

  it('refuses to write through a link that a clone brought', () => {
    const outside = new Project({ 'board.md': '## T1 [todo] One\n', 'two.md': taskFile('two') });
    const before = outside.snapshot();
    const attempts = [
      [{ '.claude/': '' }, '.claude/TASKS.md', 'board.md', ['add', 'Two']],
      [{ '.claude/TASKS.md': '## T1 [todo] One\n' }, '.local', '', ['status', 'T1', 'done']],
      [tree({ one: {} }), '.tasks/build/two.md', 'two.md', ['claim', 'two']],
      [tree({ one: {} }), '.tasks/linked', '', ['claim', 'two']],
      [tree({ one: {} }), '.tasks/.archive', '', ['remove', 'one']],
      [tree({ one: {} }), '.tasks/.locks', '', ['claim']],
      [
        { ...tree({ one: { extra: 'x: 1\n' } }), '.tasks/.set-aside/': '' },
        '.tasks/.set-aside/one.yml',
        'absent',
        ['claim'],
      ],
    ];
    for (const [files, link, target, args] of attempts) {
      const project = new Project(files);
      symlinkSync(outside.path(target), project.path(link));
      assert.match(project.commit().refused(4, ...args).message, /outside the project/);
    }
    assert.deepEqual(outside.snapshot(), before);
  });

  it('never makes a path out of an id or a phase that is not one', () => {
    const project = new Project({
      '.tasks/build/bad.md': taskFile('../../escape'),
      '.tasks/.archive/old.md': taskFile('old', { phase: '../..' }),
    });
    project.refused(4, 'claim', '../../escape');
    project.refused(2, 'restore', 'old');
    project.refused(2, 'add', 'Out', '--phase', '../..');
    project.refused(2, 'add', 'Out', '--id', '../out');
  });

  it('reports a file past the size limit without reading it', () => {
    const project = new Project({ ...tree({ one: {} }), '.tasks/build/huge.md': '' });
    truncateSync(project.path('.tasks/build/huge.md'), 129 * 1024 * 1024);
    const { tasks, problems } = project.ok('list');
    assert.deepEqual([tasks.length, problems.map(({ kind }) => kind)], [1, ['too-large']]);
  });
});

describe('text on a board that looks like an option', () => {
  it('is none to git', async () => {
    const { project } = await newBoard('worklog', ['One']);
    project.write({
      '.work/config.yml': `project: {name: Shed}
ticketing: {}
paths: {status: "--output=stolen"}
status: {timecard: {actor: "--output=stolen-too"}}
`,
      'unrelated.txt': 'Before',
    });
    project.commit().write({ 'unrelated.txt': 'After' });
    assert.equal((await project.run('worklog.report', { kind: 'timecard' })).committed, true);
    assert.match(project.git('show', '--name-only', '--format='), /^--output=stolen\/[\d-]+timecard\.md$/);
    assert.deepEqual(
      project.list('').filter((name) => name.startsWith('stolen')),
      [],
    );
  });
});

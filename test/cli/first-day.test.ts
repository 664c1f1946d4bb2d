import assert from 'node:assert/strict';
import { boardOf, FORMATS } from '../agents/support/boards';
import { Project } from '../support/project';

describe("a new user's first day", () => {
  it('starts with the formats to choose from', () => {
    const { message } = new Project().refused(2, 'init');
    for (const word of [...FORMATS, 'convert']) assert.ok(message.includes(word), word);
  });

  it('is told why a list is empty', async () => {
    const { project } = await boardOf('manifest');
    const hint = (...args) => project.cli(...args).stderr;
    assert.match(hint('list'), /plainboard add/);
    const { id } = await project.run('add', { title: 'Dig' });
    const second = await project.run('add', { title: 'Pour', depends_on: [id] });
    await project.run('claim');
    assert.equal(hint('next'), 'Unfinished: 1 in progress, 1 blocked.\n');
    assert.match(hint('list', 'stat:ready'), /Did you mean state:ready/);
    assert.match(hint('list', 'state:done,redy'), /"redy" is not a state/);
    assert.equal(hint('list', 'state:done'), '');
    for (const each of [id, second.id]) await project.run('status', { id: each, status: 'done' });
    assert.match(hint('list'), /2 finished tasks/);
  });

  it('is told by title what waits for a task, and what finishing it has freed', async () => {
    const { project, ids } = await boardOf('kanban', 'Dig', 'Buy');
    const pour = await project.run('add', { title: 'Pour', depends_on: [ids[0]] });
    await project.run('add', { title: 'Build', depends_on: ids });
    assert.match(project.cli('show', ids[0]).stdout, /Needed by:\n.* ready after this +Pour\n +\S+ +Build\n/);
    assert.equal(project.cli('done', ids[0]).stderr, `Now ready: ${pour.id} Pour\n`);
  });

  it('is told the cause of a mistake', async () => {
    const { project, ids } = await boardOf('worklog', 'Dig');
    assert.match(project.refused(2, 'restore', ids[0]).message, /plainboard status/);
    assert.match(project.refused(2, '-C', 'nowhere', 'lsp').message, /no folder nowhere/);
    const { code, stderr } = project.piped(
      Buffer.from('Caf\xe9', 'latin1'),
      'set',
      ids[0],
      '--body-file',
      '-',
    );
    assert.deepEqual([code, stderr], [2, 'plainboard: The standard input is not UTF-8 text.\n']);
  });

  for (const format of FORMATS)
    it(`writes a body from a file, and finishes a ${format} task without knowing the word`, async () => {
      const { project, ids } = await boardOf(format, 'Dig');
      assert.equal(project.piped('Two spades deep\n', 'set', ids[0], '--body-file', '-').code, 0);
      await project.run('claim');
      assert.equal(project.ok('done', ids[0]).state, 'done');
      assert.match((await project.run('show', { id: ids[0] })).body, /Two spades deep/);
    });
});

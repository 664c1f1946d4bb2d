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

  for (const format of FORMATS)
    it(`writes a body from a file, and finishes a ${format} task without knowing the word`, async () => {
      const { project, ids } = await boardOf(format, 'Dig');
      assert.equal(project.piped('Two spades deep\n', 'set', ids[0], '--body-file', '-').code, 0);
      await project.run('claim');
      assert.equal(project.ok('done', ids[0]).state, 'done');
      assert.match((await project.run('show', { id: ids[0] })).body, /Two spades deep/);
    });
});

import assert from 'node:assert/strict';
import { newBoard } from '../support/every-format';

describe('choosing a board by its format', () => {
  it('works beside a folder or a file of that name, unless the folder holds a board', async () => {
    const { project } = await newBoard('dottasks');
    await project.run('init', { format: 'worklog' });
    await project.run('init', { format: 'manifest' });
    project.write({ 'worklog/notes.txt': '', manifest: 'Not a board', 'dottasks/.tasks/': '' });
    const chosen = async (board) => (await project.run('list', {}, { board })).board.path;
    assert.equal(await chosen('worklog'), project.path('.work'));
    assert.equal(await chosen('manifest'), project.path('.local/tasks/ACTIVE.md'));
    assert.equal(await chosen('dottasks'), project.path('dottasks/.tasks'));
  });
});

import assert from 'node:assert/strict';
import { newBoard } from '../support/every-format';
import { Project } from '../support/project';

describe('the pages that are due on a wiki', () => {
  it('leave out a file that a submodule or any repository above it ignores', async () => {
    const { project } = await newBoard('worklog');
    const library = new Project({ '.gitignore': '.env\n', 'guide.md': '# Guide\n' }).commit();
    project.write({ '.gitignore': 'private/\n' }).commit();
    project.git('submodule', 'add', '-q', library.root, 'library');
    new Project({ 'diary.md': 'Secret' }, project.path('private')).commit();
    const sources = ['library/.env', 'library/guide.md', 'private/diary.md'];
    project.write({
      'library/.env': 'PASSWORD=secret',
      '.work/published.json': JSON.stringify(
        Object.fromEntries(sources.map((source) => [source, { source }])),
      ),
    });
    const { pages } = await project.run('worklog.wikiDue');
    assert.deepEqual(
      pages.map(({ source }) => source),
      ['library/guide.md'],
    );
  });
});

import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { pathToFileURL } from 'node:url';
import { taskFile, tree } from '../support/dottasks';
import { Project } from '../support/project';
import { Editor, eventually } from './support/client';

/** The inodes that a process watches, as Linux lists them. */
function watchedBy({ pid }) {
  const lines = fs.readdirSync(`/proc/${pid}/fdinfo`).flatMap((fd) => {
    const text = fs.readFileSync(`/proc/${pid}/fdinfo/${fd}`, 'utf8');
    return [...text.matchAll(/^inotify .*?\bino:(\w+)/gm)];
  });
  return lines.map(([, inode]) => parseInt(inode, 16));
}

describe('language server: workspace folders', () => {
  it('stops watching a folder that is removed, and goes on following the others', async function () {
    if (process.platform !== 'linux') this.skip();
    const [kept, removed] = [new Project(tree({ sand: {} })), new Project(tree({ paint: {} }))];
    const editor = await Editor.start(kept.root, { folders: [kept.root, removed.root], views: true });
    const isWatched = () => watchedBy(editor.process).includes(fs.statSync(removed.path('.tasks/build')).ino);
    try {
      await eventually(() => assert.ok(editor.listed?.length === 2 && isWatched()));
      const event = { added: [], removed: [{ name: 'folder', uri: pathToFileURL(removed.root).href }] };
      await editor.notify('workspace/didChangeWorkspaceFolders', { event });
      await eventually(() => assert.deepEqual(editor.listed, [kept.path('.tasks')]));
      await eventually(() => assert.equal(isWatched(), false));
      kept.write({ '.tasks/build/hang.md': taskFile('hang') });
      await eventually(() => assert.equal(editor.boards.get(kept.path('.tasks')).tasks.size, 2));
    } finally {
      await editor.stop();
    }
  });

  it('finds a task by a word whose accents are composed in another way', async () => {
    const titles = { one: { body: '# Caf\u00e9\n' }, two: { body: '# Cafe\u0301\n' } };
    const editor = await Editor.start(new Project(tree(titles)).root);
    try {
      for (const query of ['caf\u00e9', 'cafe\u0301'])
        assert.equal((await editor.request('workspace/symbol', { query })).length, 2);
    } finally {
      await editor.stop();
    }
  });
});

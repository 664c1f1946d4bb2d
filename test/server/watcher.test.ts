import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { mock } from 'node:test';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { watchOneFolder } from '../../src/store/watch-paths';
import { TreeWatches } from '../../src/store/watch-trees';
import { WatchedFiles } from '../../src/store/watched-files';
import { Project } from '../support/project';
import { eventually } from './support/client';

function noWatchesLeft() {
  throw Object.assign(new Error('ENOSPC: System limit for number of file watchers reached'), {
    code: 'ENOSPC',
  });
}

for (const [how, watchFolder] of [
  ['watching', undefined],
  ['with no watches left', noWatchesLeft],
]) {
  describe(`the watched disk, ${how}`, () => {
    let project;
    let disk;
    let changed;

    beforeEach(() => {
      project = new Project({ 'a/b/note.md': 'first' });
      changed = [];
      disk = new WatchedFiles((paths) => changed.push(...paths), watchFolder);
    });
    afterEach(() => disk.close());

    const text = (name) => disk.read(project.path(name))?.text;
    const reads = (name, expected) =>
      eventually(() => {
        if (watchFolder) disk.catchUp();
        assert.equal(text(name), expected);
      });

    it('notices a change without being asked', async () => {
      text('a/b/note.md');
      project.write({ 'a/b/note.md': 'other' });
      await eventually(() => assert.equal(text('a/b/note.md'), 'other'));
    });

    it('follows one atomic save after another', async () => {
      for (const version of ['second', 'third']) {
        text('a/b/note.md');
        project.write({ 'a/b/.note.tmp': version });
        fs.renameSync(project.path('a/b/.note.tmp'), project.path('a/b/note.md'));
        await reads('a/b/note.md', version);
      }
    });

    it('follows folders that are made, replaced and moved in one go', async () => {
      const name = 'p/q/r/n.md';
      const steps = [
        () => project.write({ [name]: 'made' }),
        () => (fs.rmSync(project.path('p'), { recursive: true }), project.write({ [name]: 'made again' })),
        () => (
          fs.renameSync(project.path('p'), project.path('old')),
          project.write({ [name]: 'in its place' })
        ),
      ];
      disk.list(project.root);
      assert.equal(text(name), undefined);
      for (const step of steps) {
        step();
        await reads(name, project.read(name));
        project.write({ [name]: 'written later' });
        await reads(name, 'written later');
      }
    });

    it('follows the target of a link, and what was only listed or stat-ed', async () => {
      fs.symlinkSync('a/b/note.md', project.path('link.md'));
      assert.equal(text('link.md'), 'first');
      disk.stat(project.path('x/flag'));
      disk.list(project.path('y'));
      project.write({ 'x/flag': '', 'y/new.md': '', 'a/b/note.md': 'second' });
      await reads('link.md', 'second');
      await eventually(() =>
        assert.deepEqual([...new Set(changed)].sort(), ['link.md', 'x/flag', 'y'].map(project.path)),
      );
    });

    it('says nothing of locks and temporary files that come and go', async () => {
      disk.list(project.path('a/b'));
      disk.stat(project.path('a/b'));
      text('a/b/note.md');
      for (let round = 0; round < 50; round++) {
        fs.mkdirSync(project.path('a/b/.lock'));
        fs.rmdirSync(project.path('a/b/.lock'));
      }
      project.write({ 'a/b/note.md': 'last' });
      await reads('a/b/note.md', 'last');
      assert.deepEqual(changed, [project.path('a/b/note.md')]);
    });

    it('takes in what changed before a postponed watch began, and follows it from then on', async () => {
      const notes = Array.from({ length: 600 }, (_, at) => `many/${at}/note.md`);
      const [edited, later, moved, linked] = notes.slice(-4);
      project.write(Object.fromEntries(notes.map((name) => [name, 'first'])));
      disk.postponeWatches();
      notes.forEach(text);
      const names = () => disk.list(project.path('a')).map(({ name }) => name);
      names();
      project.write({ [edited]: 'second', 'a/new.md': '' });
      fs.renameSync(project.path(`${moved}/..`), project.path('moved'));
      fs.rmSync(project.path(linked));
      fs.symlinkSync(project.path('a/b/note.md'), project.path(linked));
      project.write({ 'a/b/note.md': 'the target' });
      // A verb may come while the watches are still being begun.
      const steps = disk.resumeWatches();
      steps.next();
      disk.catchUp();
      assert.deepEqual([edited, moved, linked].map(text), ['second', undefined, 'the target']);
      assert.deepEqual([names(), steps.next().done], [['b', 'new.md'], true]);
      project.write({ [later]: 'third', 'a/b/note.md': 'fourth' });
      await reads(later, 'third');
      await reads(linked, 'fourth');
    });

    it("loses nothing when a burst overflows the kernel's queue", async () => {
      disk.list(project.root);
      text('a/b/note.md');
      project.write({ one: '', two: '' });
      for (let round = 0; round < 20_000; round++)
        fs.utimesSync(project.path(round % 2 ? 'one' : 'two'), round, round);
      project.write({ 'a/b/note.md': 'after the burst' });
      await reads('a/b/note.md', 'after the burst');
    });
  });
}

describe('the watched disk, on other systems', () => {
  it('hears of deep folders through one recursive watch, and one by one once that ends', async () => {
    const project = new Project({ 'a/b/note.md': 'first' });
    const trees = new TreeWatches();
    trees.add(project.root);
    const disk = new WatchedFiles(undefined, trees.watchFolder);
    const text = () => disk.read(project.path('a/b/note.md')).text;
    assert.equal(text(), 'first');
    // Linux starts a recursive watch in the background, so the write is repeated until it is heard.
    await eventually(() => {
      project.write({ 'a/b/note.md': 'second' });
      assert.equal(text(), 'second');
    });
    trees.remove(project.root);
    for (const version of ['third', 'fourth']) {
      project.write({ 'a/b/note.md': version });
      await eventually(() => assert.equal(text(), version));
    }
    disk.close();
  });

  it('does not report the empty moment of a file that is saved in place', async function () {
    if (process.platform !== 'linux') this.skip();
    const path = new Project({ 'log.jsonl': 'old' }).path('log.jsonl');
    const seen = [];
    const disk = new WatchedFiles(() => seen.push(disk.read(path).text));
    disk.read(path);
    mock.timers.enable({ apis: ['setTimeout'] });
    try {
      for (const text of ['', 'new text']) {
        fs.writeFileSync(path, text);
        // The event loop polls between two turns, which delivers the events.
        for (let turn = 0; turn < 2; turn++) await nextTurn();
        for (let step = 0; step < 4; step++) mock.timers.tick(15);
      }
    } finally {
      mock.timers.reset();
      disk.close();
    }
    assert.deepEqual(seen, ['new text']);
  });

  it('polls a folder whose watch fails after it began', async () => {
    const project = new Project({ 'note.md': 'first' });
    let attempts = 0;
    const disk = new WatchedFiles(undefined, (folder) => {
      attempts++;
      const watcher = watchOneFolder(folder, () => {});
      setImmediate(() => watcher.emit('error', new Error('EMFILE')));
      return watcher;
    });
    for (const version of ['first', 'second', 'third']) {
      project.write({ 'note.md': version });
      await eventually(() => assert.equal(disk.read(project.path('note.md')).text, version));
    }
    assert.equal(attempts, 1);
    disk.close();
  });
});

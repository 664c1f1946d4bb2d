import assert from 'node:assert/strict';
import { formats } from '../../src/formats/registry';
import { relative } from 'node:path';
import { Project } from '../support/project';
import { editors, eventually } from './support/client';

describe('language server: every format', () => {
  const start = editors();

  for (const { name: format } of formats) {
    it(`navigates, explains and claims on a ${format} board`, async () => {
      const project = new Project({ '.git/': '' });
      await project.run('init', { format, name: format === 'kanban' ? 'Doors' : undefined });
      const sand = await project.run('add', { title: 'Sand the door' });
      const hang = await project.run('add', { title: 'Hang the door', depends_on: [sand.id] });
      const editor = await start(project);
      let home = relative(project.root, sand.path);

      const [{ location }] = await editor.request('workspace/symbol', { query: 'sand' });
      assert.equal(editor.nameOf(location.uri), home);
      const onSand = { textDocument: { uri: location.uri }, position: location.range.start };
      const about = await editor.request('textDocument/hover', onSand);
      assert.match(about.contents.value, /Sand the door[^]*Unblocks:[^]*Hang the door/);

      const context = { includeDeclaration: false };
      const [use, ...others] = await editor.request('textDocument/references', { ...onSand, context });
      assert.deepEqual([editor.quote(use).endsWith(sand.id), others], [true, []]);
      const onUse = { textDocument: { uri: use.uri }, position: use.range.start };
      const [link] = await editor.request('textDocument/definition', onUse);
      assert.deepEqual([link.targetUri, link.targetSelectionRange], [location.uri, location.range]);
      const hints = await editor.request('textDocument/inlayHint', { ...onUse, range: use.range });
      assert.deepEqual(
        hints.map(({ label }) => label),
        ['ready · Sand the door'],
      );

      // Paint would close a cycle, so it is not offered.
      await project.run('add', { title: 'Paint the door', depends_on: [hang.id] });
      await eventually(async () =>
        assert.equal((await editor.request('workspace/symbol', { query: 'door' })).length, 3),
      );
      const { items } = await editor.request('textDocument/completion', {
        ...onUse,
        position: { ...use.range.end, character: use.range.end.character - sand.id.length },
      });
      assert.deepEqual(
        items.map(({ detail, textEdit }) => [detail, textEdit.newText]),
        [['Sand the door', sand.id]],
      );
      const whole = { start: { line: 0, character: 0 }, end: { line: 99, character: 0 } };
      const besideHang = await editor.askFile('inlayHint', relative(project.root, hang.path), {
        range: whole,
      });
      assert.match(
        besideHang.map(({ label }) => label).join(),
        /ready · Sand the door|needs Sand the door \(ready\)/,
      );

      const [item] = await editor.request('textDocument/prepareCallHierarchy', onSand);
      const [{ from }] = await editor.request('callHierarchy/incomingCalls', { item });
      assert.match(from.name, /Hang the door/);

      const claiming = { verb: 'claim', input: { id: hang.id }, board: hang.board.path };
      const { error } = await editor.request('plainboard/run', claiming);
      assert.match(
        error.message,
        /^\S{1,16} is blocked by \S{1,16}$|^"Hang the door" is blocked by "Sand the door"/,
      );

      for (const title of ['Claim', 'Finish']) {
        const lens = (await editor.askFile('codeLens', home)).find(({ command }) => command?.title === title);
        await editor.request('workspace/executeCommand', lens.command);
        // A format may keep a task of another status in another file.
        const { path } = await project.run('show', { id: sand.id });
        home = relative(project.root, path);
      }
      assert.equal((await project.run('show', { id: hang.id })).state, 'ready');
      await eventually(() => assert.deepEqual(editor.problems(), []));
    });

    it(`never takes the same task as a terminal that claims at that instant, on a ${format} board`, async () => {
      const project = new Project({ '.git/': '' });
      const { path: board } = await project.run('init', {
        format,
        name: format === 'kanban' ? 'Doors' : undefined,
      });
      for (let index = 0; index < 6; index++) await project.run('add', { title: `Task ${index}` });
      const editor = await start(project, { views: true });
      await eventually(() => assert.deepEqual(editor.listed, [board]));
      const inTerminals = ['a', 'b', 'c'].map((name) => project.start('--json', 'claim', '--as', name));
      // The first terminal to finish sets the editor off, while the others are still at work.
      await Promise.race(inTerminals);
      const inEditor = [1, 2, 3].map(() =>
        editor.request('plainboard/run', { verb: 'claim', input: {}, board }),
      );
      const taken = [
        ...(await Promise.all(inTerminals)).map(({ json }) => json.id),
        ...(await Promise.all(inEditor)).map(({ result }) => result.id),
      ];
      assert.equal(new Set(taken).size, 6);
    });
  }
});

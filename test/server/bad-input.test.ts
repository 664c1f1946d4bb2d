import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { taskFile } from '../support/dottasks';
import { doors, HANG, MANIFEST, SAND, SHED } from './support/boards';
import { askEverything, editors } from './support/client';

describe('language server: bad input', () => {
  const start = editors();

  it('answers about places, files and documents that do not exist', async () => {
    const editor = await start(doors());
    const far = { line: 2 ** 31 - 1, character: 2 ** 31 - 1 };
    await editor.open(HANG);
    for (const name of [HANG, SAND, '.tasks/build/none.md', '.tasks/build', '../elsewhere.md'])
      await askEverything(editor, name, { start: far, end: far });
    const textDocument = { uri: 'untitled:Untitled-1', languageId: 'markdown', version: 1, text: SHED };
    await editor.notify('textDocument/didOpen', { textDocument });
    assert.equal(await editor.request('textDocument/documentSymbol', { textDocument }), null);
    await assert.rejects(
      editor.request('workspace/executeCommand', { command: 'plainboard.server.run' }),
      /needs an argument/,
    );
  });

  it('reports a file that is not UTF-8, open or not, and a link that leads round in a circle', async () => {
    const project = doors().write({
      [SAND]: Buffer.from(taskFile('sand-door', { body: '# Façade\n' }), 'latin1'),
    });
    fs.symlinkSync('loop.md', project.path('.tasks/build/loop.md'));
    const editor = await start(project);
    await editor.open(SAND, fs.readFileSync(project.path(SAND), 'latin1'));
    await askEverything(editor, SAND, { start: { line: 1, character: 5 }, end: { line: 1, character: 5 } });
    await editor.request('plainboard/run', { verb: 'boards', input: {} });
    assert.match(editor.diagnostics.get(SAND)[0].message, /not UTF-8/);
    assert.equal(editor.diagnostics.get('.tasks/build/loop.md')[0].code, 'malformed');
  });

  it('copes with enormous lines and with thousands of findings', async () => {
    const runs = ['a', 'a-', '-', '../', 'k4d7e ', '[', '"'].map((piece) => piece.repeat(20_000));
    const ghosts = Array.from({ length: 1200 }, (_, index) => `## T${index} [todo] x\nsprint: 1\n`);
    const editor = await start(
      doors().write({ [MANIFEST]: [SHED, ...runs, ...ghosts, '## T9999 [todo] y\ndeps: T9999'].join('\n') }),
    );
    await editor.open(MANIFEST);
    for (const run of runs) {
      const { position } = editor.at(MANIFEST, `\n${run.slice(0, 10_000)}‸`);
      await askEverything(editor, MANIFEST, { start: position, end: position }, [
        'hover',
        'completion',
        'codeAction',
      ]);
    }
    await askEverything(editor, MANIFEST, {
      start: { line: 14, character: 4 },
      end: { line: 9999, character: 0 },
    });
    const shown = editor.diagnostics.get(MANIFEST);
    assert.deepEqual([shown.length, shown[0].code], [1000, 'cycle']);
  });
});

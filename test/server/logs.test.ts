import assert from 'node:assert/strict';
import { newBoard } from '../support/every-format';
import { editors, eventually } from './support/client';

const TODO = '.work/todo.jsonl';

describe('language server: a log', () => {
  const start = editors();

  /** Three lines about Sand, which is finished, and then two about Hang. */
  async function log() {
    const { project, ids, words } = await newBoard('worklog', ['Sand']);
    const [sand] = ids;
    await project.run('claim', { id: sand });
    await project.run('status', { id: sand, status: words.done });
    const { id: hang } = await project.run('add', { title: 'Hang' });
    await project.run('dependencies', { id: hang, add: [sand] });
    return { project, sand, hang };
  }

  it('folds the lines about each item, and hints at a dependency that a later line adds', async () => {
    const { project, sand } = await log();
    const editor = await start(project);
    assert.deepEqual(await editor.askFile('foldingRange', TODO), [
      { startLine: 0, endLine: 2 },
      { startLine: 3, endLine: 4 },
    ]);
    const { position } = editor.at(TODO, `["${sand}`);
    const range = { start: { ...position, character: 0 }, end: { line: 5, character: 0 } };
    const hints = await editor.askFile('inlayHint', TODO, { range });
    assert.deepEqual(
      hints.map(({ label }) => label),
      ['done · Sand'],
    );
  });

  it('places lenses for the text that the editor has, when the disk changed first', async () => {
    const { project } = await log();
    const editor = await start(project);
    const saved = project.read(TODO);
    editor.open(TODO);
    const lensLines = async () =>
      (await editor.askFile('codeLens', TODO)).map(({ range }) => range.start.line);
    assert.deepEqual(await lensLines(), [3]);
    project.write({ [TODO]: `\n${saved}` });
    await eventually(async () => assert.equal((await editor.askFile('foldingRange', TODO))[0].startLine, 1));
    const asked = lensLines();
    // Answered in turn, so the lenses would have been by now.
    await editor.askFile('foldingRange', TODO);
    editor.change(TODO, [{ text: `\n\n${saved}` }]);
    assert.deepEqual(await asked, [5]);
  });

  it('colours every id by how it stands, in the whole file as in a part of it', async () => {
    const { project, sand } = await log();
    const editor = await start(project);
    const { tokenModifiers } = editor.initialized.capabilities.semanticTokensProvider.legend;
    const standings = async (feature, more) => {
      const { data } = await editor.askFile(`semanticTokens/${feature}`, TODO, more);
      const names = (bits) =>
        tokenModifiers.filter((name, bit) => bits & (1 << bit) && name !== 'declaration');
      return data.filter((_, at) => at % 5 === 4).map((bits) => names(bits).join());
    };
    await editor.type(TODO, `["${sand}"]`, `["${sand}","01ARZ3NDEKTSV4RRFFQ69G5FAV"]`);
    const whole = await standings('full');
    assert.deepEqual(whole.toSorted(), ['blocked', 'blocked', ...Array(4).fill('finished'), 'unknown']);
    const range = { start: { line: 0, character: 0 }, end: { line: 5, character: 0 } };
    assert.deepEqual(await standings('range', { range }), whole);
  });

  it('links an item to its ticket, and a dependency to the other log', async () => {
    const { project, hang } = await log();
    const lines = project.read(TODO).split(/(?<=\n)/);
    project.write({ '.work/done.jsonl': lines.slice(0, 3).join(''), [TODO]: lines.slice(3).join('') });
    project.ok(
      'worklog',
      'link',
      hang,
      '--system',
      'github',
      '--key',
      '7',
      '--url',
      'https://example.test/7',
    );
    const editor = await start(project);
    assert.deepEqual(
      (await editor.askFile('documentLink', TODO)).map(({ target }) => target),
      ['https://example.test/7', editor.uri('.work/done.jsonl')],
    );
  });

  it('takes back a fix that rewrote the log, unless the log has changed since', async () => {
    const { project, hang } = await log();
    const sound = project.read(TODO);
    const fused = sound.replace('}\n{', '}{');
    const editor = await start(project.write({ [TODO]: fused }));
    const fix = async () => {
      const [{ title }] = await editor.actions(TODO, '}‸{');
      await editor.act(TODO, '}‸{', title);
      assert.equal(project.read(TODO), sound);
    };
    await fix();
    await editor.act(TODO, '{‸', /^Undo "/);
    assert.equal(project.read(TODO), fused);
    await eventually(() => assert.ok(editor.problems().some((problem) => problem.includes('corrupt-event'))));

    await fix();
    await project.run('set', { id: hang, fields: { title: 'Hang it' } });
    await assert.rejects(editor.act(TODO, '{‸', /^Undo "/), /todo.jsonl has changed since/);
    assert.equal((await project.run('show', { id: hang })).title, 'Hang it');
  });
});

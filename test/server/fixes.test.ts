import assert from 'node:assert/strict';
import { taskFile } from '../support/dottasks';
import { doors, HANG, MANIFEST, PAINT, SAND, SHED, shed } from './support/boards';
import { CAPABILITIES, editors, eventually } from './support/client';

const ON_SAVE = { only: ['source.fixAll'], triggerKind: 2 };
const MISNAMED = { '.tasks/build/oil.md': taskFile('oil-hinge').replace('phase: build', 'phase: later') };
const titles = (actions) => actions.map(({ title }) => title);

describe('language server: code actions', () => {
  const start = editors();

  it('fixes unsaved text in the buffer, leaving the disk alone', async () => {
    const project = doors();
    const before = project.snapshot();
    const editor = await start(project);
    await editor.type(PAINT, '[hang-door]', '[hang-dor]');
    assert.deepEqual(titles(await editor.actions(PAINT, 'hang-‸dor')), [
      'Change to hang-door',
      'Remove the dependency on hang-dor',
    ]);
    await editor.act(PAINT, 'hang-‸dor', 'Change to hang-door');
    assert.equal(editor.text(PAINT), project.read(PAINT));
    assert.deepEqual(project.snapshot(), before);
  });

  it('converts a legacy board with a backup, and takes both back', async () => {
    const project = shed('- [todo] T1 — a\n- [wip] T2 — b\n- [done] T3 — c\n');
    const before = project.snapshot();
    const editor = await start(project);
    await editor.act(MANIFEST, 'T‸1', 'Convert the board now');
    assert.match(project.read(MANIFEST), /^## T2 \[doing\] b/m);
    await editor.act(MANIFEST, '## T‸1', 'Undo "Convert the board now"');
    assert.deepEqual(project.snapshot(), before);
  });

  it('gives a ghost a fresh id, with its references', async () => {
    const editor = await start(shed(SHED.replaceAll('k5f8g', 'door')));
    await editor.open(MANIFEST);
    await editor.act(MANIFEST, '## ‸door', /fresh id|id k/);
    const [, id] = /## (k\w{4}) \[todo\] Hang/.exec(editor.text(MANIFEST));
    assert.equal(editor.text(MANIFEST), SHED.replaceAll('k5f8g', id));
  });

  it('drops an edge of a cycle in another file, and refuses once that file has changed', async () => {
    const project = doors({ 'sand-door': { deps: ['paint-door'] } });
    const editor = await start(project);
    await editor.open(SAND);
    const actions = await editor.actions(SAND, '[‸paint-door');
    assert.equal(actions.length, 3);
    const stale = actions.find(({ title }) => title.endsWith('paint-door on hang-door'));
    const original = project.read(PAINT);
    project.write({ [PAINT]: taskFile('paint-door') });
    await assert.rejects(editor.request('codeAction/resolve', stale), /no longer applies/);
    project.write({ [PAINT]: original });
    await editor.act(SAND, '[‸paint-door', /hang-door on sand-door$/);
    assert.match(editor.text(HANG), /depends_on: \[sand-door-frame\]/);
    await editor.expectProblems();
  });

  it('offers no edit for a buffer that the editor has yet to reload', async () => {
    const project = doors({ 'sand-door': { deps: ['gone'] } });
    const editor = await start(project);
    await editor.open(SAND);
    assert.equal((await editor.actions(SAND, 'gone')).length, 1);
    project.write({ [SAND]: taskFile('sand-door', { deps: ['gone', 'too'] }) });
    await eventually(async () =>
      assert.deepEqual(await editor.actions(SAND, 'gone', { only: ['quickfix'] }), []),
    );
  });

  it('renames a file as an edit, or through the store for an editor that cannot', async () => {
    const plain = { ...CAPABILITIES, workspace: {} };
    for (const capabilities of [CAPABILITIES, plain]) {
      const project = doors().write({ '.tasks/build/oil.md': taskFile('oil-hinge') });
      const editor = await start(project, { capabilities });
      const [preferred] = await editor.actions('.tasks/build/oil.md', 'oil-hinge');
      assert.deepEqual([preferred.isPreferred, 'command' in preferred], [true, capabilities === plain]);
      await editor.act('.tasks/build/oil.md', 'oil-hinge', 'Rename the file to oil-hinge.md');
      assert.deepEqual(project.ok('lint').findings, []);
    }
  });

  it('on save makes only safe repairs, and only within the file', async () => {
    const name = '.tasks/build/oil.md';
    const project = doors().write(MISNAMED);
    const editor = await start(project);
    await editor.type(name, '[]', '[sand-dor]');
    await editor.act(name, '---', /safe repairs/, ON_SAVE);
    assert.equal(editor.text(name), taskFile('oil-hinge', { deps: ['sand-dor'] }));
    assert.deepEqual(await editor.actions(name, '---', ON_SAVE), []);
  });

  it('when asked, makes every safe repair of the file, in as many rounds as it takes', async () => {
    const project = doors().write(MISNAMED);
    const editor = await start(project);
    await editor.open('.tasks/build/oil.md');
    await editor.act('.tasks/build/oil.md', '---', /safe repairs/, { ...ON_SAVE, triggerKind: 1 });
    assert.equal(editor.text('.tasks/build/oil-hinge.md'), taskFile('oil-hinge'));
    assert.equal(project.exists('.tasks/build/oil.md'), false);
  });

  it('claims, finishes and refuses through commands, for editors without the extension', async () => {
    const project = doors();
    const editor = await start(project);
    assert.deepEqual(await editor.actions(SAND, 'Sand', { triggerKind: 2 }), []);
    await editor.type(SAND, 'Sand the', 'Plane the');
    await assert.rejects(editor.act(SAND, 'Plane', 'Claim sand-door'), /Save .*sand-door\.md first/);
    await editor.save(SAND);
    await editor.close(SAND);
    await editor.act(SAND, 'Plane', 'Claim sand-door');
    assert.equal(
      editor.all('window/showMessage').at(-1).message,
      'sand-door is IN_PROGRESS, claimed by tester.',
    );
    assert.deepEqual(titles(await editor.actions(SAND, 'Plane')), [
      'Finish sand-door',
      'Release sand-door',
      'Set status to PENDING',
    ]);
    await editor.act(SAND, 'Plane', 'Finish sand-door');
    assert.equal(project.ok('show', 'hang-door').state, 'ready');
  });

  it("runs a board's command only when the user agrees", async () => {
    const project = shed('## k4d7e [doing] Paint\nverify: touch ran\n');
    const editor = await start(project);
    await assert.rejects(editor.act(MANIFEST, 'Paint', 'Finish k4d7e'), /not approved/);
    assert.match(editor.all('window/showMessageRequest')[0].message, /touch ran$/);
    assert.equal(project.exists('ran'), false);
    editor.choose = ({ actions }) => actions.find(({ title }) => title === 'Run Once');
    await editor.act(MANIFEST, 'Paint', 'Finish k4d7e');
    assert.deepEqual([project.exists('ran'), project.ok('show', 'k4d7e').status], [true, 'done']);
  });

  it('renews a lease that a command took', async () => {
    const project = shed();
    const editor = await start(project);
    const claim = { verb: 'claim', input: { id: 'k4d7e', lease: '6s' }, board: project.path(MANIFEST) };
    const { lease_until } = await editor.request('workspace/executeCommand', {
      command: 'plainboard.server.run',
      arguments: [claim],
    });
    await eventually(async () =>
      assert.ok((await project.run('show', { id: 'k4d7e' })).lease_until > lease_until),
    );
  });
});

import assert from 'node:assert/strict';
import { taskFile, tree } from '../support/dottasks';
import { Project } from '../support/project';
import { openWorkbench, until } from './support/workbench';

const MANIFEST = '.claude/TASKS.md';
const TASKS = `# Tasks: shed

## k4d7e [todo] Paint the shed
effort: S

## k5f8g [todo] Hang the door
effort: M
`;

describe('in VS Code: unsaved edits and leases', () => {
  let project, code;

  before(async function () {
    project = new Project({
      [MANIFEST]: TASKS,
      ...tree({ 'sand-door': {}, 'oil-hinge': {}, 'fit-latch': {} }),
    });
    code = await openWorkbench(this, project.root, { 'plainboard.lease': '9s' });
    await code.page.locator('.statusbar-item', { hasText: '5 ready' }).waitFor();
  });
  after(() => code?.close());

  async function typeIn(file, line, text, column = 1) {
    await code.openFile(project.path(file));
    await code.moveCursor(line, column);
    await code.page.keyboard.insertText(text);
    await code.page.locator('.tab.active.dirty').waitFor();
  }
  const rewrite = (from, to) => project.write({ [MANIFEST]: project.read(MANIFEST).replace(from, to) });

  it('keeps a write of the same length, even when Save follows it at once', async () => {
    await typeIn(MANIFEST, 5, 'why: it peels\n');
    rewrite('k5f8g [todo]', 'k5f8g [done]');
    await code.save();
    const both = TASKS.replace('S\n', 'S\nwhy: it peels\n').replace('k5f8g [todo]', 'k5f8g [done]');
    await until(() => assert.equal(project.read(MANIFEST), both));
  });

  it('keeps a write that an undo took out of the buffer', async () => {
    await typeIn(MANIFEST, 6, 'area: paint\n');
    rewrite('effort: M', 'effort: L');
    await code.expectText(/area: paint/, /effort: L/);
    await code.page.keyboard.press('ControlOrMeta+z');
    await code.expectText(/area: paint/, /effort: M/);
    await code.save();
    await until(() => assert.match(project.read(MANIFEST), /area: paint[^]*effort: L/));
  });

  it('keeps what is typed while a Save is under way', async () => {
    await typeIn(MANIFEST, 2, 'Saved, ');
    await code.page.keyboard.press('ControlOrMeta+s');
    await code.page.keyboard.insertText('and typed on');
    await until(() => assert.match(project.read(MANIFEST), /Saved, /));
    await code.page.keyboard.insertText('.');
    await code.page.locator('.tab.active.dirty').waitFor();
    rewrite('Hang the door', 'Hang the gate');
    await code.expectText(/Saved, and typed on\./, /Hang the gate/);
    await code.save();
    assert.match(project.read(MANIFEST), /Saved, and typed on\.[^]*Hang the gate/);
  });

  it('merges a longer write into the buffer, so that Overwrite loses nothing', async () => {
    await typeIn(MANIFEST, 7, 'priority: p0\n');
    project.ok('--board', MANIFEST, 'add', 'Lay the path', '--id', 'k7k2m');
    await code.expectText(/priority: p0/, /Lay the path/);
    await code.page.keyboard.press('ControlOrMeta+s');
    await code.notification('Failed to save').getByRole('button', { name: 'Overwrite' }).click();
    await until(() => assert.equal(project.ok('show', 'k4d7e').priority, 'p0'));
    assert.equal(project.ok('show', 'k7k2m').title, 'Lay the path');
  });

  it('shows both versions of a line that both changed', async () => {
    const line = project.read(MANIFEST).split('\n').indexOf('effort: S') + 1;
    await typeIn(MANIFEST, line, 'X', 9);
    rewrite('effort: S', 'effort: L');
    await code.notification('between conflict markers').waitFor();
    await code.expectText(/<<<<<<<.*\neffort: XS\n=======\neffort: L\n>>>>>>>/);
    await code.command('File: Revert File');
    await code.page.locator('.tab.dirty').waitFor({ state: 'detached' });
  });

  it('keeps CRLF and a byte-order mark through a merge', async () => {
    const file = '.tasks/build/wax-floor.md';
    const asSaved = (body) => `\ufeff${taskFile('wax-floor', { body }).replaceAll('\n', '\r\n')}`;
    project.write({ [file]: asSaved('# Wax 😀\n\nOne coat.\n\nDry.\n') });
    await typeIn(file, 17, 'Buff.\n');
    project.write({ [file]: asSaved('# Wax 😀\n\nTwo coat.\n\nDry.\n') });
    await code.save();
    await until(() => assert.equal(project.read(file), asSaved('# Wax 😀\n\nTwo coat.\n\nDry.\nBuff.\n')));
  });

  it('carries the edits to a file that has moved', async () => {
    await typeIn('.tasks/build/sand-door.md', 13, 'Use fine paper.\n');
    project.ok('set', 'sand-door', 'phase=finish');
    await code.notification('has moved to').waitFor();
    await code.expectText(/phase: finish/, /Use fine paper\./);
    await code.save();
    assert.match(project.read('.tasks/finish/sand-door.md'), /phase: finish[^]*Use fine paper\./);
    assert.equal(project.exists('.tasks/build/sand-door.md'), false);
  });

  it('carries the edits to a renamed task, even when Save follows at once', async () => {
    await typeIn('.tasks/build/oil-hinge.md', 13, 'Wipe it first.\n');
    await project.run('rename', { id: 'oil-hinge', to: 'grease-hinge' });
    await code.page.keyboard.press('ControlOrMeta+s');
    await code.notification('grease-hinge.md').waitFor();
    await code.expectText(/id: grease-hinge/, /Wipe it first\./);
    await code.command('File: Save All Files');
    await until(() => assert.match(project.read('.tasks/build/grease-hinge.md'), /Wipe it first\./));
    await until(() => !project.exists('.tasks/build/oil-hinge.md'));
  });

  it('offers to save a file before a command rewrites it', async () => {
    await typeIn('.tasks/build/fit-latch.md', 13, 'Brass, not steel.\n');
    const before = project.snapshot();
    for (const answer of ['Cancel', 'Save and Continue']) {
      assert.deepEqual(project.snapshot(), before);
      await code.command('Plainboard: Claim Task');
      await code.pick('fit-latch');
      await code.dialog.getByRole('button', { name: answer }).click();
    }
    await until(() => assert.equal(project.ok('show', 'fit-latch').claimed_by, 'tester'));
    assert.match(project.read('.tasks/build/fit-latch.md'), /Brass, not steel\./);
  });

  it('renews its own lease beside unsaved edits, and not one taken in a terminal under the same name', async () => {
    project.ok('--board', MANIFEST, 'add', 'Sweep up', '--id', 'k8n3p');
    const terminal = project.ok('claim', 'k8n3p', '--lease', '6s');
    await code.command('Plainboard: Claim Task');
    await code.pick('Paint the shed');
    const first = await until(() => project.ok('show', 'k4d7e').lease_until ?? false);
    await code.openFile(project.path(MANIFEST));
    await code.expectText(/lease:[^]*lease:/);
    await typeIn(MANIFEST, 2, 'Notes on the shed.\n');
    await until(() => Date.parse(project.ok('show', 'k4d7e').lease_until) > Date.parse(first) + 5000);
    await until(() => Date.now() > Date.parse(terminal.lease_until) + 1000);
    assert.equal(project.ok('show', 'k8n3p').claimed_by, null);
    await code.page.keyboard.press('ControlOrMeta+s');
    await until(() => assert.match(project.read(MANIFEST), /Notes on the shed\./));
    assert.equal(project.ok('show', 'k4d7e').claimed_by, 'tester');
    project.ok('release', 'k4d7e');
  });

  it('still knows what the edits were made to after the window is reloaded', async () => {
    const file = '.tasks/finish/sand-door.md';
    await typeIn(file, 14, 'Then dust it.\n');
    await until(() => code.hasBackupOf('Then dust it.'));
    await code.reload(() =>
      project.write({ [file]: project.read(file).replace('fine paper', 'soft cloth') }),
    );
    await code.openFile(project.path(file));
    await code.expectText(/Use soft cloth\./, /Then dust it\./);
    await code.save();
    assert.match(project.read(file), /Use soft cloth\.\nThen dust it\./);
  });
});

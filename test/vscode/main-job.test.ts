import assert from 'node:assert/strict';
import { tree } from '../support/dottasks';
import { Project } from '../support/project';
import { openWorkbench, until } from './support/workbench';

const MANIFEST = '.claude/TASKS.md';
/** It counts down while the test waits. */
const FRESH_LEASE = '(?:30|29) min left';
const TASKS = `# Tasks: shed

## k4d7e [todo] Paint the shed
priority: p0

## k5f8g [todo] Hang the door
deps: k4d7e

## k6h9j [todo] Order the glass
blocker: the supplier is closed

## k7k2m [todo] Lay the path

## k8n3p [todo] Fit the gutter
`;

describe('in VS Code: the main job', () => {
  let project, untouched, code;

  before(async function () {
    project = new Project({
      [MANIFEST]: TASKS,
      ...tree({ 'sand-door': {}, 'oil-hinge': { deps: ['sand-door'] } }),
    }).commit();
    untouched = project.snapshot();
    code = await openWorkbench(this, project.root);
  });
  after(() => code?.close());

  const type = async (line, column, text) => {
    await code.moveCursor(line, column);
    await code.page.keyboard.insertText(text);
  };
  const squiggles = (severity) => code.page.locator(`.squiggly-${severity}`);
  const repair = async (title, severity) => {
    await code.quickFix(title);
    await squiggles(severity).first().waitFor({ state: 'detached' });
  };

  it('shows what is ready, blocked and waiting on both boards, and changes no byte', async () => {
    await code.showSidebar();
    await code.expectRows([
      /\.claude\/TASKS\.md/,
      /^Ready 3/,
      /^Paint the shed k4d7e/,
      /^Lay the path/,
      /^Fit the gutter/,
      /^Active 0/,
      /^Blocked 1/,
      /^Hang the door needs k4d7e/,
      /^Waiting 1/,
      /^Order the glass waits: the supplier is closed/,
      /^Backlog 0/,
      /^Done 0/,
      /^Archive/,
      /\.tasks/,
      /^Ready 1/,
      /^Title of sand-door/,
      /^Active 0/,
      /^Blocked 1/,
      /^Title of oil-hinge needs sand-door/,
      /^Done 0/,
      /^Archive/,
    ]);
    assert.deepEqual(project.snapshot(), untouched);
  });

  it('underlines a mistyped id as it is typed, and the lightbulb repairs it', async () => {
    await code.row('Lay the path').click();
    await code.page.locator('.statusbar-item', { hasText: 'Ln 12,' }).waitFor();
    await type(13, 1, 'deps: k4d7x\n');
    await squiggles('warning').waitFor();
    await code.page.locator('.activitybar .badge[aria-label^="Plainboard"]', { hasText: '1' }).waitFor();
    await code.moveCursor(13, 9);
    await repair(/k4d7e/, 'warning');
    await code.save();
    assert.equal(project.read(MANIFEST), TASKS.replace('path\n', 'path\ndeps: k4d7e\n'));
  });

  it('repairs an unknown field', async () => {
    await type(14, 1, 'efort: S\n');
    await squiggles('warning').waitFor();
    await code.moveCursor(14, 2);
    await repair(/effort/, 'warning');
    await code.save();
    assert.match(project.read(MANIFEST), /deps: k4d7e\neffort: S\n/);
  });

  it('repairs a cycle across files', async () => {
    await code.openFile(project.path('.tasks/build/sand-door.md'));
    await type(5, 14, 'oil-hinge');
    await squiggles('error').waitFor();
    await code.row('Title of sand-door').filter({ hasText: 'needs oil-hinge' }).waitFor();
    await code.save();
    await repair(/oil-hinge.*sand-door/, 'error');
    await code.page.locator('.tab.dirty', { hasText: 'oil-hinge.md' }).waitFor();
    await code.command('File: Save All Files');
    await until(() => assert.deepEqual(project.ok('show', 'oil-hinge').depends_on, []));
    assert.deepEqual(project.ok('show', 'sand-door').depends_on, ['oil-hinge']);
  });

  it('repairs malformed frontmatter', async () => {
    const file = '.tasks/build/sand-door.md';
    await code.openFile(project.path(file));
    const whole = project.read(file);
    await code.moveCursor(10);
    await code.page.keyboard.press('ControlOrMeta+Shift+k');
    await squiggles('error').waitFor();
    await code.save();
    assert.equal(project.cli('lint').code, 4);
    await code.moveCursor(1, 2);
    await repair(/---/, 'error');
    await code.save();
    assert.equal(project.read(file), whole);
    assert.equal(project.cli('lint').code, 0);
  });

  it('gives the editor and an agent that claim at the same instant different tasks', async () => {
    await code.command('Plainboard: Claim Next Task');
    const choice = code.choices.filter({ hasText: 'TASKS.md' });
    await choice.waitFor();
    const [agent] = await Promise.all([
      project.start('--json', '--board', MANIFEST, 'claim', '--as', 'agent'),
      choice.click(),
    ]);
    await code.notification('Claimed').waitFor();
    const active = project.ok('--board', MANIFEST, 'list').tasks.filter(({ state }) => state === 'active');
    assert.deepEqual(
      active.map(({ id }) => id),
      ['k4d7e', 'k8n3p'],
    );
    const mine = active.find(({ id }) => id !== agent.json.id);
    assert.match(mine.claimed_by, /^tester/);
    assert.match(agent.json.claimed_by, /^agent/);
    await code.page
      .locator('.statusbar-item', { hasText: new RegExp(`${mine.title} · ${FRESH_LEASE}`) })
      .waitFor();
    await code
      .row(mine.title)
      .filter({ hasText: new RegExp(`you, ${FRESH_LEASE}`) })
      .waitFor();
    await code
      .row(agent.json.title)
      .filter({ hasText: new RegExp(`agent.*, ${FRESH_LEASE}`) })
      .waitFor();
  });

  it('names the holder when it refuses', async () => {
    await code.command('Plainboard: Claim Task');
    await code.pick(/agent.*min left/);
    await code.notification(/is claimed by agent/).waitFor();
  });

  it('finishes my task with evidence, from the status bar', async () => {
    const { id } = project
      .ok('--board', MANIFEST, 'list')
      .tasks.find((task) => /^tester/.test(task.claimed_by));
    await code.page.locator('.statusbar-item', { hasText: 'min left' }).click();
    await code.pick('Finish');
    await code.answer('What shows that it is done?', 'two coats');
    await until(() => assert.equal(project.ok('show', id).status, 'done'));
    assert.match(JSON.stringify(project.snapshot()), /evidence: ?two coats/);
  });

  it('remembers the board that was last chosen', async () => {
    await code.command('Plainboard: Add Task');
    await code.pick('.tasks');
    await code.answer('Title', 'Fit the $(bug) [latch](command:x)');
    await code.notification('Added').waitFor();
    assert.equal(await code.notification('Added').locator('.notification-list-item-message a').count(), 0);
    await code.command('Plainboard: Claim Next Task');
    await code.choices
      .first()
      .filter({ hasText: /\.tasks.*last used/ })
      .waitFor();
    await code.input.press('Enter');
    await until(() => assert.equal(project.ok('show', 'fit-the-bug-latch-command-x').claimed_by, 'tester'));
    await code.page.locator('.statusbar-item', { hasText: 'Fit the $(bug)' }).waitFor();
  });

  it('releases a task, and goes to one by its title', async () => {
    await code.command('Plainboard: Release Task');
    await code.pick('Fit the $(bug)');
    await until(() => assert.equal(project.ok('show', 'fit-the-bug-latch-command-x').state, 'ready'));
    await code.command('Plainboard: Go to Task');
    await code.pick('Order the glass');
    const { line } = project.ok('show', 'k6h9j');
    await code.page.locator('.statusbar-item', { hasText: `Ln ${line},` }).waitFor();
  });

  it('gives the terminal the command line that came with the extension', async () => {
    await code.command('Terminal: Create New Terminal');
    await code.page.locator('.terminal-tab-entry, .single-terminal-tab', { hasText: /sh/ }).first().waitFor();
    await code.page.locator('.xterm-helper-textarea:focus').waitFor({ state: 'attached' });
    await code.page.keyboard.insertText(
      'command -v plainboard > where; plainboard --board manifest add "Oil it"',
    );
    await code.page.keyboard.press('Enter');
    await code.row('Oil it').waitFor();
    assert.match(project.read('where'), /extensions\/plainboard\.plainboard-[\d.]+\/bin\/plainboard$/m);
  });
});

import assert from 'node:assert/strict';
import { tree } from '../support/dottasks';
import { Project } from '../support/project';
import { openWorkbench, until } from './support/workbench';

const MANIFEST = '.claude/TASKS.md';
const TASKS = `# Tasks: shed

## k4d7e [todo] Paint the shed

## k5f8g [todo] Hang the door
deps: k4d7e

## k7k2m [todo] Lay the path
`;

describe('in VS Code: a board reads like code', () => {
  let project, code, page;

  before(async function () {
    project = new Project({
      [MANIFEST]: TASKS,
      ...tree({ 'sand-door': {}, 'oil-hinge': { deps: ['sand-door'] } }),
    });
    code = await openWorkbench(this, project.root);
    page = code.page;
    await code.openFile(project.path(MANIFEST));
    await page.locator('.codelens-decoration', { hasText: 'Claim' }).first().waitFor();
  });
  after(() => code?.close());

  const token = (text) => page.locator('.view-line span span', { hasText: text });
  const peek = (text) => page.locator('.peekview-widget', { hasText: text });

  it('colours an id apart from its title, and hints at what a dependency is', async () => {
    const colour = (text) =>
      token(text)
        .first()
        .evaluate((span) => getComputedStyle(span).color);
    await until(async () => assert.notEqual(await colour(/^k5f8g$/), await colour('Hang')));
    await until(async () => assert.match(await code.editorText(), /deps: k4d7e.*Paint the shed/));
  });

  it('explains an id and a field on hover', async () => {
    assert.match(
      await (await code.hover(token(/^k4d7e$/).last(), 'Paint the shed')).textContent(),
      /Hang the door/,
    );
    await code.hover(token(/^deps/).first(), /deps/);
  });

  it('goes to a definition, and peeks at what a task unblocks from its lens', async () => {
    await code.moveCursor(6, 9);
    await page.keyboard.press('F12');
    await page.locator('.statusbar-item', { hasText: 'Ln 3,' }).waitFor();
    await page.locator('.codelens-decoration a', { hasText: /unblocks.1/i }).click();
    await peek('k5f8g').waitFor();
    await page.keyboard.press('Escape');
  });

  it('shows the dependency tree as a call hierarchy', async () => {
    await code.moveCursor(3, 6);
    await code.command('Peek Call Hierarchy');
    await peek('Hang the door').waitFor();
    await page.keyboard.press('Escape');
  });

  it('completes an id from its title', async () => {
    await code.moveCursor(9);
    await page.keyboard.insertText('deps: hang');
    await page.keyboard.press('Control+Space');
    await page.locator('.suggest-widget .monaco-list-row.focused', { hasText: 'k5f8g' }).waitFor();
    await page.keyboard.press('Enter');
    await code.save();
    assert.deepEqual(project.ok('show', 'k7k2m').depends_on, ['k5f8g']);
  });

  it('claims and finishes from the lenses', async () => {
    const lens = (title) => page.locator('.codelens-decoration a:visible', { hasText: title }).first();
    await lens('Claim').click();
    await lens('Finish').click();
    await code.answer('What shows that it is done?', '');
    await until(() => assert.equal(project.ok('show', 'k4d7e').status, 'done'));
  });

  it('finds a task among the workspace symbols, and renames it across files', async () => {
    await code.command('Go to Symbol in Workspace');
    await code.input.fill('#sand-door');
    await code.pick('sand-door');
    await page.locator('.tab.active', { hasText: 'sand-door.md' }).waitFor();
    await code.moveCursor(2, 7);
    await page.keyboard.press('F2');
    await page.locator('.rename-box input').fill('plane-door');
    await page.keyboard.press('Enter');
    await until(() => assert.deepEqual(project.list('.tasks/build'), ['oil-hinge.md', 'plane-door.md']));
    assert.deepEqual(project.ok('show', 'oil-hinge').depends_on, ['plane-door']);
  });
});

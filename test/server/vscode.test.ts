import assert from 'node:assert/strict';
import { taskFile } from '../support/dottasks';
import { openWorkbench, until } from '../vscode/support/workbench';
import { doors, HANG, MANIFEST, SHED } from './support/boards';

const MORE = '\n## k8j1k [todo] Sweep up\ndeps: k7h0j, k6g9h, k9999\neffort: S\n';

describe('VS Code: a board reads like code', () => {
  const DRIFTED = '.tasks/build/oil-hinge.md';
  let project;
  let window;
  let page;

  before(async function () {
    project = doors().write({
      [MANIFEST]: SHED.replace(', T1', '') + MORE,
      [DRIFTED]: taskFile('oil-hinge', { phase: 'later' }),
    });
    window = await openWorkbench(this, project.root, {
      'editor.codeActionsOnSave': { 'source.fixAll.plainboard': 'explicit' },
    });
    page = window.page;
    await window.openFile(project.path(MANIFEST));
  });
  after(() => window?.close());

  const lens = (title) => page.locator('.codelens-decoration a:visible', { hasText: title }).first();
  const colourOf = (line, word) =>
    page
      .locator('.view-line', { hasText: line })
      .locator('span > span', { hasText: word })
      .first()
      .evaluate((token) => getComputedStyle(token).color);

  it('shows hints, lenses, a hover, and ids coloured by how they stand', async () => {
    await until(async () => assert.match(await window.editorText(), /deps: k4d7e.?ready · Paint the shed/));
    await lens('Unblocks 1').waitFor();
    await until(async () => {
      const colours = await Promise.all(['k7h0j', 'k6g9h', 'k9999'].map((id) => colourOf('k9999', id)));
      assert.equal(new Set([...colours, await colourOf('duplicate-of', 'k4d7e')]).size, 4);
    });
    for (const theme of ['dark', 'light']) {
      await window.theme(theme);
      await window.moveCursor(16, 9);
      await window.command('Show or Focus Hover');
      await page.locator('.monaco-hover:visible', { hasText: /Blocked by:\s*k4d7e/ }).waitFor();
      await window.screenshot(`language-${theme}`);
      await page.keyboard.press('Escape');
    }
  });

  it('peeks at what a task unblocks, and claims it from its lens', async () => {
    await lens('Unblocks 1').click();
    await page.locator('.peekview-widget .monaco-list-row', { hasText: 'k5f8g' }).waitFor();
    await page.keyboard.press('Escape');
    await lens('Claim').click();
    await lens('Finish').waitFor();
    assert.equal(project.ok('show', 'k4d7e').state, 'active');
    await window.screenshot('language-claimed');
  });

  it('completes an id by its title, goes to it, and renames it', async () => {
    await window.openFile(project.path(HANG));
    await window.moveCursor(5, 40);
    await page.keyboard.type(', oil', { delay: 50 });
    await page.locator('.suggest-widget .monaco-list-row.focused', { hasText: 'oil-hinge' }).waitFor();
    await window.screenshot('language-completion');
    await page.keyboard.press('Tab');
    await window.save();
    await window.moveCursor(5, 16);
    await window.command('Go to Definition');
    await page.locator('.tab.active', { hasText: 'sand-door.md' }).waitFor();
    await page.locator('.statusbar-item', { hasText: 'Ln 2,' }).waitFor();
    await until(async () => {
      await page.keyboard.press('F2');
      await page.locator('.rename-box input').fill('plane-door', { timeout: 3000 });
    });
    await page.keyboard.press('Enter');
    await page.locator('.tab.active', { hasText: 'plane-door.md' }).waitFor();
    assert.deepEqual(project.ok('show', 'hang-door').depends_on, [
      'plane-door',
      'sand-door-frame',
      'oil-hinge',
    ]);
    await window.screenshot('language-renamed');
  });

  it("opens the manual at a diagnostic's entry", async () => {
    await window.openFile(project.path(DRIFTED));
    await page.locator('.squiggly-error').waitFor();
    await window.moveCursor(3, 10);
    await window.command('Show or Focus Hover');
    await page.locator('.monaco-hover:visible a', { hasText: 'phase-drift' }).click();
    await page.locator('.tab.active', { hasText: 'findings.md' }).waitFor();
    await until(async () => assert.match(await window.editorText(), /^## phase-drift$/m));
  });

  it('makes the safe repairs on save', async () => {
    await window.openFile(project.path(DRIFTED));
    await page.locator('.squiggly-error').waitFor();
    await page.keyboard.press('ControlOrMeta+s');
    await until(() => assert.equal(project.read(DRIFTED), taskFile('oil-hinge')));
  });
});

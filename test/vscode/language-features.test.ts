import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { doors, HANG, MANIFEST, SHED } from '../server/support/boards';
import { taskFile } from '../support/dottasks';
import { Project, temporaryFolder } from '../support/project';
import { openWorkbench, until } from './support/workbench';

const MORE = '\n## k8j1k [todo] Sweep **up**\ndeps: k7h0j, k6g9h, k9999\neffort: S\n';
const DRIFTED = '.tasks/build/oil-hinge.md';
const LOG = '.work/todo.jsonl';

describe('in VS Code: a board reads like code', () => {
  let project, code, page;

  before(async function () {
    // Everything below is also a test of addresses.
    project = new Project({}, join(temporaryFolder(), 'shed #2 100% done'));
    cpSync(doors().root, project.root, { recursive: true });
    project.write({
      [MANIFEST]: SHED.replace(', T1', '') + MORE,
      '.claude/tasks/k6g9h.md': '## Intent\n\nKeep the tools in.\n',
      [DRIFTED]: taskFile('oil-hinge', { phase: 'later' }),
    });
    code = await openWorkbench(this, project.root, {
      'editor.codeActionsOnSave': { 'source.fixAll.plainboard': 'explicit' },
      // Markdown's own folding would hide a failure of ours.
      'editor.defaultFoldingRangeProvider': 'plainboard.plainboard',
    });
    page = code.page;
    await code.openFile(project.path(MANIFEST));
  });
  after(() => code?.close());

  const lens = (title) => page.locator('.codelens-decoration a:visible', { hasText: title }).first();
  const peek = (text) => page.locator('.peekview-widget', { hasText: text });
  const hover = (text) => page.locator('.monaco-hover:visible', { hasText: text });
  const token = (line, word) =>
    page.locator('.view-line', { hasText: line }).locator('span > span', { hasText: word }).first();
  const colourOf = (line, word) => token(line, word).evaluate((span) => getComputedStyle(span).color);

  it('shows hints, lenses, hovers, and ids coloured by how they stand', async () => {
    await code.expectText(/deps: k4d7e.?ready · Paint the shed/);
    await lens('Unblocks 1').waitFor();
    for (const theme of ['dark', 'light']) {
      await code.theme(theme);
      await until(async () => {
        const colours = await Promise.all(['k7h0j', 'k6g9h', 'k9999'].map((id) => colourOf('k9999', id)));
        assert.equal(new Set([...colours, await colourOf('duplicate-of', 'k4d7e')]).size, 4);
      });
      await code.moveCursor(16, 9);
      await code.command('Show or Focus Hover');
      await hover(/Blocked by:\s*k4d7e/).waitFor();
      await code.screenshot(`language-${theme}`);
      await page.keyboard.press('Escape');
    }
    const field = await code.hover(token('effort: M', 'effort'), 'One of');
    await code.parkMouse();
    await field.waitFor({ state: 'hidden' });
  });

  it('peeks at what a task unblocks and at the dependency tree, and claims and finishes from the lenses', async () => {
    await lens('Unblocks 1').click();
    await peek('k5f8g').waitFor();
    await page.keyboard.press('Escape');
    await code.moveCursor(3, 6);
    await code.command('Peek Call Hierarchy');
    await peek('Hang the').waitFor();
    await page.keyboard.press('Escape');
    await lens('Claim').click();
    await lens('Finish').click();
    await code.answer('What shows that it is done?', '');
    await until(() => assert.equal(project.ok('show', 'k4d7e').status, 'done'));
  });

  it("follows the link from an id to its brief, and leaves Markdown's preview working", async () => {
    await code.moveCursor(16, 6);
    await token('Fit the lock', 'k6g9h').and(page.locator('.detected-link')).waitFor();
    await code.command('Open Link');
    await code.showsFile('k6g9h.md');
    await code.openFile(project.path(MANIFEST));
    await code.command('Markdown: Open Preview');
    await code.webview().locator('h2', { hasText: 'k8j1k [todo] Sweep up' }).locator('strong').waitFor();
    await code.screenshot('language-preview');
  });

  it('folds frontmatter, completes an id by its title, goes to it, and renames it', async () => {
    await code.openFile(project.path(HANG));
    await page.locator('.codicon-folding-expanded').first().waitFor({ state: 'attached' });
    await code.command('Fold All');
    await code.expectText(/^---\s+# Hang the door/);
    await code.command('Unfold All');
    await code.moveCursor(5, 40);
    await page.keyboard.insertText(', oil');
    await page.keyboard.press('Control+Space');
    await page.locator('.suggest-widget .monaco-list-row.focused', { hasText: 'oil-hinge' }).waitFor();
    await page.keyboard.press('Tab');
    await code.save();
    await code.moveCursor(5, 16);
    await code.command('Go to Definition');
    await code.showsFile('sand-door.md');
    await page.locator('.statusbar-item', { hasText: 'Ln 2,' }).waitFor();
    await until(async () => {
      await page.keyboard.press('F2');
      await page.locator('.rename-box input').fill('plane-door', { timeout: 3000 });
    });
    await page.keyboard.press('Enter');
    await code.showsFile('plane-door.md');
    const renamed = ['plane-door', 'sand-door-frame', 'oil-hinge'];
    await until(() => assert.deepEqual(project.ok('show', 'hang-door').depends_on, renamed));
  });

  it("finds a task among the workspace symbols, and opens the manual at its diagnostic's entry", async () => {
    await code.command('Go to Symbol in Workspace');
    await code.input.fill('#oil-hinge');
    await code.pick('oil-hinge');
    await code.showsFile('oil-hinge.md');
    await page.locator('.squiggly-error').waitFor();
    await code.moveCursor(3, 10);
    await code.command('Show or Focus Hover');
    await hover('phase-drift').locator('a', { hasText: 'phase-drift' }).click();
    await code.showsFile('findings.md');
    await code.expectText(/^## phase-drift$/m);
  });

  it('makes the safe repairs on save', async () => {
    await code.openFile(project.path(DRIFTED));
    await page.locator('.squiggly-error').waitFor();
    await page.keyboard.press('ControlOrMeta+s');
    await until(() => assert.equal(project.read(DRIFTED), taskFile('oil-hinge')));
  });

  it('colours and folds a log, and takes back a fix that rewrote it', async () => {
    await project.run('init', { format: 'worklog' });
    const run = (verb, input) => project.run(verb, input, { board: 'worklog' });
    const sand = await run('add', { title: 'Sand' });
    await run('status', { id: sand.id, status: 'done' });
    const hang = await run('add', { title: 'Hang' });
    await run('claim', { id: hang.id });
    const sound = project.read(LOG);
    await code.openFile(project.path(LOG));
    await until(async () =>
      assert.notEqual(await colourOf('Sand', sand.id), await colourOf('Hang', hang.id)),
    );
    await until(async () => assert.equal(await page.locator('.codicon-folding-expanded').count(), 2));
    await code.screenshot('language-log');

    const fused = sound.replace('}\n{', '}{');
    project.write({ [LOG]: fused });
    await code.expectText(/^(?:.+\n){3}$/);
    await page.locator('.squiggly-error').first().waitFor();
    await code.moveCursor(1, 5);
    await code.quickFix('Split the line');
    await until(() => assert.equal(project.read(LOG), sound));
    await code.notification('done').getByRole('button', { name: 'Undo' }).click();
    await until(() => assert.equal(project.read(LOG), fused));
  });
});

// Retakes the README's pictures: npm run build && npx mocha scripts/editor/screenshots.ts
import { copyFileSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { it } from 'mocha';
import { Project, REPOSITORY, temporaryFolder } from '../../test/support/project';
import { openWorkbench } from '../../test/vscode/support/workbench';

const SETTINGS = {
  'editor.minimap.enabled': false,
  'editor.stickyScroll.enabled': false,
  'breadcrumbs.enabled': false,
  'git.enabled': false,
  'workbench.tree.indent': 14,
};

it('takes the screenshots', async function () {
  const project = new Project({}, join(temporaryFolder(), 'tidepool'));
  cpSync(join(REPOSITORY, 'examples'), project.root, { recursive: true });
  project.ok('claim', 'k3v9d', '--as', 'agent-1');
  project.ok('claim', 'landing-page');
  const code = await openWorkbench(this, project.root, SETTINGS);
  const { page } = code;
  await code.showSidebar();
  const sidebar = await page.locator('.part.sidebar').boundingBox();
  await page.mouse.move(sidebar.x + sidebar.width, 400);
  await page.mouse.down();
  await page.mouse.move(470, 400, { steps: 4 });
  await page.mouse.up();
  await code.openFile(project.path('.claude/TASKS.md'));
  for (const theme of ['dark', 'light'] as const) {
    await code.theme(theme);
    await code.moveCursor(project.ok('show', 'k7b8n').line + 2, 10);
    await page.locator('.squiggly-warning').nth(1).waitFor();
    await page.locator('.codelens-decoration', { hasText: 'Claim' }).first().waitFor();
    await code.openFixes(/k6t4w/);
    await page.mouse.move(0, 0);
    copyFileSync(await code.screenshot(theme), join(REPOSITORY, `media/screenshot-${theme}.png`));
    await page.keyboard.press('Escape');
  }
  await code.close();
});

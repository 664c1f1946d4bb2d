import assert from 'node:assert/strict';
import { join } from 'node:path';
import { seriousViolations } from '../../board/support/browser';
import { driver } from '../../board/support/driver';
import { showcase } from '../../board/support/showcase';
import { temporaryFolder } from '../../support/project';
import { openWorkbench } from '../support/workbench';

// Each view is also left in test-results/ as a picture. Those in media/board/ are copies of them.

const THEMES = { light: 'Light Modern', 'high-contrast': 'Dark High Contrast', dark: 'Dark 2026' };

describe('the board in each theme', () => {
  let code, frame, board;
  const audit = async (name) => {
    await code.page.mouse.move(0, 0);
    await code.screenshot(name);
    assert.deepEqual(await seriousViolations(frame), [], name);
  };

  before(async function () {
    const project = await showcase(join(temporaryFolder(), 'tidepool'));
    code = await openWorkbench(this, project.root, { 'breadcrumbs.enabled': false });
    await code.page.setViewportSize({ width: 1400, height: 780 });
    await code.command('View: Toggle Primary Side Bar Visibility');
    await code.command('Plainboard: Open Board');
    frame = code.webview();
    board = driver(frame, code.page);
    await board.card('k6t4w').waitFor();
  });
  after(() => code?.close());

  for (const [theme, title] of Object.entries(THEMES)) {
    it(`has no serious violation in ${theme}`, async () => {
      await code.command('Preferences: Color Theme');
      await code.page.getByPlaceholder(/^Select Color Theme/).waitFor();
      await code.input.fill(title);
      await code.pick(title);
      await frame.locator(`body.vscode-${theme}`).waitFor();
      await board.tab('Board');
      await audit(`board-${theme}`);
      await board.card('k6t4w').click();
      await frame.getByRole('checkbox').first().waitFor();
      await audit(`card-${theme}`);
      await board.button('Close the card').click();
      await board.tab('Graph');
      await board.button('Show finished').click();
      await frame.locator('[data-node-id=k6t4w]').click();
      await audit(`graph-${theme}`);
      await board.tab('Flow');
      await frame.locator('.weeks').waitFor();
      await audit(`flow-${theme}`);
    });
  }

  it('keeps every control within a narrow pane', async () => {
    const outside = (selector) =>
      frame
        .locator(selector)
        .evaluateAll((all) =>
          all
            .filter((element) => element.getBoundingClientRect().right > innerWidth)
            .map(({ outerHTML }) => outerHTML),
        );
    await board.tab('Board');
    await code.page.setViewportSize({ width: 420, height: 800 });
    await frame.locator('.tabs .wide-only').first().waitFor({ state: 'hidden' });
    await audit('board-narrow');
    assert.deepEqual(await outside('.toolbar *'), []);
    await board.card('k5m1a').click();
    await frame.locator('.fields').waitFor();
    await audit('card-narrow');
    assert.deepEqual(await outside('.editor *'), []);
  });
});

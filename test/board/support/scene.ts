import assert from 'node:assert/strict';
import { requireTool } from '../../vscode/support/tools';
import { until } from '../../vscode/support/until';
import { launchBrowser, openPage } from './browser';
import { driver } from './driver';
import { BoardHost } from './host';

let browser;
after(async () => {
  await (await browser)?.close();
  browser = undefined;
});

export const sharedBrowser = (test) => (browser ??= launchBrowser(requireTool(test, 'chromium')));

/** Call it in `describe`. Its `open` shows a project's board in a browser, until the end of that test. */
export function scenes() {
  const opened = [];
  afterEach(async () => {
    const pages = opened.splice(0);
    for (const { page } of pages) await page.close();
    for (const host of new Set(pages.map((each) => each.host))) await host.stop();
    assert.deepEqual(
      pages.flatMap(({ page }) => page.faults),
      [],
    );
  });
  return async function open(test, project, options = {}) {
    const [chromium, host] = await Promise.all([
      sharedBrowser(test),
      opened[0]?.host ?? BoardHost.start(project.root),
    ]);
    const page = await openPage(chromium, host, options);
    opened.push({ page, host });
    return { page, host, ...driver(page) };
  };
}

/** Waits until `read` gives the expected value. */
export const becomes = (read, expected) => until(async () => assert.deepEqual(await read(), expected));

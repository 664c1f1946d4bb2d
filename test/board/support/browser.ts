import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { pageHtml } from '../../../src/views/page';
import { REPOSITORY } from '../../support/project';

const ORIGIN = 'http://127.0.0.1';

export const launchBrowser = (executablePath) =>
  chromium.launch({
    executablePath,
    args: [
      ...['--disable-gpu', '--disable-background-networking', '--disable-component-update'],
      '--host-resolver-rules=MAP * ~NOTFOUND',
    ],
  });

/** Stands where VS Code's webview frame would, passing messages as JSON. */
function frameApi() {
  window.acquireVsCodeApi = () => ({
    postMessage: (message) => window.toHost(JSON.stringify(message)),
    getState: () => JSON.parse(sessionStorage.state ?? 'null'),
    setState: (state) => (sessionStorage.state = JSON.stringify(state)),
  });
}

/** The built page in a browser tab, joined to a BoardHost. Anything that it throws or fetches is in `faults`. */
export async function openPage(
  browser,
  host,
  { viewport = { width: 1300, height: 800 }, wait = true, timezoneId, locale, ...options } = {},
) {
  const page = await browser.newPage({ viewport, timezoneId, locale });
  const faults = [];
  const post = (message) =>
    void page
      .evaluate((json) => postMessage({ json: new TextEncoder().encode(json) }, '*'), JSON.stringify(message))
      .catch(() => undefined);
  const session = host.session(post, options);
  const html = pageHtml({
    title: 'Plainboard',
    nonce: 'test',
    standalone: true,
    styles: '<link rel="stylesheet" nonce="test" href="/webview.css">',
    scripts: '<script nonce="test" src="/webview.js"></script>',
  });
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('close', () => session.dispose());
  await page.route('**', (route) => {
    const address = route.request().url();
    const name = address.slice(ORIGIN.length + 1);
    if (address === `${ORIGIN}/`) return route.fulfill({ contentType: 'text/html', body: html });
    if (/^webview\.(?:js|css)$/.test(name)) return route.fulfill({ path: join(REPOSITORY, 'dist', name) });
    faults.push(`Fetched ${address}`);
    return route.abort();
  });
  await page.exposeFunction('toHost', (json) => void session.receive(JSON.parse(json)));
  await page.addInitScript(`(${frameApi})()`.replace(/__name\(/g, '((value) => value)('));
  await page.goto(`${ORIGIN}/`);
  if (wait) await page.locator('.toolbar, .editor, .decision').first().waitFor();
  return Object.assign(page, { faults });
}

/** What axe-core finds serious or critical in a page or frame, as lines of text. */
export async function seriousViolations(frame) {
  const root = frame.locator(':root');
  await root.evaluate(`{${readFileSync(require.resolve('axe-core/axe.min.js'), 'utf8')}}`);
  const { violations } = await root.evaluate(() => window.axe.run(document, { iframes: false }));
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 120)} ${failureSummary}`),
    );
}

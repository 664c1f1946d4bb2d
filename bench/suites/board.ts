import assert from 'node:assert/strict';
import { driver } from '../../test/board/support/driver';
import { Project } from '../../test/support/project';
import { sharedEditor, stopSharedEditor } from '../../test/vscode/support/shared-editor';
import { count, judged, median, printTable, writeProject, type Bench, type BoardMaker } from '../harness';
import { seedTasks } from '../tasks';

const GOALS = { paint: 500, cards: 300, drop: 50, keystroke: 50, live: 300 };

/** Times are taken just after the frame that shows a change has been painted. */
const PROBE = `
  const painted = () => new Promise((resolve) => requestAnimationFrame(() => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(performance.now());
    port2.postMessage(0);
  }));
  window.whenShown = (selector) => new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector(selector)) return;
      observer.disconnect();
      resolve(painted());
    });
    observer.observe(document, { childList: true, subtree: true, attributes: true, characterData: true });
  });
  window.afterEvent = (type, shown) => new Promise((resolve) =>
    addEventListener(type, async ({ timeStamp }) => resolve((await (shown ?? painted())) - timeStamp), { capture: true, once: true }));
`;

/** The page paints no content before its cards. Its script has arrived by the time that it asks for them. */
const FIRST_PAINT = `new Promise((resolve) => new PerformanceObserver((list) => {
  const [paint] = list.getEntriesByName('first-contentful-paint');
  const script = performance.getEntriesByType('resource').find(({ name }) => name.endsWith('webview.js'));
  if (paint) resolve(paint.startTime - script.responseEnd);
}).observe({ type: 'paint', buffered: true }))`;

async function measure({ address, browser }, board: BoardMaker, size: number, runs: number) {
  const project = new Project({}, writeProject(board.files(seedTasks(size))));
  const page = await browser.newPage();
  const frame = page.locator('iframe.webview.ready:visible').contentFrame().frameLocator('#active-frame');
  const inPage = (script: string) =>
    frame
      .locator('body')
      .evaluate(
        `Promise.race([${script}, new Promise((_, fail) => setTimeout(fail, 30000, Error(${JSON.stringify(script)})))])`,
      );
  const { card, column, carry, button, choose, box, announced } = driver(frame, page);
  const command = async (title: string) => {
    await page.locator('.command-center-center').click();
    await page.locator('.quick-input-box input').fill(`>${title}`);
    await page.locator('.quick-input-list .monaco-list-row', { hasText: title }).first().click();
  };
  const sample = async (one: (run: number) => Promise<number>) => {
    const samples = [];
    for (let run = 0; run <= runs; run++) samples.push(await one(run));
    return median(samples.slice(1));
  };
  await page.goto(`${address}?folder=${encodeURIComponent(project.root)}`);
  await page.waitForFunction("performance.getEntriesByName('code/didLoadExtensions').length > 0");

  // The board has been read by then, but the time includes sending its tasks to the page.
  const paint = await sample(async (run) => {
    if (run > 0) await command('View: Close All Editors');
    await command('Plainboard: Open Board');
    await frame.locator('[data-task-id]').first().waitFor({ timeout: 120_000 });
    return inPage(FIRST_PAINT);
  });
  await inPage(`(() => {${PROBE}})()`);

  const [ready] = board.statuses;
  const active = await frame
    .locator('[data-status]:has(.column-head > .state-active)')
    .first()
    .getAttribute('data-status');
  const firstReady = () =>
    column(ready).locator('[data-task-id]:not(:has(.obstacle))').first().getAttribute('data-task-id');
  const gone = (id: string) => `[data-status="${ready}"]:not(:has([data-task-id="${id}"]))`;

  const drop = await sample(async () => {
    const id = await firstReady();
    await carry(id, column(active));
    await inPage(`void (window.timed = afterEvent('pointerup', whenShown('${gone(id)}')))`);
    await page.mouse.up();
    const taken = await inPage('timed');
    await announced(`Done: Move "${await card(id).locator('.card-title').innerText()}"`);
    return taken;
  });

  const live = await sample(async () => {
    const id = await firstReady();
    await inPage(`void (window.timed = whenShown('${gone(id)}').then((at) => performance.timeOrigin + at))`);
    await project.run('claim', { id }, { as: 'robo' });
    const written = Date.now();
    return (await inPage('timed')) - written;
  });

  // The slowest key of each word counts.
  const keystroke = await sample(async () => {
    await box('Filter cards').fill('');
    const keys = [];
    for (const key of 'login') {
      await inPage("void (window.timed = afterEvent('keydown'))");
      await page.keyboard.press(key);
      keys.push(await inPage('timed'));
    }
    assert.match(await column(ready).locator('.count').innerText(), / of /);
    return Math.max(...keys);
  });

  await box('Filter cards').fill('');
  const plain = await frame.locator('[data-task-id]').count();
  await button(/^Swimlanes/).click();
  await choose(/Area|Label|Phase/);
  await frame.locator('.swimlane').first().waitFor();
  const cards = Math.max(plain, await frame.locator('[data-task-id]').count());
  await page.goto('about:blank');
  await page.close();
  return { paint, cards, drop, keystroke, live };
}

export async function run({ sizes, boards, runs }: Bench) {
  const size = Math.max(...sizes);
  const editor = await sharedEditor({
    skip: () => assert.fail('The board benchmark needs VS Code and Chromium.'),
  });
  const rows = [];
  try {
    for (const board of boards) {
      const figures = await measure(editor, board, size, runs);
      const cells = Object.entries(GOALS).map(([name, goal]) =>
        judged(count(figures[name]), figures[name] < goal),
      );
      rows.push([board.format, ...cells]);
    }
  } finally {
    await stopSharedEditor();
  }
  const header = [
    'Format',
    'First paint',
    'Cards in the DOM',
    'Drop',
    'Filter keystroke',
    "An agent's change",
  ];
  printTable(`The board in VS Code, ${count(size)} cards`, header, [
    ['goal', ...Object.values(GOALS).map(String)],
    ...rows,
  ]);
}

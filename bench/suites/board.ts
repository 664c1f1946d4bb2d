import assert from 'node:assert/strict';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { driver } from '../../test/board/support/driver';
import { Project } from '../../test/support/project';
import { sharedEditor, stopSharedEditor } from '../../test/vscode/support/shared-editor';
import {
  count,
  execute,
  judged,
  median,
  plainboard,
  MOST_GROWTH,
  printTable,
  runsAt,
  sharedProject,
  writeProject,
  type Bench,
  type BoardMaker,
} from '../harness';
import { SHAPE_SIZE, USUAL } from '../shapes';
import { seedTasks } from '../tasks';

const GOALS = { paint: 500, cards: 300, drop: 50, keystroke: 50, live: 300 };
const PATIENCE_MS = 120_000;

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

const evaluator = (frame) => (script: string) =>
  frame
    .locator('body')
    .evaluate(
      `Promise.race([${script}, new Promise((_, fail) => setTimeout(fail, ${PATIENCE_MS}, Error(${JSON.stringify(script)})))])`,
    );

/** The slowest key of a word that is typed into the filter. */
async function timeFilter(frame, page) {
  const [inPage, { box }] = [evaluator(frame), driver(frame, page)];
  await box('Filter cards').fill('');
  const keys = [];
  for (const key of 'login') {
    await inPage("void (window.timed = afterEvent('keydown'))");
    await page.keyboard.press(key);
    keys.push(await inPage('timed'));
  }
  await frame.locator('.column-head .count', { hasText: ' of ' }).first().waitFor();
  await box('Filter cards').fill('');
  return Math.max(...keys);
}

/** From a click to a card's editor, the graph and the flow, each opened for the first time. */
async function timeViews(frame, page) {
  const [inPage, { tab, button }] = [evaluator(frame), driver(frame, page)];
  const time = async (shown: string, click: () => Promise<void>) => {
    await inPage(`void (window.timed = afterEvent('click', whenShown('${shown}')))`);
    await click();
    return inPage('timed');
  };
  const card = await time('.editor .fields', () => frame.locator('.card-title').first().click());
  await button('Close the card').click();
  const graph = await time('.graph :is(.node, .empty)', () => tab('Graph'));
  const flow = await time('.weeks', () => tab('Flow'));
  await tab('Board');
  return [card, graph, flow];
}

async function inEditor({ address, browser }, board: BoardMaker, size: number, runs: number) {
  const project = new Project({}, writeProject(board.files(seedTasks(size))));
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  const frame = page.locator('iframe.webview.ready:visible').contentFrame().frameLocator('#active-frame');
  const inPage = evaluator(frame);
  const { card, column, carry, button, choose, announced } = driver(frame, page);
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
    await frame.locator('[data-task-id]').first().waitFor();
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

  const keystroke = await sample(() => timeFilter(frame, page));
  const views = await timeViews(frame, page);
  const plain = await frame.locator('[data-task-id]').count();
  await button(/^Swimlanes/).click();
  await choose(/Area|Label|Phase/);
  await frame.locator('.swimlane').first().waitFor();
  const cards = Math.max(plain, await frame.locator('[data-task-id]').count());
  await page.goto('about:blank');
  await page.close();
  const figures = { paint, cards, drop, keystroke, live };
  const isJudged = size <= SHAPE_SIZE;
  const goals = Object.entries(GOALS).map(([name, goal]) =>
    judged(count(figures[name]), !isJudged || figures[name] < goal),
  );
  return [board.format, count(size), ...goals, ...views.map(count)];
}

/** An exported page runs the editor's own code, so it shows what a size or a shape costs the page. */
async function inBrowser(browser, file: string) {
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  await page.addInitScript(`${PROBE}; window.opened = whenShown('[data-task-id]');`);
  await page.goto(pathToFileURL(file).href);
  const figures = [
    await page.evaluate('opened'),
    await timeFilter(page, page),
    ...(await timeViews(page, page)),
  ];
  await page.close();
  return figures;
}

/** A row for each size and shape: the commands on every format, and then the first format's exported page. */
async function printGrowth(browser, { sizes, shapes, boards, runs }: Bench) {
  const out = writeProject({});
  const cases = [
    ...sizes.map((size) => ({ name: count(size), size, shape: USUAL })),
    ...shapes.map((shape) => ({ name: shape.name, size: SHAPE_SIZE, shape })),
  ];
  const rows: number[][] = [];
  for (const { size, shape } of cases) {
    const commands = boards.flatMap((board) => {
      const root = sharedProject(board, size, shape);
      const times = size < SHAPE_SIZE ? runs : 1;
      return [['graph'], ['export', '--out', join(out, `${board.format}.html`)]].map((args) =>
        median(Array.from({ length: times }, () => execute(root, plainboard(...args)).ms)),
      );
    });
    rows.push([...commands, ...(await inBrowser(browser, join(out, `${boards[0].format}.html`)))]);
  }
  const cells = rows.map((row, index) => {
    const { size, shape } = cases[index];
    const tenth = rows[cases.findIndex((other) => shape === USUAL && other.size * 10 === size)];
    return row.map((ms, column) => judged(count(ms), !tenth || ms <= MOST_GROWTH * tenth[column]));
  });
  const goal = `goal: at most ${MOST_GROWTH}× for ten times the tasks`;
  printTable(
    `\`graph\` / \`export\` (${goal})`,
    ['Tasks or shape', ...boards.map(({ format }) => format)],
    cells.map((row, index) => [
      cases[index].name,
      ...boards.map((_, at) => row.slice(2 * at, 2 * at + 2).join(' / ')),
    ]),
  );
  printTable(
    `The exported page in Chromium, ${boards[0].format} (${goal})`,
    ['Tasks or shape', 'Load to cards', 'Filter keystroke', 'Card', 'Graph', 'Flow'],
    cells.map((row, index) => [cases[index].name, ...row.slice(2 * boards.length)]),
  );
}

export async function run(bench: Bench) {
  const { sizes, boards, runs } = bench;
  const editor = await sharedEditor({
    skip: () => assert.fail('The board benchmark needs VS Code and Chromium.'),
  });
  try {
    const largest = Math.max(...sizes);
    const rows = [];
    for (const board of boards) rows.push(await inEditor(editor, board, Math.min(largest, SHAPE_SIZE), runs));
    // One file is quick to write at any size.
    const single = boards.find(({ format }) => format === 'manifest');
    if (single && largest > SHAPE_SIZE)
      rows.push(await inEditor(editor, single, largest, runsAt(largest, runs)));
    const measures = ['First paint', 'Cards in the DOM', 'Drop', 'Filter keystroke', "An agent's change"];
    printTable(
      'The board in VS Code',
      ['Format', 'Tasks', ...measures, 'Card', 'Graph', 'Flow'],
      [['goal', count(SHAPE_SIZE), ...Object.values(GOALS).map(String), '', '', ''], ...rows],
    );
    await printGrowth(editor.browser, bench);
  } finally {
    await stopSharedEditor();
  }
}

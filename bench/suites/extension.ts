import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Project } from '../../test/support/project';
import { sharedEditor, stopSharedEditor } from '../../test/vscode/support/shared-editor';
import { until } from '../../test/vscode/support/until';
import {
  count,
  judged,
  median,
  ms,
  printTable,
  sharedCrowd,
  sharedProject,
  writeProject,
  type Bench,
} from '../harness';
import { SHAPE_SIZE } from '../shapes';

const GOALS = { filled: 1000, blocked: 50, changed: 300 };
/** VS Code in a browser saves its layout every five seconds. */
const LAYOUT_SAVED_MS = 6000;
const HOST_ENDED_MS = 1500;
const WINDOW_SETTLED_MS = 4000;
const IDLE_MS = 3000;
const PATIENCE = { timeout: 60_000 };

/** Notes when a row with each text first showed in the side bar. */
const NOTE_ROWS = `
  window.shownAt = new Map();
  new MutationObserver(() => {
    for (const { textContent } of document.querySelectorAll('.sidebar .pane .monaco-list-row[aria-level="3"] .label-name'))
      if (!shownAt.has(textContent)) shownAt.set(textContent, Date.now());
  }).observe(document, { childList: true, subtree: true, characterData: true });
`;

/** A window with the probe in its extension host. */
async function openWindow({ address, browser }) {
  const probe = writeProject({});
  cpSync(join(__dirname, '../host-probe'), probe, { recursive: true });
  const answer = async (name: string) => {
    const value = await until(() => JSON.parse(readFileSync(join(probe, name), 'utf8')), PATIENCE.timeout);
    rmSync(join(probe, name));
    return value;
  };
  const page = await browser.newPage();
  await page.addInitScript(NOTE_ROWS);
  const payload = JSON.stringify([['extensionDevelopmentPath', `vscode-remote://localhost${probe}`]]);
  const title = page.locator('.sidebar .composite.title', { hasText: /Plainboard/i });
  let pid: number;
  const load = async (folder: string, mode?: 'hold' | 'profile') => {
    for (const name of ['hold', 'profile']) rmSync(join(probe, name), { force: true });
    if (mode) writeFileSync(join(probe, mode), '');
    // The last host and its server take a moment to end.
    await page.goto('about:blank');
    await setTimeout(HOST_ENDED_MS);
    await page.goto(`${address}?${new URLSearchParams({ folder, payload })}`, PATIENCE);
    pid = await answer('pid.json');
  };
  const showSidebar = () =>
    until(async () => {
      if (!(await title.isVisible()))
        await page.locator('.activitybar a[aria-label^="Plainboard"]').click({ force: true });
      await title.waitFor({ timeout: 5000 });
    }, PATIENCE.timeout);
  return {
    page,
    load,
    showSidebar,
    /** Makes the side bar show Plainboard from the start whenever this folder is loaded. */
    async pinSidebar(folder: string) {
      await load(folder);
      await showSidebar();
      await setTimeout(LAYOUT_SAVED_MS);
    },
    report: () => (process.kill(pid, 'SIGUSR2'), answer('report.json')),
    hasServer: () =>
      String(execFileSync('ps', ['-A', '-ww', '-o', 'ppid=,args=']))
        .split('\n')
        .some((line) => parseInt(line) === pid && line.includes('plainboard.plainboard')),
    close: () => page.goto('about:blank').then(() => page.close()),
  };
}

async function idle(window): Promise<string> {
  await setTimeout(IDLE_MS / 3);
  await window.report();
  await setTimeout(IDLE_MS);
  const { busyMs } = await window.report();
  return judged(ms(busyMs), busyMs === 0);
}

async function whenFilled({ page, report }) {
  await page.waitForFunction('shownAt.size > 0', undefined, PATIENCE);
  const [[title, filledAt]] = await page.evaluate('[...shownAt]');
  const figures = await report();
  return { ...figures, title, filledMs: filledAt - figures.beganAt };
}

async function measure(editor, name: string, root: string, runs: number): Promise<string[]> {
  const window = await openWindow(editor);
  const { page } = window;
  const [settled, starting] = [[], []];
  for (let run = 0; run < runs; run++) {
    // Under a new name, the folder opens with the Explorer showing.
    const alias = join(writeProject({}), 'project');
    symlinkSync(root, alias);
    await window.load(alias, 'hold');
    await setTimeout(WINDOW_SETTLED_MS);
    const openedAt = Date.now();
    await window.showSidebar();
    settled.push(await whenFilled(window));
    assert.ok(settled.at(-1).beganAt >= openedAt, 'Plainboard was active before its view opened.');
  }
  await window.pinSidebar(root);
  for (let run = 0; run < runs; run++) {
    await window.load(root);
    starting.push(await whenFilled(window));
  }
  await window.load(root, 'profile');
  const { title, ...opening } = await whenFilled(window);
  const usual = (openings, figure: string) => median(openings.map((figures) => figures[figure]));

  const session = new Project({}, root).session();
  const places = session.boards().length === 1 ? session.boards() : [];
  const file = places
    .flatMap((place) => session.read(place).tasks)
    .find((task) => task.title === title)?.file;
  const changes = [];
  const text = file && readFileSync(file, 'utf8');
  for (let run = 0; file && run < runs; run++) {
    await setTimeout(500);
    const changed = `${run}${title.slice(1)}`;
    writeFileSync(file, text.replace(title, changed));
    const writtenAt = Date.now();
    const shown = await page.waitForFunction(`shownAt.get(${JSON.stringify(changed)})`, undefined, PATIENCE);
    changes.push((await shown.jsonValue()) - writtenAt);
  }
  if (file) writeFileSync(file, text);
  const refreshing = await window.report();
  const within = (value: number, goal: number) => judged(count(value), value <= goal);
  const row = [
    name,
    ...[settled, starting].map((openings) => within(usual(openings, 'filledMs'), GOALS.filled)),
    within(
      Math.max(usual(starting, 'activationBlockMs'), opening.longestBlockMs, refreshing.longestBlockMs),
      GOALS.blocked,
    ),
    ...(file ? [within(median(changes), GOALS.changed), ms(refreshing.busyMs / runs)] : ['', '']),
    await idle(window),
  ];
  await window.close();
  return row;
}

async function withNoBoard(editor): Promise<string[]> {
  const files = Array.from({ length: 5000 }, (_, index) => [`p${index % 50}/d${index}/notes.md`, '']);
  const root = writeProject(Object.fromEntries(files));
  const window = await openWindow(editor);
  await window.pinSidebar(root);
  await window.load(root, 'profile');
  await window.page.getByRole('button', { name: 'Create Board' }).waitFor(PATIENCE);
  const report = await window.report();
  const longestBlockMs = Math.max(report.longestBlockMs, report.activationBlockMs);
  const [used, hasServer] = [await idle(window), window.hasServer()];
  await window.close();
  const name = judged(`5,000 folders and no board: ${hasServer ? 'a' : 'no'} server`, !hasServer);
  return [name, '', '', judged(count(longestBlockMs), longestBlockMs <= GOALS.blocked), '', '', used];
}

export async function run({ sizes, shapes, boards, runs }: Bench) {
  const size = Math.min(SHAPE_SIZE, Math.max(...sizes));
  const editor = await sharedEditor({
    skip: () => assert.fail('This benchmark needs VS Code and Chromium.'),
  });
  const rows = [['goal', ...[GOALS.filled, ...Object.values(GOALS)].map(count), '', '0']];
  try {
    for (const board of boards)
      rows.push(await measure(editor, board.format, sharedProject(board, size), runs));
    if (shapes.length > 0)
      rows.push(await measure(editor, '30 boards among 200,000 files', sharedCrowd(boards), runs));
    rows.push(await withNoBoard(editor));
  } finally {
    await stopSharedEditor();
  }
  const header = [
    'Activation to a filled tree',
    'The same while the window starts',
    'Longest block of the host',
    'A change on disk to the tree',
  ];
  printTable(
    `The side bar in VS Code, ${count(size)} tasks`,
    ['', ...header, 'Its work in the host', 'Work in 3 s idle'],
    rows,
  );
}

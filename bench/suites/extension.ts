import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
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

/** A window whose side bar shows Plainboard from the start, with the probe in its extension host. */
async function openWindow({ address, browser }, root: string) {
  const probe = writeProject({});
  cpSync(join(__dirname, '../host-probe'), probe, { recursive: true });
  const answer = async (name: string) => {
    const value = await until(() => JSON.parse(readFileSync(join(probe, name), 'utf8')), PATIENCE.timeout);
    rmSync(join(probe, name));
    return value;
  };
  const page = await browser.newPage();
  const payload = JSON.stringify([['extensionDevelopmentPath', `vscode-remote://localhost${probe}`]]);
  await page.goto(
    `${address}?folder=${encodeURIComponent(root)}&payload=${encodeURIComponent(payload)}`,
    PATIENCE,
  );
  await answer('pid.json');
  await page.addInitScript(NOTE_ROWS);
  const title = page.locator('.sidebar .composite.title', { hasText: /Plainboard/i });
  let pid: number;
  const reload = async ({ profiled = false } = {}) => {
    if (profiled) writeFileSync(join(probe, 'profile'), '');
    // The last window's host and server take a moment to end.
    const address = page.url();
    await page.goto('about:blank');
    await setTimeout(HOST_ENDED_MS);
    await page.goto(address, PATIENCE);
    pid = await answer('pid.json');
    await title.waitFor({ timeout: 5000 });
  };
  await until(async () => {
    if (!(await title.isVisible()))
      await page.locator('.activitybar a[aria-label^="Plainboard"]').click({ force: true });
    await title.waitFor({ timeout: 5000 });
    await setTimeout(LAYOUT_SAVED_MS);
    await reload();
  }, PATIENCE.timeout);
  return {
    page,
    reload,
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
  const window = await openWindow(editor, root);
  const { page } = window;
  const openings = [];
  for (let run = 0; run < runs; run++) {
    openings.push(await whenFilled(window));
    await window.reload({ profiled: run === runs - 1 });
  }
  const { title, ...opening } = await whenFilled(window);
  const usual = (figure: string) => median(openings.map((figures) => figures[figure]));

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
    within(usual('filledMs'), GOALS.filled),
    within(
      Math.max(usual('activationBlockMs'), opening.longestBlockMs, refreshing.longestBlockMs),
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
  const window = await openWindow(editor, writeProject(Object.fromEntries(files)));
  await window.reload({ profiled: true });
  await window.page.getByRole('button', { name: 'Create Board' }).waitFor(PATIENCE);
  const report = await window.report();
  const longestBlockMs = Math.max(report.longestBlockMs, report.activationBlockMs);
  const [used, hasServer] = [await idle(window), window.hasServer()];
  await window.close();
  const name = judged(`5,000 folders and no board: ${hasServer ? 'a' : 'no'} server`, !hasServer);
  return [name, '', judged(count(longestBlockMs), longestBlockMs <= GOALS.blocked), '', '', used];
}

export async function run({ sizes, shapes, boards, runs }: Bench) {
  const size = Math.min(SHAPE_SIZE, Math.max(...sizes));
  const editor = await sharedEditor({
    skip: () => assert.fail('This benchmark needs VS Code and Chromium.'),
  });
  const rows = [['goal', ...Object.values(GOALS).map(count), '', '0']];
  try {
    for (const board of boards)
      rows.push(await measure(editor, board.format, sharedProject(board, size), runs));
    if (shapes.length > 0)
      rows.push(await measure(editor, '30 boards among 200,000 files', sharedCrowd(boards), runs));
    rows.push(await withNoBoard(editor));
  } finally {
    await stopSharedEditor();
  }
  const header = ['Activation to a filled tree', 'Longest block of the host', 'A change on disk to the tree'];
  printTable(
    `The side bar in VS Code, ${count(size)} tasks`,
    ['', ...header, 'Its work in the host', 'Work in 3 s idle'],
    rows,
  );
}

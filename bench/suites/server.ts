import { setTimeout } from 'node:timers/promises';
import {
  count,
  execute,
  judged,
  median,
  MOST_GROWTH,
  ms,
  percentile,
  plainboard,
  printTable,
  sharedCrowd,
  sharedProject,
  writeProject,
  type Bench,
  type BoardMaker,
} from '../harness';
import { ProbedServer, REQUESTS } from '../probed-server';
import { SHAPE_SIZE, USUAL } from '../shapes';

const KEYSTROKE_GOALS = { 1000: 16, 10000: 50 };
const REQUEST_GOALS = { hover: 20, completion: 20, definition: 20 };
/** Below this, a time is that of the pipe, and says nothing about scaling. */
const FLOOR_MS = 2;
/** Enough that p95 is not just the slowest key, or the slowest hover. */
const KEYS_PER_RUN = 32;
const FEW_KEYS = 12;
/** A quick typist. Views catch up meanwhile, as they do in the editor. */
const BETWEEN_KEYS_MS = 100;
const EDITS = 10_000;
const ENDURING_SIZE = 100;
const IDLE_MS = 2000;

type Figures = Record<string, number>;

/** Hover, completion and definition are asked straight after a key, so nothing is left from the last time. */
async function measure(
  root: string,
  keys: number,
  runs: number,
  asked = Object.keys(REQUESTS),
): Promise<Figures> {
  const server = await ProbedServer.start(root);
  const samples: Record<string, number[]> = {};
  const time = async (name: string, step: () => Promise<unknown>) => {
    const started = performance.now();
    await step();
    (samples[name] ??= []).push(performance.now() - started);
  };
  const disk = await server.timeChangeOnDisk();
  await server.openAtReference();
  for (let key = 0; key < keys; key++) {
    await time('key', () => server.typeKey());
    if (key % 2 === 1) for (const name in REQUEST_GOALS) await time(name, () => REQUESTS[name](server));
    await setTimeout(BETWEEN_KEYS_MS);
  }
  const { residentMiB } = await server.probe();
  for (let run = 0; run < runs; run++) {
    // Two keys leave the reference whole.
    await server.typeKey();
    await server.typeKey();
    await server.rest();
    for (const name of asked) if (!(name in REQUEST_GOALS)) await time(name, () => REQUESTS[name](server));
  }
  const { liveMiB } = await server.probe('collect');
  await server.editor.stop();
  return {
    'Start to all tasks sent': server.startMs,
    'A change on disk to the views': disk,
    'Key to diagnostics, median': median(samples.key),
    ...Object.fromEntries(
      Object.entries(samples).map(([name, times]) => [
        name,
        name === 'key' || name in REQUEST_GOALS ? percentile(times, 0.95) : median(times),
      ]),
    ),
    'Memory in use, MiB': liveMiB,
    'Resident while typing, MiB': residentMiB,
  };
}

const goalOf = (name: string, size: number): number =>
  (name === 'key' ? KEYSTROKE_GOALS[size] : size <= SHAPE_SIZE && REQUEST_GOALS[name]) || Infinity;

const titleOf = (name: string): string =>
  name === 'key' ? 'Key to diagnostics, p95' : name in REQUEST_GOALS ? `${name}, p95` : name;

async function bySize({ sizes, boards, runs }: Bench): Promise<void> {
  const columns: Figures[][] = [];
  for (const board of boards) {
    columns.push([]);
    for (const size of sizes)
      columns.at(-1).push(await measure(sharedProject(board, size), KEYS_PER_RUN * runs, runs));
  }
  const cell = (name: string, column: Figures[]) =>
    column.map((figures, at) => {
      const scaled =
        (Math.max(column[at - 1]?.[name] ?? Infinity, FLOOR_MS) * sizes[at]) / (sizes[at - 1] ?? 1);
      return judged(
        ms(figures[name]),
        figures[name] <= Math.min(goalOf(name, sizes[at]), (scaled * MOST_GROWTH) / 10),
      );
    });
  printTable(
    `Language server at ${sizes.map(count).join(' / ')} tasks (goals: a key in 16 ms at 1,000 and 50 at 10,000; hover, completion and definition in 20; ten times the tasks, at most 12×)`,
    ['', ...boards.map(({ format }) => format)],
    Object.keys(columns[0][0]).map((name) => [
      titleOf(name),
      ...columns.map((column) => cell(name, column).join(' / ')),
    ]),
  );
}

function withGeneratedPage(board: BoardMaker): string | undefined {
  const root = board.generate && writeProject(USUAL.files(board, SHAPE_SIZE));
  if (root) execute(root, plainboard(...board.generate));
  return root;
}

async function byShape({ shapes, boards }: Bench): Promise<void> {
  if (shapes.length === 0) return;
  const rows = [];
  const addRow = async (name: string, projectOf: (board: BoardMaker) => string | undefined) => {
    rows.push([name]);
    for (const root of boards.map(projectOf)) {
      const [start, disk, key] = root ? Object.values(await measure(root, FEW_KEYS, 0)) : [];
      const isMet = key <= KEYSTROKE_GOALS[SHAPE_SIZE];
      rows.at(-1).push(root ? `${ms(start)} / ${ms(disk)} / ${judged(ms(key), isMet)}` : '–');
    }
  };
  for (const shape of shapes) await addRow(shape.name, (board) => sharedProject(board, SHAPE_SIZE, shape));
  await addRow('with an index or roadmap', withGeneratedPage);
  const title =
    'Language server on other shapes of 10,000 tasks: start / a change on disk / a key, median (goal: 50)';
  printTable(title, ['', ...boards.map(({ format }) => format)], rows);
}

/** Keys in the title of each task in turn, after a first round that fills the caches that are kept by file. */
async function endure(board: BoardMaker): Promise<string[]> {
  const server = await ProbedServer.start(sharedProject(board, ENDURING_SIZE));
  const { tasks } = server;
  const live = [];
  for (const rounds of [1, 10]) {
    for (let round = 0; round < rounds; round++)
      for (const task of tasks) await server.typeInTitle(task, EDITS / 10 / tasks.length);
    live.push((await server.probe('collect')).liveMiB);
  }
  const idle = await idleCpu(server);
  await server.editor.stop();
  return [board.format, ms(live[0]), judged(ms(live[1]), live[1] <= live[0] * 1.1), idle];
}

/** Less than a thousandth of a core is what asking costs. */
async function idleCpu(server: ProbedServer): Promise<string> {
  await setTimeout(IDLE_MS / 2);
  const before = await server.probe();
  await setTimeout(IDLE_MS);
  const used = (await server.probe()).cpuMs - before.cpuMs;
  return judged(ms(used), used <= IDLE_MS / 1000);
}

export async function run(bench: Bench): Promise<void> {
  await bySize(bench);
  await byShape(bench);
  const rows = [];
  for (const board of bench.boards) rows.push(await endure(board));
  printTable(
    'Language server over time, 100 tasks (goals: no growth, to within a tenth; no CPU use when idle)',
    ['', 'MiB in use after 1,000 edits', 'After 10,000 more', 'CPU ms in 2 s idle'],
    rows,
  );
  if (bench.shapes.length === 0) return;
  const crowd = await measure(sharedCrowd(bench.boards), KEYS_PER_RUN, bench.runs, [
    'references',
    'workspaceSymbol',
  ]);
  printTable('Language server with 30 boards among 200,000 other files', Object.keys(crowd).map(titleOf), [
    Object.values(crowd).map(ms),
  ]);
}

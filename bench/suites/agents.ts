import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import {
  CLI,
  count,
  execute,
  judged,
  median,
  ms,
  plainboard,
  printTable,
  timePrograms,
  writeProject,
  type Bench,
  type BoardMaker,
} from '../harness';
import { RARE_WORD, seedTasks } from '../tasks';

const GOAL_MS = 50;
/** Far less than a model takes to choose its next call. */
const PAUSE_MS = 200;
const WARMING_CALLS = 3;

/** Reads come first, then writes, then a read that has a write to take in. */
const CALLS: [label: string, tool: string, input: (board: BoardMaker, run: number) => object][] = [
  ['`list`', 'list', () => ({})],
  ['`next`', 'next', () => ({})],
  ['`show`', 'show', (board, run) => ({ id: board.id(50 + run) })],
  ['`search`', 'search', () => ({ text: RARE_WORD })],
  ['`lint`', 'lint', () => ({})],
  ['`status`', 'status', (board, run) => ({ id: board.id(0), status: board.statuses[(run + 1) % 2] })],
  ['`claim`', 'claim', () => ({})],
  ['`add`', 'add', (_board, run) => ({ title: `Fresh task ${run}` })],
];

async function timeCalls(board: BoardMaker, cwd: string, size: number, runs: number) {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd }));
  const call = async (name: string, input: object) => {
    const started = performance.now();
    const result = await client.callTool({ name, arguments: { ...input } });
    if (result.isError) throw new Error(`${name} failed: ${JSON.stringify(result.content)}`);
    return { ms: performance.now() - started, result: result.structuredContent };
  };
  const first = await call('list', { all: true });
  if (first.result.total !== size) throw new Error(`${cwd} lists ${first.result.total} tasks, not ${size}`);
  const warm = async (measure: (run: number, rest: () => Promise<void>) => Promise<{ ms: number }>) => {
    let run = 0;
    const series = async (length: number, pauseMs: number) => {
      const samples = [];
      while (samples.length < length) samples.push((await measure(run++, () => pause(pauseMs))).ms);
      return judged(ms(median(samples)), median(samples) <= GOAL_MS);
    };
    await series(WARMING_CALLS, 0);
    return `${await series(runs, PAUSE_MS)} / ${await series(runs, 0)}`;
  };
  const cells = [ms(first.ms)];
  for (const [, tool, input] of CALLS)
    cells.push(await warm((run, rest) => rest().then(() => call(tool, input(board, run)))));
  cells.push(
    await warm((run, rest) => {
      execute(cwd, plainboard('add', `Other task ${run}`));
      return rest().then(() => call('list', {}));
    }),
  );
  await client.close();
  return cells;
}

const HOOKS = {
  banner: {},
  guard: { tool_input: { command: 'npm test > results.txt' } },
  check: { tool_input: { file_path: 'src/main.c' } },
  prompt: {},
  stop: {},
};

/** Each hook as a share of a `list`, both through a shell that feeds standard input. */
function timeHooks(cwd: string, runs: number) {
  const fed = (name: string, event: object, ...args: string[]) => {
    writeFileSync(join(cwd, `${name}.event`), JSON.stringify(event));
    return { cwd, command: () => ['sh', '-c', `exec "$@" < ${name}.event`, 'sh', ...plainboard(...args)] };
  };
  const hooks = Object.entries(HOOKS).map(([name, event]) => fed(name, event, 'hook', name));
  const [list, ...times] = timePrograms([fed('list', {}, 'list'), ...hooks], runs);
  return [
    ms(list),
    ...times.map((time) => judged(`${ms(time)} (${(time / list).toFixed(2)})`, time <= list)),
  ];
}

export async function run({ sizes, boards, runs }: Bench) {
  const size = Math.max(...sizes);
  const tasks = seedTasks(size);
  const issues = tasks.map(({ index, title, description, deps }) => ({
    ...{ number: index, title, body: description, state: 'OPEN' },
    blockedBy: deps.map((number) => ({ number })),
  }));
  const [calls, hooks, imports] = [[], [], []];
  for (const board of boards) {
    const root = writeProject(board.files(tasks));
    hooks.push(timeHooks(root, runs));
    calls.push(await timeCalls(board, root, size, runs));
    imports.push(
      [size / 10, size].map((length) => {
        const cwd = writeProject({ 'issues.json': JSON.stringify(issues.slice(0, length)) });
        return ms(execute(cwd, plainboard('convert', '--to', board.format, '.')).ms);
      }),
    );
  }
  const table = (title: string, labels: string[], columns: string[][]) =>
    printTable(
      title,
      ['', ...boards.map(({ format }) => format)],
      labels.map((label, row) => [label, ...columns.map((column) => column[row])]),
    );
  const callLabels = ['First call', ...CALLS.map(([label]) => label), "`list` after another's write"];
  table(
    `MCP, ${count(size)} tasks, after a ${PAUSE_MS} ms pause / back to back (goal: ${GOAL_MS} once warm)`,
    callLabels,
    calls,
  );
  table(`Hooks, ${count(size)} tasks (goal: at most a \`list\`)`, ['`list`', ...Object.keys(HOOKS)], hooks);
  table(
    'Importing, one run',
    [size / 10, size].map((length) => `${count(length)} issues`),
    imports,
  );
}

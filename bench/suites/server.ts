import { once } from 'node:events';
import { execFileSync } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { Editor, eventually } from '../../test/server/support/client';
import {
  count,
  judged,
  ms,
  percentile,
  printTable,
  writeProject,
  type Bench,
  type BoardMaker,
} from '../harness';
import { seedTasks } from '../tasks';

const KEYSTROKE_GOALS = { 1000: 16, 10000: 50 };
const REQUEST_GOAL = 20;
const SAMPLES_PER_RUN = 20;
/** A quick typist. Views catch up meanwhile, as they do in the editor. */
const BETWEEN_KEYS_MS = 100;

async function timed(step: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await step();
  return performance.now() - started;
}

async function measure(board: BoardMaker, size: number, samples: number): Promise<string[]> {
  const tasks = seedTasks(size);
  const files = board.files(tasks);
  const needed = board.id(tasks.slice(size / 2).find(({ deps }) => deps.length > 0).deps[0]);
  const root = writeProject(files);
  const started = performance.now();
  const editor = await Editor.start(root, { views: true });
  await eventually(() => editor.listed[0].length, 120_000);
  const loading = performance.now() - started;

  const { file, ...position } = await editor.request('plainboard/locate', {
    board: editor.listed[0],
    key: needed,
  });
  const declaration = { textDocument: { uri: editor.uri(file.slice(root.length)) }, position };
  const context = { includeDeclaration: false };
  const [{ uri, range }] = await editor.request('textDocument/references', { ...declaration, context });
  const name = editor.nameOf(uri);
  // Otherwise every other key would restore the saved text, whose parse is cached.
  await editor.open(name, `${editor.text(name)}\n`);
  await editor.request('plainboard/formats', {});

  // Each key breaks a reference or mends it, so each one changes the diagnostics.
  const last = { start: { ...range.end, character: range.end.character - 1 }, end: range.end };
  const times = { key: [], hover: [], completion: [], definition: [] };
  for (let sample = 0; sample < samples; sample++) {
    const isMended = sample % 2 === 1;
    times.key.push(
      await timed(async () => {
        const published = once(editor, 'textDocument/publishDiagnostics');
        await editor.change(name, [{ range: last, text: isMended ? needed.at(-1) : 'u' }]);
        await published;
      }),
    );
    // Asked straight after a key, so nothing is left over from the last time.
    for (const feature of isMended ? ['completion', 'hover', 'definition'] : []) {
      const params = { textDocument: { uri }, position: last.start };
      times[feature].push(await timed(() => editor.request(`textDocument/${feature}`, params)));
    }
    await setTimeout(BETWEEN_KEYS_MS);
  }
  const memory = Number(execFileSync('ps', ['-o', 'rss=', '-p', String(editor.process.pid)])) / 1024;
  await editor.stop();

  const p95 = (list: number[], goal = Infinity) =>
    judged(ms(percentile(list, 0.95)), percentile(list, 0.95) <= goal);
  const requests = [times.hover, times.completion, times.definition].map((list) => p95(list, REQUEST_GOAL));
  const keys = [ms(percentile(times.key, 0.5)), p95(times.key, KEYSTROKE_GOALS[size])];
  return [board.format, count(size), ms(loading), ...keys, ...requests, count(memory)];
}

export async function run({ sizes, boards, runs }: Bench): Promise<void> {
  const rows = [];
  for (const board of boards)
    for (const size of sizes) rows.push(await measure(board, size, runs * SAMPLES_PER_RUN));
  printTable(
    'Language server (goals: a key to diagnostics in 16 ms at 1,000 tasks and 50 ms at 10,000; requests in 20 ms)',
    [
      'Format',
      'Tasks',
      'Start to tree',
      'Key, median',
      'Key, p95',
      'Hover, p95',
      'Completion, p95',
      'Definition, p95',
      'MiB',
    ],
    rows,
  );
}

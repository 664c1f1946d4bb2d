import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { board } from '../boards/worklog';
import {
  count,
  execute,
  judged,
  ms,
  peakMemory,
  plainboard,
  printTable,
  timePrograms,
  writeProject,
  type Bench,
  type Program,
} from '../harness';
import { seedTasks } from '../tasks';

const EVENTS_PER_ITEM = 3;
/** Half of what the format's own tool is reported to take on such a machine. That tool is not run here. */
const LIST_GOALS = new Map([
  [1000, 72],
  [10_000, 327],
]);
const LARGEST_GROWTH = 12;

function listing(runs: number): void {
  const rows = [...LIST_GOALS].map(([size, goal]) => {
    const [raw, compacted] = [0, 1].map(() => writeProject(board.files(seedTasks(size))));
    execute(compacted, plainboard('worklog', 'compact', '--yes'));
    const times = timePrograms(
      [raw, compacted].map((cwd) => ({ cwd, command: () => plainboard('worklog', 'list', '--all') })),
      runs,
    );
    return [count(size), ms(goal), ...times.map((time) => judged(ms(time), time <= goal))];
  });
  printTable('Worklog: `worklog list --all`', ['Items', 'Goal', 'Three events each', 'Compacted'], rows);
}

/** Each run starts from the same uncompacted log. */
function fromScratch(events: number, args: readonly string[]): Program {
  const files = board.files(seedTasks(events / EVENTS_PER_ITEM));
  const cwd = writeProject(files);
  const before = (): void => {
    for (const made of ['.work/history', 'docs']) rmSync(join(cwd, made), { recursive: true, force: true });
    for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text, { flush: true });
  };
  return { cwd, before, command: () => plainboard('worklog', ...args) };
}

function growth([small, large]: readonly number[], runs: number): void {
  const rows = [['fold'], ['compact', '--yes'], ['roadmap-render']].map((args) => {
    const programs = [small, large].map((events) => fromScratch(events, args));
    const [less, more] = timePrograms(programs, runs);
    programs[1].before(0);
    const ratio = judged(`${(more / less).toFixed(1)}×`, more / less <= LARGEST_GROWTH);
    return [
      `\`${args[0]}\``,
      ms(less),
      ms(more),
      ratio,
      count(peakMemory(programs[1].cwd, programs[1].command(0))),
    ];
  });
  printTable(
    `Worklog: ten times the events (goal: at most ${LARGEST_GROWTH}× the time)`,
    ['', `${count(small)} events`, `${count(large)} events`, 'Ratio', 'Peak memory, MiB'],
    rows,
  );
}

export function run({ sizes, boards, runs }: Bench) {
  if (!boards.some(({ format }) => format === board.format)) return;
  listing(runs);
  const events = EVENTS_PER_ITEM * Math.max(...sizes);
  growth([events, 10 * events], Math.min(runs, 3));
}

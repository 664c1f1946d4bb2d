import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  count,
  judged,
  measure,
  median,
  ms,
  plainboard,
  MOST_GROWTH,
  printTable,
  runsAt,
  sharedProject,
  writeProject,
  type Bench,
  type BoardMaker,
} from './harness';
import { SHAPE_SIZE, USUAL, type Shape } from './shapes';

const MOST_RUNS = 3;

/** A command of a format's own command line. */
export interface OwnVerb {
  readonly args: readonly string[];
  /** By default its first argument. */
  readonly name?: string;
  /** It changes the board, so each run gets a fresh copy. */
  readonly writes?: boolean;
}

export const reads = (...commands: string[][]): OwnVerb[] => commands.map((args) => ({ args }));
export const writes = (...commands: string[][]): OwnVerb[] =>
  commands.map((args) => ({ args, writes: true }));

export function copyOver(original: string, copy: string): void {
  for (const name of readdirSync(copy)) rmSync(join(copy, name), { recursive: true });
  cpSync(original, copy, { recursive: true });
  spawnSync('sync', ['-f', copy]);
}

/** Times each verb at every size, and on every shape, of which the table names the slowest. */
export function timeOwnVerbs(
  { sizes, boards, runs }: Bench,
  board: BoardMaker,
  verbs: readonly OwnVerb[],
  shapes: readonly Shape[],
): void {
  if (!boards.some(({ format }) => format === board.format)) return;
  const copy = writeProject({});
  const cost = ({ args, writes: changes }: OwnVerb, size: number, shape: Shape, times: number) => {
    const original = sharedProject(board, size, shape);
    const samples = Array.from({ length: times }, () => {
      if (changes) copyOver(original, copy);
      return measure(changes ? copy : original, plainboard(board.format, ...args));
    });
    return { ms: median(samples.map((sample) => sample.ms)), mib: samples[0].mib };
  };
  const series = (values: number[]) =>
    values
      .map((value, at) => {
        const allowed = values[at - 1] * MOST_GROWTH ** Math.log10(sizes[at] / sizes[at - 1]);
        return judged(ms(value), at === 0 || value <= allowed);
      })
      .join(' / ');
  const rows = verbs.map((verb) => {
    const bySize = sizes.map((size) => cost(verb, size, USUAL, runsAt(size, Math.min(runs, MOST_RUNS))));
    const [slowest] = shapes
      .map((shape) => ({ name: shape.name, ...cost(verb, SHAPE_SIZE, shape, 1) }))
      .sort((a, b) => b.ms - a.ms);
    return [
      `\`${verb.name ?? verb.args[0]}\``,
      series(bySize.map((each) => each.ms)),
      series(bySize.map((each) => each.mib)),
      slowest ? `${ms(slowest.ms)} (${slowest.name})` : '–',
    ];
  });
  printTable(
    `\`plainboard ${board.format}\`, at ${sizes.map(count).join(' / ')} tasks (goal: ten times the tasks, at most ${MOST_GROWTH} times the cost)`,
    ['', 'Time', 'Peak memory, MiB', `Slowest shape at ${count(SHAPE_SIZE)}`],
    rows,
  );
}

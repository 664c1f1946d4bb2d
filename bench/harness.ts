import { spawnSync } from 'node:child_process';
import {
  closeSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { crowdedWorkspace, SHAPE_SIZE, USUAL, type Shape } from './shapes';
import type { SeedTask } from './tasks';

export const CLI = join(__dirname, '../dist/cli.js');

/** Ten times the tasks may cost at most this many times as much. */
export const MOST_GROWTH = 12;

/** What each file in bench/boards exports as `board`. */
export interface BoardMaker {
  readonly format: string;
  /** The board's own file or folder, from the project's root. */
  readonly path: string;
  /** Two statuses between which `status` may move the first task back and forth. It starts in the first. */
  readonly statuses: readonly [string, string];
  id(index: number): string;
  /** Contents by path from the project's root. */
  files(tasks: readonly SeedTask[]): Record<string, string>;
  /** The command that writes a page about the board, which `lint` then checks. */
  readonly generate?: readonly string[];
  /** Another usual form of its boards, which is also set against the peer. */
  readonly variant?: { readonly name: string; files(tasks: readonly SeedTask[]): Record<string, string> };
  /** The same for finished tasks that have been put away. */
  archive(tasks: readonly SeedTask[]): Record<string, string>;
}

/** What each file in bench/suites gets in its exported `run`. */
export interface Bench {
  readonly sizes: readonly number[];
  readonly boards: readonly BoardMaker[];
  /** Kinds of board besides the usual one, each made at `SHAPE_SIZE`. */
  readonly shapes: readonly Shape[];
  /** Timed runs of each measure, after one that warms the caches. */
  readonly runs: number;
}

export interface Program {
  readonly cwd: string;
  /** The program and its arguments for one run. */
  readonly command: (run: number) => readonly string[];
  /** Runs first, outside the timing. */
  readonly before?: (run: number) => void;
  /** The exit codes that count as success, if not only 0. */
  readonly exits?: readonly number[];
  /** It exits 0 whatever happens, so anything on standard error is a failure. */
  readonly isSilent?: boolean;
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'plainboard-bench-')));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** A new folder with these files, removed when the benchmark ends. */
export function writeProject(files: Record<string, string>): string {
  const root = mkdtempSync(join(scratch, 'p'));
  const made = new Set<string>();
  for (const [name, text] of Object.entries(files)) {
    if (made.size < made.add(dirname(name)).size) mkdirSync(join(root, dirname(name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  // Otherwise the first timed write would wait for all of these to reach the disk.
  spawnSync('sync', ['-f', root]);
  return root;
}

const shared = new Map<string, string>();

/** The floor for any tool: a program that reads every file below its folder. */
export const READ_BYTES = [process.execPath, join(__dirname, 'read-bytes.cjs')];

function writeOnce(key: string, files: () => Record<string, string>): string {
  // The system may have dropped the files from its cache since another suite used them.
  if (shared.has(key)) execute(shared.get(key), READ_BYTES);
  else shared.set(key, writeProject(files()));
  return shared.get(key);
}

/**
 * A board that all suites use, since a large one takes long to write. A suite may add or claim a few
 * tasks, but leaves the first one ready, and lets no status or text of the rest drift.
 */
export const sharedProject = (board: BoardMaker, size = SHAPE_SIZE, shape = USUAL): string =>
  writeOnce(`${board.format} ${size} ${shape.name}`, () => shape.files(board, size));

export const sharedCrowd = (boards: readonly BoardMaker[]): string =>
  writeOnce('crowd', () => crowdedWorkspace(boards));

/** Large boards get one timed run, which is steady enough at their length. */
export const runsAt = (size: number, runs: number): number => (size > 10_000 ? 1 : runs);

/** Extra certificates add a fixed cost to every start of Node, which has nothing to do with the program. */
export const QUIET_ENV = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, NODE_OPTIONS: undefined };

export const plainboard = (...args: string[]) => [process.execPath, CLI, ...args];

/** The shell does the timing. Forking this process would add to each time, and the more the larger it has grown. */
const TIMED = ['-c', 'TIMEFORMAT=%3R; { time "$@" 2>&4; } 4>&2 2>&3', 'bash'];

/** Runs a command that must succeed. Output goes to files, because the peer cuts it short on a pipe. */
export function execute(cwd: string, [program, ...args]: readonly string[], exits: readonly number[] = [0]) {
  const files = ['out', 'errors', 'time'].map((name) => join(scratch, name));
  const descriptors = files.map((file) => openSync(file, 'w'));
  const { status, error } = spawnSync('bash', [...TIMED, program, ...args], {
    cwd,
    env: QUIET_ENV,
    stdio: ['ignore', ...descriptors],
  });
  for (const descriptor of descriptors) closeSync(descriptor);
  const [stdout, stderr, time] = files.map((file) => readFileSync(file));
  if (!exits.includes(status))
    throw new Error(`${program} ${args.join(' ')} failed: ${error ?? stderr}${stdout.subarray(0, 2000)}`);
  return { ms: Number(String(time).replace(/\D/g, '')), stdout, stderr };
}

export function percentile(samples: readonly number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.min(samples.length - 1, Math.floor(samples.length * share))];
}

export const median = (samples: readonly number[]) => percentile(samples, 0.5);

/** The median wall time of each program. They take turns, so that a noisy moment hits them all. */
export function timePrograms(programs: readonly Program[], runs: number): number[] {
  const samples = programs.map((): number[] => []);
  for (let run = 0; run <= runs; run++) {
    programs.forEach(({ cwd, command, before, exits, isSilent }, index) => {
      before?.(run);
      const { ms, stderr } = execute(cwd, command(run), exits);
      if (isSilent && stderr.length > 0) throw new Error(`${command(run).join(' ')}: ${stderr}`);
      if (run > 0) samples[index].push(ms);
    });
  }
  return samples.map(median);
}

/** One run, with its peak resident memory as the system's `time` program reports it. */
export function measure(cwd: string, command: readonly string[]) {
  const onMac = process.platform === 'darwin';
  const { stderr, ...result } = execute(cwd, ['/usr/bin/time', onMac ? '-l' : '-v', ...command]);
  const report = String(stderr);
  const size = Number(/\d+/.exec(report.split('\n').find((line) => /maximum resident/i.test(line)))[0]);
  return { ...result, mib: size / (onMac ? 1024 * 1024 : 1024) };
}

export const peakMemory = (cwd: string, command: readonly string[]): number => measure(cwd, command).mib;

export const count = (value: number) => Math.round(value).toLocaleString('en');
export const ms = (value: number) => (value < 10 ? value.toFixed(1) : count(value));
/** Marks a figure that misses its goal. */
export const judged = (text: string, isMet: boolean) => (isMet ? text : `**${text} miss**`);

export function printTable(
  title: string,
  header: readonly string[],
  rows: readonly (readonly string[])[],
): void {
  const lines = [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`\n### ${title}\n\n${lines.join('\n')}`);
}

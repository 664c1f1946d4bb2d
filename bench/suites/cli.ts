import { spawnSync } from 'node:child_process';
import {
  count,
  execute,
  judged,
  ms,
  peakMemory,
  plainboard,
  printTable,
  QUIET_ENV,
  READ_BYTES,
  timePrograms,
  writeProject,
  type Bench,
  type BoardMaker,
} from '../harness';
import { installPeer, PEER_VERSION, peerFiles } from '../peer';
import { RARE_WORD, seedTasks } from '../tasks';

const MOST_COMPARED = 10_000;
const MOST_BEYOND_READING_MS = 120;
const goalFor = (size: number) => (size >= 10_000 ? 10 : size >= 1000 ? 6 : 3);

/** Each everyday verb, and the peer's nearest. The reads come first, while the boards are still alike. */
const VERBS: [
  name: string,
  ours: (board: BoardMaker, run: number) => string[],
  peer: (run: number) => string[],
][] = [
  ['list', () => ['list', '--all'], () => ['task', 'list', '--plain']],
  ['next', () => ['next'], () => ['task', 'list', '--ready', '--plain']],
  ['show', (board) => ['show', board.id(50)], () => ['task', 'view', '51', '--plain']],
  ['search', () => ['search', RARE_WORD], () => ['search', RARE_WORD, '--plain']],
  // The peer's own check is very slow on a large board, so its list is the stricter measure.
  ['lint', () => ['lint'], () => ['task', 'list', '--plain']],
  [
    'status',
    (board, run) => ['status', board.id(0), board.statuses[(run + 1) % 2]],
    (run) => ['task', 'edit', '1', '--status', run % 2 ? 'To Do' : 'In Progress'],
  ],
  [
    'claim',
    () => ['claim', '--as', 'bench'],
    (run) => ['task', 'edit', String(run + 2), '--status', 'In Progress', '--assignee', '@bench'],
  ],
  ['add', (_board, run) => ['add', `Fresh task ${run}`], (run) => ['task', 'create', `Fresh task ${run}`]],
];

const PATIENCE_MS = 30_000;

/** One run of the peer's check, which is stopped if it takes too long. */
function timeDoctor(peer: string, cwd: string): { time: number; sign: string } {
  const started = performance.now();
  const options = {
    cwd,
    env: QUIET_ENV,
    stdio: 'ignore',
    timeout: PATIENCE_MS,
    killSignal: 'SIGKILL',
  } as const;
  const { status, signal } = spawnSync(peer, ['doctor'], options);
  if (status !== 0 && !signal) throw new Error(`The peer's doctor failed with ${status}`);
  return { time: performance.now() - started, sign: signal ? 'over ' : '' };
}

export function run({ sizes, boards: makers, runs }: Bench) {
  const boards = makers.flatMap(({ variant, ...board }) =>
    variant ? [board, { ...board, format: variant.name, files: variant.files }] : [board],
  );
  const peer = installPeer();
  const empty = writeProject({});
  const [bare, started] = timePrograms(
    [[process.execPath, '-e', '0'], plainboard('--version')].map((command) => ({
      cwd: empty,
      command: () => command,
    })),
    runs * 4,
  );
  printTable(
    'Start-up',
    ['Bare Node', 'plainboard --version', 'Difference (goal: 35)'],
    [[ms(bare), ms(started), judged(ms(started - bare), started - bare <= 35)]],
  );

  for (const size of sizes.filter((tasks) => tasks <= MOST_COMPARED)) {
    const tasks = seedTasks(size);
    const peerRoot = writeProject(peerFiles(tasks));
    const roots = boards.map((board) => writeProject(board.files(tasks)));
    // A board that did not load would be very quick to list.
    for (const root of roots) {
      const listed = JSON.parse(String(execute(root, plainboard('list', '--all', '--json')).stdout)).count;
      if (listed !== size) throw new Error(`${root} lists ${listed} tasks, not ${size}`);
    }
    const peerListed = String(execute(peerRoot, [peer, 'task', 'list', '--plain']).stdout).match(
      /TASK-\d+ - /g,
    ).length;
    if (peerListed !== size) throw new Error(`The peer lists ${peerListed} tasks, not ${size}`);

    const floors = timePrograms(
      roots.map((cwd) => ({ cwd, command: () => READ_BYTES })),
      runs,
    );
    const doctor = timeDoctor(peer, peerRoot);
    const compared = (peerMs: number, time: number, sign = '') =>
      judged(`${ms(time)} (${sign}${(peerMs / time).toFixed(1)}×)`, peerMs / time >= goalFor(size));
    const timesOf = new Map<string, number[]>();
    const rows = VERBS.flatMap(([name, ours, theirs]) => {
      const [peerMs, ...times] = timePrograms(
        [
          { cwd: peerRoot, command: (turn) => [peer, ...theirs(turn)] },
          ...boards.map((board, index) => ({
            cwd: roots[index],
            command: (turn) => plainboard(...ours(board, turn)),
          })),
        ],
        runs,
      );
      timesOf.set(name, times);
      const cells = [ms(peerMs), ...times.map((time) => compared(peerMs, time))];
      if (name !== 'lint') return [[`\`${name}\``, ...cells]];
      const checks = times.map((time) => compared(doctor.time, time, doctor.sign));
      return [
        ['`lint`, against `doctor`', doctor.sign + ms(doctor.time), ...checks],
        ['`lint`, against its list', ...cells],
      ];
    });
    const isLargest = size === MOST_COMPARED;
    const beyondReading = timesOf.get('list').map((time, at) => time - floors[at]);
    const peerMib = peakMemory(peerRoot, [peer, 'task', 'list', '--plain']);
    const memoryOf = (root: string) =>
      Math.max(
        ...[['list', '--all', '--json'], ['lint'], ['claim']].map((args) =>
          peakMemory(root, plainboard(...args)),
        ),
      );
    printTable(
      `Command line, ${count(size)} tasks (goal: ${goalFor(size)}×)`,
      ['', `Backlog.md ${PEER_VERSION}`, ...boards.map(({ format }) => format)],
      [
        ...rows,
        ['Only reading the files', '', ...floors.map(ms)],
        [
          `\`list\` beyond that${isLargest ? ` (goal: ${MOST_BEYOND_READING_MS})` : ''}`,
          '',
          ...beyondReading.map((time) => judged(ms(time), !isLargest || time <= MOST_BEYOND_READING_MS)),
        ],
        [
          `Peak memory, MiB${isLargest ? ' (goal: half)' : ''}`,
          count(peerMib),
          ...roots.map(memoryOf).map((mib) => judged(count(mib), !isLargest || mib <= peerMib / 2)),
        ],
      ],
    );
  }
}

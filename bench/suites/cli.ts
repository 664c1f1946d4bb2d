import { join } from 'node:path';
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
  type BoardMaker,
} from '../harness';
import { installPeer, PEER_VERSION, peerFiles } from '../peer';
import { RARE_WORD, seedTasks } from '../tasks';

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
  // The peer's own check, `doctor`, takes minutes at 10,000 tasks, so its list is the stricter measure.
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

export function run({ sizes, boards, runs }: Bench) {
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

  for (const size of sizes) {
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
      roots.map((cwd) => ({ cwd, command: () => [process.execPath, join(__dirname, '../read-bytes.cjs')] })),
      runs,
    );
    const rows = VERBS.map(([name, ours, theirs]) => {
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
      return [
        `\`${name}\``,
        ms(peerMs),
        ...times.map((time) =>
          judged(`${ms(time)} (${(peerMs / time).toFixed(1)}×)`, peerMs / time >= goalFor(size)),
        ),
      ];
    });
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
          'Peak memory, MiB',
          count(peakMemory(peerRoot, [peer, 'task', 'list', '--plain'])),
          ...roots.map((root) => count(memoryOf(root))),
        ],
      ],
    );
  }
}

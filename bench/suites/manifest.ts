import { board } from '../boards/manifest';
import {
  count,
  execute,
  judged,
  ms,
  plainboard,
  printTable,
  timePrograms,
  writeProject,
  type Bench,
} from '../harness';
import { copyOver, reads, timeOwnVerbs, writes, type OwnVerb } from '../own-verbs';
import { SHAPE_SIZE, USUAL, type Shape } from '../shapes';
import { seedTasks } from '../tasks';

const GOAL = 3;

/** A flip for one task in every `step`, half of them to done. */
function pendingFlips(size: number, step: number): Record<string, string> {
  const entries = Array.from({ length: size / step }, (_, index) => {
    const epoch = 1_790_000_000 + index;
    const flip = index % 2 ? 'done\ttz:+00:00 evidence:the tests pass' : 'todo\ttz:+00:00';
    return [
      `.local/tasks/status.d/${epoch}000-7-0000.log`,
      `${epoch}\tbench\t${board.id(index * step)}\t${flip}\n`,
    ];
  });
  return Object.fromEntries(entries);
}

const ALL_FLIPPED: Shape = {
  name: 'pending-flips',
  files: (maker, size) => ({ ...USUAL.files(maker, size), ...pendingFlips(size, 1) }),
};

const [FIRST, OTHER] = [board.id(0), board.id(10)];

/** Those that are only another spelling of a common verb are in the `verbs` suite. */
const VERBS: readonly OwnVerb[] = [
  ...reads(['status'], ['next', '--groups'], ['group'], ['suggest'], ['doctor'], ['hygiene']),
  ...reads(['timeline'], ['corpus'], ['comments']),
  ...writes(['run', '--take', '5'], ['log', 'Swept up'], ['journal', 'A note'], ['draft', 'An idea']),
  ...writes(['merge', '--reject', FIRST, OTHER], ['forget', FIRST], ['tidy'], ['end']),
  {
    name: 'recurring add',
    args: ['recurring', 'add', '--title', 'Sweep', '--every', '7d', '--do', 'Sweep'],
    writes: true,
  },
];

function upkeep(runs: number): void {
  const size = SHAPE_SIZE;
  const rows = [5, 1].map((step) => {
    const original = writeProject({ ...board.files(seedTasks(size)), ...pendingFlips(size, step) });
    const cwd = writeProject({});
    const before = () => copyOver(original, cwd);
    before();
    const { folded } = JSON.parse(String(execute(cwd, plainboard('manifest', 'reconcile', '--json')).stdout));
    if (folded.length !== size / step)
      throw new Error(`Reconciled ${folded.length} tasks, not ${size / step}`);

    const commands = [['list'], ['manifest', 'reconcile'], ['manifest', 'archive']];
    const [list, ...writes] = timePrograms(
      commands.map((args) => ({ cwd, before, command: () => plainboard(...args) })),
      runs,
    );
    const cells = writes.map((time) =>
      judged(`${ms(time)} (${(time / list).toFixed(1)}×)`, time / list <= GOAL),
    );
    return [count(size), count(size / step), ms(list), ...cells];
  });
  printTable(
    `Manifest upkeep (goal: at most ${GOAL}× a list)`,
    ['Tasks', 'Pending flips', '`list`', '`reconcile`', '`archive`'],
    rows,
  );
}

export function run(bench: Bench) {
  if (!bench.boards.some(({ format }) => format === board.format)) return;
  upkeep(Math.min(bench.runs, 3));
  // A manifest has no YAML.
  const shapes = bench.shapes.filter(({ name }) => name !== 'block-yaml');
  timeOwnVerbs(bench, board, VERBS, shapes.length > 0 ? [...shapes, ALL_FLIPPED] : []);
}

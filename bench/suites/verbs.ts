import { join } from 'node:path';
import {
  count,
  judged,
  measure,
  median,
  MOST_GROWTH,
  ms,
  plainboard,
  printTable,
  runsAt,
  sharedCrowd,
  sharedProject,
  timePrograms,
  type Bench,
  type BoardMaker,
} from '../harness';
import { SHAPE_SIZE, USUAL } from '../shapes';
import { RARE_WORD } from '../tasks';

/** A day in the life of one new task, after the reads. `id` is that task's, and `other` an older one's. */
const steps = (
  { statuses: [ready, parked] }: BoardMaker,
  id: string,
  other: string,
): [string, ...string[]][] => [
  ['boards', 'boards'],
  ['list', 'list', '--all'],
  ['list --json', 'list', '--all', '--json'],
  ['next', 'next'],
  ['search', 'search', RARE_WORD],
  ['show', 'show', other],
  ['lint', 'lint'],
  ['lint --fix', 'lint', '--fix'],
  ['set', 'set', id, 'title=Retitled'],
  ['note', 'note', id, 'A note'],
  ['dep add', 'dep', 'add', id, other],
  ['dep rm', 'dep', 'rm', id, other],
  ['reorder', 'reorder', id, other],
  ['claim', 'claim', id],
  ['renew', 'renew', id],
  ['release', 'release', id],
  ['status', 'status', id, parked],
  ['', 'status', id, ready],
];

/** The verbs that a format has no place for. */
const LACKS: Record<string, readonly string[]> = {
  dottasks: ['reorder'],
  kanban: ['rename'],
  worklog: ['reorder', 'rename', 'renew', 'restore'],
};

type Costs = Map<string, { ms: number; mib: number }[]>;

function liveOneDay(board: BoardMaker, root: string, costs: Costs, run: number) {
  const timed = (name: string, ...args: string[]) => {
    if (LACKS[board.format]?.includes(name)) return undefined;
    const cost = measure(root, plainboard(...args));
    if (name) costs.set(name, [...(costs.get(name) ?? []), cost]);
    return cost;
  };
  const added = JSON.parse(String(timed('add', 'add', `Task of day ${run}`, '--json').stdout)).id;
  for (const step of steps(board, added, board.id(0))) timed(...step);
  const renamed = board.id(500_000 + run);
  if (board.format === 'manifest') timed('', 'manifest', 'reconcile');
  const id = timed('rename', 'rename', added, renamed) ? renamed : added;
  timed('', 'claim', id);
  timed('done', 'done', id, ...(board.format === 'manifest' ? ['--evidence', 'measured'] : []));
  timed('remove', 'remove', id);
  timed('restore', 'restore', id);
}

function everyVerb({ sizes, boards, runs }: Bench) {
  const costs = boards.map((board) =>
    sizes.map((size) => {
      const found: Costs = new Map();
      const root = sharedProject(board, size);
      for (let run = 0; run < runsAt(size, runs); run++) liveOneDay(board, root, found, run);
      return found;
    }),
  );
  const series = (values: number[], spell: (value: number) => string) =>
    values
      .map((value, at) => {
        const allowed = values[at - 1] * MOST_GROWTH ** Math.log10(sizes[at] / sizes[at - 1]);
        return judged(spell(value), at === 0 || value <= allowed);
      })
      .join(' / ');
  const names = new Set(costs.flatMap(([first]) => [...first.keys()]));
  const times = (bySize: Costs[], name: string) =>
    bySize[0].has(name)
      ? series(
          bySize.map((found) => median(found.get(name).map((cost) => cost.ms))),
          ms,
        )
      : '–';
  const peak = (found: Costs) => Math.max(...[...found.values()].flat().map(({ mib }) => mib));
  printTable(
    `Every verb, at ${sizes.map(count).join(' / ')} tasks (goal: ten times the tasks, at most ${MOST_GROWTH} times the cost)`,
    ['', ...boards.map(({ format }) => format)],
    [
      ...[...names].map((name) => [`\`${name}\``, ...costs.map((bySize) => times(bySize, name))]),
      ['Peak memory, MiB', ...costs.map((bySize) => series(bySize.map(peak), count))],
    ],
  );
}

function everyShape({ shapes, boards }: Bench) {
  const verbs = [['list', '--all'], ['lint'], ['claim', '--dry-run']];
  const times = (cwd: string, commands: string[][]) =>
    timePrograms(
      commands.map((args) => ({ cwd, command: () => plainboard(...args) })),
      1,
    )
      .map(ms)
      .join(' / ');
  const crowd = sharedCrowd(boards);
  printTable(
    `Other shapes of board, ${count(SHAPE_SIZE)} tasks: \`list\` / \`lint\` / \`claim --dry-run\``,
    ['', ...boards.map(({ format }) => format)],
    [
      ...[USUAL, ...shapes].map((shape) => [
        shape.name,
        ...boards.map((board) => times(sharedProject(board, SHAPE_SIZE, shape), verbs)),
      ]),
      [
        '100 tasks among 200,000 files',
        ...boards.map((_board, at) => times(join(crowd, 'packages', `p${at * 2}`), verbs)),
      ],
    ],
  );
}

export function run(bench: Bench) {
  everyVerb(bench);
  if (bench.shapes.length > 0) everyShape(bench);
}

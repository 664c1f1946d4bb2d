import {
  count,
  judged,
  MOST_GROWTH,
  ms,
  printTable,
  runsAt,
  sharedProject,
  type Bench,
  type BoardMaker,
} from '../harness';
import { SHAPE_SIZE } from '../shapes';
import { FIRST_CALL, timeTools } from './agents/mcp';
import { firstTask, timeConversion, timeHooks, timeMerge } from './agents/programs';

const GOAL_MS = 50;
const LIST = '`list`';
/** One of the two formats that are a single file, and so quick to write. */
const partnerOf = ({ format }: BoardMaker) => (format === 'manifest' ? 'worklog' : 'manifest');

type Times = Record<string, number>;

async function measure(board: BoardMaker, cwd: string, size: number, runs: number) {
  const first = firstTask(board, cwd);
  const others: Times = {
    'Merge driver': timeMerge(board, first, size, runs),
    '`convert` from it': timeConversion(cwd, partnerOf(board)),
  };
  return {
    hooks: timeHooks(board, cwd, first, size > SHAPE_SIZE ? runs : 3 * runs) as Times,
    others,
    tools: await timeTools(board, cwd, runs),
  };
}

type Measures = Awaited<ReturnType<typeof measure>>;

const isQuickTool = (label: string, times: Times, size: number) =>
  label === FIRST_CALL || size > SHAPE_SIZE || times[label] <= GOAL_MS;
const isQuickHook = (label: string, times: Times) => times[label] <= times[LIST];

function printBySize({ sizes, boards }: Bench, columns: Measures[][]): void {
  const table = (title: string, part: keyof Measures, isMet: typeof isQuickTool) => {
    const labels = new Set(columns.flatMap(([first]) => Object.keys(first[part])));
    const cell = (label: string, series: Times[]) =>
      series.flatMap((times, at) => {
        if (!(label in times)) return [];
        const most =
          (series[at - 1]?.[label] ?? Infinity) * MOST_GROWTH ** Math.log10(sizes[at] / (sizes[at - 1] ?? 1));
        return judged(ms(times[label]), times[label] <= most && isMet(label, times, sizes[at]));
      });
    printTable(
      `${title}; ${sizes.map(count).join(' / ')} tasks`,
      ['', ...boards.map(({ format }) => format)],
      [...labels].map((label) => [
        label,
        ...columns.map((column) =>
          cell(
            label,
            column.map((all) => all[part]),
          ).join(' / '),
        ),
      ]),
    );
  };
  table(`MCP, back to back (goal: ${GOAL_MS} once warm, up to ${count(SHAPE_SIZE)})`, 'tools', isQuickTool);
  table(`Hooks (goal: at most a ${LIST})`, 'hooks', isQuickHook);
  table('Merging, and converting to or from a manifest (for a manifest, Worklog)', 'others', () => true);
}

function shapeCell({ tools, hooks, others }: Measures): string {
  const slowest = (times: Times, except: string) =>
    Object.keys(times)
      .filter((label) => label !== except)
      .sort((a, b) => times[b] - times[a])[0];
  const [tool, hook] = [slowest(tools, FIRST_CALL), slowest(hooks, LIST)];
  return [
    judged(`${tool} ${ms(tools[tool])}`, isQuickTool(tool, tools, SHAPE_SIZE)),
    judged(`${hook} ${(hooks[hook] / hooks[LIST]).toFixed(2)}`, isQuickHook(hook, hooks)),
    ...Object.values(others).map(ms),
  ].join(' / ');
}

export async function run(bench: Bench) {
  const { sizes, boards, shapes, runs } = bench;
  const columns: Measures[][] = [];
  for (const board of boards) {
    const column = [];
    for (const size of sizes) {
      const measures = await measure(board, sharedProject(board, size), size, runsAt(size, runs));
      const partner = boards.find(({ format }) => format === partnerOf(board));
      // Writing 100,000 folders would time the disk, for a minute.
      if (partner && size <= SHAPE_SIZE)
        measures.others['`convert` to it'] = timeConversion(sharedProject(partner, size), board.format);
      column.push(measures);
    }
    columns.push(column);
  }
  if (sizes.length > 0) printBySize(bench, columns);

  const rows = [];
  for (const shape of shapes) {
    const cells = [];
    for (const board of boards) {
      const isLikeUsual = shape.name === 'block-yaml' && ['manifest', 'worklog'].includes(board.format);
      cells.push(
        isLikeUsual
          ? ''
          : shapeCell(await measure(board, sharedProject(board, SHAPE_SIZE, shape), SHAPE_SIZE, 1)),
      );
    }
    rows.push([shape.name, ...cells]);
  }
  if (rows.length > 0)
    printTable(
      `Other shapes, ${count(SHAPE_SIZE)} tasks, one run: slowest MCP tool / slowest hook, in lists / merge driver / \`convert\` from it`,
      ['', ...boards.map(({ format }) => format)],
      rows,
    );
}

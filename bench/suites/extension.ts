import { MirroredBoard } from '../../src/extension/mirror';
import { boardNode, PAGE, pageOf, rowsOfBoard, rowsWithin } from '../../src/extension/tree/nodes';
import { upNext } from '../../src/extension/tree/ranking';
import { Editor, eventually } from '../../test/server/support/client';
import { count, median, ms, printTable, writeProject, type Bench } from '../harness';
import { seedTasks } from '../tasks';

function timed(runs: number, step: () => unknown): number {
  const samples = Array.from({ length: runs * 4 + 1 }, () => {
    const started = performance.now();
    step();
    return performance.now() - started;
  });
  return median(samples.slice(1));
}

/** What the extension works out after any change, with every group open. */
function refresh(board: MirroredBoard, parts) {
  board.apply([{ ...parts[0], changed: parts[0].changed.slice(0, 1), order: undefined }]);
  const groups = rowsOfBoard(boardNode(board), board, 'automatic');
  upNext([board], 20, Date.now());
  return groups.flatMap((group) => pageOf(group, rowsWithin(group), PAGE, new Set()));
}

export async function run({ sizes, boards, runs }: Bench) {
  const rows = [];
  for (const maker of boards) {
    for (const size of sizes) {
      const editor = await Editor.start(writeProject(maker.files(seedTasks(size))), { views: true });
      await eventually(() => editor.listed[0].length, 120_000);
      const parts = editor.all('plainboard/changed');
      await editor.stop();
      const board = new MirroredBoard(parts[0].board);
      board.apply(parts);
      const json = JSON.stringify(parts);
      const [ours, parsing] = [() => refresh(board, parts), () => JSON.parse(json)].map((step) =>
        timed(runs, step),
      );
      const sent = refresh(board, parts).length;
      rows.push([
        maker.format,
        count(board.tasks.length),
        ms(ours),
        ms(parsing),
        (ours / parsing).toFixed(2),
        count(sent),
      ]);
    }
  }
  printTable(
    'Side bar: one change to fresh rows, in the extension (ms)',
    ['Format', 'Tasks', 'Both views', 'JSON.parse of the board', 'Ratio', 'Rows sent to the editor'],
    rows,
  );
}

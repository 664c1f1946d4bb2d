import { cpSync, rmSync } from 'node:fs';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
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
import { seedTasks } from '../tasks';

const GOAL = 3;

/** A flip for every fifth task, half of them to done. */
function pendingFlips(size: number): Record<string, string> {
  const entries = Array.from({ length: size / 5 }, (_, index) => {
    const epoch = 1_790_000_000 + index;
    const flip = index % 2 ? 'done\ttz:+00:00 evidence:the tests pass' : 'backlog\ttz:+00:00';
    return [
      `.local/tasks/status.d/${epoch}000-7-0000.log`,
      `${epoch}\tbench\t${board.id(index * 5)}\t${flip}\n`,
    ];
  });
  return Object.fromEntries(entries);
}

export function run({ sizes, runs }: Bench) {
  const rows = sizes.map((size) => {
    const original = writeProject({ ...board.files(seedTasks(size)), ...pendingFlips(size) });
    const cwd = writeProject({});
    const before = () => {
      for (const folder of ['.claude', '.local']) {
        rmSync(join(cwd, folder), { recursive: true, force: true });
        cpSync(join(original, folder), join(cwd, folder), { recursive: true });
      }
      spawnSync('sync', ['-f', cwd]);
    };
    before();
    const { folded } = JSON.parse(String(execute(cwd, plainboard('manifest', 'reconcile', '--json')).stdout));
    if (folded.length !== size / 5) throw new Error(`Reconciled ${folded.length} tasks, not ${size / 5}`);

    const commands = [['list'], ['manifest', 'reconcile'], ['manifest', 'archive']];
    const [list, ...writes] = timePrograms(
      commands.map((args) => ({ cwd, before, command: () => plainboard(...args) })),
      runs,
    );
    const cells = writes.map((time) =>
      judged(`${ms(time)} (${(time / list).toFixed(1)}×)`, time / list <= GOAL),
    );
    return [count(size), count(size / 5), ms(list), ...cells];
  });
  printTable(
    `Manifest upkeep (goal: at most ${GOAL}× a list)`,
    ['Tasks', 'Pending flips', '`list`', '`reconcile`', '`archive`'],
    rows,
  );
}

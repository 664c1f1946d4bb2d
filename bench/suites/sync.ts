import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { builtInCapabilities } from '../../src/sync/vocabulary';
import { board } from '../boards/worklog';
import {
  count,
  execute,
  judged,
  median,
  MOST_GROWTH,
  ms,
  plainboard,
  printTable,
  runsAt,
  writeProject,
  type Bench,
} from '../harness';
import { SHAPE_SIZE, USUAL, type Shape } from '../shapes';

const worklog = (...args: string[]) => plainboard('worklog', ...args);

/** A tracker on which nothing has changed since the cursor, so that the time is the dispatcher's own. */
const QUIET_ADAPTER = `#!/bin/sh\n[ "$1" = pull ] || echo '${JSON.stringify(builtInCapabilities('fake'))}'\n`;

/** With their links, 100,000 items would take the log past the limit for a file. */
const MOST_ITEMS = 50_000;

/** The fold's time, then a report before the first sync, a sync in a fresh clone, and one with nothing changed. */
function measure(shape: Shape, size: number, runs: number): number[] {
  const root = writeProject({
    ...shape.files(board, size),
    '.work/config.yml': 'ticketing:\n  system: fake\nwiki:\n  system: none\n',
    adapter: QUIET_ADAPTER,
  });
  chmodSync(join(root, 'adapter'), 0o755);
  const timed = (command: string[], before = () => {}) =>
    median(Array.from({ length: runs }, () => (before(), execute(root, command).ms)));
  const [fold, report] = [timed(worklog('fold')), timed(worklog('sync', '--report'))];

  // Every item gets a ticket on the fake tracker, and is linked to it.
  const items = JSON.parse(String(execute(root, worklog('fold')).stdout));
  const rev = new Date().toISOString();
  const tickets = items.map((item, index) => [
    `FAKE-${index}`,
    { item, rev, marker: `worklog:${item.id}`, closed: item.status === 'done' },
  ]);
  writeFileSync(join(root, '.fake-tracker.json'), JSON.stringify({ tickets: Object.fromEntries(tickets) }));
  const { counts } = JSON.parse(String(execute(root, worklog('sync', '--json')).stdout));
  if (counts.linked !== items.length || counts.created + counts.pushed + counts.pulled > 0)
    throw new Error(`The project did not come out in step: ${JSON.stringify(counts)}`);

  const fresh = timed(worklog('sync'), () => rmSync(join(root, '.work/sync-state.json')));
  return [fold, report, fresh, timed(['env', 'WORKLOG_TICKET_ADAPTER=./adapter', ...worklog('sync')])];
}

export function run({ sizes: asked, shapes, runs, boards }: Bench): void {
  if (!boards.includes(board)) return;
  const sizes = asked.map((size) => Math.min(size, MOST_ITEMS));
  const series = sizes.map((size) => measure(USUAL, size, runsAt(size, runs)));
  const cells = (times: number[], most = times) =>
    times.map((time, at) =>
      judged(at === 0 ? ms(time) : `${ms(time)} (${(time / times[0]).toFixed(1)}×)`, time <= most[at]),
    );
  const allowed = (at: number) =>
    series[at - 1]?.map((time) => time * MOST_GROWTH ** Math.log10(sizes[at] / sizes[at - 1]));
  printTable(
    'Sync planning without the network, against printing the fold',
    [
      'Items',
      '`worklog fold`',
      'Report before the first sync',
      'Fresh clone, every ticket compared',
      'Nothing changed',
    ],
    [
      ...series.map((times, at) => [count(sizes[at]), ...cells(times, allowed(at))]),
      // A log has no YAML, and the archive's items are items like any other.
      ...shapes
        .filter(({ name }) => name !== 'block-yaml' && name !== 'big-archive')
        .map((shape) => [`${count(SHAPE_SIZE)}, ${shape.name}`, ...cells(measure(shape, SHAPE_SIZE, 1))]),
    ],
  );
}

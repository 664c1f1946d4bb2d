import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { builtInCapabilities } from '../../src/sync/vocabulary';
import { board } from '../boards/worklog';
import {
  count,
  execute,
  ms,
  plainboard,
  printTable,
  timePrograms,
  writeProject,
  type Bench,
} from '../harness';
import { seedTasks } from '../tasks';

const worklog = (...args: string[]) => plainboard('worklog', ...args);

/** A tracker on which nothing has changed since the cursor, so that the time is the dispatcher's own. */
const QUIET_ADAPTER = `#!/bin/sh\n[ "$1" = pull ] || echo '${JSON.stringify(builtInCapabilities('fake'))}'\n`;

function projectOf(size: number, others: Record<string, string> = {}): string {
  return writeProject({
    ...board.files(seedTasks(size)),
    '.work/config.yml': 'ticketing:\n  system: fake\nwiki:\n  system: none\n',
    ...others,
  });
}

/** A project in which every item has a ticket on the fake tracker, and is linked to it. */
function syncedProject(size: number): string {
  const root = projectOf(size, { adapter: QUIET_ADAPTER });
  chmodSync(join(root, 'adapter'), 0o755);
  const items = JSON.parse(String(execute(root, worklog('fold')).stdout));
  const rev = new Date().toISOString();
  const tickets = items.map((item, index) => [
    `FAKE-${index}`,
    { item, rev, marker: `worklog:${item.id}`, closed: item.status === 'done' },
  ]);
  writeFileSync(join(root, '.fake-tracker.json'), JSON.stringify({ tickets: Object.fromEntries(tickets) }));
  const { counts } = JSON.parse(String(execute(root, worklog('sync', '--json')).stdout));
  if (counts.linked !== size || counts.created + counts.pushed + counts.pulled > 0)
    throw new Error(`The project did not come out in step: ${JSON.stringify(counts)}`);
  return root;
}

export function run({ sizes, runs, boards }: Bench): void {
  if (!boards.includes(board)) return;
  const rows = sizes.map((size) => {
    const synced = syncedProject(size);
    const forget = () => rmSync(join(synced, '.work/sync-state.json'));
    const [fold, ...syncs] = timePrograms(
      [
        { cwd: synced, command: () => worklog('fold') },
        { cwd: synced, command: () => ['env', 'WORKLOG_TICKET_ADAPTER=./adapter', ...worklog('sync')] },
        { cwd: projectOf(size), command: () => worklog('sync', '--report') },
        { cwd: synced, command: () => worklog('sync'), before: forget },
      ],
      runs,
    );
    return [count(size), ms(fold), ...syncs.map((time) => `${ms(time)} (${(time / fold).toFixed(1)}×)`)];
  });
  printTable(
    'Sync without the network, against printing the fold',
    [
      'Items',
      '`worklog fold`',
      'Nothing changed',
      'Report before the first sync',
      'Fresh clone, every ticket compared',
    ],
    rows,
  );
}

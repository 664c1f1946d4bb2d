import { join } from 'node:path';
import { board } from '../boards/worklog';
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
import { reads, timeOwnVerbs, writes, type OwnVerb } from '../own-verbs';
import { seedTasks } from '../tasks';

/** Half of what the format's own tool is reported to take on such a machine. That tool is not run here. */
const LIST_GOALS = new Map([
  [1000, 72],
  [10_000, 327],
]);

function listing(runs: number): void {
  const rows = [...LIST_GOALS].map(([size, goal]) => {
    const [raw, compacted] = [0, 1].map(() => writeProject(board.files(seedTasks(size))));
    execute(compacted, plainboard('worklog', 'compact', '--yes'));
    const times = timePrograms(
      [raw, compacted].map((cwd) => ({ cwd, command: () => plainboard('worklog', 'list', '--all') })),
      runs,
    );
    return [count(size), ms(goal), ...times.map((time) => judged(ms(time), time <= goal))];
  });
  printTable('Worklog: `worklog list --all`', ['Items', 'Goal', 'Three events each', 'Compacted'], rows);
}

const FIRST = board.id(0);
const PLAN = join(writeProject({ 'plan.md': '# A plan\n\n## Tasks\n- [ ] One\n- [ ] Two\n' }), 'plan.md');
const TICKET = ['--system', 'github', '--key', '1'];

/** A task has three events, so 100,000 of them are a log of 300,000. */
const VERBS: readonly OwnVerb[] = [
  ...reads(['list', '--all'], ['fold'], ['history', FIRST], ['plan-next']),
  { name: 'status --emit-facts', args: ['status', '--kind', 'weekly', '--emit-facts'] },
  ...writes(['status', '--kind', 'weekly', '--no-commit'], ['update', FIRST, '--add-label', 'new']),
  ...writes(['ingest', FIRST, ...TICKET, '--rev', '2026-03-01T08:00:00Z', '--set', 'title=Retitled']),
  ...writes(['plan-capture', '--file', PLAN], ['roadmap-render'], ['compact', '--yes'], ['merge-rescue']),
];

export function run(bench: Bench) {
  if (!bench.boards.some(({ format }) => format === board.format)) return;
  listing(bench.runs);
  // A log has no YAML.
  timeOwnVerbs(
    bench,
    board,
    VERBS,
    bench.shapes.filter(({ name }) => name !== 'block-yaml'),
  );
}

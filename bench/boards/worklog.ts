import { canonicalJson } from '../../src/formats/worklog/log/event';
import { ulidOf } from '../../src/formats/worklog/log/ulid';
import type { BoardMaker } from '../harness';
import type { SeedTask } from '../tasks';

/** Recent enough that no claim is stale. */
const START = Date.now() - 86_400_000;

const ulid = (step: number, salt: number) => ulidOf(START + step * 100, salt.toString(16).padStart(20, 'a'));
const id = (index: number) => ulid(index, index);

/** Three events an item, about what the real logs average. */
function eventsOf({ index, title, state, deps, label, priority, description, criteria }: SeedTask) {
  const body = [description, '', ...criteria.map((criterion) => `- [ ] ${criterion}`)].join('\n');
  const isEpic = index % 100 === 1;
  const level = isEpic ? 'epic' : 'task';
  const parent = isEpic || index < 2 ? undefined : id(index - ((index - 1) % 100));
  const depends_on = deps.length > 0 ? deps.map(id) : undefined;
  const set = {
    title,
    body,
    status: 'todo',
    priority: 'P2',
    level,
    type: level,
    kind: 'feature',
    parent,
    depends_on,
  };
  const last = {
    todo: { op: 'update', set: { estimate: 'M' } },
    doing: { op: 'update', set: { status: 'in_progress', assignee: `agent-${index % 4}` } },
    done: { op: 'close', set: { status: 'done' } },
  }[state];
  return [
    { op: 'create', set },
    { op: 'update', set: { priority: `P${priority + 1}` }, add: { labels: [label] } },
    last,
  ];
}

function logOf(tasks: readonly SeedTask[]): string {
  const events = tasks.map(eventsOf);
  // An item's events lie far apart, as they do in a log that grew over time.
  return [0, 1, 2]
    .flatMap((round) =>
      events.map((own, at) => {
        const { index } = tasks[at];
        const step = tasks[0].index * 3 + round * tasks.length + at + 1;
        const ts = `${new Date(START + step * 100).toISOString().slice(0, 19)}Z`;
        return `${canonicalJson({ actor: 'bench', ev: ulid(step, round), item: id(index), ts, ...own[round] })}\n`;
      }),
    )
    .join('');
}

export const board: BoardMaker = {
  format: 'worklog',
  path: '.work',
  statuses: ['todo', 'blocked'],
  id,
  generate: ['worklog', 'roadmap-render'],
  files: (tasks) => ({
    '.work/config.yml':
      'version: 1\n\nproject:\n  key: BEN\n  name: "Bench"\n\nticketing:\n  system: none\n\nwiki:\n  system: none\n',
    '.work/todo.jsonl': logOf(tasks),
    '.work/done.jsonl': '',
  }),
  archive: (tasks) => ({ '.work/done.jsonl': logOf(tasks) }),
};

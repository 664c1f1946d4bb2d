import { rankReady } from '../../../core/graph/readiness';
import { groupBy } from '../../../core/model/grouping';
import { unmetDependencies } from '../../../core/model/task';
import type { ManifestBoard } from '../board';
import { choresOf, describeChore, type Chore } from '../chores';
import type { ManifestTask } from '../task';
import { refOf, unreviewedDecisions } from '../decisions';
import { describeEvent } from './events';
import { report, type Report, type ReportPart } from '../verbs/support';
import { pendingFlips } from '../verbs/upkeep';
import { abandonedClaims } from '../rules/claims';

// `status` and `next`, as the format's own command line reports them. In that tool's JSON, which scripts read,
// "blocked" is a task with a blocker and "waiting" one with unmet dependencies: the reverse of everywhere else.

const BUCKET_OF_STATE = {
  active: 'doing',
  ready: 'todo',
  blocked: 'waiting',
  waiting: 'blocked',
  backlog: 'backlog',
  done: 'done',
  dropped: 'forbidden',
} as const;

type Bucket = (typeof BUCKET_OF_STATE)[keyof typeof BUCKET_OF_STATE] | 'duplicate';

const bucketOf = ({ block, state }: ManifestTask): Bucket =>
  block.summary.duplicateOf === undefined ? BUCKET_OF_STATE[state ?? 'dropped'] : 'duplicate';

const unmetOf = (task: ManifestTask): string[] => unmetDependencies(task).map(({ ref }) => ref);
const valueOf = ({ block }: ManifestTask, name: string): string => block.value(name) ?? '';

export function taskLine(task: ManifestTask): string {
  const { id, title, state, priority, claim, waitingOn } = task;
  const remarks = [
    priority === 'p1' ? '' : priority,
    claim?.by,
    state === 'blocked' ? `needs ${unmetOf(task).join(', ')}` : '',
    waitingOn && `waits: ${waitingOn}`,
    task.status === 'forbidden' && task.block.value('reason'),
  ].filter(Boolean);
  return `${id}  ${title}${remarks.length > 0 ? `  (${remarks.join('; ')})` : ''}`;
}

export const choreLine = (chore: Chore): string =>
  `${chore.id}  ${chore.title}  (${chore.isDue ? 'due; ' : ''}${describeChore(chore)})`;

export function choreJson({ id, title, isDue, days, section: { block } }: Chore): Record<string, unknown> {
  const [every, lastDone, exec] = ['every', 'last-done', 'exec'].map((name) => block.value(name) ?? null);
  return { id, title, due: isDue, days: days ?? null, every, lastDone, exec };
}

/** The tasks in scope, by bucket. */
class Overview {
  readonly tasks: readonly ManifestTask[];
  readonly envelope: { manifest: string; scope: string; hidden: number };
  readonly notes: readonly string[];
  private readonly buckets: Map<Bucket, ManifestTask[]>;

  constructor(board: ManifestBoard, all: boolean) {
    const scope = all ? undefined : board.scope;
    this.tasks = board.tasks.filter((task) => scope?.includes(task) !== false);
    this.buckets = groupBy(this.tasks, bucketOf);
    const hidden = board.tasks.length - this.tasks.length;
    this.envelope = { manifest: board.location.path, scope: scope?.name ?? '', hidden };
    this.notes = scope
      ? [`Showing ${scope.name} only, with ${hidden} hidden; --all shows the whole board.`]
      : [];
  }

  in(bucket: Bucket): ManifestTask[] {
    return this.buckets.get(bucket) ?? [];
  }

  counts<B extends Bucket>(...buckets: B[]): Record<B, number> {
    return Object.fromEntries(buckets.map((bucket) => [bucket, this.in(bucket).length])) as Record<B, number>;
  }

  summary(): string {
    const words = {
      doing: 'doing',
      todo: 'ready',
      waiting: 'blocked',
      blocked: 'waiting',
      backlog: 'backlog',
      done: 'done',
      forbidden: 'forbidden',
    };
    return Object.entries(words)
      .map(([bucket, word]) => `${this.in(bucket as Bucket).length} ${word}`)
      .join(', ');
  }

  openParts(): ReportPart[] {
    return [
      { heading: 'Doing', lines: this.in('doing').map(taskLine) },
      { heading: 'Ready', lines: rankReady(this.in('todo')).map(taskLine) },
      { heading: 'Blocked by other tasks', lines: this.in('waiting').map(taskLine) },
      { heading: 'Waiting on something outside', lines: this.in('blocked').map(taskLine) },
    ];
  }
}

export interface Listing {
  readonly json: Record<string, unknown>;
  readonly notes: readonly string[];
  readonly summary: string;
  report(): Report;
}

export function statusListing(board: ManifestBoard, all: boolean): Listing {
  const view = new Overview(board, all);
  const chores = choresOf(board);
  const decisions = unreviewedDecisions(board);
  const pending = pendingFlips(board);
  const stale = new Set(
    [...abandonedClaims(board)].flatMap(({ kind, task }) => (kind === 'stale-claim' ? task : [])),
  );
  const couldStart = (task: ManifestTask): boolean =>
    task.state === 'backlog' && unmetOf(task).length === 0 && task.block.summary.blocker === undefined;
  const counts = {
    ...view.counts('doing', 'todo', 'waiting', 'blocked', 'backlog', 'done', 'forbidden'),
    unknown: board.hiddenTasks().filter(({ kind }) => kind === 'unknown-status').length,
    ready: view.tasks.filter(couldStart).length,
    stale: view.tasks.filter(({ id }) => stale.has(id)).length,
    recurring: chores.length,
    recurringDue: chores.filter(({ isDue }) => isDue).length,
    pending,
  };
  const tasks = view.tasks.map((task) => ({
    id: task.id,
    title: task.title,
    status: task.status,
    baseStatus: task.header.token,
    eff: bucketOf(task),
    deps: task.block.summary.deps,
    unmet: unmetOf(task),
    ...Object.fromEntries(
      ['blocker', 'reason', 'path', 'created', 'exec', 'source', 'verified'].map((name) => [
        name,
        valueOf(task, name),
      ]),
    ),
    duplicateOf: valueOf(task, 'duplicate-of'),
    waitsOn: task.block.value('waits-on') ?? null,
    default: task.block.value('default') ?? null,
    undoCost: task.block.value('undo-cost') ?? null,
    owner: task.claim?.by ?? (task.status === 'doing' ? task.flip?.agent : undefined) ?? '',
    ready: couldStart(task),
    stale: stale.has(task.id),
  }));
  const extras = {
    'chores due': counts.recurringDue,
    'flips pending': pending,
    stale: counts.stale,
    'decisions to review': decisions.length,
  };
  const remarks = Object.entries(extras).flatMap(([what, count]) => (count > 0 ? `; ${what}: ${count}` : []));
  const summary = `${board.location.path}: ${view.summary()}${remarks.join('')}`;
  return {
    json: {
      schema: 'board-status/1',
      ...view.envelope,
      unreviewedDecisions: decisions.map((event) => ({ ...event, ref: refOf(event) })),
      counts,
      tasks,
      recurring: chores.map(choreJson),
    },
    notes: view.notes,
    summary,
    report: () =>
      report('Status', summary, [
        ...view.openParts(),
        { heading: 'Backlog', lines: view.in('backlog').map(taskLine) },
        { heading: 'Done', lines: view.in('done').map(taskLine) },
        { heading: 'Forbidden', lines: view.in('forbidden').map(taskLine) },
        { heading: 'Chores', lines: chores.map(choreLine) },
        { heading: 'Decisions to review', lines: decisions.map(describeEvent) },
      ]),
  };
}

const ACTORS = {
  runnable: 'For an agent, now',
  ownerResource: 'For the owner to do or supply',
  decisions: 'For the owner to decide',
  backlog: 'Backlog',
  other: 'Held by other tasks or by outsiders',
};

/** Who must act next for a task to move. */
function actorFor(task: ManifestTask): keyof typeof ACTORS {
  const { state, title, waitingOn } = task;
  if (state === 'backlog') return 'backlog';
  if (unmetOf(task).length > 0) return 'other';
  if ([title, waitingOn].some((text) => /^owner:? *deci(?:de|sion)\b/i.test(text ?? ''))) return 'decisions';
  if (waitingOn !== undefined)
    return valueOf(task, 'waits-on') === 'user' || /^owner\b/i.test(waitingOn) ? 'ownerResource' : 'other';
  return valueOf(task, 'exec') === 'manual' || /^owner:/i.test(title) ? 'ownerResource' : 'runnable';
}

export function nextListing(board: ManifestBoard, all: boolean, byActor: boolean): Listing {
  const view = new Overview(board, all);
  const runnable = rankReady(view.in('todo'));
  const entry = (task: ManifestTask): Record<string, unknown> => ({
    id: task.id,
    title: task.title,
    priority: task.priority,
    deps: task.block.summary.deps,
    unmet: unmetOf(task),
    blocker: valueOf(task, 'blocker'),
    waitsOn: task.block.value('waits-on') ?? null,
    exec: valueOf(task, 'exec'),
    path: valueOf(task, 'path'),
  });
  const open = groupBy(
    byActor ? [...runnable, ...view.in('waiting'), ...view.in('blocked'), ...view.in('backlog')] : [],
    actorFor,
  );
  const groups = Object.entries(ACTORS).map(([key, heading]) => ({
    key,
    heading,
    tasks: open.get(key as keyof typeof ACTORS) ?? [],
  }));
  const groupsJson = {
    counts: Object.fromEntries(groups.map(({ key, tasks }) => [key, tasks.length])),
    ...Object.fromEntries(groups.map(({ key, tasks }) => [key, tasks.map(entry)])),
  };
  return {
    json: {
      schema: 'board-next/1',
      ...view.envelope,
      counts: {
        runnable: runnable.length,
        ...view.counts('done', 'waiting', 'blocked', 'doing', 'backlog', 'forbidden', 'duplicate'),
      },
      runnable: runnable.map(entry),
      waiting: view.in('waiting').map(entry),
      blocked: view.in('blocked').map(entry),
      doing: view.in('doing').map(entry),
      groups: byActor ? groupsJson : undefined,
    },
    notes: view.notes,
    summary: view.summary(),
    report: () =>
      report(
        'Next',
        view.summary(),
        byActor
          ? groups.map(({ heading, tasks }) => ({ heading, lines: tasks.map(taskLine) }))
          : view.openParts(),
      ),
  };
}

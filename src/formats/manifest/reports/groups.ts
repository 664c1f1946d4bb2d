import { rankReady } from '../../../core/graph/readiness';
import { groupBy } from '../../../core/model/grouping';
import { unmetDependencies, type Task } from '../../../core/model/task';
import { foldText } from '../../../core/query/filter';
import type { ManifestBoard } from '../board';
import { allowedValues } from '../fields';
import type { ManifestTask } from '../task';

const MOST_WORDS = 12;
const FILLER = new Set(
  'that this with from into when then than them they have make task should only every each also'.split(' '),
);

/** Tasks for one worker, in an order in which it can do them. */
export interface WorkGroup {
  readonly tasks: readonly ManifestTask[];
  readonly priority: string;
  /** The most that any of them asks for. */
  readonly reasoning: string | undefined;
  readonly areas: readonly string[];
}

/** What is ready, and what becomes ready as those are done. Each task comes after all that it waits for. */
function poolOf(board: ManifestBoard): ManifestTask[] {
  const pool = new Set<ManifestTask>(rankReady(board.tasks));
  const waitsFor = new Map<Task, number>();
  // A Set iterates over what is added meanwhile.
  for (const task of pool) {
    for (const dependant of board.dependants(task)) {
      const left =
        (waitsFor.get(dependant) ?? new Set(unmetDependencies(dependant).map(({ ref }) => ref)).size) - 1;
      waitsFor.set(dependant, left);
      if (left === 0 && dependant.state === 'blocked') pool.add(dependant as ManifestTask);
    }
  }
  return [...pool];
}

/** Joins the items that share any key. */
function connect<T>(items: readonly T[], keysOf: (item: T) => readonly string[]): T[][] {
  const parents = items.map((_, index) => index);
  const rootOf = (start: number): number => {
    let index = start;
    while (parents[index] !== index) index = parents[index] = parents[parents[index] ?? index] ?? index;
    return index;
  };
  const firstWith = new Map<string, number>();
  items.forEach((item, index) => {
    for (const key of keysOf(item)) {
      const first = firstWith.get(key);
      if (first === undefined) firstWith.set(key, index);
      else parents[rootOf(index)] = rootOf(first);
    }
  });
  return [...groupBy(items.entries(), ([index]) => rootOf(index)).values()].map((members) =>
    members.map(([, item]) => item),
  );
}

/** A task's areas or, with none, each pair of its words: two tasks are alike if they share two. */
function affinities({ labels, title, block }: ManifestTask): string[] {
  if (labels.length > 0) return labels.map((label) => label.normalize());
  const found = foldText(`${title} ${block.value('do') ?? ''}`).match(/[\p{L}\p{M}\p{N}]{4,}/gu) ?? [];
  const words = [...new Set(found)]
    .filter((word) => !FILLER.has(word))
    .slice(0, MOST_WORDS)
    .sort();
  return words.flatMap((word, index) => words.slice(index + 1).map((other) => `${word} ${other}`));
}

/** Cuts a cluster into parts of about a worker's share. A chain of dependencies is never cut. */
function portions(chains: readonly ManifestTask[][], share: number): ManifestTask[][] {
  const parts: ManifestTask[][] = [];
  for (const chain of chains) {
    const last = parts.at(-1);
    if (last && last.length + chain.length <= share) for (const task of chain) last.push(task);
    else parts.push([...chain]);
  }
  return parts;
}

export function workGroups(board: ManifestBoard, workers: number): WorkGroup[] {
  const pool = poolOf(board);
  const chains = connect(pool, (task) => [task.id, ...unmetDependencies(task).map(({ ref }) => ref)]);
  const clusters = connect(chains, (chain) => chain.flatMap(affinities));
  const parts = clusters.flatMap((cluster) => portions(cluster, Math.ceil(pool.length / workers)));
  const bins = Array.from({ length: Math.min(workers, parts.length) }, (): ManifestTask[] => []);
  for (const part of parts.sort((a, b) => b.length - a.length)) {
    const lightest = bins.reduce((best, bin) => (bin.length < best.length ? bin : best));
    for (const task of part) lightest.push(task);
  }
  const has = (tasks: readonly ManifestTask[], name: string, value: string): boolean =>
    tasks.some((task) => (name === 'priority' ? task.priority : task.block.value(name)) === value);
  return bins
    .map((tasks) => ({
      tasks,
      priority: allowedValues('priority').find((value) => has(tasks, 'priority', value)) ?? 'p1',
      reasoning: allowedValues('reasoning').findLast((value) => has(tasks, 'reasoning', value)),
      areas: [...new Set(tasks.flatMap(({ labels }) => labels))],
    }))
    .sort((a, b) => a.priority.localeCompare(b.priority) || b.tasks.length - a.tasks.length);
}

import type { Requests, TaskView } from '../../protocol';
import type { MirroredBoard } from '../mirror';
import { dueText, joinFacts } from '../wording';

export interface Suggestion {
  readonly board: MirroredBoard;
  readonly task: TaskView;
  /** How many tasks would be ready once this one is finished. */
  readonly unblocks: number;
  /** It outranks other ready work on its board. */
  readonly isPrioritised: boolean;
  readonly why: string;
}

function unblockCounts(tasks: readonly TaskView[]): Map<string | undefined, number> {
  const counts = new Map<string | undefined, number>();
  for (const { state, dependencies } of tasks) {
    if (state !== 'blocked') continue;
    const [only, other] = new Set(dependencies.filter(({ reason }) => reason !== null).map(({ id }) => id));
    if (only !== undefined && other === undefined && dependencies.every(({ reason, id }) => !reason || id))
      counts.set(only, (counts.get(only) ?? 0) + 1);
  }
  return counts;
}

/** A board's best tasks, as the server's `next` has them. */
export type Queue = Requests['plainboard/next'][1] & { readonly board: MirroredBoard };

function explained({ board, keys, isOutOfScope }: Queue, now: number): Suggestion[] {
  const { scope } = board.view;
  const counts = unblockCounts(board.tasks);
  const lowest = board.tasks.reduce(
    (rank, task) => (task.state === 'ready' ? Math.max(rank, task.rank ?? 0) : rank),
    -Infinity,
  );
  return keys
    .flatMap((key) => board.task(key) ?? [])
    .map((task, index) => {
      const unblocks = counts.get(task.id) ?? 0;
      const isPrioritised = task.priority !== undefined && (task.rank ?? 0) < lowest;
      const why = joinFacts(
        dueText(task, now),
        isPrioritised && `priority ${task.priority}`,
        unblocks > 0 && `unblocks ${unblocks}`,
        scope !== undefined && (isOutOfScope ? `nothing is ready in ${scope}` : `in ${scope}`),
      );
      return {
        board,
        task,
        unblocks,
        isPrioritised,
        why: why || (index === 0 ? 'first on its board' : 'next in board order'),
      };
    });
}

const byUrgency = (a: Suggestion, b: Suggestion): number =>
  (a.task.due ?? Infinity) - (b.task.due ?? Infinity) ||
  Number(b.isPrioritised) - Number(a.isPrioritised) ||
  b.unblocks - a.unblocks;

/**
 * Ready work across boards. Each board keeps its own order, because priorities do not compare between
 * formats. Between boards, the nearest due date goes first, then raised priority, then what unblocks most.
 * Ties take turns.
 */
export function upNext(ofBoards: readonly Queue[], most: number, now: number): Suggestion[] {
  const queues = ofBoards.map((queue) => explained(queue, now));
  const ranked: Suggestion[] = [];
  while (ranked.length < most) {
    const [best] = queues.flatMap(([head]) => head ?? []).sort(byUrgency);
    if (!best) break;
    ranked.push(best);
    const [queue = []] = queues.splice(
      queues.findIndex(([head]) => head === best),
      1,
    );
    queues.push(queue.slice(1));
  }
  return ranked;
}

import type { TaskView } from '../../protocol';
import type { MirroredBoard } from '../mirror';
import { dueText, joinFacts } from '../wording';
import { byRank } from './grouping';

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

/** A board's ready tasks, in the order in which claims take them. */
function queueOf(board: MirroredBoard, most: number, now: number): Suggestion[] {
  const { scope, capabilities } = board.view;
  const inScope = ({ phase }: TaskView): boolean =>
    capabilities.phases && scope !== undefined && phase === scope;
  const ready = board.tasks
    .filter(({ state }) => state === 'ready')
    .sort((a, b) => Number(inScope(b)) - Number(inScope(a)) || byRank(a, b));
  const counts = unblockCounts(board.tasks);
  const lowest = ready.reduce((rank, task) => Math.max(rank, task.rank ?? 0), -Infinity);
  return ready.slice(0, most).map((task, index) => {
    const unblocks = counts.get(task.id) ?? 0;
    const isPrioritised = task.priority !== undefined && (task.rank ?? 0) < lowest;
    const why = joinFacts(
      dueText(task, now),
      isPrioritised && `priority ${task.priority}`,
      unblocks > 0 && `unblocks ${unblocks}`,
      inScope(task) && 'in the active phase',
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
export function upNext(boards: readonly MirroredBoard[], most: number, now: number): Suggestion[] {
  const queues = boards.map((board) => queueOf(board, most, now));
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

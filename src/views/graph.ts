import { cyclicGroups } from '../core/graph/cycles';
import { lazy } from '../core/model/lazy';
import { UNMET_REASONS, isFinished, type State, type UnmetReason } from '../core/model/task';
import type { TaskView } from '../protocol';

export type GraphTask = Pick<TaskView, 'key' | 'id' | 'title' | 'status' | 'state' | 'dependencies'>;

export interface GraphNode {
  readonly key: string;
  readonly id: string;
  readonly title: string;
  readonly status: string;
  readonly state: State | null;
  /** Absent for a reference that blocks a task but names nothing on this board. */
  readonly task?: GraphTask;
  readonly needs: GraphNode[];
  readonly neededBy: GraphNode[];
}

/** `from` must be finished before `to`. */
export interface GraphEdge {
  readonly from: GraphNode;
  readonly to: GraphNode;
  readonly inCycle: boolean;
  readonly critical: boolean;
}

export interface Budget {
  readonly nodes: number;
  readonly edges: number;
}

function link(tasks: readonly GraphTask[]): GraphNode[] {
  const nodes = tasks.map((task): GraphNode => {
    const { key, id, title, status, state } = task;
    return { key, id, title, status, state, task, needs: [], neededBy: [] };
  });
  const byId = new Map(nodes.toReversed().map((node) => [node.id, node]));
  const outside = new Map<string, GraphNode>();
  const stranger = (ref: string, reason: UnmetReason): GraphNode => {
    const blank = { key: `\0${ref}`, id: ref, title: ref, state: null, needs: [], neededBy: [] };
    const node = outside.get(ref) ?? { ...blank, status: UNMET_REASONS[reason] };
    outside.set(ref, node);
    return node;
  };
  for (const node of nodes) {
    for (const { ref, id, reason } of node.task?.dependencies ?? []) {
      const target = id === undefined ? reason && stranger(ref, reason) : byId.get(id);
      if (!target || target.neededBy.at(-1) === node) continue;
      node.needs.push(target);
      target.neededBy.push(node);
    }
  }
  return [...nodes, ...outside.values()];
}

/** A board's dependencies, analysed in linear time. */
export class DependencyGraph {
  readonly nodes: readonly GraphNode[];
  // Worked out on first use, as the card editor needs only the links.
  private readonly cycleOf = lazy(
    () => new Map(this.cycles().flatMap((cycle) => cycle.map((node) => [node, cycle] as const))),
  );
  private readonly criticalStep = lazy(() => new Map(this.criticalPath().map((node, step) => [node, step])));
  readonly cycles = lazy((): readonly (readonly GraphNode[])[] =>
    cyclicGroups(this.nodes, (node) => node.needs),
  );
  /** The longest chain of unfinished tasks, first to last. Empty when none waits for another. */
  readonly criticalPath = lazy((): readonly GraphNode[] => this.longestChain());

  constructor(tasks: readonly GraphTask[]) {
    this.nodes = link(tasks);
  }

  inCycle = (node: GraphNode): boolean => this.cycleOf().has(node);
  isCritical = (node: GraphNode): boolean => this.criticalStep().has(node);

  /** The tasks that have or are a dependency. A finished one counts only on request, or within a cycle. */
  linked(withFinished: boolean): GraphNode[] {
    const counts = (node: GraphNode): boolean => withFinished || !isFinished(node) || this.inCycle(node);
    return this.nodes.filter(
      (node) => counts(node) && (node.needs.some(counts) || node.neededBy.some(counts)),
    );
  }

  edgesAmong(nodes: readonly GraphNode[]): GraphEdge[] {
    const members = new Set(nodes);
    return nodes.flatMap((to) =>
      to.needs
        .filter((from) => members.has(from))
        .map((from) => ({
          from,
          to,
          inCycle: this.shareCycle(from, to),
          critical: this.criticalPath()[(this.criticalStep().get(to) ?? 0) - 1] === from,
        })),
    );
  }

  /** The tasks that would become ready if this one were finished. */
  unblockedBy(node: GraphNode): GraphNode[] {
    if (isFinished(node)) return [];
    const waitsOnlyForIt = ({ task }: GraphNode): boolean =>
      task?.state === 'blocked' &&
      task.dependencies.every(({ reason, id, ref }) => reason === null || (id ?? ref) === node.id);
    return node.neededBy.filter(waitsOnlyForIt);
  }

  /** The task, and all on one side of it, however far. */
  reach(node: GraphNode, side: 'needs' | 'neededBy'): Set<GraphNode> {
    const found = new Set([node]);
    for (const each of found) for (const next of each[side]) found.add(next);
    return found;
  }

  /** The task, all that it waits for and all that waits for it. */
  lineOf(node: GraphNode): GraphNode[] {
    return [...new Set([...this.reach(node, 'needs'), ...this.reach(node, 'neededBy')])];
  }

  /** As many of `nodes` as the budget allows, spreading out from each seed in turn. */
  neighbourhood(nodes: readonly GraphNode[], seeds: readonly GraphNode[], budget: Budget): GraphNode[] {
    const allowed = new Set(nodes);
    const chosen = new Set<GraphNode>();
    let edges = 0;
    for (const seed of [...seeds, ...nodes]) {
      if (chosen.has(seed) || !allowed.has(seed)) continue;
      const queue = new Set([seed]);
      for (const node of queue) {
        const neighbours = [...node.needs, ...node.neededBy].filter((other) => allowed.has(other));
        edges += neighbours.filter((other) => chosen.has(other)).length;
        if (chosen.size >= budget.nodes || edges > budget.edges) return [...chosen];
        chosen.add(node);
        for (const other of neighbours) queue.add(other);
      }
    }
    return [...nodes];
  }

  private shareCycle(a: GraphNode, b: GraphNode): boolean {
    return this.inCycle(a) && this.cycleOf().get(a) === this.cycleOf().get(b);
  }

  /** Edges within a cycle are left out, as a cycle has no first task. */
  private longestChain(): GraphNode[] {
    const isOpen = (node: GraphNode): boolean => node.task !== undefined && !isFinished(node);
    const joined = (node: GraphNode, side: 'needs' | 'neededBy'): GraphNode[] =>
      node[side].filter((other) => isOpen(other) && !this.shareCycle(node, other));
    const open = this.nodes.filter(isOpen);
    const waitingFor = new Map(open.map((node) => [node, joined(node, 'needs').length]));
    const best = new Map<GraphNode, { length: number; previous: GraphNode }>();
    const lengthOf = (node: GraphNode | undefined): number => (node && best.get(node)?.length) ?? 1;
    const queue = open.filter((node) => waitingFor.get(node) === 0);
    let last: GraphNode | undefined;
    for (const node of queue) {
      const length = lengthOf(node);
      if (length > lengthOf(last)) last = node;
      for (const next of joined(node, 'neededBy')) {
        if (length >= lengthOf(next)) best.set(next, { length: length + 1, previous: node });
        const left = (waitingFor.get(next) ?? 0) - 1;
        waitingFor.set(next, left);
        if (left === 0) queue.push(next);
      }
    }
    const chain: GraphNode[] = [];
    for (let node = last; node; node = best.get(node)?.previous) chain.push(node);
    return chain.reverse();
  }
}

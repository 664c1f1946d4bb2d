import type { Task } from '../model/task';

export type Successors<Node> = (node: Node) => readonly Node[];

export function localTargets(task: Task): Task[] {
  const targets: Task[] = [];
  for (const { local, target } of task.dependencies) if (local && target) targets.push(target);
  return targets;
}

interface Visit<Node> {
  readonly node: Node;
  readonly index: number;
  readonly successors: readonly Node[];
  next: number;
  low: number;
  open: boolean;
}

/** The groups of nodes that can all reach each other. Tarjan's algorithm, without recursion. */
export function cyclicGroups<Node>(nodes: readonly Node[], successorsOf: Successors<Node>): Node[][] {
  const visits = new Map<Node, Visit<Node>>();
  const open: Visit<Node>[] = [];
  const path: Visit<Node>[] = [];
  const groups: Node[][] = [];
  const enter = (node: Node): void => {
    const successors = successorsOf(node);
    if (successors.length === 0) return;
    const visit = { node, index: visits.size, successors, next: 0, low: visits.size, open: true };
    visits.set(node, visit);
    open.push(visit);
    path.push(visit);
  };
  for (const root of nodes) {
    if (!visits.has(root)) enter(root);
    for (let visit = path.at(-1); visit; visit = path.at(-1)) {
      const successor = visit.successors[visit.next++];
      if (successor !== undefined) {
        const seen = visits.get(successor);
        if (!seen) enter(successor);
        else if (seen.open) visit.low = Math.min(visit.low, seen.index);
        continue;
      }
      path.pop();
      const parent = path.at(-1);
      if (parent) parent.low = Math.min(parent.low, visit.low);
      if (visit.low !== visit.index) continue;
      const members = open.splice(open.lastIndexOf(visit));
      for (const member of members) member.open = false;
      if (members.length > 1 || visit.successors.includes(visit.node))
        groups.push(members.map(({ node }) => node));
    }
  }
  return groups;
}

/** A shortest path of at least one step from `from` to a goal, with both ends. */
export function shortestPath<Node>(
  from: Node,
  isGoal: (node: Node) => boolean,
  successorsOf: Successors<Node>,
): Node[] | undefined {
  // A Map iterates over entries added meanwhile, so it is also the queue.
  const cameFrom = new Map<Node, Node | undefined>([[from, undefined]]);
  for (const node of cameFrom.keys()) {
    for (const successor of successorsOf(node)) {
      if (isGoal(successor)) {
        const path = [successor];
        for (let step: Node | undefined = node; step !== undefined; step = cameFrom.get(step))
          path.push(step);
        return path.reverse();
      }
      if (!cameFrom.has(successor)) cameFrom.set(successor, node);
    }
  }
  return undefined;
}

/** The ids along the cycle that making `id` depend on `target` would close. `id` need not exist yet. */
export function cycleClosedBy(id: string, target: Task): string[] | undefined {
  const dependsOnIt = (task: Task): boolean =>
    task.dependencies.some(
      (dependency) => (dependency.local ? dependency.target?.id : dependency.ref) === id,
    );
  const path = dependsOnIt(target) ? [target] : shortestPath(target, dependsOnIt, localTargets);
  return path && [id, ...path.map((task) => task.id), id];
}

const LONGEST_SPELLED_PATH = 12;

export function spellPath(ids: readonly string[]): string {
  const shown = ids.length > LONGEST_SPELLED_PATH ? [...ids.slice(0, 8), '…', ...ids.slice(-2)] : ids;
  return shown.join(' → ');
}

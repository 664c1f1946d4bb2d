import type { Change } from '../model/change';
import type { Finding, Fix } from '../model/finding';
import type { Task } from '../model/task';
import type { Span } from '../text/edits';
import { cyclicGroups, localTargets, shortestPath, spellPath, type Successors } from './cycles';

/** How a format finds and removes one kind of edge. */
export interface Edges<T extends Task> {
  /** Names the relation in messages. */
  readonly label?: string;
  readonly successors?: Successors<T>;
  locate(from: T, to: T): { readonly file: string; readonly span: Span };
  drop(from: T, to: T): readonly Change[];
}

/** Beyond this size, a search from every member would be quadratic, so the message only starts the path. */
const LARGEST_SEARCHED_GROUP = 200;
const MOST_EDGES_OFFERED = 8;

/** One finding for each member of a cycle, on the reference that leads round it. */
export function cycleFindings<T extends Task>(tasks: readonly T[], edges: Edges<T>): Finding[] {
  const successorsOf = edges.successors ?? (localTargets as unknown as Successors<T>);
  return cyclicGroups(tasks, successorsOf).flatMap((group) => {
    const members = new Set(group);
    const inner = new Map(
      group.map((task) => [task, successorsOf(task).filter((next) => members.has(next))]),
    );
    const within: Successors<T> = (task) => inner.get(task) ?? [];
    const roundTrip = (task: T): T[] => shortestPath(task, (other) => other === task, within) ?? [];
    const searched = group.length <= LARGEST_SEARCHED_GROUP;
    return group.map((task): Finding => {
      const path = searched ? roundTrip(task) : [task, ...within(task).slice(0, 1)];
      const ids = path.map(({ id }) => id);
      const spelled = searched
        ? spellPath(ids)
        : `${spellPath([...ids, '…', task.id])} (among ${group.length} tasks)`;
      return {
        severity: 'error',
        kind: 'cycle',
        message: `${edges.label ?? 'Dependency'} cycle: ${spelled}`,
        task: task.id,
        ...edges.locate(task, path[1] ?? task),
        choices: () => dropFixes(searched ? path : roundTrip(task), edges),
      };
    });
  });
}

function dropFixes<T extends Task>(path: readonly T[], edges: Edges<T>): Fix[] {
  const fixes = path.slice(1, MOST_EDGES_OFFERED + 1).map((to, index) => {
    const from = path[index] ?? to;
    const title = `Drop the ${(edges.label ?? 'dependency').toLowerCase()} of ${from.id} on ${to.id}`;
    return { title, changes: edges.drop(from, to) };
  });
  return fixes.filter(({ changes }) => changes.length > 0);
}

import type { Section, SectionItem } from '../../core/model/extras';
import { plural } from '../../core/text/words';
import type { TaskView } from '../../protocol';
import type { MirroredBoard } from '../mirror';
import { groupingFor, groupTasks, hierarchyOf, type Group, type Grouping } from './grouping';

/** The editor takes every row of an open group at once, so a long one is shown a page at a time. */
export const PAGE = 100;

interface Row {
  /** Stays the same across refreshes, so that the editor keeps the row's selection and folding. */
  readonly id: string;
  /** The board's path. Commands take a row as their argument, and read this and `key`. */
  readonly board: string;
  readonly parent?: TreeNode;
  /** The format's own actions that apply to it. */
  readonly verbs?: readonly string[];
}

export interface TaskNode extends Row {
  readonly kind: 'task';
  readonly key: string;
  readonly task: TaskView;
  readonly hierarchy?: ReadonlyMap<string | undefined, readonly TaskView[]>;
  /** Shown in place of the usual description. */
  readonly remark?: string;
}

export type TreeNode =
  | TaskNode
  | (Row & { readonly kind: 'board' | 'archive' })
  | (Row & { readonly kind: 'group'; readonly group: Group })
  | (Row & { readonly kind: 'section'; readonly section: Section })
  | (Row & { readonly kind: 'item'; readonly item: SectionItem })
  | (Row & { readonly kind: 'notice'; readonly text: string; readonly icon: string })
  | (Row & { readonly kind: 'more'; readonly hidden: number });

export const boardNode = ({ path }: MirroredBoard): TreeNode => ({ kind: 'board', id: path, board: path });

export const rowUnder = (parent: TreeNode, name: string): Row => ({
  id: `${parent.id}\n${name}`,
  board: parent.board,
  parent,
});

export const taskNode = (parent: TreeNode, task: TaskView, hierarchy?: TaskNode['hierarchy']): TaskNode => ({
  ...rowUnder(parent, `task ${task.key}`),
  kind: 'task',
  key: task.key,
  task,
  hierarchy,
});

export const noticeNode = (parent: TreeNode, text: string, icon: string): TreeNode => ({
  ...rowUnder(parent, `notice ${icon}`),
  kind: 'notice',
  text,
  icon,
});

/** A row for each task, except that one whose parent is among them goes under that parent's row. */
function nestedRows(node: TreeNode, tasks: readonly TaskView[]): TreeNode[] {
  const hierarchy = tasks.some(({ parent }) => parent !== undefined) ? hierarchyOf(tasks) : undefined;
  return (hierarchy?.get(undefined) ?? tasks).map((task) => taskNode(node, task, hierarchy));
}

/** The group, archive or board that a row is in, or is. */
export function containerOf(node: TreeNode): TreeNode | undefined {
  let container: TreeNode | undefined = node;
  while (container?.kind === 'task') container = container.parent;
  return container;
}

/** `matches` are the tasks that pass the filter, when there is one. */
export function rowsOfBoard(
  node: TreeNode,
  { view, tasks: all }: MirroredBoard,
  grouping: Grouping,
  matches?: readonly TaskView[],
): TreeNode[] {
  const axis = groupingFor(view, all, grouping);
  const tasks = matches ?? all;
  const rows: TreeNode[] = [];
  if (view.loadError) rows.push(noticeNode(node, view.loadError, 'error'));
  else if (view.writeError) rows.push(noticeNode(node, view.writeError, 'lock'));
  // A task that cannot be read has no row, and must not go missing unseen.
  const rowless = all.reduce(
    (errors, { problems }) => errors - (problems?.errors ?? 0),
    view.problems.errors,
  );
  if (rowless > 0 && !view.loadError)
    rows.push(noticeNode(node, `${plural(rowless, 'error')} outside these tasks`, 'error'));
  if (all.length === 0 && rows.length === 0 && !matches)
    rows.push(noticeNode(node, 'No task yet. Add one', 'add'));
  if (matches?.length === 0) rows.push(noticeNode(node, 'No task matches the filter', 'filter'));
  if (axis === 'parent') return rows.concat(nestedRows(node, tasks));
  for (const group of groupTasks(view, tasks, axis)) {
    if (group.tasks.length === 0 && (matches || view.loadError)) continue;
    // A row keeps its folding as long as its id, and a group should open when it fills or is filtered.
    const name = `${axis} ${group.tasks.length > 0} ${Boolean(matches)} ${group.value}`;
    rows.push({
      ...rowUnder(node, name),
      kind: 'group',
      group: matches ? { ...group, isQuiet: false } : group,
    });
  }
  return rows;
}

/** What belongs with a board but is not on it. */
export function rowsBesideTasks(node: TreeNode, { view }: MirroredBoard): TreeNode[] {
  const sections = view.sections
    .filter(({ items }) => items.length > 0)
    .map((section): TreeNode => ({
      ...rowUnder(node, `section ${section.title}`),
      kind: 'section',
      section,
    }));
  return view.loadError || view.capabilities.shelf === 'none'
    ? sections
    : [...sections, { ...rowUnder(node, 'archive'), kind: 'archive' }];
}

/** The rows under a group, a section or a task. */
export function rowsWithin(node: TreeNode): TreeNode[] {
  if (node.kind === 'group') return nestedRows(node, node.group.tasks);
  if (node.kind === 'section')
    return node.section.items.map((item, index) => ({ ...rowUnder(node, `${index}`), kind: 'item', item }));
  if (node.kind !== 'task') return [];
  return (node.hierarchy?.get(node.key) ?? []).map((task) => taskNode(node, task, node.hierarchy));
}

/** The first rows, and among the rest only those in `pinned`. */
export function pageOf(
  parent: TreeNode,
  rows: readonly TreeNode[],
  limit: number,
  pinned: ReadonlySet<string>,
): TreeNode[] {
  const shown = rows.filter(({ id }, index) => index < limit || (pinned.size > 0 && pinned.has(id)));
  const hidden = rows.length - shown.length;
  return hidden > 0 ? [...shown, { ...rowUnder(parent, 'more'), kind: 'more', hidden }] : shown;
}

/** The first row for a task, in or below `rows`. */
export function findRow(rows: readonly TreeNode[], key: string): TaskNode | undefined {
  for (let level = rows; level.length > 0; level = level.flatMap(rowsWithin)) {
    const found = level.find((row): row is TaskNode => row.kind === 'task' && row.key === key);
    if (found) return found;
  }
  return undefined;
}

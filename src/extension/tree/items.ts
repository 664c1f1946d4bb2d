import {
  ThemeColor,
  ThemeIcon,
  TreeItemCollapsibleState,
  Uri,
  type FileDecorationProvider,
  type TreeItem,
} from 'vscode';
import { isFinished } from '../../core/model/task';
import type { ProblemCount, TaskView } from '../../protocol';
import type { MirroredBoard } from '../mirror';
import { shortPath } from '../paths';
import { dueText, joinFacts, lookOf, problemsText, shownId, situation, titleOf, type Look } from '../wording';
import { fieldsOfGroup } from './grouping';
import { containerOf, PAGE, type TaskNode, type TreeNode } from './nodes';

const { Collapsed, Expanded, None } = TreeItemCollapsibleState;
const PROBLEMS_SCHEME = 'plainboard-problems';

export const iconOf = ({ icon, colour }: Look): ThemeIcon =>
  new ThemeIcon(icon, colour === undefined ? undefined : new ThemeColor(colour));

/** Only a decoration can colour a row and give it a count. Its address holds all that it shows. */
const problemsUri = (problems: ProblemCount | undefined): Uri | undefined =>
  problems && problems.errors + problems.warnings > 0
    ? Uri.from({ scheme: PROBLEMS_SCHEME, path: '/', query: JSON.stringify(problems) })
    : undefined;

export const problemDecorations: FileDecorationProvider = {
  provideFileDecoration({ scheme, query }) {
    if (scheme !== PROBLEMS_SCHEME) return undefined;
    const problems = JSON.parse(query) as ProblemCount;
    const count = problems.errors + problems.warnings;
    return {
      badge: count > 9 ? '9+' : String(count),
      tooltip: problemsText(problems),
      color: new ThemeColor(problems.errors > 0 ? 'list.errorForeground' : 'list.warningForeground'),
    };
  },
};

/** The menus in package.json look for these words. */
const contextValue = (words: Record<string, boolean>, verbs: readonly string[] = []): string =>
  ` ${[...Object.keys(words).filter((word) => words[word]), ...verbs].join(' ')} `;

function taskWords(board: MirroredBoard, task: TaskView): Record<string, boolean> {
  const { can, capabilities, statuses } = board.view;
  if (task.shelf) return { shelved: true, restorable: can.restore };
  return {
    task: true,
    claimable: task.state === 'ready' || (task.state === null && !task.claim),
    active: task.state === 'active' || task.claim !== undefined,
    mine: board.isMine(task),
    finishable: !isFinished(task) && statuses.some(({ state }) => state === 'done'),
    dependent: task.dependencies.length > 0,
    renewable: capabilities.leases && board.isMine(task),
    ticket: task.ticket?.url !== undefined,
    conflicted: task.conflicts !== undefined,
    notes: can.note,
    renamable: can.rename,
    removable: can.remove,
  };
}

function taskItem(board: MirroredBoard, node: TaskNode, verbs: readonly string[]): TreeItem {
  const { task, key } = node;
  const now = Date.now();
  const look = lookOf(task);
  const children = node.hierarchy?.get(key);
  // Within a group only some of a task's children are under it.
  const progress =
    children && containerOf(node)?.kind === 'board'
      ? { done: children.filter(isFinished).length, total: children.length }
      : task.checklist;
  const parent = node.parent?.kind === 'task' ? undefined : board.task(task.parent ?? '');
  const isOpen = !isFinished(task) && !task.shelf;
  const description =
    node.remark ??
    joinFacts(
      task.conflicts && 'conflict',
      task.ticket?.key,
      situation(board, task, now) ?? shownId(board, task),
      parent && `in ${titleOf(parent)}`,
      isOpen && dueText(task, now),
      isOpen && progress && `${progress.done}/${progress.total}`,
    );
  return {
    label: titleOf(task),
    description,
    iconPath: iconOf(look),
    resourceUri: problemsUri(task.problems),
    collapsibleState: children ? (isOpen ? Expanded : Collapsed) : None,
    contextValue: contextValue(taskWords(board, task), verbs),
    accessibilityInformation: { label: `${titleOf(task)}, ${look.title}, ${description}` },
    command: {
      title: 'Open',
      command: 'plainboard.reveal',
      arguments: [{ board: board.path, key, peek: true }],
    },
  };
}

/** `verbs` are the format's own actions that apply to the row. */
export function itemOf(board: MirroredBoard, node: TreeNode, verbs: readonly string[] = []): TreeItem {
  switch (node.kind) {
    case 'task':
      return taskItem(board, node, verbs);
    case 'board':
      return {
        label: board.view.name,
        description: shortPath(board.path),
        iconPath: new ThemeIcon('project'),
        resourceUri: problemsUri(board.view.problems),
        collapsibleState: Expanded,
        contextValue: contextValue({ board: true }, verbs),
      };
    case 'group': {
      const { title, tasks, isQuiet } = node.group;
      return {
        label: title,
        description: String(tasks.length),
        tooltip: '',
        iconPath: iconOf(node.group),
        collapsibleState: tasks.length === 0 ? None : isQuiet ? Collapsed : Expanded,
        contextValue: contextValue({
          addable: Object.keys(fieldsOfGroup(board.view, node.group)).length > 0,
        }),
        accessibilityInformation: { label: `${title}, ${tasks.length}` },
      };
    }
    case 'archive': {
      const [label, icon] =
        board.view.capabilities.shelf === 'trash' ? ['Trash', 'trash'] : ['Archive', 'archive'];
      return { label, tooltip: '', iconPath: new ThemeIcon(icon), collapsibleState: Collapsed };
    }
    case 'section':
      return {
        label: node.section.title,
        description: String(node.section.items.length),
        tooltip: '',
        iconPath: new ThemeIcon('list-unordered'),
        collapsibleState: Expanded,
      };
    case 'item': {
      const { label, detail, offers = [] } = node.item;
      return {
        label,
        description: detail,
        tooltip: [label, detail, ...offers.map(({ title }) => title)].filter(Boolean).join('\n'),
        iconPath: new ThemeIcon('circle-small-filled'),
        contextValue: contextValue({ item: true, offers: offers.length > 0 }),
        command: { title: 'Open', command: 'plainboard.revealItem', arguments: [node] },
      };
    }
    case 'notice':
      return {
        label: node.text,
        tooltip: node.text,
        iconPath: new ThemeIcon(node.icon),
        command: {
          error: { title: 'Show Problems', command: 'workbench.action.problems.focus' },
          add: { title: 'Add Task', command: 'plainboard.add', arguments: [{ board: board.path }] },
          filter: { title: 'Clear Task Filter', command: 'plainboard.clearFilter' },
        }[node.icon],
      };
    case 'more':
      return {
        label: `Show ${Math.min(node.hidden, PAGE)} more`,
        description: `${node.hidden} not shown`,
        tooltip: '',
        iconPath: new ThemeIcon('ellipsis'),
        command: { title: 'Show More', command: 'plainboard.showMore', arguments: [node.parent?.id] },
      };
  }
}

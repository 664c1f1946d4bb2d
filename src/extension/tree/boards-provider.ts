import { compileFilter } from '../../core/query/filter';
import type { Collection } from '../../operations/results';
import type { TaskRef, TaskView } from '../../protocol';
import type { MirroredBoard } from '../mirror';
import type { Grouping } from './grouping';
import {
  boardNode,
  findRow,
  noticeNode,
  PAGE,
  pageOf,
  rowsBesideTasks,
  rowsOfBoard,
  rowsWithin,
  taskNode,
  type TreeNode,
} from './nodes';
import { BoardsProvider } from './provider';

/** Every board in the workspace, with its tasks in groups. */
export class AllBoardsProvider extends BoardsProvider {
  grouping: Grouping = 'automatic';
  filter = '';
  private readonly limits = new Map<string, number>();
  private pinned = new Set<string>();

  showMore(parentId: string): void {
    this.limits.set(parentId, this.limitOf(parentId) + PAGE);
    void this.refresh();
  }

  /** A task's row, made part of the tree if it lies beyond its group's last page. */
  async rowOf({ board: path, key }: TaskRef): Promise<TreeNode | undefined> {
    const board = this.client.boards.get(path);
    if (!board) return undefined;
    const top = await this.taskRows(boardNode(board), board);
    const row = findRow(top, key);
    const beyond = new Set<string>();
    for (let step: TreeNode | undefined = row; step?.parent; step = step.parent) {
      const { id, parent } = step;
      const siblings = parent.kind === 'board' ? top : rowsWithin(parent);
      if (siblings.findIndex((sibling) => sibling.id === id) >= this.limitOf(parent.id)) beyond.add(id);
    }
    if ([...beyond].some((id) => !this.pinned.has(id))) {
      this.pinned = beyond;
      await this.refresh();
    }
    return row;
  }

  protected async rowsUnder(parent: TreeNode | undefined): Promise<TreeNode[]> {
    if (!parent) return this.client.boardList.map(boardNode);
    const board = this.client.boards.get(parent.board);
    if (!board) return [];
    const page = (rows: TreeNode[]): TreeNode[] => pageOf(parent, rows, this.limitOf(parent.id), this.pinned);
    if (parent.kind === 'board')
      return [...page(await this.taskRows(parent, board)), ...rowsBesideTasks(parent, board)];
    return page(parent.kind === 'archive' ? await this.shelvedRows(parent) : rowsWithin(parent));
  }

  private limitOf(parentId: string): number {
    return this.limits.get(parentId) ?? PAGE;
  }

  private async taskRows(node: TreeNode, board: MirroredBoard): Promise<TreeNode[]> {
    return rowsOfBoard(node, board, this.grouping, this.filter ? await this.matches(board) : undefined);
  }

  /** Words are looked for in bodies too, as on the command line, and only the server has those. */
  private async matches({ path, tasks }: MirroredBoard): Promise<TaskView[]> {
    const { filter } = this;
    let needsBodies = false;
    const matches = tasks.filter(
      compileFilter(filter, () => {
        needsBodies = true;
        return '';
      }),
    );
    if (!needsBodies) return matches;
    const answer = await this.client.send<Collection>({
      verb: 'list',
      input: { all: true, filter },
      board: path,
    });
    if ('error' in answer) return matches;
    const ids = new Set(answer.result.tasks.map(({ id }) => id));
    return tasks.filter(({ id }) => ids.has(id));
  }

  private async shelvedRows(parent: TreeNode): Promise<TreeNode[]> {
    const shelved = await this.client.request('plainboard/shelved', { board: parent.board });
    const rows = shelved
      .filter(compileFilter(this.filter))
      .reverse()
      .sort((a, b) => (b.finished ?? b.updated ?? 0) - (a.finished ?? a.updated ?? 0))
      .map((task, index) => ({ ...taskNode(parent, task), id: `${parent.id}\n${index} ${task.key}` }));
    return rows.length > 0 ? rows : [noticeNode(parent, this.filter ? 'No match' : 'Empty', 'blank')];
  }
}

import { EventEmitter, type Disposable, type TreeDataProvider, type TreeItem } from 'vscode';
import type { Client } from '../client';
import { coalesced, whenBoardsChange } from '../refresh';
import { itemOf } from './items';
import type { TreeNode } from './nodes';
import { boardTooltip, taskTooltip } from './tooltips';

/** What both views share: rows that follow the boards, with their looks, tooltips and menus. */
export abstract class BoardsProvider implements TreeDataProvider<TreeNode>, Disposable {
  private readonly changed = new EventEmitter<void>();
  private readonly verbs = new WeakMap<TreeNode, readonly string[]>();
  private readonly following: Disposable;
  readonly onDidChangeTreeData = this.changed.event;
  readonly refresh = (): void => this.changed.fire();

  constructor(protected readonly client: Client) {
    this.following = whenBoardsChange(client, coalesced(this.refresh));
  }

  protected abstract rowsUnder(parent: TreeNode | undefined): TreeNode[] | Promise<TreeNode[]>;

  async getChildren(parent?: TreeNode): Promise<TreeNode[]> {
    await this.client.ready();
    const rows = await this.rowsUnder(parent);
    await Promise.all(
      [...new Set(rows.map(({ board }) => board))].map((board) => this.askVerbs(board, rows)),
    );
    return rows;
  }

  getParent(node: TreeNode): TreeNode | undefined {
    return node.parent;
  }

  getTreeItem(node: TreeNode): TreeItem {
    const board = this.client.boards.get(node.board);
    return { id: node.id, ...(board ? itemOf(board, node, this.verbs.get(node)) : { label: '' }) };
  }

  resolveTreeItem(item: TreeItem, node: TreeNode): TreeItem {
    const board = this.client.boards.get(node.board);
    if (!board) return item;
    return {
      ...item,
      tooltip: node.kind === 'task' ? taskTooltip(board, node.task, node.remark) : boardTooltip(board),
    };
  }

  dispose(): void {
    this.following.dispose();
  }

  /** A menu cannot wait for the server, so each row learns beforehand which of the format's actions apply. */
  private async askVerbs(board: string, rows: readonly TreeNode[]): Promise<void> {
    if (!this.client.boards.get(board)?.view.actions.length) return;
    const own = rows.filter((row) => row.board === board);
    for (const row of own.filter(({ kind }) => kind === 'board')) {
      const actions = await this.client.request('plainboard/actions', { board });
      this.verbs.set(
        row,
        actions.map(({ verb }) => verb),
      );
    }
    const tasks = own.filter((row) => row.kind === 'task');
    if (tasks.length === 0) return;
    const verbs = await this.client.request('plainboard/applicable', {
      board,
      keys: tasks.map(({ key }) => key),
    });
    tasks.forEach((row, index) => this.verbs.set(row, verbs[index] ?? []));
  }
}

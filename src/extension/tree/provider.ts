import {
  EventEmitter,
  type Disposable,
  type MarkdownString,
  type TreeDataProvider,
  type TreeItem,
} from 'vscode';
import type { Client } from '../client';
import { coalesced, whenBoardsChange } from '../refresh';
import { itemOf } from './items';
import type { TreeNode } from './nodes';
import { ShownRows } from './shown-rows';
import { boardTooltip, taskTooltip } from './tooltips';

/** What both views share: rows that follow the boards, with their looks, tooltips and menus. */
export abstract class BoardsProvider implements TreeDataProvider<TreeNode>, Disposable {
  private readonly changed = new EventEmitter<TreeNode[] | undefined>();
  /** The editor keeps a tooltip once it has asked for it. */
  private readonly hovered = new WeakSet<TreeNode>();
  private readonly shown = new ShownRows(
    async (parent) => this.withVerbs(await this.rowsUnder(parent)),
    (row) =>
      JSON.stringify([
        { ...this.getTreeItem(row), command: null },
        this.hovered.has(row) && this.tooltipOf(row)?.value,
      ]),
  );
  private readonly following: Disposable;
  private readonly refreshSoon = coalesced(() => this.refresh(), 0);
  private refreshing: Promise<void> = Promise.resolve();
  readonly onDidChangeTreeData = this.changed.event;

  constructor(protected readonly client: Client) {
    this.following = whenBoardsChange(client, this.refreshSoon);
  }

  protected abstract rowsUnder(parent: TreeNode | undefined): TreeNode[] | Promise<TreeNode[]>;

  refresh(): Promise<void> {
    return (this.refreshing = this.refreshing.then(async () => {
      const stale: (TreeNode | undefined)[] = await this.shown.update().catch(() => [undefined]);
      const rows = stale.filter((row) => row !== undefined);
      if (stale.length > 0) this.changed.fire(rows.length === stale.length ? rows : undefined);
    }));
  }

  /** What is folded away is not kept up to date, but loaded again when it is opened. */
  collapsed(row: TreeNode): void {
    this.shown.forgetBelow(row);
    this.changed.fire([row]);
  }

  async getChildren(parent?: TreeNode): Promise<TreeNode[]> {
    await this.client.ready();
    const before = this.refreshing;
    const rows = await this.shown.load(parent);
    // A refresh that began in the meantime did not see these rows.
    if (this.refreshing !== before) this.refreshSoon();
    return rows;
  }

  getParent(row: TreeNode): TreeNode | undefined {
    return row.parent;
  }

  getTreeItem(row: TreeNode): TreeItem {
    const board = this.client.boards.get(row.board);
    return { id: row.id, ...(board ? itemOf(board, row, row.verbs) : { label: '' }) };
  }

  resolveTreeItem(item: TreeItem, row: TreeNode): TreeItem {
    this.hovered.add(row);
    this.shown.noteLook(row);
    return { ...item, tooltip: this.tooltipOf(row) };
  }

  dispose(): void {
    this.following.dispose();
  }

  private tooltipOf(row: TreeNode): MarkdownString | undefined {
    const board = this.client.boards.get(row.board);
    if (board && row.kind === 'task') return taskTooltip(board, row.task, row.remark);
    return board && row.kind === 'board' ? boardTooltip(board) : undefined;
  }

  /** A menu cannot wait for the server, so each row learns beforehand which of the format's actions apply. */
  private async withVerbs(rows: readonly TreeNode[]): Promise<TreeNode[]> {
    const verbs = new Map<TreeNode, readonly string[] | undefined>();
    for (const { path, view } of this.client.boardList) {
      const own = rows.filter(({ board }) => board === path);
      const ofBoard = view.actions.filter(({ target }) => target === 'board').map(({ verb }) => verb);
      for (const row of own) if (row.kind === 'board') verbs.set(row, ofBoard);
      const tasks = own.filter((row) => row.kind === 'task');
      if (tasks.length === 0 || ofBoard.length === view.actions.length) continue;
      const keys = tasks.map(({ key }) => key);
      const applicable = await this.client.request('plainboard/applicable', { board: path, keys });
      tasks.forEach((row, index) => verbs.set(row, applicable[index]));
    }
    return rows.map((row) => ({ ...row, verbs: verbs.get(row) }));
  }
}

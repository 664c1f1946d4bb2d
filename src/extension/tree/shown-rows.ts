import type { TreeNode } from './nodes';

/** Undefined is the top of the tree. */
type Parent = TreeNode | undefined;

/**
 * The rows that the editor has been given. While it reloads a row it cannot pass the rows below to a command,
 * and their tooltips close, so on a busy board it must be told of no more than really changed.
 */
export class ShownRows {
  private top: readonly TreeNode[] | undefined;
  private readonly below = new WeakMap<TreeNode, readonly TreeNode[]>();
  private readonly looks = new WeakMap<TreeNode, string>();

  constructor(
    private readonly rowsUnder: (parent: Parent) => Promise<TreeNode[]>,
    private readonly lookOf: (row: TreeNode) => string,
  ) {}

  async load(parent: Parent): Promise<TreeNode[]> {
    const rows = await this.rowsUnder(parent);
    for (const row of rows) this.noteLook(row);
    if (parent) this.below.set(parent, rows);
    else this.top = rows;
    return rows;
  }

  noteLook(row: TreeNode): void {
    this.looks.set(row, this.lookOf(row));
  }

  forgetBelow(row: TreeNode): void {
    this.below.delete(row);
  }

  /** Brings the rows up to date in place, and returns those that the editor must load again. */
  async update(): Promise<Parent[]> {
    const stale: Parent[] = [];
    const parents: Parent[] = [undefined];
    for (const parent of parents) {
      const shown = parent ? this.below.get(parent) : this.top;
      if (!shown) continue;
      const fresh = await this.rowsUnder(parent);
      if (fresh.length !== shown.length || fresh.some(({ id }, index) => id !== shown[index]?.id)) {
        stale.push(parent);
        continue;
      }
      shown.forEach((row, index) => {
        const before = this.looks.get(row);
        this.noteLook(Object.assign(row, fresh[index]));
        (this.looks.get(row) === before ? parents : stale).push(row);
      });
    }
    for (const row of stale) if (row) this.forgetBelow(row);
    return stale;
  }
}

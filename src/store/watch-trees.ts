import { watch, type FSWatcher } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isWithin } from '../core/files/paths';
import { watchOneFolder, type FolderListener, type WatchFolder } from './watch-paths';

/**
 * Serves all the folders below a root from one recursive watch. Windows will not rename a folder while one
 * inside it is watched, and macOS starts its event stream afresh for each folder added. Linux has neither
 * fault, and no recursive watch of its own.
 */
export class TreeWatches {
  private readonly trees = new Map<string, FSWatcher>();
  private readonly listeners = new Map<string, FolderListener>();

  readonly watchFolder: WatchFolder = (folder, listener) => {
    if (![...this.trees.keys()].some((root) => folder !== root && isWithin(folder, root)))
      return watchOneFolder(folder, listener);
    this.listeners.set(folder, listener);
    return { close: () => this.listeners.delete(folder), on: () => {} };
  };

  add(root: string): void {
    if (this.trees.has(root)) return;
    try {
      const tree = watch(root, { recursive: true, persistent: false }, (event, name) =>
        name === null ? this.doubt(root) : this.route(event, join(root, name)),
      );
      this.trees.set(
        root,
        tree.on('error', () => this.remove(root)),
      );
    } catch {
      // Its folders are then watched one by one, which reports any fault that matters.
    }
  }

  remove(root: string): void {
    this.trees.get(root)?.close();
    this.trees.delete(root);
    this.doubt(root);
  }

  private route(event: string, path: string): void {
    this.listeners.get(dirname(path))?.(event, basename(path));
    if (event === 'rename') this.listeners.get(path)?.(event, null);
  }

  private doubt(root: string): void {
    for (const [folder, listener] of this.listeners) if (isWithin(folder, root)) listener('rename', null);
  }
}

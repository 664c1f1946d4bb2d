import { Disposable, window, workspace } from 'vscode';
import { formats } from '../formats/registry';
import { boardsBelow, projectAround } from '../operations/discovery';
import { DiskFiles } from '../store/disk-files';
import { nodeHost } from '../store/node-host';
import { localFolders } from './paths';

const LOOK_EVERY_MS = 2000;

/** Whether the workspace has a board, found without starting the language server. */
export function hasBoard(thorough = true): boolean {
  return localFolders().some(({ fsPath }) => {
    const host = nodeHost(new DiskFiles(), fsPath);
    if (boardsBelow(formats, host.cwd, host, { depth: 0 }).length > 0) return true;
    return (
      thorough &&
      (projectAround(formats, host.cwd, host).boards.length > 0 ||
        boardsBelow(formats, host.cwd, host, { nestedCheckouts: true }).length > 0)
    );
  });
}

/**
 * The editor's watcher misses files in new nested folders, so the top of each folder is also polled.
 * The search below it, which costs more, runs only after something has happened.
 */
export function whenBoardAppears(listener: () => void): Disposable {
  let stirred = false;
  const stir = (): void => void (stirred = true);
  const timer = setInterval(() => {
    const found = hasBoard(stirred);
    stirred = false;
    if (!found) return;
    watching.dispose();
    listener();
  }, LOOK_EVERY_MS);
  const watcher = workspace.createFileSystemWatcher('**', false, true, true);
  const watching = Disposable.from(
    { dispose: () => clearInterval(timer) },
    watcher,
    watcher.onDidCreate(stir),
    workspace.onDidSaveTextDocument(stir),
    workspace.onDidChangeWorkspaceFolders(stir),
    window.onDidChangeActiveTextEditor(stir),
    window.onDidChangeWindowState(stir),
  );
  return watching;
}

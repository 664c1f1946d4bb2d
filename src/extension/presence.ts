import { dirname } from 'node:path';
import { Disposable, window, workspace } from 'vscode';
import { searchAroundFile, searchFolder } from '../../server/workspace/search';
import type { Host } from '../core/model/host';
import { orRefusal } from '../core/model/errors';
import { formats } from '../formats/registry';
import { DiskFiles } from '../store/disk-files';
import { nodeHost } from '../store/node-host';
import { isBoardFileType } from './connection';
import { localFolders, pathOf } from './paths';

const LOOK_EVERY_MS = 2000;

const hostAt = (folder: string): Host => nodeHost(new DiskFiles(), folder);
const folderHosts = (): Host[] => localFolders().map(({ fsPath }) => hostAt(fsPath));

/** Whether the language server would find a board, or have a reason to give for finding none. */
export function hasBoard(): boolean {
  const files = window.visibleTextEditors.filter(({ document }) => isBoardFileType(document));
  const searches = [
    ...folderHosts().map((host) => searchFolder(formats, host)),
    ...files
      .map(({ document }) => pathOf(document.uri))
      .map((file) => searchAroundFile(formats, file, hostAt(dirname(file)))),
  ];
  return searches.some(({ boards, refusals }) => boards.length + refusals.length > 0);
}

const hasBoardAtTop = (): boolean =>
  folderHosts().some((host) =>
    formats.some((format) => orRefusal(() => format.locate(host.cwd, host).length) !== 0),
  );

/**
 * The editor's watcher misses files in new nested folders, so the top of each folder is also polled.
 * The search below it, which costs more, runs only after something has happened.
 */
export function whenBoardAppears(listener: () => void): Disposable {
  let stirred = false;
  const stir = (): void => void (stirred = true);
  const timer = setInterval(() => {
    const found = stirred ? hasBoard() : hasBoardAtTop();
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

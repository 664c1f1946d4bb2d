import { dirname } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { Disposable, window, workspace, type ExtensionContext, type TextDocument } from 'vscode';
import { isPromising, isWorthSearching, searchAroundFile } from '../../server/workspace/search';
import { orRefusal } from '../core/model/errors';
import type { Files, FolderEntry } from '../core/model/files';
import { formats } from '../formats/registry';
import { DiskFiles } from '../store/disk-files';
import { nodeHost } from '../store/node-host';
import { WatchedFiles } from '../store/watched-files';
import { isBoardFileType } from './connection';
import { localFolders, pathOf } from './paths';
import { coalesced } from './refresh';

/** The editor reports only the top of a new tree of folders, which needs a moment to fill. */
const SEARCH_AFTER_MS = 2000;

const GLIMPSE_MS = 15;
const LARGE_FOLDER_BYTES = 256 * 1024;

const hasBoardAtTop = (files: Files): boolean =>
  localFolders()
    .map(({ fsPath }) => nodeHost(files, fsPath))
    .some((host) => formats.some((format) => orRefusal(() => format.locate(host.cwd, host).length) !== 0));

function isOnBoard(document: TextDocument): boolean {
  if (!isBoardFileType(document)) return false;
  const file = pathOf(document.uri);
  return isPromising(searchAroundFile(formats, file, nodeHost(new DiskFiles(), dirname(file))));
}

/** The disk as far as it can be seen without holding up other extensions. */
class GlimpsedFiles extends DiskFiles {
  private readonly deadline = performance.now() + GLIMPSE_MS;

  override list(folder: string): readonly FolderEntry[] {
    const isAffordable =
      performance.now() < this.deadline && (this.stat(folder)?.size ?? 0) < LARGE_FOLDER_BYTES;
    return isAffordable || this.hasListed(folder) ? super.list(folder) : [];
  }
}

/** Most boards are near the top, and starting a thread to find them takes far longer than looking. */
const hasBoardInSight = (folder: string): boolean =>
  isWorthSearching(formats, nodeHost(new GlimpsedFiles(), folder));

function hasBoardBelow(context: ExtensionContext): Promise<boolean> {
  const workerData = localFolders().map(pathOf);
  if (workerData.length === 0) return Promise.resolve(false);
  const worker = new Worker(context.asAbsolutePath('dist/search-worker.js'), { workerData });
  // After a fault, the server's own search will say what is wrong.
  return new Promise((resolve) => worker.once('message', resolve).once('error', () => resolve(true)));
}

/** Whether the language server would find a board, or have a reason to give for finding none. */
export async function hasBoard(context: ExtensionContext): Promise<boolean> {
  // Activation has held the host for long enough.
  await nextTurn();
  if (localFolders().map(pathOf).some(hasBoardInSight)) return true;
  return window.visibleTextEditors.some(({ document }) => isOnBoard(document)) || hasBoardBelow(context);
}

/** Calls back once. Nothing runs until something happens. */
export function whenBoardAppears(context: ExtensionContext, listener: () => void): Disposable {
  let isWatching = true;
  const settle = (isFound: boolean): void => {
    if (!isFound || !isWatching) return;
    watching.dispose();
    listener();
  };
  const top: WatchedFiles = new WatchedFiles(() => settle(hasBoardAtTop(top)));
  const search = coalesced(
    async () => isWatching && settle(hasBoardAtTop(top) || (await hasBoardBelow(context))),
    SEARCH_AFTER_MS,
  );
  const watcher = workspace.createFileSystemWatcher('**', false, true, true);
  const watching = Disposable.from(
    { dispose: () => ((isWatching = false), top.close()) },
    watcher,
    watcher.onDidCreate(search),
    workspace.onDidChangeWorkspaceFolders(search),
    workspace.onDidSaveTextDocument((document) => settle(isOnBoard(document))),
    window.onDidChangeActiveTextEditor((editor) => editor && settle(isOnBoard(editor.document))),
  );
  settle(hasBoardAtTop(top));
  return watching;
}

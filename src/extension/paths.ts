import { join, relative } from 'node:path';
import { Uri, workspace } from 'vscode';
import { isWithin } from '../core/files/paths';
import { realPath } from '../store/disk-files';

// The server knows files by their real paths. The editor knows them by the way in which a folder was opened.

export const pathOf = (uri: Uri): string => realPath(uri.fsPath);

export const localFolders = (): Uri[] =>
  (workspace.workspaceFolders ?? []).map(({ uri }) => uri).filter(({ scheme }) => scheme === 'file');

export function uriOf(path: string): Uri {
  for (const folder of localFolders()) {
    const real = pathOf(folder);
    if (isWithin(path, real)) return Uri.file(join(folder.fsPath, relative(real, path)));
  }
  return Uri.file(path);
}

export const shortPath = (path: string): string => workspace.asRelativePath(uriOf(path));

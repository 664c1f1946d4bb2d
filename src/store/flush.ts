import * as fs from 'node:fs';
import { join } from 'node:path';
import { unless } from './system-errors';

export function withFile<T>(path: string, flags: string, use: (descriptor: number) => T): T {
  const descriptor = fs.openSync(path, flags);
  try {
    return use(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Windows and some file systems flush no folder, and another writer may have moved this one. */
const CANNOT_FLUSH = ['EPERM', 'EISDIR', 'EINVAL', 'ENOTSUP', 'EBADF', 'EACCES', 'ENOENT'];

function flush(path: string, flags: string): void {
  unless(CANNOT_FLUSH, () => withFile(path, flags, (descriptor) => fs.fsyncSync(descriptor)));
}

/** Makes the names in a folder outlast a power cut. */
export const flushFolder = (folder: string): void => flush(folder, 'r');

/** A file, or a folder with all that it holds. */
export function flushTree(path: string, entry: fs.Stats | fs.Dirent = fs.lstatSync(path)): void {
  // Windows flushes only what is open for writing.
  if (entry.isFile()) flush(path, process.platform === 'win32' ? 'r+' : 'r');
  if (!entry.isDirectory()) return;
  for (const child of fs.readdirSync(path, { withFileTypes: true })) flushTree(join(path, child.name), child);
  flushFolder(path);
}

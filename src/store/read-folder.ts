import { lstatSync, readdirSync, type Dirent, type Stats } from 'node:fs';
import { sep } from 'node:path';
import { byName } from '../core/files/paths';
import { UnreadableFile, type FolderEntry, type Namesake } from '../core/model/files';
import { plainText } from './read-text';
import { isAbsent, systemReason } from './system-errors';

export type Listing = readonly FolderEntry[] | UnreadableFile;

function kindOf(entry: Dirent | Stats): FolderEntry['kind'] {
  if (entry.isFile()) return 'file';
  if (entry.isDirectory()) return 'folder';
  return entry.isSymbolicLink() ? 'link' : 'other';
}

const UNLESS_ABSENT = { throwIfNoEntry: false };

export function kindAt(path: string): FolderEntry['kind'] | undefined {
  try {
    const stats = lstatSync(path, UNLESS_ABSENT);
    return stats && kindOf(stats);
  } catch {
    // A folder that we may not enter holds nothing that we could use.
    return undefined;
  }
}

export function readFolder(folder: string): Listing {
  const prefix = folder.endsWith(sep) ? folder : folder + sep;
  try {
    return readdirSync(folder, { withFileTypes: true })
      .map((entry) => ({ name: entry.name, path: prefix + entry.name, kind: kindOf(entry) }))
      .sort(byName);
  } catch (error) {
    return isAbsent(error) ? [] : new UnreadableFile(folder, 'malformed', systemReason(error));
  }
}

const NO_NAMESAKES: readonly Namesake[] = [];

/** See `Files.namesakes`. */
export function readNamesakes(file: string, branch: string): readonly Namesake[] | undefined {
  const cut = file.lastIndexOf(sep);
  const folder = file.slice(0, cut + 1) + branch;
  if (kindAt(folder) !== 'folder') return NO_NAMESAKES;
  const listing = readFolder(folder);
  if (listing instanceof UnreadableFile) return undefined;
  const namesakes: Namesake[] = [];
  for (const { name, path, kind } of listing) {
    if (kind !== 'folder') continue;
    const text = plainText(path + file.slice(cut));
    if (text === undefined) return undefined;
    namesakes.push([name, text]);
  }
  return namesakes;
}

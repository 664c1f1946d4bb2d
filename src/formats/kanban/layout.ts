import { extname, join } from 'node:path';
import type { Lock } from '../../core/model/change';
import { UnreadableFile, type Files, type FolderEntry } from '../../core/model/files';
import type { Host } from '../../core/model/host';
import { foldText } from '../../core/query/filter';

export const FORMAT = 'kanban';
export const SUFFIX = '.lanework';
export const BOARD_SUFFIX = /\.(?:lanework|kanban)$/;
export const INDEX = 'index.md';
export const TRASH = '.trash';
export const DRAFT = '.draft';
export const ATTACHMENTS = 'attachments';
export const COMMENTS = 'comments';
export const RELATIONS = 'relations';

/** Every writer of this format names its temporary files so, and every reader skips them. */
export const TEMPORARY_MARK = 'lanework-';
export const isTemporary = (name: string): boolean => /^\..*\.lanework-/.test(name);

const IDENTITY = /^[\da-f]{8}-[\da-f]{4}-[\da-f]{4}-[\da-f]{4}-[\da-f]{12}$/i;

/** By shape alone: any case, and any version of UUID. */
export const isIdentity = (name: string): boolean => IDENTITY.test(name);
export const isItemFolder = ({ kind, name }: FolderEntry): boolean => kind === 'folder' && isIdentity(name);

/** A lowercase version 4 UUID. */
export const mintId = (host: Host): string =>
  'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'.replace(/[xy]/g, (place) =>
    Math.floor(place === 'x' ? host.random() * 16 : 8 + host.random() * 4).toString(16),
  );

export const boardLock = (board: string): Lock => ({
  path: join(board, `.plainboard.${TEMPORARY_MARK}lock`),
  protocol: 'folder',
  guards: 'everything',
});

export const NO_ENTRIES: readonly FolderEntry[] = [];

/** Empty for a folder that cannot be listed. */
export function entriesOf(files: Files, folder: string): readonly FolderEntry[] {
  try {
    return files.list(folder);
  } catch (error) {
    if (error instanceof UnreadableFile) return NO_ENTRIES;
    throw error;
  }
}

/** What a named child holds, if it is a real folder. A link is never followed. */
export function entriesBelow(
  files: Files,
  entries: readonly FolderEntry[],
  name: string,
): readonly FolderEntry[] {
  for (const entry of entries)
    if (entry.name === name && entry.kind === 'folder') return entriesOf(files, entry.path);
  return NO_ENTRIES;
}

/** `shot.png`, or else `shot 2.png` and so on. Names that differ only in case, or in how accents are composed, clash on some disks. */
export function freeName(name: string, taken: readonly { readonly name: string }[]): string {
  const names = new Set(taken.map((other) => foldText(other.name)));
  const extension = extname(name);
  const stem = name.slice(0, name.length - extension.length);
  let free = name;
  for (let count = 2; names.has(foldText(free)); count++) free = `${stem} ${count}${extension}`;
  return free;
}

export const compareText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

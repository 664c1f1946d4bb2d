import { sep } from 'node:path';
import { UnreadableFile, type Files, type FolderEntry } from '../../core/model/files';
import { parseIndex, readIndex, unreadableIndex, type IndexFile } from './index-file';
import { entriesBelow, entriesOf, INDEX, isItemFolder, NO_ENTRIES } from './layout';

/** A folder with an `index.md`. Listing it costs as much as reading that, so it waits until it is needed. */
export class Node {
  /** A card's, once read. */
  relations: readonly Node[] | undefined = undefined;

  constructor(
    private readonly files: Files,
    /** The folder's name in lowercase. */
    readonly id: string,
    readonly folder: string,
    readonly index: IndexFile,
    /** Its entries, once listed. */
    public listing?: readonly FolderEntry[],
  ) {}

  get entries(): readonly FolderEntry[] {
    return (this.listing ??= entriesOf(this.files, this.folder));
  }

  /** What a child folder holds. */
  below(name: string, files = this.files): readonly FolderEntry[] {
    if (this.listing || !files.kindOf) return entriesBelow(files, this.entries, name);
    const path = this.folder + sep + name;
    return files.kindOf(path) === 'folder' ? entriesOf(files, path) : NO_ENTRIES;
  }
}

function indexWithoutListing(files: Files, folder: string): IndexFile | undefined {
  try {
    const index = files.parsed(folder + sep + INDEX, parseIndex);
    return index?.isLink ? undefined : index;
  } catch (error) {
    // Only the listing can say whether that is a file at all.
    if (error instanceof UnreadableFile) return undefined;
    throw error;
  }
}

/** Reads a folder that may be a node. One that cannot be listed gets an index that says so. */
export function readNode(files: Files, { name, path }: FolderEntry): Node | undefined {
  const id = name.toLowerCase();
  const known = indexWithoutListing(files, path);
  if (known) return new Node(files, id, path, known);
  try {
    const entries = files.list(path);
    const index = readIndex(files, entries);
    return index && new Node(files, id, path, index, entries);
  } catch (error) {
    if (!(error instanceof UnreadableFile)) throw error;
    return new Node(files, id, path, unreadableIndex(error));
  }
}

export function readNodes(files: Files, entries: readonly FolderEntry[]): Node[] {
  const nodes: Node[] = [];
  for (const entry of entries) {
    const node = isItemFolder(entry) && readNode(files, entry);
    if (node) nodes.push(node);
  }
  return nodes;
}

export const titleOf = ({ index }: Node): string => index.title ?? 'Untitled';

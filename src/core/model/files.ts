import { BoardError } from './errors';

/** A file that exists but cannot be had as text. Readers report it and carry on. */
export class UnreadableFile extends BoardError {
  constructor(
    readonly file: string,
    readonly kind: 'malformed' | 'too-large',
    readonly reason: string,
  ) {
    super('CONFLICT', `${file}: ${reason}`, { file });
  }
}

export interface TextFile {
  readonly path: string;
  /** Without the byte-order mark, as editors show it, so that offsets agree with theirs. */
  readonly text: string;
  readonly bom: boolean;
}

export interface FolderEntry {
  readonly name: string;
  readonly path: string;
  readonly kind: 'file' | 'folder' | 'link' | 'other';
}

export interface FileStat {
  readonly kind: 'file' | 'folder' | 'other';
  readonly size: number;
  readonly modifiedNs: bigint;
  readonly createdMs: number;
}

/**
 * Depends on the file alone, because the result is kept until the file changes. Its identity is the
 * cache key, so declare it once. `previous` is its result for an earlier text, to reuse parts of.
 */
export type Parser<T> = (file: TextFile, previous: T | undefined) => T;

/** All that pure code can see of the disk. Paths are absolute. An absent file is `undefined`. */
export interface Files {
  /** @throws UnreadableFile */
  read(path: string): TextFile | undefined;
  /** @throws UnreadableFile */
  parsed<T>(path: string, parser: Parser<T>): T | undefined;
  /** Sorted by name; empty when absent. The same array until the folder changes. @throws UnreadableFile */
  list(folder: string): readonly FolderEntry[];
  /** Follows links. */
  stat(path: string): FileStat | undefined;
  /** Resolves the links in as much of the path as exists. */
  realPath(path: string): string;
}

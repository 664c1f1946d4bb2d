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

/** Keeps what could be decoded, for formats in which a bad line must not cost the whole file. */
export class NotUtf8 extends UnreadableFile {
  constructor(readonly salvaged: TextFile) {
    super(salvaged.path, 'malformed', 'it is not UTF-8 text (UTF-16 or Latin-1, perhaps); save it as UTF-8');
  }
}

export interface TextFile {
  readonly path: string;
  /** Without the byte-order mark, as editors show it, so that offsets agree with theirs. */
  readonly text: string;
  readonly bom: boolean;
  /** The path itself is a link, which was followed. */
  readonly isLink?: boolean;
  /** Only in what a `NotUtf8` salvaged: the lines, from 1, that did not decode. */
  readonly invalidLines?: ReadonlySet<number>;
}

export interface FolderEntry {
  readonly name: string;
  readonly path: string;
  readonly kind: 'file' | 'folder' | 'link' | 'other';
}

export type Namesake = readonly [folder: string, text: string];

export interface Reading {
  /** In the order in which they will be read. */
  readonly files: readonly string[];
  /** Afterwards, the namesakes of the files within these folders will be asked for. */
  readonly namesakes?: { readonly branch: string; readonly within: readonly string[] };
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
  /** What a listing of its folder would say, for less. Absent where that would be no saving. */
  readonly kindOf?: (path: string) => FolderEntry['kind'] | undefined;
  /**
   * For `a/index.md`, each `a/<branch>/<name>/index.md`, by name and through no link. Nothing is kept, so this is
   * for files that are only looked at. It gives nothing if one is not plain text, and is absent where files are watched.
   */
  readonly namesakes?: (file: string, branch: string) => readonly Namesake[] | undefined;
  /** Says that about so many files will now be read, so that another thread can begin. */
  expect?(count: number, reading: () => Reading): void;
  /** The bytes of a file on the disk that need not be text. They are not kept. @throws UnreadableFile */
  base64?(path: string): string;
  /** Follows links. */
  stat(path: string): FileStat | undefined;
  /** Resolves the links in as much of the path as exists. */
  realPath(path: string): string;
}

/** Like `Files.parsed`, but a file that is not UTF-8 is parsed as far as it could be decoded. */
export function parsedOrSalvaged<T>(files: Files, path: string, parser: Parser<T>): T | undefined {
  try {
    return files.parsed(path, parser);
  } catch (error) {
    if (error instanceof NotUtf8) return parser(error.salvaged, undefined);
    throw error;
  }
}

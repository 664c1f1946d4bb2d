import { readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { ParseCache } from '../core/files/parse-cache';
import {
  NotUtf8,
  UnreadableFile,
  type FileStat,
  type Files,
  type FolderEntry,
  type Parser,
  type TextFile,
} from '../core/model/files';
import { kindAt, readFolder, readNamesakes, type Listing } from './read-folder';
import { readText } from './read-text';
import { isAbsent, systemReason, unless } from './system-errors';

export type Content = TextFile | UnreadableFile | undefined;

class CachedFile extends ParseCache {
  constructor(public content: Content) {
    super();
  }
}

function sameContent(a: Content, b: Content): boolean {
  if (!a || !b) return a === b;
  if (a instanceof NotUtf8 && b instanceof NotUtf8) return sameContent(a.salvaged, b.salvaged);
  if (a instanceof UnreadableFile || b instanceof UnreadableFile) {
    return a instanceof UnreadableFile && b instanceof UnreadableFile && a.reason === b.reason;
  }
  return a.text === b.text && a.bom === b.bom;
}

function sameListing(a: Listing, b: Listing): boolean {
  if (a instanceof UnreadableFile || b instanceof UnreadableFile) {
    return a instanceof UnreadableFile && b instanceof UnreadableFile;
  }
  return a.length === b.length && a.every(({ name, kind }, i) => name === b[i]?.name && kind === b[i].kind);
}

export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (dirname(path) === path) return path;
    const folder = realPath(dirname(path));
    let target: string | undefined;
    // Writing to a dangling link creates its target.
    if (isAbsent(error)) unless(['ENOENT', 'ENOTDIR', 'EINVAL'], () => (target = readlinkSync(path)));
    const next = target === undefined ? undefined : resolve(folder, target);
    return next === undefined || next === path ? join(folder, basename(path)) : realPath(next);
  }
}

function readable<T>(found: T | UnreadableFile): T {
  if (found instanceof UnreadableFile) throw found;
  return found;
}

/** `link` follows a `read` that found no plain file. Asking first would cost as much as the reading. */
export type Use = 'read' | 'list' | 'stat' | 'link';

/** Is told of each path before it is looked at, so that it can watch for changes from then on. */
export type DiskObserver = (path: string, use: Use) => void;

/** The disk, with each file read and parsed once until `refresh` finds that it changed. */
export class DiskFiles implements Files {
  /** Grows whenever `refresh` finds a change, whoever asked it to look. */
  generation = 0;
  private readonly files = new Map<string, CachedFile>();
  private readonly folders = new Map<string, Listing>();

  readonly kindOf: Files['kindOf'];
  readonly namesakes: Files['namesakes'];

  constructor(private readonly observe?: DiskObserver) {
    // A watched cache reads a board many times over, and keeps its listings.
    this.kindOf = observe ? undefined : kindAt;
    this.namesakes = observe ? undefined : readNamesakes;
  }

  read(path: string): TextFile | undefined {
    return readable(this.cached(path).content);
  }

  parsed<T>(path: string, parser: Parser<T>): T | undefined {
    const file = this.cached(path);
    if (file.content instanceof UnreadableFile) throw file.content;
    return file.content && file.parse(file.content, parser);
  }

  list(folder: string): readonly FolderEntry[] {
    let listing = this.folders.get(folder);
    if (!listing) {
      this.observe?.(folder, 'list');
      this.folders.set(folder, (listing = readFolder(folder)));
    }
    return readable(listing);
  }

  base64(path: string): string {
    try {
      return readFileSync(path, 'base64');
    } catch (error) {
      throw new UnreadableFile(path, 'malformed', systemReason(error));
    }
  }

  stat(path: string): FileStat | undefined {
    this.observe?.(path, 'stat');
    try {
      const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
      if (!stats) return undefined;
      const kind = stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : 'other';
      return {
        kind,
        size: Number(stats.size),
        modifiedNs: stats.mtimeNs,
        createdMs: Number(stats.birthtimeMs),
      };
    } catch {
      // A link loop or a folder that we may not enter: nothing that we could use is there.
      return undefined;
    }
  }

  realPath(path: string): string {
    return realPath(path);
  }

  listed(): string[] {
    return [...this.folders.keys()];
  }

  hasRead(file: string): boolean {
    return this.files.has(file);
  }

  hasListed(folder: string): boolean {
    return this.folders.has(folder);
  }

  /** Every file and folder read so far, or those at or below `within`. */
  known(within?: string): string[] {
    if (within === undefined) return [...this.folders.keys(), ...this.files.keys()];
    const prefix = within.endsWith(sep) ? within : within + sep;
    const found: string[] = [];
    // Siblings differ at the end, so testing there first rules out nearly every path at once.
    const last = within.length - 1;
    for (const paths of [this.folders.keys(), this.files.keys()])
      for (const path of paths)
        if (path[last] === within[last] && (path === within || path.startsWith(prefix))) found.push(path);
    return found;
  }

  /** Reads again those of the paths that were read before, and returns the ones that changed. */
  refresh(paths: Iterable<string>): string[] {
    const changed: string[] = [];
    for (const path of paths) {
      const listing = this.folders.get(path);
      const relisted = listing && readFolder(path);
      if (listing && relisted && !sameListing(listing, relisted)) {
        this.folders.set(path, relisted);
        changed.push(path);
      }
      const file = this.files.get(path);
      const content = file && readText(path);
      if (file && !sameContent(file.content, content)) {
        if (content) file.content = content;
        else this.files.delete(path);
        changed.push(path);
      }
    }
    if (changed.length > 0) this.generation++;
    return changed;
  }

  forgetAll(): void {
    this.files.clear();
    this.folders.clear();
    this.generation++;
  }

  protected load(path: string): Content {
    this.observe?.(path, 'read');
    const content = readText(path);
    if (!this.observe || (content && !(content instanceof UnreadableFile) && !content.isLink)) return content;
    this.observe(path, 'link');
    return readText(path);
  }

  private cached(path: string): CachedFile {
    let file = this.files.get(path);
    if (!file) this.files.set(path, (file = new CachedFile(this.load(path))));
    return file;
  }
}

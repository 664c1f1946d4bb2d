import { dirname } from 'node:path';
import type { TextDocumentContentChangeEvent, TextDocumentItem } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { OverlayFiles } from '../../src/core/files/overlay';
import { ancestors } from '../../src/core/files/paths';
import { BoardError, orRefusal } from '../../src/core/model/errors';
import type { TextFile } from '../../src/core/model/files';
import type { DiskFiles } from '../../src/store/disk-files';
import { linesIn, type Lines } from './lines';

export interface OpenFile {
  readonly path: string;
  readonly document: TextDocument;
  lines: Lines;
  /** Its text stands in for the file's. One that matched the disk gives way when the disk changes. */
  isLaidOver: boolean;
  /** The saved file that it was last found equal to, since comparing megabytes takes a while. */
  equals?: TextFile;
  /** The offset at which the person last typed, or that the editor last asked about. */
  attention?: number;
}

/** Most editors hide a byte-order mark, as the model does, but some send it. */
function linesOfDocument(document: TextDocument): Lines {
  const text = document.getText();
  const mark = text.startsWith('\ufeff') ? 1 : 0;
  return {
    text: text.slice(mark),
    position: (offset) => document.positionAt(offset + mark),
    offset: (position) => Math.max(0, document.offsetAt(position) - mark),
  };
}

/** Editors even out line endings, and may add a last one, without anybody having typed. */
const asTyped = (text: string): string => text.replace(/\r\n?/g, '\n').replace(/\n$/, '');

/** The files that are open in the editor, laid over the disk where they differ from it. */
export class Buffers {
  readonly files: OverlayFiles;
  private readonly byUri = new Map<string, OpenFile>();
  private readonly byPath = new Map<string, OpenFile>();

  constructor(
    private readonly disk: DiskFiles,
    private readonly onChanged: (paths: readonly string[]) => void,
  ) {
    this.files = new OverlayFiles(disk, Date.now);
  }

  at(path: string): OpenFile | undefined {
    return this.byPath.get(path);
  }

  named(uri: string): OpenFile | undefined {
    return this.byUri.get(uri);
  }

  open(path: string, { uri, languageId, version, text }: TextDocumentItem): void {
    this.close(uri);
    const document = TextDocument.create(uri, languageId, version, text);
    const buffer = { path, document, lines: linesOfDocument(document), isLaidOver: false };
    this.byUri.set(uri, buffer);
    this.show(buffer);
  }

  edit(uri: string, changes: TextDocumentContentChangeEvent[], version: number): void {
    const buffer = this.byUri.get(uri);
    if (!buffer) return;
    buffer.lines = linesOfDocument(TextDocument.update(buffer.document, changes, version));
    buffer.equals = undefined;
    const [change] = changes;
    if (change && 'range' in change) buffer.attention = buffer.lines.offset(change.range.start);
    this.show(buffer);
  }

  close(uri: string): void {
    const buffer = this.byUri.get(uri);
    this.byUri.delete(uri);
    if (!buffer || this.byPath.get(buffer.path) !== buffer) return;
    this.byPath.delete(buffer.path);
    this.lift(buffer);
    // One file may be open twice, through a link.
    const twin = [...this.byUri.values()].find(({ path }) => path === buffer.path);
    if (twin?.isLaidOver) this.show(twin);
    else if (twin) this.byPath.set(twin.path, twin);
  }

  /** Lets the disk show again wherever a save has made it equal to the buffer. */
  diskChanged(paths: readonly string[]): void {
    for (const path of paths) {
      const buffer = this.byPath.get(path);
      if (buffer?.isLaidOver && this.isAsSaved(buffer)) this.lift(buffer);
    }
    // A buffer with no file needs the folders above it made up, and more of those may have gone.
    const homeless = [...this.byPath.values()].filter(
      ({ path, isLaidOver }) => isLaidOver && !this.saved(path),
    );
    for (const { path } of homeless) this.files.revert(path);
    for (const { path, lines } of homeless) this.files.setText(path, lines.text);
  }

  /** The file as boards are read from it. */
  lines(path: string): Lines {
    const buffer = this.byPath.get(path);
    return buffer && !this.isBehind(path) ? buffer.lines : linesIn(this.files, path);
  }

  /** Cheaper than `lines`, for looking through many files. */
  text(path: string): string {
    const file = orRefusal(() => this.files.read(path));
    return file instanceof BoardError ? this.lines(path).text : (file?.text ?? '');
  }

  paths(): string[] {
    return [...this.byPath.keys()];
  }

  /** The file changed on disk, and the editor has yet to load it again. No edit may be aimed at it. */
  isBehind(path: string): boolean {
    const buffer = this.byPath.get(path);
    return buffer !== undefined && !buffer.isLaidOver && !this.isAsSaved(buffer);
  }

  isUnsaved(path: string): boolean {
    const buffer = this.byPath.get(path);
    return (
      buffer?.isLaidOver === true && asTyped(buffer.lines.text) !== asTyped(this.saved(path)?.text ?? '')
    );
  }

  private saved(path: string): TextFile | undefined {
    const file = orRefusal(() => this.disk.read(path));
    return file instanceof BoardError ? undefined : file;
  }

  private isAsSaved(buffer: OpenFile): boolean {
    const saved = this.saved(buffer.path);
    if (saved !== buffer.equals) buffer.equals = saved?.text === buffer.lines.text ? saved : undefined;
    return buffer.equals !== undefined;
  }

  private show(buffer: OpenFile): void {
    const { path, lines } = buffer;
    const twin = this.byPath.get(path);
    this.byPath.set(path, buffer);
    // The editor may have seen a change on disk before we did.
    if (!buffer.isLaidOver) this.disk.refresh([path]);
    const saved = orRefusal(() => this.disk.read(path));
    // The editor can decode more than the formats allow, and what it shows must not hide that finding.
    const isUnreadable = saved instanceof BoardError;
    if (isUnreadable || this.isAsSaved(buffer)) {
      if (twin) this.lift(twin);
      return this.lift(buffer);
    }
    const isNew = !buffer.isLaidOver;
    buffer.isLaidOver = true;
    this.files.setText(path, lines.text, saved?.bom);
    this.onChanged(isNew ? this.affectedBy(path) : [path]);
  }

  private lift(buffer: OpenFile): void {
    if (!buffer.isLaidOver) return;
    buffer.isLaidOver = false;
    this.files.revert(buffer.path);
    this.onChanged(this.affectedBy(buffer.path));
  }

  /** A buffer with no file behind it also shows in the listings above it. */
  private affectedBy(path: string): string[] {
    return this.saved(path) ? [path] : [path, ...ancestors(dirname(path))];
  }
}

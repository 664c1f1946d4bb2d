import { basename, dirname } from 'node:path';
import { differOnlyInCase, type Change } from '../model/change';
import { BoardError, conflict, orRefusal } from '../model/errors';
import {
  NotUtf8,
  type FileStat,
  type Files,
  type FolderEntry,
  type Parser,
  type TextFile,
} from '../model/files';
import type { Host } from '../model/host';
import { applyEdits } from '../text/edits';
import { lineEndingOf } from '../text/lines';
import { ParseCache } from './parse-cache';
import { ancestors, byName } from './paths';

type Override =
  | {
      readonly kind: 'text';
      readonly file: TextFile;
      readonly parses: ParseCache;
      readonly writtenMs: number;
    }
  /** A file that was moved or copied here, and need not be text. */
  | { readonly kind: 'alias'; readonly source: string }
  | { readonly kind: 'folder' }
  | { readonly kind: 'gone' };

/** A write is tried twice before it is made, and its file may be large. */
const editedTexts = new WeakMap<Change, { readonly old: TextFile; readonly text: string }>();

/** Files as they would be with unsaved buffers or planned changes laid over them. */
export class OverlayFiles implements Files {
  private readonly overrides = new Map<string, Override>();
  private readonly children = new Map<string, Set<string>>();
  private readonly listings = new Map<
    string,
    { base: readonly FolderEntry[]; merged: readonly FolderEntry[] }
  >();

  readonly kindOf: Files['kindOf'];

  constructor(
    private readonly base: Files,
    private readonly now: () => number,
  ) {
    const listed = (path: string): FolderEntry | undefined =>
      this.list(dirname(path)).find((entry) => entry.path === path);
    this.kindOf =
      base.kindOf && ((path) => (this.overrides.has(path) ? listed(path)?.kind : base.kindOf?.(path)));
  }

  read(path: string): TextFile | undefined {
    const override = this.overrides.get(path);
    if (!override) return this.base.read(path);
    if (override.kind === 'text' && override.file.invalidLines) throw new NotUtf8(override.file);
    if (override.kind === 'text') return override.file;
    const source = override.kind === 'alias' ? this.base.read(override.source) : undefined;
    return source && { ...source, path };
  }

  parsed<T>(path: string, parser: Parser<T>): T | undefined {
    const override = this.overrides.get(path);
    if (!override) return this.base.parsed(path, parser);
    const file = this.read(path);
    if (!file || override.kind !== 'text') return file && parser(file, undefined);
    return override.parses.parse(file, parser, () => {
      const previous = orRefusal(() => this.base.parsed(path, parser));
      return previous instanceof BoardError ? undefined : previous;
    });
  }

  list(folder: string): readonly FolderEntry[] {
    const base = this.base.list(folder);
    const children = this.children.get(folder);
    if (!children) return base;
    const known = this.listings.get(folder);
    if (known?.base === base) return known.merged;
    const isGone = (path: string): boolean => this.overrides.get(path)?.kind === 'gone';
    const unlisted = new Set(children);
    // A folder may have taken the name of a file that was moved aside.
    const isReplaced = ({ path, kind }: FolderEntry): boolean =>
      kind !== 'folder' && this.overrides.get(path)?.kind === 'folder';
    const merged = base.filter(
      (entry) => !isReplaced(entry) && (!unlisted.delete(entry.path) || !isGone(entry.path)),
    );
    for (const path of unlisted) {
      const kind = this.overrides.get(path)?.kind === 'folder' ? 'folder' : 'file';
      if (!isGone(path)) merged.push({ name: basename(path), path, kind });
    }
    if (unlisted.size > 0) merged.sort(byName);
    this.listings.set(folder, { base, merged });
    return merged;
  }

  stat(path: string): FileStat | undefined {
    const override = this.overrides.get(path);
    if (!override) return this.base.stat(path);
    if (override.kind === 'gone') return undefined;
    if (override.kind === 'alias') return this.base.stat(override.source);
    const isText = override.kind === 'text';
    const writtenMs = isText ? override.writtenMs : this.now();
    return {
      kind: isText ? 'file' : 'folder',
      size: isText ? override.file.text.length : 0,
      modifiedNs: BigInt(writtenMs + 1) * 1_000_000n,
      createdMs: this.base.stat(path)?.createdMs ?? writtenMs,
    };
  }

  realPath(path: string): string {
    return this.base.realPath(path);
  }

  setText(path: string, text: string, bom = false, invalidLines?: TextFile['invalidLines']): void {
    const old = this.overrides.get(path);
    const parses = old?.kind === 'text' ? old.parses : new ParseCache();
    this.put(path, {
      kind: 'text',
      file: { path, text, bom, ...(invalidLines && { invalidLines }) },
      parses,
      writtenMs: this.now(),
    });
  }

  /** Shows the underlying file again. */
  revert(path: string): void {
    this.overrides.delete(path);
    const folder = dirname(path);
    const siblings = this.children.get(folder);
    siblings?.delete(path);
    this.listings.delete(folder);
    if (siblings?.size !== 0) return;
    this.children.delete(folder);
    if (this.overrides.get(folder)?.kind === 'folder') this.revert(folder);
  }

  /** Refuses a change that could not be committed. */
  apply(change: Change): void {
    const { file } = change;
    switch (change.kind) {
      case 'edit': {
        // Only the bytes can tell what the new text is.
        if (change.recodes) return;
        const old = this.read(file);
        if (!old) throw conflict(`${file} no longer exists.`, { file });
        const known = editedTexts.get(change);
        const text = known?.old === old ? known.text : applyEdits(old.text, change.edits);
        editedTexts.set(change, { old, text });
        return this.setText(file, text, old.bom && !change.dropBom);
      }
      case 'create':
        this.requireAbsent(file);
        return this.setText(file, change.text, change.like !== undefined && this.read(change.like)?.bom);
      case 'append': {
        const found = orRefusal(() => this.read(file));
        const old = found instanceof NotUtf8 ? found.salvaged : found;
        // An append reads nothing, so it also works on a file that is not text.
        if (old instanceof BoardError) return;
        const { text = '', bom, invalidLines } = old ?? {};
        const gap = text === '' || text.endsWith('\n') ? '' : lineEndingOf(change.text);
        return this.setText(file, text + gap + change.text, bom, invalidLines);
      }
      case 'move':
      case 'copy':
        if (!this.isRespelling(change)) this.requireAbsent(change.to);
        // A link that leads nowhere has no stat, but is listed.
        if (!this.stat(file) && !this.list(dirname(file)).some(({ path }) => path === file))
          throw conflict(`${file} no longer exists.`, { file });
        this.copy(file, change.to, this.stat(file)?.kind === 'folder');
        return change.kind === 'move' ? this.delete(file) : undefined;
      case 'delete':
        return this.delete(file);
      case 'make-folder':
        return this.stat(file) ? undefined : this.put(file, { kind: 'folder' });
      case 'prune':
        return this.list(file).length === 0 ? this.delete(file) : undefined;
    }
  }

  /** Where names ignore case, the new spelling of a name seems to be taken although no entry has it. */
  private isRespelling({ kind, file, to }: Change & { readonly to: string }): boolean {
    return (
      kind === 'move' && differOnlyInCase(file, to) && !this.list(dirname(to)).some(({ path }) => path === to)
    );
  }

  private requireAbsent(file: string): void {
    if (this.stat(file)) throw conflict(`${file} already exists.`, { file });
  }

  private copy(from: string, to: string, isFolder: boolean): void {
    const override = this.overrides.get(from);
    if (override?.kind === 'text') return this.setText(to, override.file.text, override.file.bom);
    if (!isFolder) return this.put(to, override ?? { kind: 'alias', source: from });
    this.put(to, { kind: 'folder' });
    for (const { path, kind } of this.list(from))
      this.copy(path, to + path.slice(from.length), kind === 'folder');
  }

  private delete(path: string, isFolder = this.stat(path)?.kind === 'folder'): void {
    if (isFolder) for (const entry of this.list(path)) this.delete(entry.path, entry.kind === 'folder');
    this.record(path, { kind: 'gone' });
  }

  private put(path: string, override: Override): void {
    this.record(path, override);
    for (const folder of ancestors(dirname(path))) {
      if (this.stat(folder)) break;
      this.record(folder, { kind: 'folder' });
    }
  }

  private record(path: string, override: Override): void {
    const folder = dirname(path);
    if (this.overrides.get(path)?.kind !== override.kind) this.listings.delete(folder);
    this.overrides.set(path, override);
    this.children.set(folder, (this.children.get(folder) ?? new Set<string>()).add(path));
  }
}

/** The world as it would be after these changes. It lets one plan build on another. */
export function hostAfter(host: Host, changes: readonly Change[]): Host {
  if (changes.length === 0) return host;
  const files = new OverlayFiles(host.files, () => host.now());
  for (const change of changes) files.apply(change);
  return { ...host, files };
}

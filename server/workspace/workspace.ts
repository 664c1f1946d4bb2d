import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { TextDocumentItem } from 'vscode-languageserver';
import type { Board } from '../../src/core/model/board';
import type { Files } from '../../src/core/model/files';
import type { Host } from '../../src/core/model/host';
import type { FormatPlugin } from '../../src/operations/plugin';
import { nodeHost } from '../../src/store/node-host';
import { TreeWatches } from '../../src/store/watch-trees';
import { WatchedFiles } from '../../src/store/watched-files';
import type { Settings } from '../settings';
import { Buffers } from './buffers';
import { OpenBoard } from './open-board';
import { searchAroundFile, searchFolder, type FoundBoard, type Redirect, type Search } from './search';
import type { Snapshot } from './snapshot';
import { aliasOf, inRealFolder, pathInUri, respell, spellingsOf, type Alias } from './spellings';
import { Tracked } from './tracked';

/** Timers stand still while a laptop sleeps, so the clock is consulted at least this often. */
const LONGEST_TIMER_MS = 60_000;
const SHORTEST_TIMER_MS = 50;

export interface WorkspaceOptions {
  readonly formats: readonly FormatPlugin[];
  readonly trusted: boolean;
  readonly settings: Settings;
  /** Something may have changed. Nothing is read again until it is asked for. */
  onChanged(): void;
  onError(error: unknown): void;
}

/** The editor's index: the boards in reach, as the disk and the unsaved buffers have them. */
export class Workspace {
  private readonly trees = process.platform === 'linux' ? undefined : new TreeWatches();
  readonly disk = new WatchedFiles((paths) => this.diskChanged(paths), this.trees?.watchFolder);
  readonly buffers = new Buffers(this.disk, (paths) => this.offer((board) => board.textChanged(paths)));
  readonly formats: readonly FormatPlugin[];
  readonly trusted: boolean;
  settings: Settings;
  private readonly folders = new Map<string, Alias & { readonly search: Tracked<Search> }>();
  private readonly openFiles = new Map<string, { readonly path: string; readonly search: Tracked<Search> }>();
  private known = new Map<string, OpenBoard>();
  private mustSearch = false;
  private clock: NodeJS.Timeout | undefined;

  constructor(private readonly options: WorkspaceOptions) {
    ({ formats: this.formats, trusted: this.trusted, settings: this.settings } = options);
  }

  addFolder(uri: string): void {
    const path = pathInUri(uri);
    if (path === undefined) return;
    const alias = aliasOf(path);
    this.trees?.add(alias.real);
    const search = new Tracked(this.disk, (files) =>
      searchFolder(this.formats, this.host(files, alias.real)),
    );
    this.folders.set(uri, { ...alias, search });
    this.searchAgain();
  }

  removeFolder(uri: string): void {
    const folder = this.folders.get(uri);
    if (folder) this.trees?.remove(folder.real);
    this.folders.delete(uri);
    // Links and references lead from one folder into another, so only reading again tells which watches to keep.
    this.disk.forgetAll();
    this.buffers.diskChanged(this.buffers.paths());
    this.readAfresh();
  }

  open(item: TextDocumentItem): void {
    const path = this.pathOf(item.uri);
    if (path === undefined) return;
    this.buffers.open(path, item);
    const search = new Tracked(this.disk, (files) =>
      searchAroundFile(this.formats, path, this.host(files, dirname(path))),
    );
    this.openFiles.set(item.uri, { path, search });
    this.searchAgain();
  }

  close(uri: string): void {
    this.buffers.close(uri);
    this.openFiles.delete(uri);
    this.searchAgain();
  }

  configure(settings: Settings): void {
    // Editors send the settings again as soon as the server has started.
    if (settings.isSameAs(this.settings)) return;
    this.settings = settings;
    this.readAfresh();
  }

  skip(board: OpenBoard, files: readonly string[]): void {
    board.location = { ...board.location, skipped: files };
    board.forget();
    this.options.onChanged();
  }

  dispose(): void {
    clearTimeout(this.clock);
    this.disk.close();
  }

  /** By `location.path`. The same map until the set of boards may have changed. */
  boards(): ReadonlyMap<string, OpenBoard> {
    if (!this.mustSearch) return this.known;
    this.mustSearch = false;
    const boards = new Map<string, OpenBoard>();
    const realPaths = new Set<string>();
    for (const found of this.searches().flatMap((search) => this.attempt(search.get)?.boards ?? [])) {
      const { path, format } = found.location;
      if (realPaths.size === realPaths.add(this.disk.realPath(path)).size) continue;
      const old = this.known.get(path);
      boards.set(path, old?.cwd === found.cwd && old.location.format === format ? old : this.track(found));
    }
    return (this.known = boards);
  }

  /** The present reading of every board. */
  snapshots(): Snapshot[] {
    return [...this.boards().values()].flatMap(({ snapshot }) => this.attempt(snapshot) ?? []);
  }

  snapshotAt(board: string): Snapshot | undefined {
    return this.boards().get(board)?.snapshot();
  }

  savedBoard({ board }: Snapshot): Board | undefined {
    return this.boards().get(board.location.path)?.savedBoard();
  }

  /** The present reading of the board that a file is part of. */
  snapshotOf(file: string): Snapshot | undefined {
    const owner = [...this.boards().values()].find(({ last, snapshot }) =>
      (last ?? this.attempt(snapshot))?.board.owns(file),
    );
    return owner && this.attempt(owner.snapshot);
  }

  /** The open files that look like a board, but are not the one in use. */
  redirects(): Map<string, Redirect> {
    const redirects = new Map<string, Redirect>();
    for (const { path, search } of this.openFiles.values()) {
      const redirect = this.attempt(search.get)?.redirect;
      if (redirect) redirects.set(path, redirect);
    }
    return redirects;
  }

  /** Why a folder's boards may be missing. */
  refusals(): string[] {
    const refusals = [...this.folders.values()].flatMap(
      ({ search }) => this.attempt(search.get)?.refusals ?? [],
    );
    return refusals.map(({ message }) => message);
  }

  firstFolder(): string | undefined {
    return [...this.folders.values()][0]?.real;
  }

  host(files: Files, cwd: string): Host {
    const host = nodeHost(files, cwd, (name) => this.settings.get(name));
    return this.trusted ? host : { ...host, git: () => undefined };
  }

  /** The path that boards know a document by. */
  pathOf(uri: string): string | undefined {
    const spelled = pathInUri(uri);
    return this.buffers.named(uri)?.path ?? (spelled === undefined ? undefined : this.boardPath(spelled));
  }

  /** From the editor's spelling of a path to the boards'. They differ when a link leads to either. */
  boardPath(spelled: string): string {
    const usual = respell(spelled, [...this.folders.values()], 'real') ?? inRealFolder(spelled);
    const spellings = [usual, ...spellingsOf(spelled, [...this.boards().keys()].map(aliasOf))];
    return spellings.find((path) => this.snapshotOf(path)) ?? usual;
  }

  editorPath(path: string): string {
    const uri = this.buffers.at(path)?.document.uri;
    return (uri && pathInUri(uri)) ?? respell(path, [...this.folders.values()], 'spelled') ?? path;
  }

  uriOf(path: string): string {
    return this.buffers.at(path)?.document.uri ?? pathToFileURL(this.editorPath(path)).href;
  }

  private track(found: FoundBoard): OpenBoard {
    const format = this.formats.find(({ name }) => name === found.location.format) as FormatPlugin;
    return new OpenBoard(format, found, {
      disk: this.disk,
      edited: this.buffers.files,
      host: (files, cwd) => this.host(files, cwd),
      check: (find) => this.settings.adjust(this.attempt(find) ?? []),
      attempt: (work) => this.attempt(work),
      onExpiryChanged: () => this.followClock(),
    });
  }

  /** A fault in reading one board must not take the others with it. */
  private attempt<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      this.options.onError(error);
      return undefined;
    }
  }

  private searches(): Tracked<Search>[] {
    return [...this.folders.values(), ...this.openFiles.values()].map(({ search }) => search);
  }

  private readAfresh(): void {
    for (const search of this.searches()) search.forget();
    for (const board of this.known.values()) board.forget();
    this.searchAgain();
  }

  private searchAgain(): void {
    this.mustSearch = true;
    this.options.onChanged();
  }

  /** Boards are recognised by what is saved, so that a keystroke starts no search and ends no board. */
  private diskChanged(paths: readonly string[]): void {
    this.buffers.diskChanged(paths);
    const affected = this.searches().filter((search) => search.uses(paths));
    for (const search of affected) search.forget();
    if (affected.length > 0) this.searchAgain();
    this.offer((board) => board.diskChanged(paths));
  }

  /** Puts a change to every board, each of which says whether it is affected. */
  private offer(change: (board: OpenBoard) => boolean): void {
    if ([...this.known.values()].filter(change).length > 0) this.options.onChanged();
  }

  /** Leases run out with no change to any file. */
  private followClock(): void {
    clearTimeout(this.clock);
    const soonest = Math.min(...[...this.known.values()].map(({ expires }) => expires));
    const tick = (): void => {
      const expired = [...this.known.values()].filter(({ expires }) => expires <= Date.now());
      for (const board of expired) board.forget();
      if (expired.length > 0) this.options.onChanged();
      this.followClock();
    };
    const wait = Math.min(LONGEST_TIMER_MS, Math.max(SHORTEST_TIMER_MS, soonest - Date.now()));
    this.clock = setTimeout(tick, wait).unref();
  }
}

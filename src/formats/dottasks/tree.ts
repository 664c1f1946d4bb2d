import { basename } from 'node:path';
import { tooManyTasks } from '../../core/model/common-rules';
import { UnreadableFile, type Files, type FolderEntry } from '../../core/model/files';
import { unreadableFinding, type Finding } from '../../core/model/finding';
import { lazy } from '../../core/model/lazy';
import { MAX_TASKS } from '../../core/model/limits';
import type { Claim, Dependency, State, Task } from '../../core/model/task';
import type { Span } from '../../core/text/edits';
import { parseTime } from '../../core/text/time';
import { DEFAULT_CONFIG, parseConfig, type Config } from './config';
import type { Fields } from './fields';
import { archivePath, configPath, PHASE_PATTERN } from './layout';
import { parseTaskFile, type TaskFile } from './task-file';

const NONE: readonly never[] = [];

export class DotTask implements Task {
  readonly id: string;
  readonly title: string;
  readonly status: string;
  readonly file: string;
  readonly span: Span;
  readonly line = 1;
  readonly labels = NONE;
  readonly claim: Claim | undefined;
  /** Until the board links its tasks, a task in the ready role has no dependencies and no state. */
  dependencies: readonly Dependency[] = NONE;
  state: State | null;

  constructor(
    readonly source: TaskFile,
    readonly fields: Fields,
    readonly phase: string,
    config: Config,
    readonly shelf: 'archived' | undefined,
  ) {
    this.id = fields.id;
    this.title = source.title ?? fields.id;
    this.status = fields.status;
    this.file = source.path;
    this.span = { start: 0, end: source.text.length };
    const state = stateOfStatus(config, fields.status);
    this.state = state === 'ready' ? null : state;
    const isHeld = state === 'active' && fields.claimed_by !== null && !shelf;
    this.claim = isHeld ? { by: fields.claimed_by ?? '', since: parseTime(fields.claimed_at) } : undefined;
  }
}

export function stateOfStatus({ roles }: Config, status: string): State | null {
  if (status === roles.done) return 'done';
  if (status === roles.claimed) return 'active';
  return status === roles.ready ? 'ready' : null;
}

/** What was found in the phase folders, or in the archive. */
export class Shelf {
  readonly tasks: DotTask[] = [];
  /** The first task with each id. */
  readonly byId = new Map<string, DotTask>();
  readonly repeatedIds = new Set<string>();
  readonly malformed: TaskFile[] = [];
  readonly unreadable: Finding[] = [];

  add(task: DotTask): void {
    this.tasks.push(task);
    if (this.byId.has(task.id)) this.repeatedIds.add(task.id);
    else this.byId.set(task.id, task);
  }
}

/** One `.tasks` folder as it is on disk, with dependencies not yet followed. */
export interface Tree {
  readonly path: string;
  readonly config: Config;
  /** What keeps the tree from loading. */
  readonly fatal: readonly Finding[];
  readonly folders: readonly FolderEntry[];
  readonly live: Shelf;
  readonly archive: () => Shelf;
}

export const stemOf = (file: string): string => basename(file, '.md');
export const isTaskFile = ({ name, kind }: FolderEntry): boolean =>
  name.endsWith('.md') && !name.startsWith('.') && (kind === 'file' || kind === 'link');
export const isVisibleFolder = (files: Files, { name, kind, path }: FolderEntry): boolean =>
  !name.startsWith('.') && (kind === 'link' ? files.stat(path)?.kind : kind) === 'folder';
export const looksLikeTask = (text: string): boolean => /^id:/m.test(text) && /^phase:/m.test(text);

function reporting<T>(findings: Finding[], read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof UnreadableFile)) throw error;
    findings.push({
      ...unreadableFinding(error),
      task: error.file.endsWith('.md') ? stemOf(error.file) : undefined,
    });
    return undefined;
  }
}

function readFolder(
  files: Files,
  entries: readonly FolderEntry[],
  phase: string | undefined,
  config: Config,
  shelf: Shelf,
): void {
  // A folder with another kind of name is no phase, but a task that strayed into one must not vanish.
  const isStrayFolder = phase !== undefined && !PHASE_PATTERN.test(phase);
  for (const entry of entries) {
    const file =
      isTaskFile(entry) && reporting(shelf.unreadable, () => files.parsed(entry.path, parseTaskFile));
    if (!file || (isStrayFolder && !looksLikeTask(file.text))) continue;
    if (!file.fields) shelf.malformed.push(file);
    else
      shelf.add(
        new DotTask(file, file.fields, phase ?? file.fields.phase, config, phase ? undefined : 'archived'),
      );
  }
}

export function readTree(path: string, files: Files): Tree {
  const fatal: Finding[] = [];
  const settings = reporting(fatal, () => files.parsed(configPath(path), parseConfig));
  fatal.push(...(settings?.findings ?? []));
  const config = settings?.config ?? DEFAULT_CONFIG;
  const live = new Shelf();
  const entriesOf = (folder: string, shelf: Shelf): readonly FolderEntry[] =>
    fatal.length > 0 ? [] : (reporting(shelf.unreadable, () => files.list(folder)) ?? []);
  const folders = entriesOf(path, live).filter((entry) => isVisibleFolder(files, entry));
  const count = folders.reduce((sum, folder) => sum + entriesOf(folder.path, new Shelf()).length, 0);
  if (count > MAX_TASKS) fatal.push(tooManyTasks(configPath(path)));
  for (const folder of folders) readFolder(files, entriesOf(folder.path, live), folder.name, config, live);
  const archive = lazy(() => {
    const shelf = new Shelf();
    readFolder(files, entriesOf(archivePath(path), shelf), undefined, config, shelf);
    return shelf;
  });
  return { path, config, fatal, folders, live, archive };
}

/** Tells the ids that a new task may not have: those of tasks, and the names of files, broken ones included. */
export function takenIds({ live, archive }: Tree): (id: string) => boolean {
  const shelves = [live, archive()];
  return (id) =>
    shelves.some(
      ({ byId, tasks, malformed, unreadable }) =>
        byId.has(id) ||
        tasks.some(({ file }) => file.endsWith(`${id}.md`) && stemOf(file) === id) ||
        malformed.some(
          ({ path, text }) => stemOf(path) === id || /^id:[ \t]*["']?([\w-]+)/m.exec(text)?.[1] === id,
        ) ||
        unreadable.some(({ task }) => task === id),
    );
}

/** `wanted`, or the first of `wanted-2`, `wanted-3`… that is free. */
export function freeId(tree: Tree, wanted: string): string {
  const isTaken = takenIds(tree);
  let id = wanted;
  for (let suffix = 2; isTaken(id); suffix++) id = `${wanted}-${suffix}`;
  return id;
}

import { basename, sep } from 'node:path';
import { isWithin } from '../../core/files/paths';
import { tooManyTasks } from '../../core/model/common-rules';
import type { Files, FolderEntry } from '../../core/model/files';
import { orReported, type Finding } from '../../core/model/finding';
import { lazy } from '../../core/model/lazy';
import { MAX_TASKS } from '../../core/model/limits';
import { joined } from '../../core/model/lists';
import { Roster, type Membership } from '../../core/model/roster';
import { DEFAULT_CONFIG, parseConfig, type Config } from './config';
import { archivePath, configPath, ID_PATTERN, movingPath, PHASE_PATTERN } from './layout';
import { DotTask, type Follow } from './task';
import { parseTaskFile, type TaskFile } from './task-file';

const MEMBERSHIP: Membership<DotTask> = {
  isUnedited: (earlier, now) => earlier.source === now.source,
  // A path may lead back to this project, and an accent be composed in either way.
  refsOf: ({ fields }) =>
    fields.depends_on.flatMap((ref) =>
      ID_PATTERN.test(ref)
        ? ref
        : [ref.slice(ref.lastIndexOf(':') + 1), ref.normalize('NFC'), ref.normalize('NFD')],
    ),
};

/** What was found in the phase folders, or in the archive. */
export class Shelf {
  /** The first task with each id. */
  readonly byId: Roster<DotTask>;
  readonly repeatedIds: ReadonlySet<string>;

  constructor(
    readonly tasks: readonly DotTask[] = [],
    readonly malformed: readonly TaskFile[] = [],
    readonly unreadable: readonly Finding[] = [],
    earlier?: Shelf,
  ) {
    this.byId = new Roster(tasks, MEMBERSHIP, earlier?.byId);
    this.repeatedIds = this.byId.repeatedIds();
  }

  /** An id with an accent is not valid, but its task shows, and must be within reach to be renamed. */
  find(id: string): DotTask | undefined {
    return this.byId.get(id) ?? this.byId.get(id.normalize('NFC')) ?? this.byId.get(id.normalize('NFD'));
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
  /** By id, the old files that interrupted changes of phase have left. They are not among the live tasks. */
  readonly leftovers: ReadonlyMap<string, DotTask>;
  readonly archive: () => Shelf;
}

export const stemOf = (file: string): string => basename(file, '.md');
export const isTaskFile = ({ name, kind }: FolderEntry): boolean =>
  name.endsWith('.md') && !name.startsWith('.') && (kind === 'file' || kind === 'link');
export const isVisibleFolder = (files: Files, { name, kind, path }: FolderEntry): boolean =>
  !name.startsWith('.') && (kind === 'link' ? files.stat(path)?.kind : kind) === 'folder';
export const looksLikeTask = (text: string): boolean => /^id:/m.test(text) && /^phase:/m.test(text);

/** A file that cannot be read is reported under the id that its name suggests. */
function readTaskFile(files: Files, path: string, unreadable: Finding[]): TaskFile | undefined {
  const reported = unreadable.length;
  const file = orReported(unreadable, () => files.parsed(path, parseTaskFile));
  const finding = unreadable.length > reported && unreadable.pop();
  if (finding) unreadable.push({ ...finding, task: stemOf(path) });
  return file;
}

function readArchive(files: Files, tree: string, config: Config): Shelf {
  const [tasks, malformed, unreadable]: [DotTask[], TaskFile[], Finding[]] = [[], [], []];
  orReported(unreadable, () => files.list(archivePath(tree)))?.forEach((entry) => {
    const file = isTaskFile(entry) ? readTaskFile(files, entry.path, unreadable) : undefined;
    if (file?.fields)
      tasks.push(new DotTask(file, file.fields, file.fields.phase, config, undefined, 'archived'));
    else if (file) malformed.push(file);
  });
  return new Shelf(tasks, malformed, unreadable);
}

/** Of several files with one id, the one that a move was about to delete, provided that nobody has edited it since. */
function leftoversAmong({ tasks, repeatedIds }: Shelf, files: Files, tree: string): Map<string, DotTask> {
  const leftovers = new Map<string, DotTask>();
  for (const task of repeatedIds.size > 0 ? tasks : []) {
    if (!repeatedIds.has(task.id) || !ID_PATTERN.test(task.id)) continue;
    const isOld = orReported([], () => files.read(movingPath(tree, task.id)))?.text === task.source.text;
    // The two can read the same, if the old one named the new phase already.
    if (isOld && (!leftovers.has(task.id) || task.phase !== task.fields.phase)) leftovers.set(task.id, task);
  }
  return leftovers;
}

/** Without `follow`, as for another project, the tasks' references are not followed. */
export function readTree(path: string, files: Files, follow?: Follow, earlier?: Tree): Tree {
  const fatal: Finding[] = [];
  const settings = orReported(fatal, () => files.parsed(configPath(path), parseConfig));
  fatal.push(...(settings?.findings ?? []));
  const config = settings?.config ?? DEFAULT_CONFIG;
  const [tasks, malformed, unreadable]: [DotTask[], TaskFile[], Finding[]] = [[], [], []];
  const entriesOf = (folder: string): readonly FolderEntry[] =>
    fatal.length > 0 ? [] : (orReported(unreadable, () => files.list(folder)) ?? []);
  const folders = entriesOf(path).filter((entry) => isVisibleFolder(files, entry));
  const listings = folders.map((folder) => entriesOf(folder.path));
  const listed = joined(listings);
  if (listed.length > MAX_TASKS && listed.filter(isTaskFile).length > MAX_TASKS)
    fatal.push(tooManyTasks(configPath(path)));
  if (fatal.length > 0) {
    const live = new Shelf([], [], unreadable);
    return { path, config, fatal, folders, live, leftovers: new Map(), archive: () => new Shelf() };
  }
  files.expect?.(listed.length, () => ({ files: listed.filter(isTaskFile).map((entry) => entry.path) }));
  folders.forEach(({ name: phase }, index) => {
    // A folder with another kind of name is no phase, but a task that strayed into one must not vanish.
    const isStray = !PHASE_PATTERN.test(phase);
    listings[index]?.forEach((entry) => {
      const file = isTaskFile(entry) ? readTaskFile(files, entry.path, unreadable) : undefined;
      if (!file || (isStray && !looksLikeTask(file.text))) return;
      if (file.fields) tasks.push(new DotTask(file, file.fields, phase, config, follow));
      else malformed.push(file);
    });
  });
  const all = new Shelf(tasks, malformed, unreadable, earlier?.config === config ? earlier.live : undefined);
  const leftovers = leftoversAmong(all, files, path);
  const isCurrent = (task: DotTask): boolean => leftovers.get(task.id) !== task;
  const live = leftovers.size > 0 ? new Shelf(tasks.filter(isCurrent), malformed, unreadable) : all;
  return { path, config, fatal, folders, live, leftovers, archive: lazyArchive(files, path, config) };
}

/** Apart from `readTree`, so that an archive which is handed on does not keep the first reading's tasks alive. */
const lazyArchive = (files: Files, path: string, config: Config): (() => Shelf) =>
  lazy(() => readArchive(files, path, config));

/** The tree once these files have changed, provided that each was a live task, named for its id, and still is one. */
export function treeAfterEdits(
  tree: Tree,
  files: Files,
  edited: readonly string[],
  follow: Follow,
): Tree | undefined {
  const { live, config } = tree;
  const fresh = new Map<DotTask, DotTask>();
  for (const path of edited) {
    const old = live.byId.get(stemOf(path));
    const file = old?.file === path && PHASE_PATTERN.test(old.phase) && readTaskFile(files, path, []);
    if (!file || !file.fields) return undefined;
    fresh.set(old, new DotTask(file, file.fields, old.phase, config, follow));
  }
  const tasks = live.tasks.map(
    ({ source, fields, phase }) => new DotTask(source, fields, phase, config, follow),
  );
  for (const [{ id }, task] of fresh) tasks[live.byId.placeOf(id) as number] = task;
  return { ...tree, live: new Shelf(tasks, live.malformed, live.unreadable, live) };
}

/** The tree read afresh, but for an archive that these changes have left alone. */
export function treeAfterChanges(old: Tree, files: Files, changed: readonly string[], follow: Follow): Tree {
  const tree = readTree(old.path, files, follow, old);
  const archive = archivePath(old.path);
  const isSame =
    tree.fatal.length === 0 && tree.config === old.config && !changed.some((path) => isWithin(path, archive));
  return isSame ? { ...tree, archive: old.archive } : tree;
}

/** Tells the ids that a new task may not have: those of tasks, and the names of files, broken ones included. */
export function takenIds({ live, archive }: Tree): (id: string) => boolean {
  const shelves = [live, archive()];
  return (id) => {
    const name = `${sep}${id}.md`;
    return shelves.some(
      ({ byId, tasks, malformed, unreadable }) =>
        byId.has(id) ||
        tasks.some(({ file }) => file.endsWith(name)) ||
        malformed.some(
          ({ path, text }) => path.endsWith(name) || /^id:[ \t]*["']?([\w-]+)/m.exec(text)?.[1] === id,
        ) ||
        unreadable.some(({ task }) => task === id),
    );
  };
}

/** `wanted`, or the first of `wanted-2`, `wanted-3`… that is free. */
export function freeId(tree: Tree, wanted: string): string {
  const isTaken = takenIds(tree);
  let id = wanted;
  for (let suffix = 2; isTaken(id); suffix++) id = `${wanted}-${suffix}`;
  return id;
}

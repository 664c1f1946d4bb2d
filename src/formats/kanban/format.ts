import { basename, dirname, join } from 'node:path';
import type { BoardLocation } from '../../core/model/board';
import type { Files } from '../../core/model/files';
import type { Need } from '../../core/model/format';
import type { Host } from '../../core/model/host';
import { quoted } from '../../core/text/yaml/span-editor-values';
import { boardsBelow } from '../../operations/discovery';
import type { FormatPlugin } from '../../operations/plugin';
import { KanbanBoard } from './board';
import { companionFiles } from './guide';
import { readIndex } from './index-file';
import { hooks } from './hooks';
import {
  BOARD_SUFFIX,
  boardLock,
  entriesOf,
  INDEX,
  isIdentity,
  isItemFolder,
  mintId,
  SUFFIX,
  TEMPORARY_MARK,
} from './layout';
import { locationOf, newBoardPath } from './locations';
import { readTree } from './tree';
import { owner, Writer } from './writer';
import { SUMMARY } from './summary';

const FIRST_LANES = ['To Do', 'Doing', 'Done'];

/** Other tools also use the name `.kanban`, so a board is known by what it holds, even when that is broken. */
function holdsBoard(files: Files, path: string): boolean {
  const entries = entriesOf(files, path);
  const root = readIndex(files, entries);
  if (root?.entry('schema') || root?.value('kind') === 'board') return true;
  if (root?.refusal && /^schema:/m.test(root.text)) return true;
  return entries.some(
    (entry) => isItemFolder(entry) && entriesOf(files, entry.path).some(({ name }) => name === INDEX),
  );
}

function locate(folder: string, host: Host): BoardLocation[] {
  // A board that is a repository of its own is also the top of its project.
  if (BOARD_SUFFIX.test(folder) && holdsBoard(host.files, folder)) return [locationOf(folder, host)];
  return entriesOf(host.files, folder)
    .filter(
      ({ name, kind, path }) => kind !== 'file' && BOARD_SUFFIX.test(name) && holdsBoard(host.files, path),
    )
    .map(({ path }) => locationOf(path, host));
}

function at(named: string, host: Host): BoardLocation | undefined {
  const path = basename(named) === INDEX ? dirname(named) : named;
  if (isIdentity(basename(path)) || host.files.stat(path)?.kind !== 'folder') return undefined;
  const root = (): unknown => readIndex(host.files, entriesOf(host.files, path))?.value('schema');
  const isBoard = BOARD_SUFFIX.test(path)
    ? path.endsWith(SUFFIX) || holdsBoard(host.files, path)
    : typeof root() === 'number';
  return isBoard ? locationOf(path, host) : undefined;
}

function neighboursOf({ path, root }: BoardLocation, host: Host): KanbanBoard[] {
  const near = [...locate(dirname(path), host), ...boardsBelow([kanban], root, host)];
  const others = new Map(near.filter((other) => other.path !== path).map((other) => [other.path, other]));
  return [...others.values()].map((other) => read(other, host));
}

const read = (location: BoardLocation, host: Host, need?: Need): KanbanBoard =>
  new KanbanBoard(location, host, neighboursOf, { tree: readTree(location, host, need) });

export const kanban: FormatPlugin = {
  ...SUMMARY,
  temporaryMark: TEMPORARY_MARK,
  locate,
  at,
  read,
  lockFirst: ({ path }) => [boardLock(path)],

  create(folder, { name = 'Board' }, host) {
    const { path, title } = newBoardPath(folder, name, host);
    const writer = new Writer(host, owner(host), undefined);
    const text = writer.text('board', { title: quoted(title), id: mintId(host) });
    const lanes = FIRST_LANES.map((lane, at) =>
      writer.create(join(path, mintId(host)), path, 'lane', { title: quoted(lane), order: (at + 1) * 1024 }),
    );
    return {
      location: locationOf(path, host),
      changes: [{ kind: 'create', file: join(path, INDEX), text }, ...lanes, ...companionFiles(path, [])],
    };
  },

  hooks,
  teamwork: async () => (await import('./teamwork')).teamwork,
  verbs: async () => (await import('./verbs')).verbs,
  dialect: async () => (await import('./commands')).dialect,
};

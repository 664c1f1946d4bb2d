import { basename, dirname, join } from 'node:path';
import { ensureLines } from '../../core/files/line-files';
import type { BoardLocation } from '../../core/model/board';
import { BoardError, conflict, orRefusal } from '../../core/model/errors';
import { parsedOrSalvaged, type Files, type Parser } from '../../core/model/files';
import type { Host } from '../../core/model/host';
import { lastEntry } from '../../core/text/yaml/mapping';
import type { FormatPlugin } from '../../operations/plugin';
import { DotBoard } from './board';
import { CONFIG_KEYS, parseConfig } from './config';
import { INDEX_BANNER } from './index-page';
import { hooks } from './hooks';
import { archivePath, configPath, FOLDER, indexPath } from './layout';
import { isTaskFile, isVisibleFolder, looksLikeTask } from './tree';
import { SUMMARY } from './summary';

const NEW_CONFIG = `version: 1

# A task moves one step at a time along this list.
# The first status means ready, the second claimed, and the last done.
statuses:
  - PENDING
  - IN_PROGRESS
  - DONE
`;

// The NULs are those of UTF-16, in which a tree must be recognised in order to be reported.
const isTaskText: Parser<boolean> = ({ text }) => looksLikeTask(text.replaceAll('\0', ''));

/** Other tools also use the name `.tasks`, so a tree is known by what it holds. */
function isOurs(tree: string, files: Files): boolean {
  const holds = (test: () => boolean | undefined): boolean => {
    const result = orRefusal(test);
    return !(result instanceof BoardError) && result === true;
  };
  const hasOurConfig = (): boolean => {
    const mapping = files.parsed(configPath(tree), parseConfig)?.mapping;
    if (!mapping || (mapping.problem && mapping.entries.length === 0)) return false;
    return (
      lastEntry(mapping, 'version')?.value === 2 ||
      mapping.entries.every(({ key }) => CONFIG_KEYS.includes(key))
    );
  };
  const hasTask = (folder: string): boolean =>
    holds(() =>
      files
        .list(folder)
        .some((entry) => isTaskFile(entry) && holds(() => parsedOrSalvaged(files, entry.path, isTaskText))),
    );
  // Hidden entries do not count, so that a tree is still ours while its first task is being written.
  const holdsNothing = (folder: string, depth: number): boolean =>
    files
      .list(folder)
      .every(
        ({ name, kind, path }) =>
          name.startsWith('.') || (kind === 'folder' && depth > 0 && holdsNothing(path, depth - 1)),
      );
  return [
    hasOurConfig,
    () => files.list(tree).some((entry) => isVisibleFolder(files, entry) && hasTask(entry.path)),
    () => holdsNothing(tree, 1),
    () => hasTask(archivePath(tree)),
    () => files.read(indexPath(tree))?.text.startsWith(INDEX_BANNER),
  ].some(holds);
}

function at(path: string, { files }: Host): BoardLocation | undefined {
  const isTree = basename(path) === FOLDER && files.stat(path)?.kind === 'folder' && isOurs(path, files);
  return isTree ? { format: dottasks.name, path, root: dirname(path) } : undefined;
}

export const dottasks: FormatPlugin = {
  ...SUMMARY,
  at,
  locate: (folder, host) => [at(join(folder, FOLDER), host) ?? []].flat(),
  read: (location, host) => new DotBoard(location, host),
  identity: ({ env }) => env.TASKS_ACTOR || undefined,

  create(root, _board, { files }) {
    const path = join(root, FOLDER);
    const existing = files.stat(path);
    if (existing && (existing.kind !== 'folder' || files.list(path).length > 0)) {
      throw conflict(`${path} already exists.`, { file: path });
    }
    return {
      location: { format: dottasks.name, path, root },
      changes: [
        { kind: 'create', file: configPath(path), text: NEW_CONFIG },
        ...ensureLines(files, join(path, '.gitignore'), ['.locks/']),
      ],
    };
  },

  verbs: async () => (await import('./verbs')).verbs,
  hooks,
  teamwork: async () => (await import('./teamwork')).teamwork,
  dialect: async () => (await import('./commands')).dialect,
};

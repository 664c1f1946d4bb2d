import { basename, dirname, join } from 'node:path';
import type { BoardLocation } from '../../core/model/board';
import { BoardError, conflict, orRefusal } from '../../core/model/errors';
import { parsedOrSalvaged, type Files, type Parser } from '../../core/model/files';
import type { Host } from '../../core/model/host';
import type { FormatPlugin } from '../../operations/plugin';
import { WorkBoard } from './board';
import { configText } from './config';
import { hooks } from './hooks';
import { boardLock, configPath, donePath, FOLDER, todoPath } from './layout';
import { scaffold } from './scaffold';
import { SUMMARY } from './summary';

const judgeLog: Parser<'events' | 'empty' | 'foreign'> = ({ text }) => {
  // The NULs are those of UTF-16, in which a log must be recognised in order to be refused.
  if (/"\0?e\0?v\0?"/.test(text) && /"\0?o\0?p\0?"/.test(text)) return 'events';
  return /\S/.test(text) ? 'foreign' : 'empty';
};

/** Other tools also use the name `.work`, so a worklog is known by its settings or its events. */
function isOurs(work: string, files: Files): boolean {
  const config = configText(files, work);
  if (/^ticketing:/m.test(config) && /^(?:wiki|project):/m.test(config)) return true;
  const judge = (path: string): ReturnType<typeof judgeLog> | BoardError | undefined =>
    orRefusal(() => parsedOrSalvaged(files, path, judgeLog));
  const todo = judge(todoPath(work));
  // A log that cannot be read must be reported rather than passed over.
  return (
    todo === 'events' || todo === 'empty' || todo instanceof BoardError || judge(donePath(work)) === 'events'
  );
}

function at(path: string, { files }: Host): BoardLocation | undefined {
  const work = path === todoPath(dirname(path)) || path === donePath(dirname(path)) ? dirname(path) : path;
  const isWorklog = basename(work) === FOLDER && files.stat(work)?.kind === 'folder' && isOurs(work, files);
  return isWorklog ? { format: worklog.name, path: work, root: dirname(work) } : undefined;
}

export const worklog: FormatPlugin = {
  ...SUMMARY,
  at,
  locate: (folder, host) => [at(join(folder, FOLDER), host) ?? []].flat(),
  read: (location, host) => new WorkBoard(location, host),
  lockFirst: ({ path }) => [boardLock(path)],
  identity: ({ env }) => env.SECOND_BRAIN_IDENTITY || undefined,

  create(root, { name }, { files }) {
    const path = join(root, FOLDER);
    const existing = [todoPath(path), donePath(path), configPath(path)].find((file) => files.stat(file));
    if (existing) throw conflict(`${existing} already exists.`, { file: existing });
    return { location: { format: worklog.name, path, root }, changes: scaffold(files, path, name) };
  },

  verbs: async () => (await import('./verbs')).verbs,
  hooks,
  teamwork: async () => (await import('./teamwork')).teamwork,
  dialect: async () => (await import('./commands')).dialect,
};

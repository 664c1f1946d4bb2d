import { dirname } from 'node:path';
import type { FolderEntry } from '../../../core/model/files';
import { entriesIn, type Detail, type KeptFile, type Sender } from '../../../operations/teamwork';
import { otherFrontmatter } from '../../../operations/teamwork-frontmatter';
import type { DotBoard } from '../board';
import { FIELD_NAMES } from '../fields';
import { configPath, indexPath, setAsidePath } from '../layout';
import type { DotTask } from '../task';

export const sender: Sender = {
  details(_board, task) {
    const { source, fields, claim } = task as DotTask;
    const lastHolder: Detail[] = claim ? [] : [['last claimed by', fields.claimed_by ?? '']];
    return [...otherFrontmatter(source.text, source.mapping, FIELD_NAMES), ...lastHolder];
  },

  files(board) {
    const { location, tree, tasks, host } = board as DotBoard;
    const { path } = location;
    const known = new Set([indexPath(path), configPath(path), ...tree.folders.map((folder) => folder.path)]);
    for (const { file } of tasks) known.add(file);
    const kept = (what: string, entries: readonly Pick<FolderEntry, 'path'>[]): KeptFile[] =>
      entries.map((entry) => ({ what, path: entry.path }));
    const others = [path, ...tree.folders.map((folder) => folder.path)]
      .flatMap((folder) => entriesIn(host.files, folder))
      .filter((entry) => !known.has(entry.path));
    return [
      ...kept('settings file', [{ path: configPath(path) }]),
      ...kept('set-aside file', entriesIn(host.files, dirname(setAsidePath(path, '')))),
      ...kept('other file', others),
    ];
  },
};

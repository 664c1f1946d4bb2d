import { join } from 'node:path';
import type { Installer } from './command';
import { enclosingCheckout } from '../../core/files/checkout';
import { ensureLines } from '../../core/files/line-files';
import { isWithin } from '../../core/files/paths';
import { BoardError, notFound } from '../../core/model/errors';
import type { Session } from '../../operations/session';
import { CONFLICTS_EXIT } from '../merge/driver';
import { finish, PLAINBOARD, withText } from './files';

const SECTION = 'merge.plainboard';
const OUR_ATTRIBUTE = /^\S+ merge=plainboard\r?(?:\n|$)/gm;

/** If Plainboard fails, git must still merge by line. Left to itself, it would keep our side without a marker. */
const DRIVER =
  `${PLAINBOARD} merge-file --path=%P --marker-size=%L %A %O %B; ` +
  `case $? in 0) ;; ${CONFLICTS_EXIT}) exit 1 ;; ` +
  '*) git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B ;; esac';

function configure({ host }: Session, top: string, remove: boolean): void {
  const git = (...args: string[]): string | undefined => host.git(['config', '--local', ...args], top);
  const steps = remove
    ? git('--get-regexp', `^${SECTION}\\.`)
      ? [['--remove-section', SECTION]]
      : []
    : [
        [`${SECTION}.name`, 'Plainboard: by task and by field'],
        [`${SECTION}.driver`, DRIVER],
      ];
  if (steps.some((step) => git(...step) === undefined))
    throw new BoardError('INTERNAL', `git could not change the configuration of ${top}.`);
}

export const installMergeDriver: Installer = async (session, { remove }) => {
  const { files, cwd } = session.host;
  const top = enclosingCheckout(files, cwd)?.root;
  if (top === undefined) throw notFound(`${cwd} is not in a git repository.`);
  const patterns = new Map<string, string[]>(remove ? [[session.project().root, []]] : []);
  for (const location of remove ? session.boards() : session.someBoards()) {
    const own = (await session.format(location.format).teamwork?.())?.merging.patterns(location) ?? [];
    // A board that all worktrees share is at the same place in this checkout.
    const root = isWithin(location.root, top) ? location.root : top;
    patterns.set(root, [...(patterns.get(root) ?? []), ...own]);
  }
  const changes = [...patterns].flatMap(([root, own]) => {
    const file = join(root, '.gitattributes');
    if (remove) return withText(files, file, (files.read(file)?.text ?? '').replace(OUR_ATTRIBUTE, ''));
    return ensureLines(
      files,
      file,
      [...new Set(own)].map((pattern) => `${pattern} merge=plainboard`),
    );
  });
  const notes = remove
    ? []
    : ["Commit .gitattributes, and run this once in each clone: git's configuration is not shared."];
  const outcome = await finish(session, top, { changes, notes, what: 'the merge driver', remove });
  if (!session.dryRun) configure(session, top, remove);
  return outcome;
};

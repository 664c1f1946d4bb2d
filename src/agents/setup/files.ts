import { LAUNCHER_IN_SHELL, launcherPlan } from './launcher';
import { editFile, pathsWritten, type Change, type Plan } from '../../core/model/change';
import { conflict } from '../../core/model/errors';
import type { Files } from '../../core/model/files';
import { editBetween } from '../../core/text/edits';
import { shortPath } from '../../operations/replies';
import type { Session } from '../../operations/session';
import type { Outcome } from '../../operations/verb';

/** The launcher's folder, for a POSIX shell's double quotes. */
export const LAUNCHER_FOLDER = LAUNCHER_IN_SHELL.slice(1, LAUNCHER_IN_SHELL.lastIndexOf('/'));

/** Runs the launcher or, on a machine that has none, whichever `plainboard` is installed. */
export const PLAINBOARD = `PATH="${LAUNCHER_FOLDER}:$PATH" plainboard`;

export async function commitOutsideBoards(
  session: Session,
  root: string,
  changes: readonly Change[],
  alsoWithin: readonly string[] = [],
): Promise<void> {
  const location = { format: session.formats[0]?.name ?? '', path: root, root };
  let attempts = 0;
  const plan = (): Plan => {
    // A second attempt means that a file changed, and the edits were made for its earlier text.
    if (++attempts > 1) throw conflict('A file changed meanwhile, so nothing was written. Try again.');
    return { changes };
  };
  await session.commit({ location, alsoWithin, plan });
}

/** What is set up calls the launcher, so that is written first. It stays when one of its callers is removed. */
export function commitWithLauncher(
  session: Session,
  root: string,
  changes: readonly Change[],
  remove: boolean,
): Promise<void> {
  const launcher = remove ? { changes: [], alsoWithin: [] } : launcherPlan(session.host);
  return commitOutsideBoards(session, root, [...launcher.changes, ...changes], launcher.alsoWithin);
}

/** Commits what an installer planned, and says which files changed. */
export async function finish(
  session: Session,
  root: string,
  { changes, notes, what, remove }: { changes: Change[]; notes?: string[]; what: string; remove: boolean },
): Promise<Outcome> {
  await commitWithLauncher(session, root, changes, remove);
  const files = changes.filter(({ kind }) => kind !== 'prune').flatMap(pathsWritten);
  const listing = files.map((file) => `\n  ${shortPath(session, file)}`).join('');
  return {
    message: `${remove ? 'Removed' : 'Set up'} ${what}${listing ? `:${listing}` : '; no file needed changing.'}`,
    notes,
  };
}

/** Gives a file this text. With none left, the file goes, unless it is a link to another. */
export function withText(files: Files, file: string, text: string): Change[] {
  const old = files.read(file)?.text;
  if (text === (old ?? '')) return [];
  if (old === undefined) return [{ kind: 'create', file, text }];
  const isGone = text === '' && files.realPath(file) === file;
  return [isGone ? { kind: 'delete', file } : editFile(file, editBetween(old, text))];
}

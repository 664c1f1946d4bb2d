import { accessSync, constants } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { enclosingCheckout } from '../../core/files/checkout';
import { editFile, type Change } from '../../core/model/change';
import { BoardError, conflict, notFound, orRefusal } from '../../core/model/errors';
import type { Files } from '../../core/model/files';
import { editBetween } from '../../core/text/edits';
import { shortPath } from '../../operations/replies';
import type { Session } from '../../operations/session';
import { shellWord } from '../../store/programs';
import { unless } from '../../store/system-errors';
import type { Installer } from './command';
import { commitWithLauncher } from './files';
import { LAUNCHER_IN_SHELL } from './launcher';

/** Git runs the second, and not the first, when a merge commits by itself. */
const HOOKS = ['pre-commit', 'pre-merge-commit'];
const SHEBANG = '#!/bin/sh\n';
const SHELL_SHEBANG = /^#!.*[/ ](?:ba|da|k|z)?sh\b.*\n/;
const BLOCK = /^# >>> plainboard >>>\n[^]*?^# <<< plainboard <<<\n/m;

/** Only a failed check stops the commit. A Plainboard that is missing or broken does not. */
const blockFor = (checks: readonly string[]): string => `# >>> plainboard >>>
plainboard_check() {
  plainboard_program=${LAUNCHER_IN_SHELL}
  [ -x "$plainboard_program" ] || plainboard_program=plainboard
  PLAINBOARD_BOARD= "$plainboard_program" "$@" </dev/null || [ $? -ne 4 ] || exit 1
}
${checks.map((check) => `plainboard_check ${check}\n`).join('')}# <<< plainboard <<<
`;

const asideName = (hook: string): string => `${hook}.before-plainboard`;

const handOver = (hook: string): string =>
  `earlier="$(dirname "$0")/${basename(asideName(hook))}"\nif [ -x "$earlier" ]; then exec "$earlier" "$@"; fi\n`;

/** The text of a hook that a block can go into: a shell script of the repository's own, which git runs. */
function editableText(files: Files, hook: string): string | undefined {
  const isPlainFile = files.list(dirname(hook)).some(({ path, kind }) => path === hook && kind === 'file');
  const file =
    isPlainFile &&
    unless(['EACCES'], () => accessSync(hook, constants.X_OK)) &&
    orRefusal(() => files.read(hook));
  return file && !(file instanceof BoardError) && SHELL_SHEBANG.test(file.text) ? file.text : undefined;
}

const rewrite = (hook: string, old: string, text: string): Change[] =>
  old === text ? [] : [editFile(hook, editBetween(old, text))];

function add(files: Files, hook: string, block: string): Change[] {
  const create = (rest: string): Change => ({
    kind: 'create',
    file: hook,
    text: SHEBANG + block + rest,
    executable: true,
  });
  // An interrupted run may have moved the earlier hook aside already.
  if (!files.stat(hook)) return [create(files.stat(asideName(hook)) ? handOver(hook) : '')];
  const old = editableText(files, hook);
  if (old === undefined) return [{ kind: 'move', file: hook, to: asideName(hook) }, create(handOver(hook))];
  // The block goes first, because the script may end in `exit` or `exec`.
  return rewrite(
    hook,
    old,
    BLOCK.test(old) ? old.replace(BLOCK, () => block) : old.replace(SHELL_SHEBANG, (line) => line + block),
  );
}

function remove(files: Files, hook: string): Change[] {
  const back: Change[] = files.stat(asideName(hook))
    ? [{ kind: 'move', file: asideName(hook), to: hook }]
    : [];
  if (!files.stat(hook)) return back;
  const old = editableText(files, hook);
  if (old === undefined || !BLOCK.test(old)) return [];
  const rest = old.replace(BLOCK, '');
  if (rest !== SHEBANG && rest !== SHEBANG + handOver(hook)) return rewrite(hook, old, rest);
  return [{ kind: 'delete', file: hook }, ...back];
}

/** A command line for each board whose format checks commits. Hooks run at the top of the checkout. */
async function commitChecks(session: Session, top: string): Promise<string[]> {
  const checks = session.someBoards().map(async ({ format, root }) => {
    const { commitCheck } = await session.format(format).dialect();
    const folder = relative(top, root).replaceAll(sep, '/');
    // Each check is one line, which a later run reads back.
    if (commitCheck && /\p{Cc}/u.test(folder)) throw conflict(`A git hook cannot name the folder ${root}.`);
    return commitCheck ? `${folder && `-C ${shellWord(folder)} `}${format} ${commitCheck}` : [];
  });
  return (await Promise.all(checks)).flat();
}

/** The checks that a hook has already, which may be those of another project in the same repository. */
const checksIn = (text = ''): string[] =>
  [...text.matchAll(/^plainboard_check (.+)$/gm)].map(([, check = '']) => check);

export const installGitHooks: Installer = async (session, options) => {
  const { host } = session;
  const { files } = host;
  const top = enclosingCheckout(files, host.cwd)?.root;
  const named = top && host.git(['rev-parse', '--git-path', 'hooks'], top);
  if (!top || !named) throw notFound(`${host.cwd} is not in a git repository.`);
  const folder = resolve(top, named.trim());
  const checks = options.remove ? [] : await commitChecks(session, top);
  if (!options.remove && checks.length === 0)
    throw conflict('No board here is of a format that has checks for commits.');
  const changesTo = (hook: string): Change[] =>
    options.remove
      ? remove(files, hook)
      : add(files, hook, blockFor([...new Set([...checksIn(editableText(files, hook)), ...checks])]));
  const changes = HOOKS.flatMap((name) => changesTo(join(folder, name)));
  await commitWithLauncher(session, top, changes, options.remove);
  const where = shortPath(session, folder);
  const verdicts = options.remove
    ? ['Removed the checks from', 'There are no checks in']
    : ['Added the checks to', 'The checks are already in'];
  const moves = changes.flatMap((change) => (change.kind === 'move' && !options.remove ? change : []));
  return {
    message: `${verdicts[changes.length > 0 ? 0 : 1]} ${HOOKS.join(' and ')}, in ${where}.`,
    notes: moves.map(
      ({ file, to }) => `The earlier ${basename(file)} is now ${basename(to)}, and runs after them.`,
    ),
  };
};

import { homedir } from 'node:os';
import { dirname, join, sep } from 'node:path';
import { editFile, type Change } from '../../core/model/change';
import type { Host } from '../../core/model/host';
import { editBetween } from '../../core/text/edits';
import { shellWord } from '../../store/programs';

// What `setup` writes outlives any one version of Plainboard, so it calls a launcher whose path never changes.

/** The launcher's path, for a POSIX shell. It names no user, so it may go into a shared file. */
export const LAUNCHER_IN_SHELL = '"${XDG_DATA_HOME:-$HOME/.local/share}/plainboard/bin/plainboard"';

export const launcherPath = ({ env }: Host): string =>
  join(env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'plainboard', 'bin', 'plainboard');

const shellPath = (path: string): string => shellWord(path.replaceAll(sep, '/'));

function launcherScript({ installation }: Host): string {
  // An editor installs each version of an extension in a folder of its own, and deletes the old one.
  const [, stem] = /^(.*[\\/]plainboard\.plainboard-)\d[^\\/]*[\\/]dist$/.exec(installation) ?? [];
  const cli = stem
    ? `$(ls -td ${shellPath(stem)}*/dist/cli.js | head -n 1)`
    : shellPath(join(installation, 'cli.js'));
  return `#!/bin/sh
# Written by "plainboard setup", which writes it again if Plainboard has moved.
cli=${cli}
node=${shellPath(process.execPath)}
[ -x "$node" ] || node=node
ELECTRON_RUN_AS_NODE=1 exec "$node" "$cli" "$@"
`;
}

/** The write that points the launcher at this installation. `alsoWithin` is for its transaction. */
export function launcherPlan(host: Host): { changes: Change[]; alsoWithin: string[] } {
  const file = launcherPath(host);
  const [old, text] = [host.files.read(file)?.text, launcherScript(host)];
  const change: Change =
    old === undefined
      ? { kind: 'create', file, text, executable: true }
      : editFile(file, editBetween(old, text));
  return { changes: old === text ? [] : [change], alsoWithin: [dirname(file)] };
}

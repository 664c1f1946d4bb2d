import { enclosingCheckout } from '../../../core/files/checkout';
import type { WorkBoard } from '../board';
import { donePath, historyFolder, todoPath } from '../layout';
import { readEvent } from '../log/event';

const DIFF_OPTIONS = '-U0 --text --no-color --no-ext-diff --no-textconv --no-renames'.split(' ');

function isCompactors(line: string): boolean {
  const event = readEvent(line.trim());
  return typeof event !== 'string' && (event.op === 'compact' || typeof event.history === 'string');
}

/** What the logs hold that the last commit does not. A compaction that was interrupted leaves only its own lines. */
export function uncommittedIn({ host, location }: WorkBoard): 'nothing' | 'compaction' | 'work' {
  if (!enclosingCheckout(host.files, location.root)) return 'nothing';
  const git = (...args: string[]): string | undefined =>
    host.git(['--literal-pathspecs', '--no-optional-locks', ...args], location.root);
  const changed = (...paths: string[]): string =>
    git('status', '--porcelain', '--untracked-files=all', '--', ...paths) ?? '';
  const logs = [todoPath(location.path), donePath(location.path)];
  const states = changed(...logs);
  if (states === '') return 'nothing';
  if (!changed(historyFolder(location.path))) return 'work';
  const added = git('diff', ...DIFF_OPTIONS, 'HEAD', '--', ...logs)?.match(/(?<=^\+)(?!\+\+ ).*\S.*/gm);
  return added?.every(isCompactors) && !/^\?\?.*todo\.jsonl/m.test(states) ? 'compaction' : 'work';
}

import { basename } from 'node:path';
import { enclosingCheckout } from '../../../core/files/checkout';
import { OverlayFiles } from '../../../core/files/overlay';
import type { BoardLocation } from '../../../core/model/board';
import { FILE_START, type Finding } from '../../../core/model/finding';
import type { Host } from '../../../core/model/host';
import type { Command } from '../../../operations/command';
import { findingLine } from '../../../operations/replies';
import { findingJson } from '../../../operations/results';
import type { WorkBoard } from '../board';
import { readConfig } from '../config';
import { portablePath } from '../documents/frozen';
import { configPath, donePath, historyFolder, historyPath, todoPath } from '../layout';
import { isUlid } from '../log/ulid';

/** The board as the next commit would have it, which need not be as it is on disk. */
function stagedHost(host: Host, { path }: BoardLocation): Host {
  const top = enclosingCheckout(host.files, path)?.root;
  if (top === undefined) return host;
  const files = new OverlayFiles(host.files, () => host.now());
  const stage = (file: string): void => {
    const text = host.git(['cat-file', 'blob', `:0:${portablePath(top, file)}`], top);
    if (text === undefined) files.apply({ kind: 'delete', file });
    else files.setText(file, text.replace(/^\ufeff/, ''));
  };
  [todoPath(path), donePath(path), configPath(path)].forEach(stage);
  stage(readConfig(files, path).roadmap);
  return { ...host, files };
}

/** `git commit -a` leaves out new files, and without its history a snapshot can hide work from other clones. */
function unstagedHistory({ host, location, log }: WorkBoard): Finding[] {
  const folder = historyFolder(location.path);
  if (!host.files.stat(folder)) return [];
  const untracked = host.git(
    ['ls-files', '--others', '--exclude-standard', '--', portablePath(location.root, folder)],
    location.root,
  );
  return (untracked ?? '')
    .split('\n')
    .map((path) => basename(path, '.jsonl'))
    .filter((name) => isUlid(name) && log.files.some(({ text }) => text.includes(name)))
    .map((name) => ({
      severity: 'error',
      kind: 'unstaged-history',
      message: 'A staged snapshot rests on this file; "git add" it too',
      file: historyPath(location.path, name),
      span: FILE_START,
    }));
}

export const commitCheck: Command = {
  name: 'pre-commit',
  summary: 'Check the staged logs and roadmap, as the git hooks do; exits 4 on an error',
  run(_call, session) {
    const findings = session.boards().flatMap((location) => {
      const host = stagedHost(session.host, location);
      const board = session.inspect(location, host) as WorkBoard;
      const errors = [...board.findings(), ...unstagedHistory(board)].filter(
        ({ severity }) => severity === 'error',
      );
      return errors.map((finding) => findingJson(host.files, finding));
    });
    const ok = findings.length === 0;
    const advice = ok ? [] : ['Mend these and stage the result. "plainboard lint --fix" does what it can.'];
    const notes = [...findings.map((finding) => findingLine(session, finding)), ...advice];
    return { json: { ok, findings }, text: () => '', notes, exit: ok ? 0 : 4 };
  },
};

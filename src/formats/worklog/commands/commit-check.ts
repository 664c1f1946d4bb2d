import { enclosingCheckout } from '../../../core/files/checkout';
import { OverlayFiles } from '../../../core/files/overlay';
import type { BoardLocation } from '../../../core/model/board';
import type { Host } from '../../../core/model/host';
import type { Command } from '../../../operations/command';
import { findingLine } from '../../../operations/replies';
import { findingJson } from '../../../operations/results';
import { readConfig } from '../config';
import { portablePath } from '../documents/frozen';
import { configPath, donePath, todoPath } from '../layout';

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

export const commitCheck: Command = {
  name: 'pre-commit',
  summary: 'Check the staged logs and roadmap, as the git hooks do; exits 4 on an error',
  run(_call, session) {
    const findings = session.boards().flatMap((location) => {
      const host = stagedHost(session.host, location);
      const errors = session
        .inspect(location, host)
        .findings()
        .filter(({ severity }) => severity === 'error');
      return errors.map((finding) => findingJson(host.files, finding));
    });
    const ok = findings.length === 0;
    const advice = ok ? [] : ['Mend these and stage the result. "plainboard lint --fix" does what it can.'];
    const notes = [...findings.map((finding) => findingLine(session, finding)), ...advice];
    return { json: { ok, findings }, text: () => '', notes, exit: ok ? 0 : 4 };
  },
};

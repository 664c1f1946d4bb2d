import { resolve } from 'node:path';
import { isWithin } from '../../../core/files/paths';
import { conflict } from '../../../core/model/errors';
import type { Call, Reply } from '../../../operations/command';
import { outcomeReply, shortPath } from '../../../operations/replies';
import type { Session } from '../../../operations/session';
import { portablePath } from '../documents/frozen';
import { readBoard, writeBoard } from '../verbs/writing';
import { configuredAdapter, openAdapter, remotesOf } from './access';
import { AdapterCheck } from './adapter-check';
import { readState, saveState } from './state';

export async function initAdapter(call: Call, session: Session): Promise<Reply> {
  const { adapterTemplate: text } = await remotesOf(session);
  const [typed] = call.args;
  const outcome = await writeBoard(session, ({ host, location }) => {
    const file = typed === undefined ? resolve(location.path, 'adapter') : resolve(host.cwd, typed);
    if (host.files.stat(file)) throw conflict(`${file} already exists.`, { file });
    const shown = shortPath(session, file);
    const message = `Wrote ${shown}. Edit it, then run: plainboard worklog adapter check --write ${shown}`;
    return { changes: [{ kind: 'create', file, text, executable: true }], path: file, message };
  });
  return outcomeReply(session, outcome);
}

/** Not a verb, so that no agent's tool can run a program of its choosing, or approve one. */
export async function checkAdapter(call: Call, session: Session): Promise<Reply> {
  const board = readBoard(session);
  const { root, path: work } = board.location;
  const { files } = board.host;
  const [typed] = call.args;
  const path = typed === undefined ? undefined : resolve(session.host.cwd, typed);
  const command = path && (isWithin(path, root) ? `./${portablePath(root, path)}` : path);
  const adapter = command ? { command, isNamed: true } : configuredAdapter(board);
  if (!adapter)
    throw conflict('There is no adapter to check. Name its path, or start one with "adapter init".');
  const remotes = await remotesOf(session);
  const writes = call.flag('write') && !session.dryRun;
  const check = new AdapterCheck(board, remotes, openAdapter(session, remotes, board, adapter));
  await check.run(writes);
  const { breaches } = check;
  const passed = [...new Set(check.passed)];
  const ok = breaches.length === 0;
  const notes = writes
    ? []
    : ['push and close were not tried. Add --write to make, change and close one real ticket.'];
  if (ok && command && !session.dryRun) {
    await session.write(board.location, () => ({
      changes: saveState(files, work, readState(files, work), new Map(), { adapter_path: command }),
    }));
    session.programs().setApproved({ project: root, command }, true);
    notes.push(`Sync now uses ${command}, and you have approved it for this project.`);
  }
  const lines = [
    ...passed.map((rule) => `ok      ${rule}`),
    ...breaches.map((breach) => `BREACH  ${breach}`),
  ];
  return {
    json: { ok, adapter: adapter.command, passed, breaches, notes },
    text: () => lines.join('\n'),
    notes,
    exit: ok ? 0 : 1,
  };
}

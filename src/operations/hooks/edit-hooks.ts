import { dirname, relative, resolve } from 'node:path';
import { OverlayFiles } from '../../core/files/overlay';
import { isWithin } from '../../core/files/paths';
import type { Board } from '../../core/model/board';
import { BoardError, orRefusal } from '../../core/model/errors';
import type { Finding } from '../../core/model/finding';
import type { Host } from '../../core/model/host';
import { withLineEnding } from '../../core/text/lines';
import { plural } from '../../core/text/words';
import { isRecord } from '../../core/text/yaml/mapping';
import { findingLine } from '../replies';
import { findingJson } from '../results';
import { boardsOf, stringIn, type Hook, type HookEvent } from './event';
import { shellWrites } from './shell-writes';

const MOST_FINDINGS = 20;

function namedFile({ input, cwd }: HookEvent): string | undefined {
  const path = stringIn(input, 'file_path', 'path', 'notebook_path');
  return path && resolve(cwd, path);
}

export const guard: Hook = (event, session) => {
  const { host } = session;
  const command = stringIn(event.input, 'command');
  const named =
    command === undefined ? [namedFile(event) ?? []].flat() : shellWrites(command, event.cwd, host.env);
  if (named.length === 0) return {};
  const targets = new Set(named.flatMap((path) => [path, host.files.realPath(path)]));
  // An agent that has changed folder can still reach the project in which it was started.
  for (const cwd of new Set([event.cwd, host.env.CLAUDE_PROJECT_DIR || event.cwd])) {
    for (const { location, hooks } of boardsOf({ cwd }, session)) {
      for (const file of targets) {
        const reason = hooks.guard?.(location, file, host);
        if (reason) return { refusal: `Do not write ${relative(event.cwd, file)} directly. ${reason}` };
      }
    }
  }
  return {};
};

/** The file as it was: null if it is new, and nothing if the event does not tell. */
function textBefore({ input, response }: HookEvent, now: string): string | null | undefined {
  if (response.type === 'create') return null;
  let text = stringIn(response, 'originalFile', 'originalFileContents');
  if (text !== undefined) return text.replace(/^\ufeff/, '');
  text = withLineEnding(now, '\n');
  for (const edit of (Array.isArray(input.edits) ? input.edits : [input]).filter(isRecord).reverse()) {
    const [from, to] = [stringIn(edit, 'new_string'), stringIn(edit, 'old_string')];
    const pieces: string[] = from ? text.split(from) : [];
    if (to === undefined || pieces.length !== 2) return undefined;
    text = pieces.join(to);
  }
  return text;
}

function hostBefore(host: Host, file: string, text: string | null): Host {
  const files = new OverlayFiles(host.files, () => host.now());
  if (text === null) files.apply({ kind: 'delete', file });
  else files.setText(file, text);
  return { ...host, files };
}

const isProblem = ({ severity }: Finding): boolean => severity === 'error' || severity === 'warning';

const identity = ({ file, kind, task, subject, message }: Finding): string =>
  [file, kind, task, subject ?? message].join('\n');

/** Hands the agent the findings that its edit brought, in any file of the board. */
export const checkEdit: Hook = (event, session) => {
  const { host } = session;
  const named = namedFile(event);
  if (!named) return {};
  const file = host.files.realPath(named);
  const fresh = boardsOf(event, session).flatMap(({ location, hooks }) => {
    const home = host.files.stat(location.path)?.kind === 'file' ? dirname(location.path) : location.path;
    if (!isWithin(file, home)) return [];
    const problemsOf = (board: Board, other: string | null | undefined): Finding[] =>
      (hooks.findingsAround?.(board, file, other) ?? board.findings()).filter(isProblem);
    const board = session.inspect(location);
    const found = orRefusal(() => host.files.read(file));
    const now = found instanceof BoardError ? undefined : (found?.text ?? '');
    const before = now === undefined ? undefined : textBefore(event, now);
    const problems = problemsOf(board, before);
    if (problems.length === 0) return [];
    if (before === undefined) return problems.filter((finding) => finding.file === file);
    const earlier = hostBefore(host, file, before);
    const known = new Set(
      problemsOf(board.afterChanges?.([file], earlier) ?? session.inspect(location, earlier), now).map(
        identity,
      ),
    );
    return problems.filter((finding) => !known.has(identity(finding)));
  });
  if (fresh.length === 0) return {};
  const lines = fresh
    .slice(0, MOST_FINDINGS)
    .map((found) => findingLine(session, findingJson(host.files, found)));
  return {
    toAgent: [`That edit left the board with ${plural(fresh.length, 'new problem')}:`, ...lines].join('\n'),
  };
};

import { convert, importable } from '../src/agents/convert/verbs';
import { isWithin } from '../src/core/files/paths';
import type { Actor } from '../src/core/model/board';
import { pathsWritten, type Change } from '../src/core/model/change';
import { conflict, notFound, usage, type BoardError } from '../src/core/model/errors';
import type { Offer } from '../src/core/model/extras';
import type { Store } from '../src/core/model/store';
import { allVerbs, runVerb } from '../src/operations/catalogue';
import { isReversibleAction, Reversals } from '../src/operations/reversals';
import { Session } from '../src/operations/session';
import type { Outcome } from '../src/operations/verb';
import type { RunParams } from '../src/protocol';
import { DiskStore } from '../src/store/disk-store';
import { viewVerbs } from '../src/views/verbs';
import { commitFix } from './features/fixes';
import type { OpenBoard } from './workspace/open-board';
import type { Snapshot } from './workspace/snapshot';
import type { Workspace } from './workspace/workspace';

export const restricted = (): BoardError =>
  conflict('Plainboard changes nothing in Restricted Mode. Trust this workspace first.', {
    restricted: true,
  });

export const cancelled = (): BoardError => conflict('Cancelled.', { cancelled: true });

export function boardAt(workspace: Workspace, path: string): OpenBoard {
  const board = workspace.boards().get(path) ?? workspace.boards().get(workspace.boardPath(path));
  if (!board) throw notFound(`There is no board at ${path}.`);
  return board;
}

/** Plans against the board as the editor shows it, unsaved edits included, and writes nothing. */
export function planningSession(workspace: Workspace, { host, latest }: Snapshot): Session {
  const store: Store = { host, transact: () => Promise.reject(conflict('This was only to be planned.')) };
  const options = { board: latest.location, dryRun: true, as: workspace.settings.identity() };
  return new Session(store, workspace.formats, options);
}

export const actorOn = (workspace: Workspace, snapshot: Snapshot): Actor =>
  planningSession(workspace, snapshot).actor(snapshot.latest.location);

/** `unsaved` is in the editor's spelling, and so is the list in the refusal. */
function refuseUnsaved(workspace: Workspace, unsaved: readonly string[], changes: readonly Change[]): void {
  const written = changes
    .filter(({ kind }) => kind !== 'make-folder' && kind !== 'prune')
    .flatMap(pathsWritten);
  const clashing = unsaved.filter((spelled) => {
    const file = workspace.boardPath(spelled);
    return written.some((path) => isWithin(file, path));
  });
  if (clashing.length === 0) return;
  throw conflict(`Save ${clashing.join(', ')} first: this would change text that has unsaved edits.`, {
    unsaved: clashing,
  });
}

/** A session on the files as saved. */
function savedSession(
  workspace: Workspace,
  params: Omit<RunParams, 'verb' | 'input'>,
  through = (store: Store): Store => store,
  signal?: AbortSignal,
): Session {
  workspace.disk.catchUp();
  const open = params.board === undefined ? undefined : boardAt(workspace, params.board);
  const cwd = open?.cwd ?? params.folder ?? workspace.firstFolder();
  if (cwd === undefined) throw usage('Open a folder first.');
  const unsaved = (): readonly string[] =>
    params.unsaved ??
    workspace.buffers
      .paths()
      .filter((path) => workspace.buffers.isUnsaved(path))
      .map((path) => workspace.editorPath(path));
  const disk = new DiskStore(cwd, {
    disk: workspace.disk,
    settings: (name) => workspace.settings.get(name),
    signal,
    // Elsewhere events may come late, so the store reads again all that its locks guard.
    catchUp: process.platform === 'linux' ? () => workspace.disk.catchUpFully().then(() => false) : undefined,
    beforeCommit(changes) {
      if (signal?.aborted) throw cancelled();
      refuseUnsaved(workspace, unsaved(), changes);
    },
  });
  const store: Store = workspace.trusted
    ? disk
    : { host: workspace.host(workspace.disk, cwd), transact: () => Promise.reject(restricted()) };
  return new Session(through(store), workspace.formats, {
    board: open?.location,
    dryRun: params.dryRun,
    expect: params.expect,
    allow: params.allow,
    as: workspace.settings.identity(),
  });
}

const reversals = new Reversals();

/** By board: what takes back the last fix that was written to its files. */
export const undoOfLastFix = new Map<string, Offer>();

export async function run(workspace: Workspace, params: RunParams, signal?: AbortSignal): Promise<unknown> {
  const verb =
    (await allVerbs(workspace.formats)).get(params.verb) ??
    [...viewVerbs, reversals.verb, commitFix, convert, importable].find(({ name }) => name === params.verb);
  if (!verb) throw usage(`"${params.verb}" is not something that Plainboard can do.`);
  // Refused before it starts, since a verb may run a program on its way to a write.
  if (verb.writes && !workspace.trusted) throw restricted();
  const { board: path = '', input, dryRun } = params;
  const board = dryRun ? undefined : workspace.snapshotAt(path)?.board;
  const isFix = verb === commitFix || (verb.name === 'lint' && input.fix === true);
  const isReversible = board !== undefined && (isFix || isReversibleAction(verb, board));
  if (board && verb.writes) undoOfLastFix.delete(path);
  const result = await reversals.run(verb, isReversible, (through) =>
    runVerb(verb, input, savedSession(workspace, params, through, signal)),
  );
  const [undo] = verb === commitFix ? ((result as Outcome).undo ?? []) : [];
  if (undo) undoOfLastFix.set(path, { ...undo, title: `Undo "${String(input.title)}"` });
  return result;
}

import type { CancellationToken } from 'vscode-languageserver';
import { toBoardError } from '../../src/core/model/errors';
import type { Status } from '../../src/core/model/board';
import type { Task } from '../../src/core/model/task';
import { moveRefusal } from '../../src/operations/verbs/move';
import { actionApplies, actionVerbs, actionView, taskView } from '../../src/operations/views';
import { claimable } from '../../src/operations/sibling-claims';
import type { Requests } from '../../src/protocol';
import type { Context } from '../context';
import { BoardFile, declarationOf } from '../features/board-file';
import { withTitles } from '../features/labels';
import type { Handlers } from '../handlers';
import { actorOn, boardAt, cancelled, planningSession, run } from '../verbs';
import type { Snapshot } from '../workspace/snapshot';

type Result<Method extends keyof Requests> = Requests[Method][1];
type Answerers = {
  [Method in keyof Requests]: readonly [
    onFailure: Result<Method>,
    handler: (
      params: Requests[Method][0],
      token?: CancellationToken,
    ) => Result<Method> | Promise<Result<Method>>,
  ];
};

/** The requests that our own extension makes. A board or task that has just gone gets an empty answer. */
export function serveViews(context: Context, { guarded }: Handlers): void {
  const { workspace, connection } = context;

  const whyNot = (snapshot: Snapshot, task: Task, { name }: Status): string | null => {
    const { board, latest } = snapshot;
    const refusal = latest.loadError ?? latest.writeError;
    const { message } = refusal ?? moveRefusal(board, actorOn(workspace, snapshot), task, name) ?? {};
    return message === undefined ? null : withTitles(board, message);
  };

  const handlers: Answerers = {
    'plainboard/run': [
      { error: { code: 'INTERNAL', message: 'The language server failed. Its log says why.' } },
      async (params, token) => {
        const cancelling = new AbortController();
        if (token?.isCancellationRequested) cancelling.abort();
        else token?.onCancellationRequested(() => cancelling.abort());
        try {
          return { result: (await run(workspace, params, cancelling.signal)) ?? null };
        } catch (error) {
          const { code, message, details } = cancelling.signal.aborted ? cancelled() : toBoardError(error);
          const board = workspace.snapshotAt(params.board ?? '')?.board;
          return { error: { code, message: withTitles(board, message), details } };
        } finally {
          await context.published();
        }
      },
    ],

    'plainboard/formats': [
      [],
      () => workspace.formats.map(({ name, title, summary }) => ({ name, title, summary })),
    ],

    'plainboard/locate': [
      null,
      ({ board, key }) => {
        const snapshot = workspace.snapshotAt(board);
        const task = snapshot?.task(key);
        if (!snapshot || !task) return null;
        const { file, span } = declarationOf(snapshot.board, task);
        return { file: workspace.editorPath(file), ...workspace.buffers.lines(file).position(span.start) };
      },
    ],

    'plainboard/taskAt': [
      null,
      ({ file, ...position }) => {
        const open = BoardFile.at(workspace, workspace.boardPath(file));
        const task = open?.partAt(open.lines.offset(position))?.task;
        return open && task ? { board: open.board.location.path, key: open.snapshot.keyOf(task) } : null;
      },
    ],

    'plainboard/shelved': [
      [],
      ({ board: path }) => {
        const board = workspace.snapshotAt(path)?.board;
        return board?.shelved().map((task) => taskView(board, task)) ?? [];
      },
    ],

    'plainboard/next': [
      { keys: [], isOutOfScope: false },
      ({ board: path, most }) => {
        const snapshot = workspace.snapshotAt(path);
        if (!snapshot) return { keys: [], isOutOfScope: false };
        const { board } = snapshot;
        const ready = claimable(planningSession(workspace, snapshot), board);
        const inScope = ready.filter((task) => board.scope?.includes(task) ?? true);
        const isOutOfScope = inScope.length === 0;
        const keys = (isOutOfScope ? ready : inScope).slice(0, most).map((task) => snapshot.keyOf(task));
        return { keys, isOutOfScope };
      },
    ],

    'plainboard/moves': [
      {},
      ({ board, key }) => {
        const snapshot = workspace.snapshotAt(board);
        const task = snapshot?.task(key);
        if (!snapshot || !task) return {};
        return Object.fromEntries(
          snapshot.board.statuses.map((status) => [status.name, whyNot(snapshot, task, status)]),
        );
      },
    ],

    'plainboard/actions': [
      [],
      async ({ board: path, key }) => {
        const snapshot = workspace.snapshotAt(path);
        const task = key === undefined ? undefined : snapshot?.task(key);
        if (!snapshot || (key !== undefined && !task)) return [];
        const { board } = snapshot;
        return (await actionVerbs(snapshot.format))
          .filter((verb) => actionApplies(verb, board, task))
          .map((verb) => ({ ...actionView(verb), prompts: verb.action.prompts?.(board, task) ?? [] }));
      },
    ],

    'plainboard/applicable': [
      [],
      async ({ board, keys }) => {
        const snapshot = workspace.snapshotAt(board);
        const verbs = snapshot ? await actionVerbs(snapshot.format) : [];
        return keys.map((key) => {
          const task = snapshot?.task(key);
          const applying = verbs.filter(
            (verb) => snapshot && task && actionApplies(verb, snapshot.board, task),
          );
          return applying.map(({ name }) => name);
        });
      },
    ],

    'plainboard/boardOf': [
      null,
      ({ file }) => workspace.snapshotOf(workspace.boardPath(file))?.board.location.path ?? null,
    ],

    'plainboard/skip': [
      null,
      async ({ board, files }) => {
        workspace.skip(boardAt(workspace, board), files);
        await context.published();
        return null;
      },
    ],
  };

  for (const [method, [onFailure, handler]] of Object.entries(handlers))
    connection.onRequest(method, guarded<never, unknown>(onFailure, handler));
}

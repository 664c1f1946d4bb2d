import type { Command } from 'vscode-languageserver';
import { BoardError, orRefusal } from '../../src/core/model/errors';
import type { Offer } from '../../src/core/model/extras';
import type { Task } from '../../src/core/model/task';
import { moveRefusal } from '../../src/operations/verbs/move';
import { CLIENT_COMMANDS, type RunParams } from '../../src/protocol';
import type { Context } from '../context';
import { actorOn } from '../verbs';
import type { BoardFile } from './board-file';

/** What `workspace/executeCommand` takes. The names differ from the extension's, which VS Code also holds. */
export const SERVER_COMMANDS = {
  run: 'plainboard.server.run',
  reveal: 'plainboard.server.reveal',
} as const;

export function commandOf({ hasViews }: Context, board: string, { title, verb, input }: Offer): Command {
  const params: RunParams = { verb, input, board };
  return { title, command: hasViews ? CLIENT_COMMANDS.run : SERVER_COMMANDS.run, arguments: [params] };
}

export interface TaskOffers {
  /** Claim, finish and release, as far as they apply. */
  everyday(task: Task): Offer[];
  /** The other statuses that the task may be given. */
  statuses(task: Task): Offer[];
}

/** What this user could do to the tasks of a file with one click. */
export function taskOffers({ workspace, snapshot, board }: BoardFile): TaskOffers {
  const actor = actorOn(workspace, snapshot);
  const isWritable = workspace.trusted && !snapshot.latest.loadError && !snapshot.latest.writeError;
  const isMineToChange = (task: Task): boolean =>
    isWritable &&
    board.find(task.id) === task &&
    !snapshot.placedClaims().get(task)?.isElsewhere &&
    (task.claim?.by ?? actor.holder) === actor.holder;
  const finishingStatus = (task: Task): string | undefined =>
    task.state === 'active'
      ? board.statuses.find(({ name, state }) => state === 'done' && !board.transitionError(task, name))?.name
      : undefined;
  return {
    everyday(task) {
      const { id, state } = task;
      if (!isMineToChange(task)) return [];
      if (state === 'ready') return [{ title: 'Claim', verb: 'claim', input: { id } }];
      const status = finishingStatus(task);
      return [
        ...(status === undefined ? [] : [{ title: 'Finish', verb: 'move', input: { id, status } }]),
        ...(state === 'active' ? [{ title: 'Release', verb: 'release', input: { id } }] : []),
      ];
    },
    statuses(task) {
      if (!isMineToChange(task)) return [];
      const planner = board.planner(actor);
      return board.statuses
        .filter(({ name }) => name !== task.status && name !== finishingStatus(task))
        .filter(({ name }) => !(orRefusal(() => planner.status(task, name, {})) instanceof BoardError))
        .filter(({ name }) => !moveRefusal(board, actor, task, name))
        .map(({ name }) => ({
          title: `Set status to ${name}`,
          verb: 'move',
          input: { id: task.id, status: name },
        }));
    },
  };
}

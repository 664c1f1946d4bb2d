import { commands } from 'vscode';
import type { WrittenTask } from '../../operations/write-task';
import { withoutTerminalAdvice } from '../../views/wording';
import type { Client } from '../client';
import { warn } from '../messages';
import { mention } from '../wording';
import { forEachTarget, targetsOf, type CommandArguments, type Target } from './targets';
import { tellWithUndo } from './undo';
import { writeOrOfferForce } from './work';

function announceRemoval(client: Client, { board, task }: Target, { shelf, status }: WrittenTask): void {
  const undo = { title: 'Undo', verb: 'restore', input: { id: task.id } };
  const message = `${mention(board, task)} is ${typeof shelf === 'string' ? shelf : status}.`;
  tellWithUndo(client, message, shelf && board.view.can.restore ? [undo] : [], board.path);
}

/** Where a format will not put a task of this status away, its own actions for being rid of one are offered. */
async function offerErasing(client: Client, { board, task }: Target, why: string): Promise<void> {
  const ref = { board: board.path, key: task.key };
  const actions = (await client.request('plainboard/actions', ref)).filter(({ erases }) => erases);
  const chosen = await warn(why, ...actions.map(({ title }) => title));
  const action = actions.find(({ title }) => title === chosen);
  if (action) await commands.executeCommand(`plainboard.${action.verb}`, ref);
}

export async function remove(client: Client, given: CommandArguments): Promise<void> {
  const targets = await targetsOf(client, given, {
    placeHolder: 'Remove which task? It is archived, trashed or cancelled, never erased',
    none: 'There is no task.',
    suits: ({ board }) => board.view.can.remove,
  });
  const override = { button: 'Remove Anyway', reasons: ['dependents', 'claimed_by'] };
  await writeOrOfferForce(targets, override, async (target, force) => {
    const answer = await client.attempt(
      'remove',
      { id: target.task.id, force },
      { board: target.board.path },
    );
    if (targets.length > 1) return answer;
    if ('result' in answer) announceRemoval(client, target, answer.result);
    if ('result' in answer || answer.error.details?.status === undefined) return answer;
    return void offerErasing(client, target, withoutTerminalAdvice(answer.error.message));
  });
}

export async function restore(client: Client, given: CommandArguments): Promise<void> {
  const targets = await targetsOf(client, given, {
    placeHolder: 'Restore which task?',
    none: 'There is no task to restore.',
    shelved: true,
    suits: ({ board }) => board.view.can.restore,
  });
  await forEachTarget(targets, ({ board, task }) =>
    client.attempt('restore', { id: task.id }, { board: board.path }),
  );
}

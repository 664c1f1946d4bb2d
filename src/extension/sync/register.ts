import { commands, Disposable, env, Uri } from 'vscode';
import type { Outcome } from '../../operations/verb';
import type { Client } from '../client';
import { candidates, givenTargets, pickTask, type CommandArguments } from '../commands/targets';
import { registerConflicts } from './conflicts';
import { runFollowUp } from './remote';
import { Tokens } from './tokens';

async function openTicket(client: Client, given: CommandArguments): Promise<void> {
  const question = {
    placeHolder: "Open which task's ticket?",
    none: 'No task has a ticket with an address.',
  };
  const linked = await candidates(client, { suits: ({ task }) => task.ticket?.url !== undefined });
  const [target] = (await givenTargets(client, given)) ?? [await pickTask(client, linked, question)];
  if (target?.task.ticket?.url) await env.openExternal(Uri.parse(target.task.ticket.url, true));
}

export function registerSync(client: Client): Disposable {
  return Disposable.from(
    registerConflicts(client),
    commands.registerCommand('plainboard.openTicket', (...given: CommandArguments) =>
      openTicket(client, given),
    ),
    commands.registerCommand('plainboard.signOut', () => new Tokens(client.context).signOut()),
    client.onDidRun(({ board: path = '', result }) => {
      const board = client.boards.get(path);
      const followUp = (result as Partial<Outcome> | undefined)?.followUp;
      if (board && followUp) void runFollowUp(client, board, followUp);
    }),
  );
}

import { commands, type ExtensionContext } from 'vscode';
import { registerMcpServers } from './agents/mcp';
import { registerBoardEditors } from './board/register';
import { Client } from './client';
import { registerActions } from './commands/actions';
import { registerCommands } from './commands/register';
import { LeaseKeeper } from './leases';
import { registerPages } from './pages';
import { registerSaveGuard } from './saving/save-guard';
import { registerStatusBar } from './status-bar';
import { registerSync } from './sync/register';
import { offerCommandLine } from './terminal';
import { registerTrees } from './tree/register';

let running: Client | undefined;

export function activate(context: ExtensionContext): void {
  const client = (running = new Client(context));
  // Until the boards have been read, neither key holds, so that no view claims that there is none.
  const publishPresence = async (): Promise<void> => {
    await client.ready();
    await commands.executeCommand('setContext', 'plainboard.hasBoards', client.boards.size > 0);
    await commands.executeCommand(
      'setContext',
      'plainboard.hasNoBoard',
      client.boards.size === 0 && !client.isStopped,
    );
    await commands.executeCommand('setContext', 'plainboard.isStopped', client.isStopped);
  };
  void publishPresence();
  registerBoardEditors(context, client);
  context.subscriptions.push(
    client.onDidChangeBoards(publishPresence),
    registerCommands(client),
    registerActions(client),
    registerTrees(client),
    registerPages(client),
    registerStatusBar(client),
    registerSaveGuard(client),
    registerMcpServers(client),
    registerSync(client),
    offerCommandLine(context),
    new LeaseKeeper(client),
  );
}

export const deactivate = (): Promise<void> | undefined => running?.stop();

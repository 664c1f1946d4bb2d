import { commands, window, type Disposable, type Uri } from 'vscode';
import type { Client } from '../client';
import { uriOf } from '../paths';
import { addressOf, isTaskRef } from './addresses';

/** Tells the menus which files lead to a board or a card. A name alone cannot: most `TASKS.md` are not ours. */
export function keepMenusCurrent(client: Client): Disposable[] {
  let latest = 0;
  const update = async (): Promise<void> => {
    const serial = ++latest;
    const uris = window.visibleTextEditors
      .map(({ document }) => document.uri)
      .filter(({ scheme }) => scheme === 'file');
    const addresses = await Promise.all(uris.map((uri) => addressOf(client, uri).catch(() => undefined)));
    if (serial !== latest) return;
    const boards = [...[...client.boards.keys()].map(uriOf), ...uris.filter((_, index) => addresses[index])];
    const tasks = uris.filter((_, index) => isTaskRef(addresses[index]));
    // A local window compares by the system's own path, and a remote one by the URI's.
    const spellings = ({ fsPath, path }: Uri): string[] => [fsPath, path];
    for (const [key, members] of Object.entries({ boardFiles: boards, taskFiles: tasks }))
      await commands.executeCommand('setContext', `plainboard.${key}`, members.flatMap(spellings));
  };
  void update();
  return [window.onDidChangeVisibleTextEditors(update), client.onDidChangeBoards(update)];
}

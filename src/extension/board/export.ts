import { join } from 'node:path';
import { commands, window } from 'vscode';
import type { Client } from '../client';
import { inform } from '../messages';
import { uriOf } from '../paths';

/** Asks where, and writes the board as one HTML file. The dialog has already asked about replacing a file. */
export async function exportBoard(client: Client, board: string): Promise<void> {
  const root = client.boards.get(board)?.view.location.root;
  const chosen = await window.showSaveDialog({
    title: 'Export the board',
    defaultUri: root === undefined ? undefined : uriOf(join(root, 'board.html')),
    filters: { HTML: ['html'] },
  });
  const outcome = chosen && (await client.run('export', { out: chosen.fsPath, force: true }, { board }));
  if (outcome && (await inform(`${outcome.message}.`, 'Reveal')))
    await commands.executeCommand('revealInExplorer', chosen);
}

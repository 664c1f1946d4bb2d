import { basename } from 'node:path';
import { commands, window } from 'vscode';
import type { InputOf } from '../../operations/catalogue';
import { chooseFormat, createOrImport } from '../agents/new-board';
import type { Client } from '../client';
import { inform, withoutIcons } from '../messages';
import { localFolders, pathOf, shortPath } from '../paths';
import { askText } from './prompts';

type NewBoard = InputOf<'init'>;

async function chooseFolder(): Promise<string | undefined> {
  const [first, second] = localFolders();
  if (!first) return void inform('Open a folder first: a board is kept in the project that it is about.');
  const placeHolder = 'Create a board in which folder?';
  const folder = second ? (await window.showWorkspaceFolderPick({ placeHolder }))?.uri : first;
  return folder && pathOf(folder);
}

/** Asks only what would change where the board goes, which a dry run shows for any format. */
async function askOptions(client: Client, folder: string, format: string): Promise<NewBoard | undefined> {
  const pathWith = async (options: Partial<NewBoard>): Promise<string | undefined> => {
    const answer = await client.attempt('init', { format, ...options }, { folder, dryRun: true });
    return 'result' in answer ? answer.result.path : undefined;
  };
  const [usual, named, shared] = await Promise.all(
    [{}, { name: 'Any other name' }, { shared: true }].map(pathWith),
  );
  const board: NewBoard = { format };
  if (named !== undefined && named !== usual) {
    board.name = await askText('Create Board', { label: 'Name', initial: basename(folder) });
    if (board.name === undefined) return undefined;
  }
  if (usual === undefined || shared === undefined || shared === usual) return board;
  const places = [
    { shared: false, label: 'Only on this machine', description: withoutIcons(shortPath(usual)) },
    { shared: true, label: 'Shared through git', description: withoutIcons(shortPath(shared)) },
  ];
  const place = await window.showQuickPick(places, { title: 'Create Board', placeHolder: 'Who is it for?' });
  return place && { ...board, shared: place.shared };
}

export async function createBoard(client: Client): Promise<void> {
  const folder = await chooseFolder();
  if (folder === undefined) return;
  const format = await chooseFormat(client, folder);
  const options = format === undefined ? undefined : await askOptions(client, folder, format);
  const created = options && (await createOrImport(client, folder, options));
  if (!created) return;
  await commands.executeCommand('plainboard.boards.focus');
  void inform(`Created ${shortPath(created.path)}.`, 'Add Task').then(
    (add) => add && commands.executeCommand('plainboard.add', { board: created.path }),
  );
}

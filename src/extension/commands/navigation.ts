import { commands, env, FileType, Range, window, workspace } from 'vscode';
import type { Place, TaskRef } from '../../protocol';
import type { Client } from '../client';
import { showTaskPage } from '../pages';
import { uriOf } from '../paths';
import type { TreeNode } from '../tree/nodes';
import { boardOf, targetOf, targetsOf, type CommandArguments } from './targets';

const ANY_TASK = { placeHolder: 'Go to a task, by its title or id', none: 'There is no task yet.' };

async function showPlace({ file, line, character }: Place, preserveFocus: boolean): Promise<void> {
  const selection = new Range(line, character, line, character);
  await window.showTextDocument(uriOf(file), { selection, preserveFocus });
}

/** With `peek`, the focus stays where it is, so that the keyboard can go on through a list. */
export async function reveal(client: Client, given: CommandArguments): Promise<void> {
  const { peek = false } = (given[0] ?? {}) as { peek?: boolean };
  const target = await targetOf(client, given, ANY_TASK);
  if (!target) return;
  if (target.board.view.capabilities.opaqueFiles) return showTaskPage(target, peek);
  const place = await client.request('plainboard/locate', { board: target.board.path, key: target.task.key });
  if (place) await showPlace(place, peek);
}

export async function revealItem(client: Client, [row]: CommandArguments): Promise<void> {
  const { board, item } = row as Extract<TreeNode, { kind: 'item' }>;
  const key = item.task;
  // A row that offers ways to settle a task's conflict shows the two values.
  if (item.offers?.length && client.boards.get(board)?.task(key ?? '')?.conflicts)
    await commands.executeCommand('plainboard.compareConflict', { board, key });
  else if (key !== undefined) await reveal(client, [{ board, key, peek: true } as TaskRef]);
  else if (item.file !== undefined)
    await showPlace({ file: item.file, line: Math.max(0, (item.line ?? 1) - 1), character: 0 }, true);
}

export async function showDetails(client: Client, given: CommandArguments): Promise<void> {
  const target = await targetOf(client, given, { ...ANY_TASK, placeHolder: 'Show which task?' });
  if (target) await showTaskPage(target, false);
}

export async function copyId(client: Client, given: CommandArguments): Promise<void> {
  const targets = await targetsOf(client, given, { ...ANY_TASK, placeHolder: 'Copy the id of which task?' });
  if (targets.length > 0) await env.clipboard.writeText(targets.map(({ task }) => task.id).join(', '));
}

export async function openFiles(client: Client, given: CommandArguments): Promise<void> {
  const board = await boardOf(client, given, 'Show the files of which board?');
  if (!board) return;
  const uri = uriOf(board.path);
  if ((await workspace.fs.stat(uri)).type & FileType.Directory)
    await commands.executeCommand('revealInExplorer', uri);
  else await window.showTextDocument(uri);
}

export async function getStarted({ context, boardList }: Client): Promise<void> {
  const walkthrough = `${context.extension.id}#start`;
  const tick = (step: string): Thenable<unknown> =>
    commands
      .executeCommand('welcome.markStepComplete', `${walkthrough}#${step}`)
      .then(undefined, () => undefined);
  // The editor reads walkthroughs when one is first asked for, too late to open it or to see what is done.
  await tick('none');
  if (boardList.length > 0) await tick('create');
  if (boardList.some(({ tasks }) => tasks.length > 0)) await tick('add');
  await commands.executeCommand('workbench.action.openWalkthrough', walkthrough);
}

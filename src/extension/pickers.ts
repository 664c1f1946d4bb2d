import { commands, window } from 'vscode';
import { plural } from '../core/text/words';
import type { Client } from './client';
import { inform, withoutIcons } from './messages';
import type { MirroredBoard } from './mirror';
import { shortPath } from './paths';

const LAST_BOARD = 'lastBoard';

/** The boards, or none after offering to create one. */
export async function someBoards(client: Client): Promise<MirroredBoard[]> {
  await client.ready();
  if (client.isStopped) {
    void inform('The boards have not been read.', 'Read Boards').then((read) => read && client.restart());
  } else if (client.boards.size === 0) {
    void inform('There is no board in this workspace.', 'Create Board').then(
      (create) => create && commands.executeCommand('plainboard.createBoard'),
    );
  }
  return client.boardList;
}

/** Asks only when several boards suit, and then offers the last choice first. */
export async function chooseBoard(
  client: Client,
  placeHolder: string,
  suits: (board: MirroredBoard) => boolean = () => true,
): Promise<MirroredBoard | undefined> {
  const boards = (await someBoards(client)).filter(suits);
  if (boards.length <= 1) return boards[0];
  const last = client.context.workspaceState.get<string>(LAST_BOARD);
  const items = boards
    .sort((a, b) => Number(b.path === last) - Number(a.path === last))
    .map((board) => {
      const ready = board.tasks.filter(({ state }) => state === 'ready').length;
      const facts = [board.view.formatTitle, plural(board.tasks.length, 'task'), `${ready} ready`];
      return {
        board,
        label: withoutIcons(shortPath(board.path)),
        description: [...facts, ...(board.path === last ? ['last used'] : [])].join(' · '),
      };
    });
  const chosen = (await window.showQuickPick(items, { placeHolder }))?.board;
  if (chosen) await client.context.workspaceState.update(LAST_BOARD, chosen.path);
  return chosen;
}

import { shortPath } from '../paths';
import { joinFacts } from '../wording';
import type { TreeNode } from './nodes';
import { BoardsProvider } from './provider';
import { upNext } from './ranking';

const MOST_SUGGESTIONS = 20;

/** Ready work across all boards, best first, each with its reason. */
export class UpNextProvider extends BoardsProvider {
  protected async rowsUnder(parent: TreeNode | undefined): Promise<TreeNode[]> {
    if (parent) return [];
    const boards = this.client.boardList;
    const hasTwinNames = new Set(boards.map(({ view }) => view.name)).size < boards.length;
    const queues = boards.map(async (board) => ({
      board,
      ...(await this.client.request('plainboard/next', { board: board.path, most: MOST_SUGGESTIONS })),
    }));
    return upNext(await Promise.all(queues), MOST_SUGGESTIONS, Date.now()).map(({ board, task, why }) => ({
      kind: 'task',
      id: `${board.path}\n${task.key}`,
      board: board.path,
      key: task.key,
      task,
      remark: joinFacts(why, boards.length > 1 && (hasTwinNames ? shortPath(board.path) : board.view.name)),
    }));
  }
}

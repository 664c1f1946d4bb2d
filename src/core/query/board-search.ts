import type { Board } from '../model/board';
import type { Task } from '../model/task';
import { compileFilter } from './filter';

export const searchTextOf = (board: Board, task: Task): string =>
  board.searchText?.(task) ?? board.body(task);

/** A query whose bare words also match bodies. */
export const taskFilter = (board: Board, query = ''): ((task: Task) => boolean) =>
  compileFilter<Task>(query, (task) => searchTextOf(board, task));

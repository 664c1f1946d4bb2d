import { basename } from 'node:path';
import { foldText } from '../../core/query/filter';
import type { IndexFile } from './index-file';
import { BOARD_SUFFIX } from './layout';

/** `lanework://<board>/<item>`. Either part may be shortened, and the board may be given by name. */
export interface Link {
  readonly text: string;
  readonly board: string;
  readonly item: string;
}

function decoded(part: string): string {
  try {
    return part.includes('%') ? decodeURIComponent(part) : part;
  } catch {
    return part;
  }
}

export function parseLink(text: string): Link | undefined {
  const [, board, item] = /^lanework:\/\/([^/]+)\/([\da-f][\da-f-]*)(?:[/?#].*)?$/i.exec(text) ?? [];
  return board && item ? { text, board: foldText(decoded(board)), item: item.toLowerCase() } : undefined;
}

export const folderTitle = (board: string): string =>
  basename(board).replace(BOARD_SUFFIX, '') || basename(board);

export function linkTo(board: string, root: IndexFile | undefined, item: string): string {
  return `lanework://${encodeURIComponent(root?.line('id') ?? folderTitle(board))}/${item}`;
}

export function namesBoard(name: string, board: string, root: IndexFile | undefined): boolean {
  if (root?.line('id')?.toLowerCase().startsWith(name)) return true;
  return [folderTitle(board), basename(board), root?.title].some(
    (known) => known && foldText(known) === name,
  );
}

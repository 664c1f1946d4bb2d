import { basename } from 'node:path';
import type { Files } from '../../core/model/files';
import type { IndexFile } from './index-file';
import { BOARD_SUFFIX, entriesBelow, RELATIONS } from './layout';
import { readNodes, type Node } from './tree';

export const DEPENDS_ON = 'depends-on';

/** `lanework://<board>/<item>`. Either part may be shortened, and the board may be given by name. */
export interface Link {
  readonly board: string;
  readonly item: string;
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

export function parseLink(text: string): Link | undefined {
  const [, board, item] = /^lanework:\/\/([^/]+)\/([\da-f][\da-f-]*)(?:[/?#].*)?$/i.exec(text) ?? [];
  return board && item ? { board: decoded(board).toLowerCase(), item: item.toLowerCase() } : undefined;
}

export const folderTitle = (board: string): string => basename(board).replace(BOARD_SUFFIX, '');

export function linkTo(board: string, root: IndexFile | undefined, item: string): string {
  return `lanework://${encodeURIComponent(root?.line('id') ?? folderTitle(board))}/${item}`;
}

export function namesBoard({ board: name }: Link, board: string, root: IndexFile | undefined): boolean {
  if (root?.line('id')?.toLowerCase().startsWith(name)) return true;
  return [folderTitle(board), basename(board), root?.title].some((known) => known?.toLowerCase() === name);
}

/** Every relation of a card, oldest first, with those that cannot be read. */
export function relationsOf(files: Files, card: Node): Node[] {
  const relations = readNodes(files, entriesBelow(files, card.entries, RELATIONS));
  const created = ({ index }: Node): number => index.stamp('created').at ?? Infinity;
  return relations.length < 2 ? relations : relations.sort((a, b) => created(a) - created(b) || 0);
}

export const isDependency = ({ index }: Node): boolean => !index.refusal && index.value('rel') === DEPENDS_ON;

export const targetOf = ({ index }: Node): string => index.line('to') ?? '';

import { statSync } from 'node:fs';
import { Uri } from 'vscode';
import type { TaskRef } from '../../protocol';
import type { Client } from '../client';
import type { MirroredBoard } from '../mirror';
import { pathOf, uriOf } from '../paths';

const SCHEME = 'plainboard-view';

export const VIEW_TYPES = {
  board: 'plainboard.board',
  graph: 'plainboard.graph',
  card: 'plainboard.card',
} as const;
export type ViewKind = keyof typeof VIEW_TYPES;

export interface Address {
  readonly board: string;
  readonly key?: string;
}

/** For a page with no file of its own. The path is only what its tab is called. */
function virtualUri(title: string, address: Address): Uri {
  const name = title.replace(/[/\\]/g, '∕').replace(/\p{Cc}/gu, ' ');
  return Uri.from({ scheme: SCHEME, path: `/${name}`, query: JSON.stringify(address) });
}

export function boardUri({ path, view }: MirroredBoard): Uri {
  const isFile = statSync(path, { throwIfNoEntry: false })?.isFile();
  return isFile
    ? uriOf(path)
    : virtualUri(/\bboard$/i.test(view.name) ? view.name : `${view.name} (Board)`, { board: path });
}

export const graphUri = ({ path, view }: MirroredBoard): Uri =>
  virtualUri(`${view.name} (Graph)`, { board: path });

/** By its key rather than its file, which moves when the task does. */
export const cardUri = (board: MirroredBoard, key: string): Uri =>
  virtualUri(board.task(key)?.title || 'Untitled', { board: board.path, key });

/** The board that a tab or an Explorer entry belongs to. */
export async function addressOf(client: Client, uri: Uri): Promise<Address | undefined> {
  await client.ready();
  if (uri.scheme === SCHEME) return JSON.parse(uri.query) as Address;
  if (uri.scheme !== 'file' || client.boards.size === 0) return undefined;
  const file = pathOf(uri);
  const board = client.boards.has(file) ? file : await client.request('plainboard/boardOf', { file });
  if (board === null) return undefined;
  const [only, other] = client.boards.get(board)?.tasks.filter((task) => task.file === file) ?? [];
  return { board, key: other ? undefined : only?.key };
}

export const isTaskRef = (address: Address | undefined): address is TaskRef => address?.key !== undefined;

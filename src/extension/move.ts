import { workspace } from 'vscode';
import type { StatusDetails } from '../core/model/board';
import type { Answer, TaskView } from '../protocol';
import type { Client } from './client';
import type { MirroredBoard } from './mirror';

/** The lease that the user chose, where the format has leases. */
export function leaseTerms({ view }: MirroredBoard): { lease?: string } {
  const lease = workspace.getConfiguration('plainboard').get<string>('lease');
  return view.capabilities.leases && lease ? { lease } : {};
}

export const moveTask = (
  client: Client,
  board: MirroredBoard,
  { id }: TaskView,
  status: string,
  details: StatusDetails = {},
): Promise<Answer<unknown>> =>
  client.attempt('move', { id, status, ...details, ...leaseTerms(board) }, { board: board.path });

import { workspace } from 'vscode';
import type { StatusDetails } from '../core/model/board';
import type { WrittenTask } from '../operations/write-task';
import type { Answer, TaskView } from '../protocol';
import type { Client } from './client';
import type { MirroredBoard } from './mirror';

/** The lease that the user chose, where the format has leases. */
export function leaseTerms({ view }: MirroredBoard): { lease?: string } {
  const lease = workspace.getConfiguration('plainboard').get<string>('lease');
  return view.capabilities.leases && lease ? { lease } : {};
}

/** Changes a task's status. Entering the active status is a claim, and going back to ready a release. */
export function moveTask(
  client: Client,
  board: MirroredBoard,
  task: TaskView,
  status: string,
  details: StatusDetails = {},
): Promise<Answer<WrittenTask>> {
  const { id } = task;
  const on = { board: board.path };
  const firstOf = (state: string): string | undefined =>
    board.view.statuses.find((candidate) => candidate.state === state)?.name;
  if (status === firstOf('active') && !board.isMine(task))
    return client.attempt('claim', { id, ...leaseTerms(board) }, on);
  if (status === firstOf('ready') && task.state === 'active' && board.isMine(task))
    return client.attempt('release', { id }, on);
  return client.attempt('status', { id, status, ...details }, on);
}

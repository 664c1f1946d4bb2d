import type { Status } from '../../core/model/board';
import { usage } from '../../core/model/errors';

export const STATUSES: readonly Status[] = [
  { name: 'backlog', state: 'backlog' },
  { name: 'todo', state: 'ready' },
  { name: 'doing', state: 'active' },
  { name: 'done', state: 'done' },
  { name: 'forbidden', state: 'dropped' },
];

export const STATUS_NAMES = STATUSES.map(({ name }) => name);
export const STATE_OF_STATUS = new Map(STATUSES.map(({ name, state }) => [name, state]));

/** Words that older boards used. */
export const STATUS_SYNONYMS: Readonly<Record<string, string>> = {
  blocked: 'todo',
  parked: 'backlog',
  dead: 'forbidden',
  wip: 'doing',
};

export function requireStatus(status: string): string {
  if (STATE_OF_STATUS.has(status)) return status;
  throw usage(`"${status}" is not a status on this board. Choose from: ${STATUS_NAMES.join(', ')}.`, {
    status,
    statuses: STATUS_NAMES,
  });
}

import { join } from 'node:path';
import type { Lock } from '../../core/model/change';

// `work` is the board's `.work` folder.

export const FOLDER = '.work';

export const todoPath = (work: string): string => join(work, 'todo.jsonl');
export const donePath = (work: string): string => join(work, 'done.jsonl');
export const configPath = (work: string): string => join(work, 'config.yml');
export const ledgerPath = (work: string): string => join(work, 'published.json');
export const schemaFolder = (work: string): string => join(work, 'schema');
export const historyFolder = (work: string): string => join(work, 'history');
export const historyPath = (work: string, name: string): string => join(historyFolder(work), `${name}.jsonl`);

export const MERGE_RULES = ['.work/todo.jsonl merge=union', '.work/done.jsonl merge=union'];
export const IGNORE_RULES = ['.work/sync-state.json', '.work/changeset.json', '.work/results/'];

/** The format has no lock, so this one excludes Plainboard's writers only. */
export const boardLock = (work: string): Lock => ({
  path: join(work, '.plainboard.lock'),
  protocol: 'folder',
  guards: 'everything',
});

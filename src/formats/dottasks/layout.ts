import { join } from 'node:path';
import type { Lock } from '../../core/model/change';

export const FOLDER = '.tasks';
export const ID_PATTERN = /^[a-z0-9][a-z0-9-]*$/;
export const PHASE_PATTERN = /^[a-z0-9][a-z0-9._-]*$/;
/** Leaves room for `.md` and the lock's suffixes within a file name's 255 bytes. */
export const LONGEST_NAME = 200;

export const configPath = (tree: string): string => join(tree, 'config.yml');
export const indexPath = (tree: string): string => join(tree, '_index.md');
export const archivePath = (tree: string): string => join(tree, '.archive');
export const setAsidePath = (tree: string, id: string): string => join(tree, '.set-aside', `${id}.yml`);
/** A copy of a task's old file, there while the task changes phase. */
export const movingPath = (tree: string, id: string): string => join(tree, '.locks', `${id}.moving`);

export const taskLock = (tree: string, id: string, guards: readonly string[]): Lock => ({
  path: join(tree, '.locks', `${id}.lock`),
  protocol: 'file',
  guards,
});

/** Plainboard's own, for writes whose checks span tasks. No id starts with a dot, so no task's lock is this. */
export const graphLock = (tree: string): Lock => ({
  path: join(tree, '.locks', '.graph.lock'),
  protocol: 'folder',
  guards: 'everything',
});

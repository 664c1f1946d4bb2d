import { dirname, join } from 'node:path';
import type { BoardLocation } from '../../core/model/board';
import type { Lock } from '../../core/model/change';

/** Where a board's files are. What is shared sits beside the manifest; what is machine-local, under the root. */
export interface Layout {
  readonly manifest: string;
  readonly archive: string;
  readonly briefs: string;
  readonly archivedBriefs: string;
  readonly journal: string;
  readonly local: string;
  readonly statusLog: string;
  readonly flips: string;
  readonly lock: Lock;
}

export function layoutOf({ path, root }: BoardLocation): Layout {
  const beside = dirname(path);
  const local = join(root, '.local', 'tasks');
  return {
    manifest: path,
    archive: join(beside, 'TASKS_ARCHIVE.md'),
    briefs: join(beside, 'tasks'),
    archivedBriefs: join(beside, 'tasks', 'archive'),
    journal: join(beside, 'journal'),
    local,
    statusLog: join(local, 'status.log'),
    flips: join(local, 'status.d'),
    lock: { path: join(local, '.reconcile.lock'), protocol: 'folder', guards: 'everything' },
  };
}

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
  readonly ledger: string;
  readonly local: string;
  readonly statusLog: string;
  readonly flips: string;
  /** Flips that a reconcile could not place. No other tool reads it. */
  readonly setAside: string;
  readonly drafts: string;
  readonly splits: string;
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
    ledger: join(beside, 'TASKS_DEDUPE_LEDGER.jsonl'),
    local,
    statusLog: join(local, 'status.log'),
    flips: join(local, 'status.d'),
    setAside: join(local, 'set-aside.log'),
    drafts: join(local, 'drafts'),
    splits: join(local, 'split-ops.jsonl'),
    lock: { path: join(local, '.reconcile.lock'), protocol: 'folder', guards: 'everything' },
  };
}

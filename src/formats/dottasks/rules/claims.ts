import { STALE_CLAIM_MS, staleClaim } from '../../../core/model/common-rules';
import type { Finding } from '../../../core/model/finding';
import { parseTime } from '../../../core/text/time';
import type { DotBoard } from '../board';
import { atField } from './splices';

export function* staleClaims(
  board: DotBoard,
  tasks = board.tree.live.byId.where('claimed', ({ claim }) => claim),
): Generator<Finding> {
  const now = board.host.now();
  for (const task of tasks) {
    if (!task.claim) continue;
    const idleMs = now - Math.max(task.claim.since ?? 0, parseTime(task.fields.updated) ?? now);
    if (idleMs >= STALE_CLAIM_MS) yield staleClaim(task, idleMs, atField(task, 'claimed_by').span);
  }
}

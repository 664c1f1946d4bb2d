import { staleClaim } from '../../../core/model/common-rules';
import type { Finding } from '../../../core/model/finding';
import { utcSeconds } from '../../../core/text/time';
import { tokenSpan } from '../block';
import type { ManifestBoard } from '../board';
import { staleDoingMs } from '../environment';
import { at } from './section-fixes';

export function* abandonedClaims(board: ManifestBoard): Generator<Finding> {
  const now = board.host.now();
  const staleMs = staleDoingMs(board.host);
  for (const task of board.byId.where('doing', ({ status }) => status === 'doing')) {
    const { section, block, header } = task;
    const { lease } = block.summary;
    const line = task.isLapsed ? block.field('lease') : undefined;
    if (line && lease) {
      const message = `The lease of ${lease.owner} ran out at ${utcSeconds(lease.until)}; the next claim returns ${task.id} to todo`;
      yield {
        severity: 'info',
        kind: 'lease-expired',
        message,
        ...at(board, section, block.valueSpan(line)),
      };
    }
    if (task.state !== 'active' || task.claim) continue;
    const { updated, created = now } = board.facts(task);
    const idleMs = now - (updated ?? created);
    if (idleMs < staleMs) continue;
    const finding = staleClaim(task, idleMs, at(board, section, tokenSpan(header)).span);
    // A reconcile drops the time at which work began, and then the task's age is only an upper bound.
    yield updated === undefined
      ? { ...finding, severity: 'info', message: finding.message.replace(' for ', ' for up to ') }
      : finding;
  }
}

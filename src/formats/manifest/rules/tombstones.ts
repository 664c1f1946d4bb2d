import type { Finding } from '../../../core/model/finding';
import { isFinished, type Dependency } from '../../../core/model/task';
import { spanAt } from '../../../core/text/edits';
import { tokenSpan } from '../block';
import { fieldEdits } from '../block-edits';
import type { ManifestBoard } from '../board';
import type { ManifestTask } from '../task';
import { dropReference, referenceSpan } from './dependencies';
import { at, blockFix } from './section-fixes';

const mayHaveReason = ({ byId }: ManifestBoard): ManifestTask[] =>
  byId.where('reason', ({ status, block }) => status === 'forbidden' || block.summary.hasReasonLine);

export function* tombstones(board: ManifestBoard): Generator<Finding> {
  for (const { id, status, section, block, header } of mayHaveReason(board)) {
    const reason = block.field('reason');
    if (status === 'forbidden' && !reason?.value) {
      const message = `${id} is forbidden, but has no "reason" to say why`;
      yield { severity: 'info', kind: 'tombstone-reason', message, ...at(board, section, tokenSpan(header)) };
    } else if (status !== 'forbidden' && reason) {
      yield {
        severity: 'info',
        kind: 'tombstone-reason',
        message: `"reason" says why a task is forbidden, and ${id} is ${status}`,
        ...at(board, section, spanAt(reason.start, reason.name)),
        choices: () =>
          blockFix(
            board,
            section,
            'Remove "reason"',
            ...fieldEdits(block, { reason: undefined }, board.document.eol),
          ),
      };
    }
  }
}

export function* forbiddenDependencies(board: ManifestBoard): Generator<Finding> {
  const isForbidden = ({ target, reason }: Dependency): boolean =>
    reason !== null && target?.status === 'forbidden';
  const ids = new Set(mayHaveReason(board).map(({ id }) => id));
  if (ids.size === 0) return;
  for (const task of board.tasks.filter(({ block }) => block.summary.deps.some((ref) => ids.has(ref)))) {
    const { id, section } = task;
    if (isFinished(task)) continue;
    for (const { ref } of task.dependencies.filter(isForbidden)) {
      yield {
        severity: 'info',
        kind: 'dependency-forbidden',
        message: `${ref} is forbidden and will never be done, so ${id} stays blocked`,
        ...at(board, section, referenceSpan(task, 'deps', ref)),
        subject: ref,
        choices: () =>
          blockFix(
            board,
            section,
            `Remove the dependency on ${ref}`,
            ...dropReference(board, task, 'deps', ref),
          ),
      };
    }
  }
}

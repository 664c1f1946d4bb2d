import type { Finding } from '../../../core/model/finding';
import { replace } from '../../../core/text/edits';
import { idSpan } from '../block';
import type { ManifestBoard } from '../board';
import type { ManifestTask } from '../task';
import { at, blockFix } from './section-fixes';

export function* duplicateIds(board: ManifestBoard): Generator<Finding> {
  if (board.repeatedIds.size === 0) return;
  const repeated = board.tasks.filter(({ id }) => board.repeatedIds.has(id));
  const last = new Map<string, ManifestTask>(repeated.map((task) => [task.id, task]));
  for (const task of repeated) {
    const { id, section, header } = task;
    const other = board.find(id) === task ? last.get(id) : board.find(id);
    yield {
      severity: 'error',
      kind: 'duplicate-id',
      message: `The id ${id} is also used on line ${other?.line}`,
      ...at(board, section, idSpan(header)),
      choices: () =>
        blockFix(board, section, 'Give this task a fresh id', replace(idSpan(header), board.freshId())),
    };
  }
}

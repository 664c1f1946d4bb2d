import { editFile } from '../../../core/model/change';
import type { Finding, Fix } from '../../../core/model/finding';
import { remove, replace } from '../../../core/text/edits';
import { idSpan, type Block } from '../block';
import type { ManifestBoard } from '../board';
import { at, blockFix } from './section-fixes';

/** A block's lines, but for those that a reconcile rewrites. */
const lastingLines = ({ text }: Block): string[] =>
  text
    .replace(/\[[^\]]*\]/, '')
    .split('\n')
    .map((line) => line.trimEnd())
    .filter((line) => line !== '' && !/^(?:completed|evidence|lease):/.test(line));

/** Whether everything that `copy` says is in `original` too. */
export function isCopyOf(copy: Block, original: Block): boolean {
  const lines = new Set(lastingLines(original));
  return lastingLines(copy).every((line) => lines.has(line));
}

/** What an archiving leaves that stops between its two writes. The manifest's copy is the one to keep. */
export function* archivedTwice(board: ManifestBoard): Generator<Finding> {
  const archived = board.archive().byId();
  if (archived.size === 0) return;
  for (const { id, section, header, block } of board.tasks) {
    const copy = archived.get(id);
    if (!copy) continue;
    const removeCopy = (): Fix => ({
      title: 'Remove the copy from the archive',
      changes: [editFile(board.layout.archive, remove(copy))],
      locks: [board.layout.lock],
    });
    const renumber = (): Fix[] =>
      blockFix(board, section, 'Give this task a fresh id', replace(idSpan(header), board.freshId()));
    const isCopy = (): boolean => isCopyOf(copy.block, block) && !board.repeatedIds.has(id);
    yield {
      severity: 'error',
      kind: 'duplicate-id',
      message: `${id} is also in the archive, on line ${copy.line}, so its dependants count it as done`,
      ...at(board, section, idSpan(header)),
      repair: () => (isCopy() ? removeCopy() : undefined),
      choices: () => (isCopy() ? [] : [removeCopy(), ...renumber()]),
    };
  }
}

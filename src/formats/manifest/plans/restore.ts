import { dirname, join } from 'node:path';
import type { Placement } from '../../../core/model/cards';
import { editFile, joinPlans, type Change, type Plan } from '../../../core/model/change';
import { conflict } from '../../../core/model/errors';
import { applyEdits, remove, replace } from '../../../core/text/edits';
import { withLineEnding } from '../../../core/text/lines';
import { findTask } from '../../../operations/lookup';
import { tokenSpan } from '../block';
import type { ManifestBoard } from '../board';
import type { Section } from '../document';
import { isCopyOf } from '../rules/archived-twice';
import { STATE_OF_STATUS } from '../statuses';
import type { ManifestTask } from '../task';
import { Writer } from '../writer';
import { contentOf, refuseIfOpenEnded } from './layout-edits';
import { planStatus } from './status-change';

/** Every block that the archive has for a task. They must agree, since all of them leave it. */
function archivedCopies(board: ManifestBoard, { id, block, line }: ManifestTask): Section[] {
  const archive = board.requireArchive();
  const copies = archive.sections.filter((section) => section.block.header?.id === id);
  const other = copies.find((copy) => !isCopyOf(copy.block, block));
  if (other)
    throw conflict(
      `Several blocks of ${archive.path} have the id ${id} (lines ${line}, ${other.line}). Change one first.`,
    );
  refuseIfOpenEnded(archive, (last) => copies.includes(last));
  return copies;
}

/** Nothing, if an interrupted run has already brought the block back. */
function returnBlock(writer: Writer, { id, block, header }: ManifestTask, before: string | undefined): Plan {
  const { document } = writer.board;
  const live = document.byId().get(id) ?? writer.board.find(id)?.section;
  if (live && isCopyOf(block, live.block)) return writer.rewrite([]);
  if (live)
    throw conflict(`Line ${live.line} of ${document.path} has another block with the id ${id}.`, { id });
  // The archive counts a block as done whatever its bracket says, and the manifest would not count it at all.
  const status = STATE_OF_STATUS.has(header.token) ? [] : [replace(tokenSpan(header), 'done')];
  const text = withLineEnding(`${contentOf(applyEdits(block.text, status))}\n`, document.eol);
  const next = before === undefined ? undefined : writer.blockOf(findTask(writer.board, before).id).section;
  return writer.rewrite([writer.insertBlocks([text], 'task', next)]);
}

function returnBrief(board: ManifestBoard, id: string): Change[] {
  const file = board.briefs().get(id);
  const to = join(board.layout.briefs, `${id}.md`);
  return file === undefined || file === to ? [] : [{ kind: 'move', file, to }];
}

function flipTo(writer: Writer, id: string, status: string): Plan[] {
  const task = writer.blockOf(id);
  return task.status === status ? [] : [planStatus(writer, [task], status, {})];
}

/**
 * Archiving in reverse. The format lets a block leave the archive only as the spare copy of one in the manifest, so
 * the manifest is written first and the archive last. Run again after a crash, it finishes.
 */
export function planRestore(writer: Writer, task: ManifestTask, { status, before }: Placement): Plan {
  const { board, actor } = writer;
  const copies = archivedCopies(board, task);
  const returned = joinPlans([returnBlock(writer, task, before), { changes: returnBrief(board, task.id) }]);
  const flipped = joinPlans(
    status === undefined ? [] : flipTo(new Writer(board.after(returned.changes), actor), task.id, status),
  );
  // A flip counts only once its block is back, so with the flip first the task returns in its new status.
  const isFlip = ({ file }: Change): boolean => dirname(file) === board.layout.flips;
  return joinPlans([
    { changes: flipped.changes.filter(isFlip) },
    returned,
    { ...flipped, changes: flipped.changes.filter((change) => !isFlip(change)) },
    { changes: [editFile(board.layout.archive, ...copies.map(remove))] },
  ]);
}

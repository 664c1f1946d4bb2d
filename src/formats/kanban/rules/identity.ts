import { basename, dirname, join, relative } from 'node:path';
import { BoardError, orRefusal } from '../../../core/model/errors';
import type { Fix } from '../../../core/model/finding';
import type { KanbanBoard } from '../board';
import type { Observation } from '../integrity';
import { ItemPlanner } from '../items';
import { mintId } from '../layout';
import { titleOf } from '../node';
import type { Item } from '../tree';
import { timeOf } from '../values';

/** The copy was a copy, so it gets the fresh id that it should have had. Its files are not touched. */
function remint({ host }: KanbanBoard, item: Item): Fix {
  const below = dirname(item.folder);
  return {
    title: 'Give this copy a fresh id',
    changes: [{ kind: 'move', file: item.folder, to: join(below, mintId(host)), below }],
    notes: [`Repaired a duplicate id: a copy of "${titleOf(item)}" now has its own.`],
  };
}

export function duplicateIds(board: KanbanBoard): Observation[] {
  return board.tree.withheld.map(({ item, winner, isTwin }) => {
    const at = { file: item.index.path, span: item.index.spanOf('title'), subject: item.id };
    const other = relative(board.location.path, winner.folder);
    if (isTwin)
      return {
        kind: 'stray',
        message: `${basename(item.folder)} is another spelling of ${other}, which is shown instead`,
        ...at,
      };
    return {
      kind: 'duplicate-id',
      message: `"${titleOf(item)}" is not shown, because ${other} has the same id`,
      ...at,
      repair: () => remint(board, item),
    };
  });
}

function migration(board: KanbanBoard, card: Item): Fix | undefined {
  const writer = board.writer();
  const values = { deleted: undefined, ...writer.modified(timeOf(card.index.value('deleted'))) };
  const plan = orRefusal(() => new ItemPlanner(board, writer).trash(card, values));
  if (plan instanceof BoardError) return undefined;
  const notes = [...(plan.notes ?? []), `Moved "${titleOf(card)}", which was marked deleted, to the trash.`];
  return { title: 'Move it to the trash', ...plan, notes };
}

/** Cards deleted the retired way, by a key. */
export function tombstones(board: KanbanBoard): Observation[] {
  return board.tree.trash
    .filter(({ parent }) => parent !== undefined)
    .map((card) => ({
      kind: 'legacy-deleted',
      message: `"${titleOf(card)}" is marked deleted, and belongs in the trash`,
      file: card.index.path,
      span: card.index.spanOf('deleted'),
      task: card.id,
      repair: () => migration(board, card),
    }));
}

import { basename, dirname, join } from 'node:path';
import { editFile, joinPlans, type Change, type Plan } from '../../core/model/change';
import { conflict, usage } from '../../core/model/errors';
import { applyEdits, editBetween } from '../../core/text/edits';
import { isRecord } from '../../core/text/yaml/mapping';
import type { KeyValues } from '../../core/text/yaml/span-editor';
import type { KanbanBoard } from './board';
import { INDEX, mintId, TRASH } from './layout';
import { LEAVING, leavingMark } from './leaving';
import { nextRank, rank, rerankInTurn, type Ranking } from './ranks';
import { titleOf } from './node';
import type { Item, Tree } from './tree';
import { NOT_IN } from './values';
import type { Writer } from './writer';

/** Before an item, after all of them, after those that have a rank, or at the rank that it has. */
export type Place = Item | 'last' | 'append' | 'as-ranked';

/** The claim that begins or ends, with the one of the two lanes in which it does not count. */
function claimMark({ index, parent }: Item, values: KeyValues, lane: Item | undefined): KeyValues {
  const ending = 'claimed' in values ? index.value('claimed') : undefined;
  const [claim, notIn] = values.claimed === undefined ? [ending, lane] : [values.claimed, parent];
  if (claim === undefined || !notIn) return {};
  return { claimed: { ...(isRecord(claim) ? claim : { by: claim }), [NOT_IN]: notIn.id } };
}

/** The writes that cards and lanes have in common. A card's container is a lane; a lane has none. */
export class ItemPlanner {
  constructor(
    readonly board: KanbanBoard,
    readonly writer: Writer,
  ) {}

  folderOf(container: Item | undefined): string {
    return container?.folder ?? this.board.location.path;
  }

  membersOf(container: Item | undefined): readonly Item[] {
    return container?.cards ?? this.board.tree.lanes;
  }

  /** The lane with this name, or the first one. */
  laneOrFirst(name: string | undefined): Item {
    const lane = name === undefined ? this.board.tree.lanes[0] : this.board.lane(name);
    if (!lane) throw conflict('This board has no lanes. Add one with "plainboard kanban lane add <title>".');
    return lane;
  }

  /** Ranks for newcomers, and the changes that make room for them. */
  ranks(
    container: Item | undefined,
    place: Exclude<Place, 'as-ranked'>,
    count: number,
  ): { orders: readonly number[]; changes: readonly Change[] } {
    const { orders, reranks } = this.ranking(container, place, count, []);
    return { orders, changes: rerankInTurn(this.writer, reranks) };
  }

  /** `leaving` are the members that do not stay where they are. */
  private ranking(
    container: Item | undefined,
    place: Exclude<Place, 'as-ranked'>,
    count: number,
    leaving: readonly Item[],
  ): Ranking {
    const gone = new Set(leaving);
    const siblings = this.membersOf(container).filter((member) => !gone.has(member));
    if (typeof place !== 'string' && !siblings.includes(place))
      throw usage(`Cannot go before "${titleOf(place)}": it is being moved too, or is in another lane.`);
    return rank(siblings, place, count);
  }

  /** An item with no rank gets one on its first write. */
  edit(item: Item, values: KeyValues, body?: string): Change {
    const needsRank = item.index.order === undefined && !item.isTrashed;
    const order = needsRank ? { order: nextRank(this.membersOf(item.parent)) } : {};
    return this.writer.rewrite(item.index, item.kind, { ...order, ...values }, body);
  }

  /** Within a container only the rank changes. A new container is a change of content, and is stamped. */
  move(
    items: readonly Item[],
    container: Item | undefined,
    place: Place,
    valuesOf: (item: Item) => KeyValues,
  ): Plan {
    const keepsRank = place === 'as-ranked' && items.every(({ index }) => index.order !== undefined);
    const ranking = keepsRank
      ? undefined
      : this.ranking(container, place === 'as-ranked' ? 'append' : place, items.length, items);
    const below = this.folderOf(container);
    const reranks = [...(ranking?.reranks ?? [])];
    const steps = items.flatMap((item, at): Change[] => {
      const order = ranking?.orders[at];
      const { index, kind, folder } = item;
      if (item.parent === container && !item.isTrashed) {
        if (order !== undefined) reranks.push({ item, order });
        return [];
      }
      const undeleted = kind === 'card' && index.traits.isDeleted ? { deleted: undefined } : {};
      const values = { ...(ranking && { order }), ...undeleted, ...valuesOf(item) };
      const to = join(below, basename(folder));
      if (to === folder) return [this.writer.rewrite(index, kind, values)];
      return this.editAndMove(item, values, [{ kind: 'move', file: folder, to, below }], to, container);
    });
    return { changes: [...rerankInTurn(this.writer, reranks), ...steps] };
  }

  /**
   * The edit and the move are two steps, but a rank must change, and a claim begin or end, just as the item changes
   * place. So the first edit marks where they count, and a last edit takes the marks away. `steps` end in the move.
   */
  editAndMove(item: Item, values: KeyValues, steps: readonly Change[], to: string, lane?: Item): Change[] {
    const marks = { ...this.rankMark(item, values), ...claimMark(item, values, lane) };
    if (Object.keys(marks).length === 0)
      return [this.writer.rewrite(item.index, item.kind, values), ...steps];
    const [first, last] = this.inTwoEdits(item, { ...values, ...marks }, values, join(to, INDEX));
    return [first, ...steps, last];
  }

  /** None, if the new rank leaves the item between the same neighbours. */
  private rankMark({ index, parent, isTrashed }: Item, { order }: KeyValues): KeyValues {
    if (typeof order !== 'number' || isTrashed) return {};
    const [low, high] = [Math.min(order, index.order ?? Infinity), Math.max(order, index.order ?? Infinity)];
    const isPassed = ({ index: other }: Item): boolean =>
      other !== index && (other.order ?? Infinity) >= low && (other.order ?? Infinity) <= high;
    return this.membersOf(parent).some(isPassed)
      ? { [LEAVING]: leavingMark(index.path, index.order, order) }
      : {};
  }

  /** The edits before and after a move that takes the item's own file to `file`. */
  private inTwoEdits(
    { index, kind }: Item,
    interim: KeyValues,
    final: KeyValues,
    file: string,
  ): [Change, Change] {
    const first = this.writer.rewrite(index, kind, interim);
    const wanted = applyEdits(index.text, this.writer.rewrite(index, kind, final).edits);
    return [first, editFile(file, editBetween(applyEdits(index.text, first.edits), wanted))];
  }

  /** Its rank rides along. The stamp is its place in the trash. */
  trash(item: Item, values: KeyValues): Plan {
    const { location, tree } = this.board;
    const { index, kind, folder } = item;
    const moved = this.writer.intoTrash(location.path, tree.entries, item);
    const stamp = this.writer.rewrite(index, kind, values);
    if (!('deleted' in values)) return joinPlans([{ changes: [stamp] }, moved]);
    // A card that is marked deleted keeps the mark until it is in the trash, or a crash would bring it back.
    const file = join(location.path, TRASH, basename(folder), INDEX);
    const { deleted, ...others } = values;
    const [first, last] = this.inTwoEdits(item, others, { ...others, deleted }, file);
    return joinPlans([{ changes: [first] }, moved, { changes: [last] }]);
  }

  freshId(): string {
    return mintId(this.board.host);
  }
}

/** Also by a folder that is not shown, for want of an `index.md` that reads. */
export function isIdTaken({ byId, hollow, refusals }: Tree, id: string): boolean {
  const unshown = [...hollow, ...refusals.map(({ file }) => dirname(file))];
  return byId.has(id) || unshown.some((folder) => basename(folder).toLowerCase() === id);
}

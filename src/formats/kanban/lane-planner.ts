import { join } from 'node:path';
import type { Actor, FieldValues } from '../../core/model/board';
import type { LanePlanner } from '../../core/model/cards';
import type { TaskPlan } from '../../core/model/change';
import { conflict, notFound, usage } from '../../core/model/errors';
import { foldText } from '../../core/query/filter';
import type { KanbanBoard } from './board';
import { keysFor } from './fields';
import type { ItemPlanner, Place } from './items';
import { titleOf } from './node';
import type { Item } from './tree';

/** The trashed item that an id, its start or a title names. */
export function findInTrash(trash: readonly Item[], name: string): Item {
  const typed = foldText(name);
  const [found, other] = trash.filter(
    (item) => typed !== '' && (item.id.startsWith(typed) || foldText(titleOf(item)) === typed),
  );
  if (other) throw usage(`"${name}" names several items in the trash. Give an id.`);
  if (!found) throw notFound(`There is no "${name}" in the trash.`, { id: name });
  return found;
}

/** A lane takes its cards with it, and so must not leave the board while someone else works on one. */
export function refuseIfAnyHeld(board: KanbanBoard, lane: Item, { holder }: Actor): void {
  for (const { id } of lane.cards) {
    const { title, claim } = board.find(id) ?? {};
    if (claim && claim.by !== holder)
      throw conflict(`"${title}" in this lane is claimed by ${claim.by}. Release it first.`, { id });
  }
}

export class KanbanLanes implements LanePlanner {
  constructor(private readonly items: ItemPlanner) {}

  add(values: FieldValues, before: string | undefined): TaskPlan {
    const { items } = this;
    const { writer, board } = items;
    const { title, ...keys } = keysFor('lane', values, writer);
    this.refuseTakenTitle(values.title);
    const id = items.freshId();
    const { orders, changes } = items.ranks(undefined, this.place(before, 'append'), 1);
    const { path } = board.location;
    const create = writer.create(
      join(path, id),
      path,
      'lane',
      { title, order: orders[0], ...keys },
      values.body,
    );
    return { id, changes: [...changes, create] };
  }

  set(name: string, values: FieldValues): TaskPlan {
    const lane = this.items.board.lane(name);
    const keys = keysFor('lane', values, this.items.writer, lane.index);
    if (values.title !== titleOf(lane)) this.refuseTakenTitle(values.title);
    const isSame = Object.keys(keys).length === 0 && values.body === undefined;
    return { id: lane.id, changes: isSame ? [] : [this.items.edit(lane, keys, values.body)] };
  }

  reorder(name: string, before: string | undefined): TaskPlan {
    const lane = this.items.board.lane(name);
    return { id: lane.id, ...this.items.move([lane], undefined, this.place(before, 'last'), () => ({})) };
  }

  remove(name: string): TaskPlan {
    const { board, writer } = this.items;
    const lane = board.lane(name);
    refuseIfAnyHeld(board, lane, writer.actor);
    return { id: lane.id, ...this.items.trash(lane, { kind: 'lane' }) };
  }

  restore(name: string, before: string | undefined): TaskPlan {
    const lane = findInTrash(
      this.items.board.tree.trash.filter(({ kind }) => kind === 'lane'),
      name,
    );
    return {
      id: lane.id,
      ...this.items.move([lane], undefined, this.place(before, 'as-ranked'), () => ({})),
    };
  }

  private place<P extends Place>(before: string | undefined, otherwise: P): Item | P {
    return before === undefined ? otherwise : this.items.board.lane(before);
  }

  /** The format allows it, but commands name lanes by title. */
  private refuseTakenTitle(title: string | undefined): void {
    if (this.items.board.statuses.some(({ name }) => name.normalize() === title?.trim().normalize()))
      throw conflict(`There is already a lane "${title}".`);
  }
}

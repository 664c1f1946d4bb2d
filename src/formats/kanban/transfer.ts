import { basename, dirname, join } from 'node:path';
import type { Shipment } from '../../core/model/cards';
import { ARRIVAL_MARK, inOneFolder, joinPlans, type Change, type Plan } from '../../core/model/change';
import type { FolderEntry } from '../../core/model/files';
import type { KeyValues } from '../../core/text/yaml/span-editor';
import { quoted } from '../../core/text/yaml/span-editor-values';
import { findTask } from '../../operations/lookup';
import type { KanbanBoard } from './board';
import type { Card } from './cards';
import { partsOf, Reminting } from './copies';
import { isIdTaken, ItemPlanner } from './items';
import { refuseIfAnyHeld } from './lane-planner';
import { mintId } from './layout';
import { linkTo } from './links';
import { relationsOf, targetOf } from './relations';
import { titleOf } from './node';
import type { Item } from './tree';

type Arrival = Plan & { readonly ids: readonly string[] };

interface Journey {
  readonly from: KanbanBoard;
  readonly travellers: readonly Item[];
  readonly lane: Item | undefined;
  readonly place: Item | 'append' | 'last';
  readonly keysOnArrival: (item: Item) => KeyValues;
}

const undeleted = ({ kind }: Item): KeyValues => (kind === 'card' ? { deleted: undefined } : {});

function copy(items: ItemPlanner, { from, travellers, lane, place }: Journey): Arrival {
  const { board, writer } = items;
  const { path } = board.location;
  const trees = travellers.map((item) => ({ item, parts: partsOf(board.host.files, item, item.kind) }));
  const link = (id: string): string => linkTo(path, board.tree.root, id);
  const reminting = new Reminting(
    from,
    writer,
    link,
    trees.flatMap(({ parts }) => parts),
  );
  const { orders, changes } = items.ranks(lane, place, travellers.length);
  const below = items.folderOf(lane);
  const copies = trees.map(({ item, parts }, at) => {
    const id = reminting.idOf(item);
    const to = join(below, id);
    const own = { order: orders[at], ...undeleted(item) };
    const steps = inOneFolder(to, [
      { kind: 'copy', file: item.folder, to, below },
      ...reminting.finish(parts, item.folder, to, ({ node }) => (node === item ? own : {})),
    ]);
    return { id, steps };
  });
  return { ids: copies.map(({ id }) => id), changes: [...changes, ...copies.flatMap(({ steps }) => steps)] };
}

/** Links name a board, so those on either board that name a moved card must follow it. */
function relinks(
  { board, writer }: ItemPlanner,
  from: KanbanBoard,
  newIds: ReadonlyMap<string, string>,
): Change[] {
  return [from, board].flatMap((holder) =>
    holder.tasks
      .flatMap(({ item }) => relationsOf(board.host.files, item))
      .flatMap((relation) => {
        const target = holder.resolve(targetOf(relation)) as Card | undefined;
        const id = target && newIds.get(target.item.folder);
        if (id === undefined || relation.index.refusal) return [];
        return writer.rewrite(relation.index, 'relation', {
          to: quoted(linkTo(board.location.path, board.tree.root, id)),
        });
      }),
  );
}

/** The same each time, so that the links written by an interrupted move hold when it is run again. */
function substituteId({ board }: ItemPlanner, id: string): string {
  const { host, tree } = board;
  let substitute = id;
  while (isIdTaken(tree, substitute)) {
    const digits = [...host.sha256(substitute)];
    substitute = mintId({ ...host, random: () => parseInt(digits.pop() ?? '0', 16) / 16 });
  }
  return substitute;
}

/** Finishes the moves between file systems that were interrupted with the item on both boards. */
function finishCrossings({ board, writer }: ItemPlanner, { from, travellers }: Journey): Map<Item, Arrival> {
  const crossings = new Map<Item, Arrival>();
  for (const item of travellers) {
    const marks = item.entries.filter(({ name }) => name.startsWith(ARRIVAL_MARK));
    if (marks.length === 0) continue;
    const isMark = ({ name }: FolderEntry): boolean => marks.some((mark) => mark.name === name);
    const copy = [...board.tree.byId.values()].find(({ entries }) => entries.some(isMark));
    if (!copy) continue;
    // The original may have been edited since, so it is not erased.
    const { changes, notes = [] } = new ItemPlanner(from, writer).trash(item, {});
    crossings.set(item, {
      ids: [copy.id],
      changes: [
        ...changes,
        ...copy.entries.filter(isMark).map(({ path }): Change => ({ kind: 'delete', file: path })),
      ],
      notes: [
        ...notes,
        `"${titleOf(item)}" had arrived already. Its original is now in the trash of ${from.name}.`,
      ],
    });
  }
  return crossings;
}

function moveAcross(items: ItemPlanner, journey: Journey): Arrival {
  for (const lane of journey.travellers) refuseIfAnyHeld(journey.from, lane, items.writer.actor);
  const finished = finishCrossings(items, journey);
  const travellers = journey.travellers.filter((item) => !finished.has(item));
  const moved = moveIn(items, { ...journey, travellers });
  const ids = moved.ids.toReversed();
  return {
    ...joinPlans([...finished.values(), moved]),
    ids: journey.travellers.flatMap((item) => finished.get(item)?.ids ?? ids.pop() ?? []),
  };
}

/** Each folder keeps its id, unless this board already has it. */
function moveIn(items: ItemPlanner, { from, travellers, lane, place, keysOnArrival }: Journey): Arrival {
  const { board, writer } = items;
  const everyone = travellers.flatMap((item) => [item, ...item.cards]);
  const clashing = everyone.filter(({ id }) => isIdTaken(board.tree, id));
  const newIds = new Map(everyone.map(({ folder, id }) => [folder, id]));
  for (const { folder, id } of clashing) newIds.set(folder, substituteId(items, id));
  const idOf = ({ folder, id }: Item): string => newIds.get(folder) ?? id;
  const nameOf = (item: Item): string => (idOf(item) === item.id ? basename(item.folder) : idOf(item));
  const { orders, changes } = items.ranks(lane, place, travellers.length);
  const below = items.folderOf(lane);
  const source = new ItemPlanner(from, writer);
  const steps = travellers.flatMap((item, at) => {
    const to = join(below, nameOf(item));
    const renamings = item.cards
      .filter((card) => idOf(card) !== card.id)
      .map((card): Change => ({
        kind: 'move',
        file: card.folder,
        to: join(dirname(card.folder), idOf(card)),
        below: item.folder,
      }));
    const values = { order: orders[at], ...undeleted(item), ...keysOnArrival(item) };
    return source.editAndMove(
      item,
      values,
      [...renamings, { kind: 'move', file: item.folder, to, below }],
      to,
      lane,
    );
  });
  return {
    ids: travellers.map(idOf),
    changes: [...changes, ...relinks(items, from, newIds), ...steps],
    notes: clashing.map(
      (item) => `"${titleOf(item)}" has the new id ${idOf(item)}: this board already had its old one.`,
    ),
  };
}

/** Copies or moves cards or lanes onto the board of `items`. */
export function receive(
  items: ItemPlanner,
  shipment: Shipment,
  keysIn: (lane: Item | undefined, item: Item) => KeyValues,
): Arrival {
  const { board } = items;
  const { status, before, move } = shipment;
  const from = shipment.from as KanbanBoard;
  const cards = shipment.tasks as readonly Card[];
  const [first] = cards;
  const next =
    before === undefined ? undefined : first ? (findTask(board, before) as Card).item : board.lane(before);
  // With no lane named, a card goes to the one with the title of its own.
  const namesake = board.statuses.find(({ name }) => name === first?.status)?.id;
  const lane = first && items.laneOrFirst(status ?? next?.parent?.id ?? namesake);
  const travellers = first
    ? cards.map(({ item }) => item)
    : [...new Set(shipment.lanes.map((name) => from.lane(name)))];
  const keysOnArrival = (item: Item): KeyValues => keysIn(lane, item);
  const journey = { from, travellers, lane, place: next ?? 'append', keysOnArrival } as const;
  if (!move) return copy(items, journey);
  if (from !== board) return moveAcross(items, journey);
  const plan = items.move(travellers, lane, next ?? 'last', keysOnArrival);
  return { ...plan, ids: travellers.map(({ id }) => id) };
}

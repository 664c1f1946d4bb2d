import { basename, dirname, join } from 'node:path';
import {
  DEFAULT_LEASE_MS,
  type Board,
  type ClaimTerms,
  type FieldValues,
  type NewTask,
  type Planner,
  type StatusDetails,
} from '../../core/model/board';
import type { Attachment, Placement, Shipment } from '../../core/model/cards';
import { inOneFolder, joinPlans, type Change, type Plan, type TaskPlan } from '../../core/model/change';
import { conflict, notFound, usage } from '../../core/model/errors';
import { isFinished, type State } from '../../core/model/task';
import { utcSeconds } from '../../core/text/time';
import { requireOneLine } from '../../core/text/words';
import type { KeyValues } from '../../core/text/yaml/span-editor';
import { quoted } from '../../core/text/yaml/span-editor-values';
import { findTask } from '../../operations/lookup';
import { AttachmentShelf, attachmentsOf } from './attachments';
import type { KanbanBoard } from './board';
import type { Card } from './cards';
import { keysFor } from './fields';
import { isIdTaken, ItemPlanner, type Place } from './items';
import { LabelList } from './labels';
import { findInTrash, KanbanLanes } from './lane-planner';
import { ATTACHMENTS, isIdentity, RELATIONS } from './layout';
import { linkTo, parseLink } from './links';
import { DEPENDS_ON } from './relations';
import { commentNodes, findComment, ThreadPlanner } from './thread';
import { receive } from './transfer';
import type { Item } from './tree';
import { listOf, subkey } from './values';
import type { Writer } from './writer';

const UNCLAIMED: KeyValues = { claimed: undefined };

export class KanbanPlanner implements Planner {
  readonly lanes: KanbanLanes;
  readonly comments: ThreadPlanner;
  private readonly items: ItemPlanner;

  constructor(
    private readonly board: KanbanBoard,
    private readonly writer: Writer,
  ) {
    this.items = new ItemPlanner(board, writer);
    this.lanes = new KanbanLanes(this.items);
    this.comments = new ThreadPlanner(writer);
  }

  add({ id: wanted, status, body, dependsOn, labels, fields, title: typed }: NewTask): TaskPlan {
    const { board, writer, items } = this;
    const id = wanted === undefined ? items.freshId() : this.unusedId(wanted);
    const lane = items.laneOrFirst(status);
    const { title, ...keys } = keysFor('card', { ...fields, title: typed }, writer);
    const list = new LabelList(board.tree.root);
    const defaults = listOf(subkey(lane.index.value('card-defaults'), 'labels'));
    for (const label of [...defaults, ...labels, ...(fields.labels?.split(',') ?? [])]) list.add(label);
    if (fields.priority !== undefined) list.setPriority(fields.priority.trim());
    const { orders, changes } = items.ranks(lane, 'append', 1);
    const folder = join(lane.folder, id);
    const values = { title, order: orders[0], ...list.changed(), ...keys };
    const card = writer.create(folder, lane.folder, 'card', values, body ?? fields.body);
    const relations = dependsOn.map((ref) => this.relation(folder, lane.folder, ref));
    return { id, changes: [...changes, ...inOneFolder(folder, [card, ...relations])] };
  }

  set({ id, item }: Card, values: FieldValues): TaskPlan {
    const { index } = item;
    const list = new LabelList(this.board.tree.root, index);
    if (values.labels !== undefined) list.setAll(values.labels);
    if (values.priority !== undefined) list.setPriority(values.priority.trim());
    const oldPriority =
      values.priority !== undefined && index.entry('priority') ? { priority: undefined } : {};
    const keys = { ...keysFor('card', values, this.writer, index), ...list.changed(), ...oldPriority };
    const isSame = Object.keys(keys).length === 0 && values.body === undefined;
    return { id, changes: isSame ? [] : [this.items.edit(item, keys, values.body)] };
  }

  status(card: Card, status: string, { evidence, reason }: StatusDetails): TaskPlan {
    const lane = this.board.lane(status);
    const remarks = [evidence && `Evidence: ${evidence}`, reason && `Reason: ${reason}`].filter(Boolean);
    const text = remarks.join('\n\n');
    const { item } = card;
    // An interrupted change of status has left its comment already.
    const isSaid = text === '' || this.board.comments(card).at(-1)?.text === text;
    const comment = isSaid ? [] : [this.comments.add(card, text)];
    const keys = this.keysOnArrival(item, lane);
    const endsClaim = 'claimed' in keys && item.index.traits.lease !== undefined;
    const stay = { changes: endsClaim ? [this.items.edit(item, keys)] : [] };
    const move = lane === item.parent ? stay : this.moveCard(card, lane, 'append');
    return { ...joinPlans([...comment, move]), id: card.id };
  }

  claim(card: Card, terms: ClaimTerms): TaskPlan {
    const { id, item } = card;
    if (isFinished(card) && !(terms.force && this.firstLane('active')))
      throw conflict(`${id} is in ${card.status}, so there is nothing to claim.`, { id });
    const lane = card.lane?.state === 'active' ? undefined : this.firstLane('active');
    if (!lane) return this.renew(card, terms);
    return { id, ...this.items.move([item], lane, 'append', () => this.lease(terms)) };
  }

  renew({ id, item }: Card, terms: ClaimTerms): TaskPlan {
    return { id, changes: [this.items.edit(item, this.lease(terms))] };
  }

  release(card: Card): TaskPlan {
    const { id, item } = card;
    const lane = card.lane?.state === 'active' ? this.laneOfReleased() : undefined;
    if (lane) return { id, ...this.items.move([item], lane, lane.cards[0] ?? 'append', () => UNCLAIMED) };
    if (item.index.value('claimed') === undefined) throw conflict(`${id} is not claimed.`, { id });
    return { id, changes: [this.items.edit(item, UNCLAIMED)] };
  }

  reference(typed: string): string {
    if (!parseLink(typed)) return findTask(this.board, typed).id;
    const { ref, reason } = this.board.resolver.dependency(typed);
    if (reason !== null && reason !== 'not-done')
      throw notFound(`${typed} names no live card in this project.`);
    return ref;
  }

  setDependencies(card: Card, refs: readonly string[]): TaskPlan {
    const { id, item } = card;
    const present = this.board.resolver.relations(card);
    const removals = present
      .filter(({ dependency }) => !refs.includes(dependency.ref))
      .map(({ relation }) => this.writer.discard(item, RELATIONS, relation, 'relation'));
    const additions = refs
      .filter((ref) => !present.some(({ dependency }) => dependency.ref === ref))
      .map((ref) => this.relation(item.folder, item.folder, ref));
    // Additions come first, so that a crash cannot leave the card ready too soon.
    return { id, ...joinPlans([this.writer.claiming(item.entries, RELATIONS, additions), ...removals]) };
  }

  remove({ id, item }: Card): TaskPlan {
    // In the trash, `kind` is all that tells a card from a lane.
    return { id, ...this.items.trash(item, item.index.value('kind') === 'lane' ? { kind: 'card' } : {}) };
  }

  restore(card: Card, { status, before }: Placement): TaskPlan {
    const next = before === undefined ? undefined : (findTask(this.board, before) as Card).item;
    const home = card.item.parent?.isTrashed === false ? card.item.parent : undefined;
    const lane =
      (status === undefined ? (next?.parent ?? home) : undefined) ?? this.items.laneOrFirst(status);
    return { id: card.id, ...this.moveCard(card, lane, next ?? 'append') };
  }

  note(card: Card, text: string): TaskPlan {
    return { ...this.comments.add(card, text), id: card.id };
  }

  reorder(card: Card, before: Card | undefined): TaskPlan {
    if (before === card) return { id: card.id, changes: [] };
    return { id: card.id, ...this.moveCard(card, card.item.parent, before?.item ?? 'last') };
  }

  attach({ item }: Card, source: string, name: string, comment?: string): Plan & { attachment: Attachment } {
    const { files } = this.board.host;
    const owner = comment === undefined ? item : findComment(commentNodes(files, item), item, comment);
    if (requireOneLine('name', name) !== basename(name) || name.includes('\\') || /^\.+$/.test(name))
      throw usage(`"${name}" cannot be the name of a file.`);
    const shelf = new AttachmentShelf(this.writer, owner);
    // In the flat layout, a name that starts with a dot would never be listed.
    const listable = this.writer.isFirstGeneration ? name.replace(/^\./, '_') : name;
    // Windows could not check out a board with these in a file's name.
    const attachment = shelf.receive('copy', source, listable.replace(/[:*?"<>|]|[. ]$/g, '_'));
    return { attachment, ...this.writer.claiming(owner.entries, ATTACHMENTS, shelf.changes) };
  }

  detach({ item, title }: Card, wanted: string): Plan {
    const { files } = this.board.host;
    const all = [item, ...commentNodes(files, item)].flatMap((owner) => attachmentsOf(files, owner));
    const found =
      all.find(({ id }) => id === wanted) ?? all.find(({ name }) => name.normalize() === wanted.normalize());
    if (!found) throw notFound(`"${title}" has no attachment "${wanted}".`, { attachment: wanted });
    const folder = dirname(found.file);
    const hero =
      item.index.line('hero')?.toLowerCase() === found.id ? [this.items.edit(item, { hero: undefined })] : [];
    return {
      changes: [...hero, { kind: 'delete', file: basename(folder) === ATTACHMENTS ? found.file : folder }],
    };
  }

  receive(shipment: Shipment): Plan & { readonly ids: readonly string[] } {
    return receive(this.items, shipment, (lane, item) => this.keysOnArrival(item, lane, shipment.from));
  }

  purge(ids: readonly string[] | undefined): Plan & { readonly count: number } {
    const { trash } = this.board.tree;
    const candidates = trash.flatMap((item) => [item, ...item.cards]);
    const doomed = new Set(ids?.map((id) => findInTrash(candidates, id)) ?? trash);
    return {
      count: doomed.size,
      changes: [...doomed].map(({ folder }) => ({ kind: 'delete', file: folder })),
    };
  }

  setBoard(values: FieldValues): Plan {
    const { root } = this.board.tree;
    const keys = keysFor('board', values, this.writer, root);
    return { changes: root ? [this.writer.rewrite(root, 'board', keys, values.body)] : [] };
  }

  private moveCard({ item }: Card, lane: Item | undefined, place: Place): Plan {
    return this.items.move([item], lane, place, () => this.keysOnArrival(item, lane));
  }

  /** A claim lasts only while the card is worked on, and one that ran out must not follow it. */
  private keysOnArrival(item: Item, lane: Item | undefined, from: Board = this.board): KeyValues {
    const isActive = this.board.statuses.some(({ id, state }) => id === lane?.id && state === 'active');
    return item.kind === 'lane' || (isActive && from.find(item.id)?.claim) ? {} : UNCLAIMED;
  }

  private firstLane(state: State | null): Item | undefined {
    return this.board.tree.lanes[this.board.statuses.findIndex((lane) => lane.state === state)];
  }

  private laneOfReleased(): Item | undefined {
    return this.firstLane('ready') ?? this.firstLane('backlog') ?? this.firstLane(null);
  }

  private lease({ leaseMs = DEFAULT_LEASE_MS }: ClaimTerms): KeyValues {
    // Times are written in whole seconds, and rounding down could end a short lease before it began.
    const until = utcSeconds(Math.ceil((this.board.host.now() + leaseMs) / 1000) * 1000);
    return { claimed: { by: this.writer.actor.holder, until } };
  }

  private relation(card: string, below: string, ref: string): Change {
    const { location, tree } = this.board;
    const to = quoted(parseLink(ref) ? ref : linkTo(location.path, tree.root, ref));
    return this.writer.create(join(card, RELATIONS, this.items.freshId()), below, 'relation', {
      rel: DEPENDS_ON,
      to,
    });
  }

  private unusedId(wanted: string): string {
    const id = wanted.toLowerCase();
    if (!isIdentity(id)) throw usage(`The id of a card must be a UUID, not "${wanted}".`);
    if (isIdTaken(this.board.tree, id)) throw conflict(`The id ${id} is already used on this board.`, { id });
    return id;
  }
}

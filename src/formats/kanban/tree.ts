import { join } from 'node:path';
import type { BoardLocation } from '../../core/model/board';
import { tooManyTasks } from '../../core/model/common-rules';
import type { Files, FolderEntry } from '../../core/model/files';
import { FILE_START } from '../../core/model/finding';
import type { Need } from '../../core/model/format';
import type { Host } from '../../core/model/host';
import type { ById } from '../../core/model/id-index';
import { lazy } from '../../core/model/lazy';
import { MAX_TASKS } from '../../core/model/limits';
import { joined } from '../../core/model/lists';
import { settleDuplicates, type Withheld } from './duplicates';
import { forecast } from './forecast';
import type { IndexFile, Refusal } from './index-file';
import { compareText, entriesBelow, entriesOf, INDEX, isItemFolder, TRASH } from './layout';
import { Node, readNode, readNodes } from './node';

const NO_CARDS: readonly Item[] = [];

/** A lane or a card. */
export class Item extends Node {
  /** In the trash, in a lane that is, or marked `deleted` and so on its way there. */
  readonly isTrashed: boolean;
  /** A lane's cards, in order. */
  cards = NO_CARDS;
  /** A live card's place among the board's tasks, and otherwise -1. */
  position = -1;

  constructor(
    files: Files,
    { id, folder, index, listing, relations }: Node,
    readonly kind: 'lane' | 'card',
    /** The lane whose folder holds it. */
    readonly parent: Item | undefined,
    isInTrash: boolean,
  ) {
    super(files, id, folder, index, listing);
    this.relations = relations;
    this.isTrashed = parent ? parent.isTrashed || index.traits.isDeleted : isInTrash;
  }
}

export interface Tree {
  readonly entries: readonly FolderEntry[];
  readonly root: IndexFile | undefined;
  readonly lanes: readonly Item[];
  /** Newest first. */
  readonly trash: readonly Item[];
  readonly byId: ById<Item>;
  readonly withheld: readonly Withheld[];
  /** Everything that keeps the board from loading, unless the user skips it. */
  readonly refusals: readonly Refusal[];
  /** Folders that are named like items, but have no `index.md`. */
  readonly hollow: readonly string[];
}

/** Items with no usable `order` come last. */
export const byRank = (a: Item, b: Item): number =>
  (a.index.order ?? Infinity) - (b.index.order ?? Infinity) || compareText(a.id, b.id);

function newestFirst(items: readonly Item[]): Item[] {
  const keyed = items.map((item) => ({
    item,
    at: item.index.time('modified') ?? -Infinity,
    title: item.index.title?.toLowerCase() ?? '',
  }));
  keyed.sort((a, b) => b.at - a.at || compareText(a.title, b.title) || compareText(a.item.id, b.item.id));
  return keyed.map(({ item }) => item);
}

export class Walk {
  readonly refusals: Refusal[] = [];
  readonly hollow: string[] = [];

  constructor(private readonly files: Files) {}

  /** `place` is the lane that the entries are in, or the part of the board. */
  items(entries: readonly FolderEntry[], place: Item | 'board' | 'trash'): Item[] {
    const parent = typeof place === 'string' ? undefined : place;
    const items: Item[] = [];
    for (const entry of entries) {
      if (!isItemFolder(entry)) continue;
      const node = readNode(this.files, entry);
      if (!node) this.hollow.push(entry.path);
      else if (node.index.refusal) this.refusals.push(node.index.refusal);
      else {
        const kind = parent ? 'card' : place === 'board' ? 'lane' : this.kindInTrash(node);
        const item = new Item(this.files, node, kind, parent, place === 'trash');
        if (kind === 'lane') item.cards = this.items(item.entries, item).sort(byRank);
        items.push(item);
      }
    }
    return items;
  }

  /** The trash is flat, so position cannot tell. */
  private kindInTrash({ index, entries }: Node): Item['kind'] {
    const kind = index.value('kind');
    if (kind === 'lane' || kind === 'card') return kind;
    return readNodes(this.files, entries).length > 0 ? 'lane' : 'card';
  }
}

function rootRefusal(path: string, root: IndexFile | undefined): Refusal | undefined {
  const file = join(path, INDEX);
  if (!root) return { kind: 'missing-index', message: 'The board has no index.md', file, span: FILE_START };
  if (root.refusal || root.value('schema') !== undefined) return root.refusal;
  const message = 'The index.md of a board must say "schema: 1"';
  return { kind: 'missing-schema', message, file, span: root.spanOf('schema') };
}

export function readTree({ path }: BoardLocation, host: Host, need?: Need): Tree {
  const { files } = host;
  const top = readNode(files, { name: '', path, kind: 'folder' });
  const entries = top?.entries ?? entriesOf(files, path);
  const walk = new Walk(files);
  const inTrash = entriesBelow(files, entries, TRASH);
  const inLanes = joined(entries.filter(isItemFolder).map((lane) => entriesOf(files, lane.path)));
  // By the listings, so that the refusal waits for no card to be read.
  const isTooLarge = inLanes.length > MAX_TASKS && inLanes.filter(isItemFolder).length > MAX_TASKS;
  if (!isTooLarge)
    files.expect?.(inLanes.length + inTrash.length, () =>
      forecast(inLanes.concat(inTrash).filter(isItemFolder), entries, host, need),
    );
  const lanes = isTooLarge ? [] : walk.items(entries, 'board').sort(byRank);
  const trash = walk.items(inTrash, 'trash');
  const { byId, withheld } = settleDuplicates([...lanes, ...trash], path, host);

  const lost = new Set(withheld.map(({ item }) => item));
  const kept = (items: readonly Item[]): Item[] => items.filter((item) => !lost.has(item));
  if (lost.size > 0) for (const lane of [...lanes, ...trash]) lane.cards = kept(lane.cards);
  const deleted = kept(lanes).flatMap((lane) => {
    const marked = lane.cards.filter((card) => card.isTrashed);
    if (marked.length > 0) lane.cards = lane.cards.filter((card) => !card.isTrashed);
    return marked;
  });

  const refusals = [rootRefusal(path, top?.index) ?? [], walk.refusals].flat();
  if (isTooLarge) refusals.push({ ...tooManyTasks(join(path, INDEX)), kind: 'too-large' });
  const sortedTrash = lazy(() => newestFirst([...kept(trash), ...deleted]));
  return {
    entries,
    root: top?.index,
    lanes: kept(lanes),
    get trash() {
      return sortedTrash();
    },
    byId,
    withheld,
    refusals,
    hollow: walk.hollow,
  };
}

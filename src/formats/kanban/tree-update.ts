import { basename, sep } from 'node:path';
import { byName, isWithin } from '../../core/files/paths';
import type { Files, FolderEntry } from '../../core/model/files';
import { IdIndex } from '../../core/model/id-index';
import { MAX_TASKS } from '../../core/model/limits';
import { INDEX } from './layout';
import { readNode } from './node';
import { byRank, Item, Walk, type Tree } from './tree';

/** How a board came to differ, when no card has gone and nothing outside its lanes has changed. */
export interface Edits {
  /** The cards that were read again, or for the first time. */
  readonly ids: readonly string[];
  /** Something in a lane has come, gone or changed its rank. */
  readonly hasMoves: boolean;
  readonly hasNewCards: boolean;
  /** More has changed than the cards' own files. */
  readonly mayChangeLinks: boolean;
}

export interface TreeUpdate {
  readonly tree: Tree;
  readonly edits: Edits | undefined;
}

/** For each lane that these paths lie in, the names below it that they lie in. Nothing if one is elsewhere on the board. */
function touchedIn(tree: Tree, board: string, paths: readonly string[]): Map<Item, Set<string>> | undefined {
  const touched = new Map<Item, Set<string>>();
  for (const path of paths.filter((changed) => isWithin(changed, board))) {
    const [, name = '', card = ''] = path.slice(board.length).toLowerCase().split(sep);
    const lane = tree.lanes.find(({ id, folder }) => id === name && isWithin(path, folder));
    if (!lane || card === INDEX) return undefined;
    touched.set(lane, (touched.get(lane) ?? new Set<string>()).add(card));
  }
  return touched;
}

/** How one sorted listing became another. */
function traffic(
  before: readonly FolderEntry[],
  after: readonly FolderEntry[],
): { arrived: FolderEntry[]; left: Set<string> } {
  const arrived: FolderEntry[] = [];
  const left = new Set<string>();
  if (before === after) return { arrived, left };
  let at = 0;
  for (const entry of after) {
    let old = before[at];
    for (; old && old.name !== entry.name && byName(old, entry) < 0; old = before[++at]) left.add(old.name);
    if (old?.name === entry.name && old.kind === entry.kind) at++;
    else arrived.push(entry);
  }
  for (const { name } of before.slice(at)) left.add(name);
  return { arrived, left };
}

/** A sound tree again, reading only the cards at these paths. Nothing if it may no longer be sound. */
export function updateTree(
  tree: Tree,
  board: string,
  paths: readonly string[],
  files: Files,
): TreeUpdate | undefined {
  const isSound =
    tree.withheld.length + tree.refusals.length + tree.hollow.length === 0 &&
    tree.trash.every(({ parent }) => !parent);
  const touched = isSound ? touchedIn(tree, board, paths) : undefined;
  if (!touched) return undefined;
  const walk = new Walk(files);
  const lanes: Item[] = [];
  const edited: string[] = [];
  let hasMoves = false;
  for (const old of tree.lanes) {
    const names = touched.get(old);
    const node = names ? readNode(files, { name: old.id, path: old.folder, kind: 'folder' }) : old;
    if (!node) return undefined;
    const lane = new Item(files, node, 'lane', undefined, false);
    const { arrived, left } = traffic(old.entries, lane.entries);
    const outdated = new Set(
      [...(names ?? []), ...left].flatMap((name) => tree.byId.get(name.toLowerCase()) ?? []),
    );
    const stayed = [...outdated].flatMap(({ folder, parent }): FolderEntry[] => {
      const name = basename(folder);
      return parent === old && !left.has(name) ? [{ name, path: folder, kind: 'folder' }] : [];
    });
    const fresh = walk.items([...arrived, ...stayed], lane);
    if (fresh.some(({ isTrashed }) => isTrashed)) return undefined;
    const kept = outdated.size > 0 ? old.cards.filter((card) => !outdated.has(card)) : old.cards;
    const cards = kept.map((card) => new Item(files, card, 'card', lane, false));
    lane.cards = fresh.length > 0 ? cards.concat(fresh).sort(byRank) : cards;
    lanes.push(lane);
    for (const { id } of fresh) edited.push(id);
    hasMoves ||=
      arrived.length + left.size > 0 ||
      fresh.some(({ id, index }) => index.order !== tree.byId.get(id)?.index.order);
  }
  const trashedLanes = tree.trash.filter(({ kind }) => kind === 'lane');
  const items = lanes.concat(tree.trash, ...[...lanes, ...trashedLanes].map(({ cards }) => cards));
  const byId = IdIndex.of(items, tree.byId);
  if (byId.size !== items.length || items.length > MAX_TASKS || walk.refusals.length + walk.hollow.length > 0)
    return undefined;
  const added = edited.filter((id) => !tree.byId.has(id)).length;
  const isOnlyEdited = byId.size === tree.byId.size + added && paths.every((path) => isWithin(path, board));
  const ownFiles = new Set(edited.map((id) => tree.byId.get(id)?.index.path));
  const mayChangeLinks = !paths.every((path) => ownFiles.has(path));
  const edits = { ids: edited, hasMoves, hasNewCards: added > 0, mayChangeLinks };
  return { tree: { ...tree, lanes, byId }, edits: isOnlyEdited ? edits : undefined };
}

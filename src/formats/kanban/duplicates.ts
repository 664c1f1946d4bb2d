import { basename, relative, sep } from 'node:path';
import { enclosingCheckout } from '../../core/files/checkout';
import type { FolderEntry } from '../../core/model/files';
import type { Host } from '../../core/model/host';
import { lazy } from '../../core/model/lazy';
import { compareText } from './layout';
import type { Item } from './tree';

/** An item that is not shown, because another has its id. */
export interface Withheld {
  readonly item: Item;
  readonly winner: Item;
  /** Its name differs in case: another spelling of the winner, rather than a copy of it. */
  readonly isTwin: boolean;
}

const MOST_COMMITS_WALKED = 512;

/** How many commits ago each tracked file of the board entered git. Older than the walk is one age. */
function agesInHistory(board: string, host: Host): Map<string, number> {
  if (!enclosingCheckout(host.files, board)) return new Map();
  const git = (...args: string[]): string => host.git(args, board) ?? '';
  const tracked = git('ls-tree', '-r', '-z', '--name-only', 'HEAD').split('\0');
  const ages = new Map(tracked.map((file) => [file, MOST_COMMITS_WALKED + 1]));
  const edge = git('rev-list', '--first-parent', `--skip=${MOST_COMMITS_WALKED}`, '-1', 'HEAD').trim();
  const options = '--first-parent --no-renames --no-show-signature --diff-filter=A --name-only --relative -z';
  const log = git('log', ...options.split(' '), '--format=%x01', edge ? `${edge}..HEAD` : 'HEAD', '--', '.');
  for (const [age, commit] of log.split('\x01').entries())
    for (const file of commit.split(/[\0\n]/)) if (ages.has(file)) ages.set(file, age);
  return ages;
}

/** Keyed by a folder's listing, so that an editor does not start git on every keystroke. */
const knownAges = new WeakMap<readonly FolderEntry[], number>();

/** The one that entered the board first: by git's history, then the folder's birth, then board order. */
function earliest(
  copies: readonly Item[],
  board: string,
  host: Host,
  history: () => Map<string, number>,
): Item[] {
  if (copies.length < 2) return [...copies];
  if (!copies.every(({ entries }) => knownAges.has(entries))) {
    for (const { entries, index } of copies)
      knownAges.set(entries, history().get(relative(board, index.path).replaceAll(sep, '/')) ?? 0);
  }
  const age = (item: Item): number => knownAges.get(item.entries) ?? 0;
  const births = new Map(copies.map((item) => [item, host.files.stat(item.folder)?.createdMs ?? 0]));
  const birth = (item: Item): number => births.get(item) ?? 0;
  const areDated = copies.every((item) => birth(item) > 0);
  return copies.toSorted((a, b) => age(b) - age(a) || (areDated ? birth(a) - birth(b) : 0));
}

/** Gives each id to one item. `tops` are the lanes in order, then the trash. */
export function settleDuplicates(
  tops: readonly Item[],
  board: string,
  host: Host,
): { byId: Map<string, Item>; withheld: Withheld[] } {
  const byId = new Map<string, Item>();
  const clashes = new Map<string, Item[]>();
  const enter = (item: Item): void => {
    const first = byId.get(item.id);
    if (!first) byId.set(item.id, item);
    else if (!clashes.get(item.id)?.push(item)) clashes.set(item.id, [first, item]);
  };
  for (const top of tops) {
    enter(top);
    top.cards.forEach(enter);
  }

  const history = lazy(() => agesInHistory(board, host));
  const withheld: Withheld[] = [];
  const lost = new Set<Item | undefined>();
  const hasLane = (group: readonly Item[]): number => Number(group.some(({ kind }) => kind === 'lane'));
  const spelling = (item: Item): string => basename(item.folder);
  // Lanes go first, because a withheld lane takes its cards out of the contest.
  for (const group of [...clashes.values()].sort((a, b) => hasLane(b) - hasLane(a))) {
    const rivals = group.filter(({ parent }) => !lost.has(parent));
    const live = rivals.filter(({ isTrashed }) => !isTrashed);
    const eligible = live.length > 0 ? live : rivals;
    const spellings = eligible.map(spelling).sort(compareText);
    const best = spellings.find((name) => name === name.toLowerCase()) ?? spellings[0];
    const [winner] = earliest(
      eligible.filter((item) => spelling(item) === best),
      board,
      host,
      history,
    );
    if (!winner) continue;
    byId.set(winner.id, winner);
    for (const item of rivals.filter((rival) => rival !== winner)) {
      withheld.push({ item, winner, isTwin: spelling(item) !== best });
      lost.add(item);
      for (const card of item.cards) if (byId.get(card.id) === card) byId.delete(card.id);
    }
  }
  return { byId, withheld };
}

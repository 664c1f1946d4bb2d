import { cyclicGroups, localTargets } from '../../../core/graph/cycles';
import type { Finding } from '../../../core/model/finding';
import { conflictFindings } from '../../../core/text/conflict-fixes';
import type { KanbanBoard } from '../board';
import type { Card } from '../cards';
import { judge, type Observation } from '../integrity';
import { COMMENTS, entriesBelow, TRASH } from '../layout';
import { commentNodes } from '../thread';
import type { Edits } from '../tree-update';
import { claimFindings } from './claims';
import { coercionsIn } from './coercions';
import { brokenRelations, cycles } from './dependencies';
import { FolderRules, hollowFolder } from './folders';
import { duplicateIds, tombstones } from './identity';
import { refusalFindings, syntaxChoices } from './refusals';

const judged = (observations: readonly Observation[], task?: string): Finding[] =>
  observations.map((observation) => judge({ task, ...observation }));

function aroundCards(board: KanbanBoard, folders: FolderRules): Finding[] {
  const { tree, host } = board;
  const inLanes = tree.lanes.flatMap(({ index, entries, cards }) => [
    coercionsIn(index, 'lane'),
    // Nearly always, a lane holds its cards and its own file and nothing else.
    entries.length > cards.length + 1 ? folders.inContainer(entries) : [],
  ]);
  const observations = [
    tree.root ? coercionsIn(tree.root, 'board') : [],
    duplicateIds(board),
    tombstones(board),
    folders.atRoot(),
    folders.inContainer(entriesBelow(host.files, tree.entries, TRASH)),
    tree.hollow.map(hollowFolder),
    ...inLanes,
  ];
  return judged(observations.flat());
}

function inCard(board: KanbanBoard, folders: FolderRules, card: Card): Finding[] {
  const { id, item } = card;
  const { index } = item;
  const findings = judged(coercionsIn(index, 'card'), id);
  if (index.hasMarkers) findings.push(...conflictFindings(card.file, index.text, id));
  if (index.traits.lease) findings.push(...claimFindings(card, board.host.now()));
  if (item.entries.length > 1)
    findings.push(...judged(folders.inLeaf(item, 'card', item), id), ...brokenRelations(board, card));
  return findings;
}

interface Results {
  /** Absent once a lane's entries have changed. */
  readonly general: readonly Finding[] | undefined;
  readonly cyclic: readonly Finding[];
  /** Only the cards that have findings. */
  readonly byCard: ReadonlyMap<string, readonly Finding[]>;
  /** What is said of a claim changes with the time. */
  readonly claimed: readonly string[];
  readonly hasShortLinks: boolean;
  /** By card, the ids that it depends on, as far as they were needed. Absent once a lane's entries have changed. */
  readonly links: Links | undefined;
}

type Links = ReadonlyMap<string, readonly string[]>;

/** Whether one of these cards lies on a cycle. Resolving every relation again would take most of a keystroke. */
function followLinks(
  board: KanbanBoard,
  edited: ReadonlySet<string>,
  known: Links | undefined,
): [boolean, Links] {
  const links = new Map(known);
  for (const id of edited) links.delete(id);
  const targetsOf = (id: string): readonly string[] => {
    let targets = links.get(id);
    if (targets) return targets;
    const card = board.find(id);
    links.set(id, (targets = card ? localTargets(card).map((target) => target.id) : []));
    return targets;
  };
  const cyclic = cyclicGroups([...edited], targetsOf).flat();
  return [cyclic.some((id) => edited.has(id)), links];
}

/** A board's findings. After edits to some cards, only those cards are checked again. */
export class Checks {
  private results: Results | undefined;
  private readonly unchecked = new Set<string>();
  /** Those of the unchecked cards whose relations may have changed. */
  private readonly relinked = new Set<string>();

  constructor(
    private readonly board: KanbanBoard,
    earlier?: Checks,
    edits?: Edits,
  ) {
    const results = earlier?.results;
    if (!results || !edits || (edits.hasNewCards && results.hasShortLinks)) return;
    this.results = edits.hasMoves ? { ...results, general: undefined, links: undefined } : results;
    // A new card may be the one that a broken relation names.
    const mended = edits.hasNewCards ? results.byCard.keys() : [];
    this.unchecked = new Set([...earlier.unchecked, ...edits.ids, ...mended]);
    this.relinked = new Set([...earlier.relinked, ...(edits.mayChangeLinks ? edits.ids : [])]);
  }

  findings(): Finding[] {
    const { board, results, unchecked, relinked } = this;
    if (board.loadError) return refusalFindings(board);
    const cardsOf = (ids: Iterable<string>): Card[] => [...ids].flatMap((id) => board.find(id) ?? []);
    const folders = new FolderRules(board);
    const byCard = new Map(results?.byCard);
    const claimed: string[] = [];
    for (const card of results ? cardsOf(new Set([...unchecked, ...results.claimed])) : board.tasks) {
      const found = inCard(board, folders, card);
      if (found.length > 0) byCard.set(card.id, found);
      else byCard.delete(card.id);
      if (card.item.index.traits.lease) claimed.push(card.id);
    }
    const general = results?.general ?? [...refusalFindings(board), ...aroundCards(board, folders)];
    // A cycle can only have changed if it ran through an edited card, or now does.
    const [isOnCycle, links] =
      relinked.size > 0 ? followLinks(board, relinked, results?.links) : [false, results?.links];
    const areCyclesSame = !isOnCycle && results?.cyclic.every(({ task = '' }) => !unchecked.has(task));
    const cyclic = results && areCyclesSame ? results.cyclic : cycles(board);
    const hasShortLinks = results?.hasShortLinks === true || board.resolver.hasMetShortLink;
    this.results = { general, cyclic, byCard, claimed, hasShortLinks, links };
    unchecked.clear();
    relinked.clear();
    return [general, cyclic, ...byCard.values()].flat();
  }
}

/** A card's thread. A comment that cannot be read is only left out. */
export function findingsWithin(board: KanbanBoard, { id, item }: Card): Finding[] {
  const entries = item.below(COMMENTS);
  if (entries.length === 0) return [];
  const folders = new FolderRules(board);
  const inComments = commentNodes(board.host.files, item).flatMap((comment): Observation[] => {
    const { refusal } = comment.index;
    if (!refusal)
      return [...coercionsIn(comment.index, 'comment'), ...folders.inLeaf(comment, 'comment', item)];
    const message = `This comment is not shown: ${refusal.message}`;
    return [{ ...refusal, kind: 'stray', message, choices: () => syntaxChoices(board, refusal) }];
  });
  return judged([...folders.inThread(entries), ...inComments], id);
}

/** All that is wrong in one card's own files. It leaves out cycles, which take the whole board. */
export const findingsOfCard = (board: KanbanBoard, card: Card): Finding[] => [
  ...inCard(board, new FolderRules(board), card),
  ...findingsWithin(board, card),
];

export function hiddenCards(board: KanbanBoard): Finding[] {
  const copies = duplicateIds(board).filter(({ kind }) => kind === 'duplicate-id');
  return [...refusalFindings(board), ...copies.map(judge)];
}

import type { Finding } from '../../../core/model/finding';
import { conflictFindings } from '../../../core/text/conflict-fixes';
import type { KanbanBoard } from '../board';
import type { Card } from '../cards';
import { judge, type Observation } from '../integrity';
import { COMMENTS, entriesBelow, TRASH } from '../layout';
import { commentNodes } from '../thread';
import { claimFindings } from './claims';
import { coercionsIn } from './coercions';
import { brokenRelations, cycles } from './dependencies';
import { FolderRules, hollowFolder } from './folders';
import { duplicateIds, tombstones } from './identity';
import { refusalFindings, syntaxChoices } from './refusals';

export function findingsOf(board: KanbanBoard): Finding[] {
  const findings = refusalFindings(board);
  if (board.loadError) return findings;
  const { tree, host } = board;
  const folders = new FolderRules(board);
  const add = (observations: readonly Observation[], task?: string): void => {
    for (const observation of observations) findings.push(judge({ task, ...observation }));
  };
  if (tree.root) add(coercionsIn(tree.root, 'board'));
  add(duplicateIds(board));
  add(tombstones(board));
  add(folders.atRoot());
  add(folders.inContainer(entriesBelow(host.files, tree.entries, TRASH)));
  add(tree.hollow.map(hollowFolder));
  for (const lane of tree.lanes) {
    add(coercionsIn(lane.index, 'lane'));
    // Nearly always, a lane holds its cards and its own file and nothing else.
    if (lane.entries.length > lane.cards.length + 1) add(folders.inContainer(lane.entries));
  }
  for (const card of board.tasks) {
    const { id, item } = card;
    add(coercionsIn(item.index, 'card'), id);
    if (item.index.hasMarkers) findings.push(...conflictFindings(card.file, item.index.text, id));
    if (item.index.traits.lease) findings.push(...claimFindings(card, host.now()));
    if (item.entries.length === 1) continue;
    add(folders.inLeaf(item, 'card', item), id);
    findings.push(...brokenRelations(board, card));
  }
  return findings.concat(cycles(board));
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
  return [...folders.inThread(entries), ...inComments].map((observation) =>
    judge({ task: id, ...observation }),
  );
}

export function hiddenCards(board: KanbanBoard): Finding[] {
  const copies = duplicateIds(board).filter(({ kind }) => kind === 'duplicate-id');
  return [...refusalFindings(board), ...copies.map(judge)];
}

import { sep } from 'node:path';
import type { FolderEntry, Reading } from '../../core/model/files';
import type { Need } from '../../core/model/format';
import type { Host } from '../../core/model/host';
import { laneStates } from './lane-states';
import { COMMENTS, INDEX, RELATIONS } from './layout';
import { readNodes, titleOf, type Node } from './node';

/** The files that reading these cards will take. `top` is what the board's own folder holds. */
export function forecast(
  cards: readonly FolderEntry[],
  top: readonly FolderEntry[],
  host: Host,
  need: Need | undefined,
): Reading {
  const files = cards.map(({ path }) => path + sep + INDEX);
  if (!need) return { files };
  const stateOf = laneStates(host);
  const mayBeBlocked = (lane: Node): boolean => (stateOf(titleOf(lane)) ?? 'ready') === 'ready';
  const lanes = readNodes(host.files, top).filter((lane) => need !== 'state' || mayBeBlocked(lane));
  return {
    files,
    namesakes: { branch: need === 'text' ? COMMENTS : RELATIONS, within: lanes.map(({ folder }) => folder) },
  };
}

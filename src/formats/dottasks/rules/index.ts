import type { Finding } from '../../../core/model/finding';
import type { DotBoard } from '../board';
import type { Shelf } from '../tree';
import { staleClaims } from './claims';
import { cycles, unmetForEver } from './dependencies';
import { duplicateIds } from './duplicate-id';
import { malformedFile } from './malformed-file';
import { malformedValues } from './malformed-value';
import { filenameMismatches, phaseDrifts, strayFolders } from './placement';
import { staleIndex } from './stale-index';
import { unknownFields } from './unknown-field';
import { unknownStatuses } from './unknown-status';

const RULES: readonly ((board: DotBoard) => Iterable<Finding>)[] = [
  malformedValues,
  unknownFields,
  unknownStatuses,
  duplicateIds,
  filenameMismatches,
  phaseDrifts,
  strayFolders,
  unmetForEver,
  cycles,
  staleClaims,
  staleIndex,
];

export function hiddenTaskFindings(board: DotBoard, { unreadable, malformed }: Shelf): Finding[] {
  return [...unreadable, ...malformed.flatMap((file) => malformedFile(board, file))];
}

export function findingsOf(board: DotBoard): Finding[] {
  const { live, archive } = board.tree;
  return [
    ...hiddenTaskFindings(board, live),
    ...hiddenTaskFindings(board, archive()),
    ...RULES.flatMap((rule) => [...rule(board)]),
  ];
}

import type { Finding } from '../../../core/model/finding';
import { conflictFindings } from '../../../core/text/conflict-fixes';
import { conflictMarker } from '../../../core/text/conflicts';
import type { DotBoard } from '../board';
import type { DotTask } from '../task';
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

/** Whether these find anything in a task depends only on its file and the configuration. */
const FILE_RULES = [
  malformedValues,
  unknownFields,
  unknownStatuses,
  filenameMismatches,
  phaseDrifts,
  strayFolders,
  (_board: DotBoard, tasks: readonly DotTask[]) =>
    tasks
      .filter(({ source }) => conflictMarker(source.text))
      .flatMap(({ id, file, source }) => conflictFindings(file, source.text, id)),
];
const BOARD_RULES = [duplicateIds, unmetForEver, cycles, staleClaims];

function fileFindings(board: DotBoard, tasks: readonly DotTask[]): Finding[] {
  const { config } = board.tree;
  const unchecked = tasks.filter(({ source }) => source.soundUnder !== config);
  const findings = FILE_RULES.flatMap((rule) => [...rule(board, unchecked)]);
  const faulty = new Set(findings.map(({ file }) => file));
  unchecked.forEach(({ source }) => (source.soundUnder = faulty.has(source.path) ? undefined : config));
  return findings;
}

export function hiddenTaskFindings(board: DotBoard, { unreadable, malformed }: Shelf): Finding[] {
  return [...unreadable, ...malformed.flatMap((file) => malformedFile(board, file))];
}

/** What depends on one task's file, but for its id and any cycle. */
export const findingsOfTask = (board: DotBoard, task: DotTask): Finding[] => [
  ...fileFindings(board, [task]),
  ...unmetForEver(board, [task]),
  ...staleClaims(board, [task]),
  ...staleIndex(board),
];

/** All but `staleIndex`. */
export function findingsOf(board: DotBoard): Finding[] {
  const { live, archive, config } = board.tree;
  const unchecked = live.byId.where('unchecked', ({ source }) => source.soundUnder !== config);
  return [
    ...hiddenTaskFindings(board, live),
    ...hiddenTaskFindings(board, archive()),
    ...fileFindings(board, unchecked),
    ...BOARD_RULES.flatMap((rule) => [...rule(board)]),
  ];
}

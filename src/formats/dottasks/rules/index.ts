import type { Finding } from '../../../core/model/finding';
import { conflictFindings } from '../../../core/text/conflict-fixes';
import type { DotBoard } from '../board';
import type { Config } from '../config';
import type { TaskFile } from '../task-file';
import type { DotTask, Shelf } from '../tree';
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
    tasks.flatMap(({ id, file, source }) => conflictFindings(file, source.text, id)),
];
const BOARD_RULES = [duplicateIds, unmetForEver, cycles, staleClaims, staleIndex];

/** So that a keystroke checks one file again, not all of them. */
const cleanUnder = new WeakMap<TaskFile, Config>();

function fileFindings(board: DotBoard): Finding[] {
  const { config } = board.tree;
  const unchecked = board.tasks.filter(({ source }) => cleanUnder.get(source) !== config);
  const findings = FILE_RULES.flatMap((rule) => [...rule(board, unchecked)]);
  const faulty = new Set(findings.map(({ file }) => file));
  for (const { source } of unchecked) if (!faulty.has(source.path)) cleanUnder.set(source, config);
  return findings;
}

export function hiddenTaskFindings(board: DotBoard, { unreadable, malformed }: Shelf): Finding[] {
  return [...unreadable, ...malformed.flatMap((file) => malformedFile(board, file))];
}

export function findingsOf(board: DotBoard): Finding[] {
  const { live, archive } = board.tree;
  return [
    ...hiddenTaskFindings(board, live),
    ...hiddenTaskFindings(board, archive()),
    ...fileFindings(board),
    ...BOARD_RULES.flatMap((rule) => [...rule(board)]),
  ];
}

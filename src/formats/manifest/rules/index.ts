import type { Finding } from '../../../core/model/finding';
import type { ManifestBoard } from '../board';
import { archivedTwice } from './archived-twice';
import { boardWide, competingManifests, mergeConflicts } from './board-wide';
import { abandonedClaims } from './claims';
import { cycles, danglingReferences } from './dependencies';
import { duplicateIds } from './duplicate-id';
import { oddFields } from './fields';
import { returnedFlips, strandedFlips } from './flips';
import { archivedGhosts, ghostIds } from './ghost-id';
import { nearMissHeaders, oddBrackets, unknownStatuses } from './headers';
import { likelyDuplicates } from './likely-duplicates';
import { unreadableRecords } from './side-files';
import { forbiddenDependencies, tombstones } from './tombstones';
import { unclosedFences } from './unclosed-fence';

type Rule = (board: ManifestBoard) => Iterable<Finding>;

/** The rules whose findings mean that a task is missing from the board. */
const HIDING_RULES: readonly Rule[] = [ghostIds, unknownStatuses, nearMissHeaders, unclosedFences];
const OTHER_RULES: readonly Rule[] = [
  oddBrackets,
  oddFields,
  duplicateIds,
  archivedTwice,
  likelyDuplicates,
  tombstones,
  forbiddenDependencies,
  strandedFlips,
  returnedFlips,
  danglingReferences,
  cycles,
  abandonedClaims,
  archivedGhosts,
  mergeConflicts,
  boardWide,
  competingManifests,
  unreadableRecords,
];

const run = (rules: readonly Rule[], board: ManifestBoard): Finding[] =>
  rules.flatMap((rule) => [...rule(board)]);

export function hiddenTaskFindings(board: ManifestBoard): Finding[] {
  // An archive that cannot be read leaves the dependants of its tasks blocked, so a list must say so.
  board.archive();
  return [...run(HIDING_RULES, board), ...board.unreadable];
}

export function findingsOf(board: ManifestBoard): Finding[] {
  const findings = [
    ...run([...HIDING_RULES, ...OTHER_RULES], board),
    ...board.overlay.skipped,
    ...board.unreadable,
  ];
  return board.writeError
    ? findings.map((finding) => ({ ...finding, repair: undefined, choices: undefined }))
    : findings;
}

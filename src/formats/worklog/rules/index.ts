import type { Finding } from '../../../core/model/finding';
import type { WorkBoard } from '../board';
import { hiddenWork, recoveredWork } from './covered';
import { cycles, missingTargets, orphans } from './references';
import { clashingIds, schemaViolations } from './schema';
import { missingNewlines, unreadableLines } from './unreadable-lines';
import {
  ledgerConflicts,
  longLog,
  missingSetup,
  sharedTickets,
  staleClaims,
  unreadableDocuments,
} from './upkeep';

const RULES: readonly ((board: WorkBoard) => Iterable<Finding>)[] = [
  unreadableLines,
  missingNewlines,
  schemaViolations,
  clashingIds,
  orphans,
  missingTargets,
  cycles,
  recoveredWork,
  hiddenWork,
  staleClaims,
  sharedTickets,
  unreadableDocuments,
  ledgerConflicts,
  missingSetup,
  longLog,
  (board) => board.config().findings,
];

/** All but `staleRoadmap`. */
export const findingsOf = (board: WorkBoard): Finding[] => RULES.flatMap((rule) => [...rule(board)]);

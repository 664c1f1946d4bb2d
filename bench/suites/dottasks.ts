import { board } from '../boards/dottasks';
import type { Bench } from '../harness';
import { timeOwnVerbs } from '../own-verbs';

// A copy of 100,000 files for each run would take longer than the whole suite, so the writes are dry runs.
const VERBS = [
  { args: ['config'] },
  { name: 'move --dry-run', args: ['move', board.id(0), 'elsewhere', '--dry-run'] },
  { name: 'active-phase --dry-run', args: ['active-phase', 'phase-1', '--dry-run'] },
  { name: 'reindex --dry-run', args: ['reindex', '--dry-run'] },
];

export const run = (bench: Bench) => timeOwnVerbs(bench, board, VERBS, bench.shapes);

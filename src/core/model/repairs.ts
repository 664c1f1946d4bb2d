import { ancestors } from '../files/paths';
import type { TextEdit } from '../text/edits';
import { pathsWritten, type Change, type Plan } from './change';

interface FileEdits {
  readonly edits: TextEdit[];
  /** The offsets that the edits cover, ends included, so that edits which merely touch also clash. */
  readonly covered: Set<number>;
}

function* offsetsOf(edits: readonly TextEdit[]): Generator<number> {
  for (const { start, end } of edits) for (let offset = start; offset <= end; offset++) yield offset;
}

/**
 * Joins repairs that were each planned against the same board. One that gets in the way of an earlier one is
 * left out, for a later round. `count` is how many were taken.
 */
export function combineRepairs(repairs: readonly Plan[]): Plan & { readonly count: number } {
  const edited = new Map<string, FileEdits>();
  const reshaped = new Set<string>();
  const aboveTouched = new Set<string>();
  const changes: Change[] = [];
  const taken: Plan[] = [];

  const clashes = (change: Change): boolean => {
    const paths = pathsWritten(change);
    if (paths.some((path) => [...ancestors(path)].some((step) => reshaped.has(step)))) return true;
    if (change.kind === 'make-folder' || change.kind === 'prune') return false;
    if (change.kind !== 'edit') return paths.some((path) => aboveTouched.has(path));
    const covered = edited.get(change.file)?.covered;
    return covered !== undefined && [...offsetsOf(change.edits)].some((offset) => covered.has(offset));
  };
  const take = (change: Change, isOnlyStepOnFile: boolean): void => {
    for (const path of pathsWritten(change)) for (const step of ancestors(path)) aboveTouched.add(step);
    if (change.kind !== 'edit' || !isOnlyStepOnFile) {
      if (change.kind !== 'make-folder' && change.kind !== 'prune')
        pathsWritten(change).forEach((path) => reshaped.add(path));
      changes.push(change);
      return;
    }
    let file = edited.get(change.file);
    if (!file) {
      edited.set(change.file, (file = { edits: [], covered: new Set() }));
      changes.push({ ...change, edits: file.edits });
    }
    for (const edit of change.edits) file.edits.push(edit);
    for (const offset of offsetsOf(change.edits)) file.covered.add(offset);
  };

  for (const repair of repairs) {
    // Edits can share one write only when they all refer to the file's present text.
    const isAlone = (change: Change): boolean =>
      repair.changes.every((other) => other === change || other.file !== change.file);
    if (repair.changes.some((change) => clashes(change) || (!isAlone(change) && edited.has(change.file))))
      continue;
    for (const change of repair.changes) take(change, isAlone(change));
    taken.push(repair);
  }
  return {
    changes,
    locks: taken.flatMap(({ locks }) => locks ?? []),
    notes: taken.flatMap(({ notes }) => notes ?? []),
    count: taken.length,
  };
}

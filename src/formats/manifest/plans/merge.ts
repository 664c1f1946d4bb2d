import { shortestPath, spellPath } from '../../../core/graph/cycles';
import { joinPlans, type Plan } from '../../../core/model/change';
import { conflict, usage } from '../../../core/model/errors';
import type { ManifestBoard } from '../board';
import { readLedger, recordVerdict, type Verdict } from '../ledger';
import type { ManifestTask } from '../task';
import { idsOf } from '../wording';
import { Editor } from '../editor';
import { depsValue } from './new-task';

/** Nothing if the ledger says so already, which lets an interrupted merge be run again. */
function planVerdict(board: ManifestBoard, verdict: Verdict): Plan {
  const { a, b } = verdict;
  if (a === b) throw usage(`${a} cannot be a duplicate of itself.`);
  const earlier = readLedger(board)(a, b);
  if (!earlier) return { changes: [recordVerdict(board, verdict)], locks: [board.layout.lock] };
  if (earlier.verdict === verdict.verdict && (earlier.verdict === 'rejected' || earlier.a === a))
    return { changes: [] };
  const said =
    earlier.verdict === 'merged' ? `${earlier.a} was merged into ${earlier.b}` : `${a} and ${b} differ`;
  throw conflict(`The ledger records that ${said}, and a verdict is never reversed.`);
}

export const planRejection = (board: ManifestBoard, a: ManifestTask, b: ManifestTask): Plan =>
  planVerdict(board, { a: a.id, b: b.id, verdict: 'rejected' });

/** Once merged, whatever waits for the duplicate waits for the survivor, which so must not lead back to it. */
function refuseLoop(board: ManifestBoard, duplicate: ManifestTask, survivor: ManifestTask): void {
  const waitsFor = (task: ManifestTask): ManifestTask[] => {
    const { duplicateOf, deps } = task.block.summary;
    if (duplicateOf !== undefined) return [board.find(duplicateOf) ?? []].flat();
    const open =
      task.status === 'done' ? [] : deps.filter((ref) => task !== survivor || ref !== duplicate.id);
    return open.flatMap((ref) => board.find(ref) ?? []);
  };
  const loop = shortestPath(survivor, (task) => task === duplicate, waitsFor);
  if (loop) throw conflict(`That would close a cycle: ${spellPath([duplicate.id, ...idsOf(loop)])}`);
}

export function planMerge(board: ManifestBoard, duplicate: ManifestTask, survivor: ManifestTask): Plan {
  const { id } = duplicate;
  const verdict = planVerdict(board, { a: id, b: survivor.id, verdict: 'merged' });
  if (duplicate.shelf) return verdict;
  const { duplicateOf = survivor.id } = duplicate.block.summary;
  if (duplicateOf !== survivor.id) throw conflict(`${id} is already a duplicate of ${duplicateOf}.`);
  const forbidden = [duplicate, survivor].find(({ status }) => status === 'forbidden');
  if (forbidden) throw conflict(`${forbidden.id} is forbidden, and a tombstone is never merged.`);
  if (!survivor.shelf) refuseLoop(board, duplicate, survivor);

  const editor = new Editor(board);
  const edits = editor.setFields(id, {
    'duplicate-of': survivor.id,
    blocker: undefined,
    'waits-on': undefined,
  });
  const { deps } = survivor.block.summary;
  const waitsForItself = !survivor.shelf && deps.includes(id);
  if (waitsForItself)
    edits.push(...editor.setFields(survivor.id, { deps: depsValue(deps.filter((ref) => ref !== id)) }));
  const notes = waitsForItself
    ? [`${survivor.id} no longer depends on ${id}, which is now the same task.`]
    : [];
  return joinPlans([editor.rewrite(edits), { ...verdict, notes }]);
}

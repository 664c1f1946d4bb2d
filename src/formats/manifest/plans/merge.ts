import { shortestPath, spellPath } from '../../../core/graph/cycles';
import type { Plan } from '../../../core/model/change';
import { conflict, usage } from '../../../core/model/errors';
import type { ManifestBoard } from '../board';
import { Editor } from '../editor';
import type { FieldUpdates } from '../fields';
import { readLedger, recordVerdicts, type Verdict } from '../ledger';
import type { ManifestTask } from '../task';
import { idsOf } from '../wording';
import { depsValue } from './new-task';

/** Verdicts on possible duplicates, gathered into one write. Each is judged as the earlier ones leave the board. */
export class Verdicts {
  private readonly editor: Editor;
  private readonly earlierOn: ReturnType<typeof readLedger>;
  private readonly fresh: Verdict[] = [];
  private readonly survivors = new Map<ManifestTask, string>();
  private readonly deps = new Map<ManifestTask, readonly string[]>();
  private readonly notes: string[] = [];

  constructor(private readonly board: ManifestBoard) {
    this.editor = new Editor(board);
    this.earlierOn = readLedger(board);
  }

  reject(a: ManifestTask, b: ManifestTask): this {
    this.fresh.push(...this.unrecorded({ a: a.id, b: b.id, verdict: 'rejected' }));
    return this;
  }

  /** A refusal leaves the others as they are. */
  merge(duplicate: ManifestTask, survivor: ManifestTask): this {
    const verdict = this.unrecorded({ a: duplicate.id, b: survivor.id, verdict: 'merged' });
    if (!duplicate.shelf) this.point(duplicate, survivor);
    this.fresh.push(...verdict);
    return this;
  }

  plan(): Plan {
    const edits = [...new Set([...this.survivors.keys(), ...this.deps.keys()])].flatMap((task) => {
      const [survivor, deps] = [this.survivors.get(task), this.deps.get(task)];
      const updates: FieldUpdates = {
        ...(survivor !== undefined && {
          'duplicate-of': survivor,
          blocker: undefined,
          'waits-on': undefined,
        }),
        ...(deps && { deps: depsValue(deps) }),
      };
      return this.editor.setFields(task.id, updates);
    });
    const plan = this.editor.rewrite(edits, { after: recordVerdicts(this.board, this.fresh) });
    return { ...plan, notes: [...(plan.notes ?? []), ...this.notes] };
  }

  /** Nothing if the ledger says so already, which lets an interrupted merge be run again. */
  private unrecorded(verdict: Verdict): Verdict[] {
    const { a, b } = verdict;
    if (a === b) throw usage(`${a} cannot be a duplicate of itself.`);
    const earlier = this.earlierOn(a, b);
    if (!earlier) return [verdict];
    if (earlier.verdict === verdict.verdict && (earlier.verdict === 'rejected' || earlier.a === a)) return [];
    const said =
      earlier.verdict === 'merged' ? `${earlier.a} was merged into ${earlier.b}` : `${a} and ${b} differ`;
    throw conflict(`The ledger records that ${said}, and a verdict is never reversed.`);
  }

  private point(duplicate: ManifestTask, survivor: ManifestTask): void {
    const { id } = duplicate;
    const pointer = this.pointerOf(duplicate) ?? survivor.id;
    if (pointer !== survivor.id) throw conflict(`${id} is already a duplicate of ${pointer}.`);
    const forbidden = [duplicate, survivor].find(({ status }) => status === 'forbidden');
    if (forbidden) throw conflict(`${forbidden.id} is forbidden, and a tombstone is never merged.`);
    if (!survivor.shelf) this.refuseLoop(duplicate, survivor);
    const waitsForItself = !survivor.shelf && this.depsOf(survivor).includes(id);
    this.editor.requireUnique(id);
    if (waitsForItself) {
      this.editor.requireUnique(survivor.id);
      this.deps.set(
        survivor,
        this.depsOf(survivor).filter((ref) => ref !== id),
      );
      this.notes.push(`${survivor.id} no longer depends on ${id}, which is now the same task.`);
    }
    this.survivors.set(duplicate, survivor.id);
  }

  /** Once merged, whatever waits for the duplicate waits for the survivor, which so must not lead back to it. */
  private refuseLoop(duplicate: ManifestTask, survivor: ManifestTask): void {
    const waitsFor = (task: ManifestTask): ManifestTask[] => {
      const pointer = this.pointerOf(task);
      const open =
        task.status === 'done'
          ? []
          : this.depsOf(task).filter((ref) => task !== survivor || ref !== duplicate.id);
      return (pointer === undefined ? open : [pointer]).flatMap((ref) => this.board.find(ref) ?? []);
    };
    const loop = shortestPath(survivor, (task) => task === duplicate, waitsFor);
    if (loop) throw conflict(`That would close a cycle: ${spellPath([duplicate.id, ...idsOf(loop)])}`);
  }

  private pointerOf(task: ManifestTask): string | undefined {
    return this.survivors.get(task) ?? task.block.summary.duplicateOf;
  }

  private depsOf(task: ManifestTask): readonly string[] {
    return this.deps.get(task) ?? task.block.summary.deps;
  }
}

export const planRejection = (board: ManifestBoard, a: ManifestTask, b: ManifestTask): Plan =>
  new Verdicts(board).reject(a, b).plan();

export const planMerge = (board: ManifestBoard, duplicate: ManifestTask, survivor: ManifestTask): Plan =>
  new Verdicts(board).merge(duplicate, survivor).plan();

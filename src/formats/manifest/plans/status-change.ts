import { join } from 'node:path';
import type { StatusDetails } from '../../../core/model/board';
import { joinPlans, type Plan } from '../../../core/model/change';
import { usage } from '../../../core/model/errors';
import type { Program } from '../../../core/model/programs';
import type { ManifestBoard } from '../board';
import { addDatedLine } from '../brief';
import { Editor } from '../editor';
import { refusePromotion, verifyTimeoutMs } from '../environment';
import { expectedInstead } from '../fields';
import { workingRoot } from '../root';
import { requireStatus } from '../statuses';
import type { ManifestTask } from '../task';
import { idsOf, oneLine } from '../wording';
import type { Writer } from '../writer';
import { planReconcile } from './reconcile';

export interface StatusChange extends StatusDetails {
  /** For the tasks that have no `path` yet. */
  readonly path?: string;
}

export function refuseFlip(editor: Editor, task: ManifestTask, status: string): void {
  editor.requireUnique(task.id);
  const refusal = editor.board.transitionError(task, status);
  if (refusal) throw refusal;
  refusePromotion(editor.board.host, status);
}

/** It runs in the caller's own worktree, since that is where the work to be checked is. */
function verification({ location, host }: ManifestBoard, { id, block }: ManifestTask): Program | undefined {
  const command = block.value('verify');
  if (command === undefined) return undefined;
  const root = workingRoot(location.root, host);
  const path = block.value('path') ?? '.';
  const isFolder = !expectedInstead('path', path) && host.files.stat(join(root, path))?.kind === 'folder';
  return {
    command,
    project: location.root,
    cwd: isFolder ? join(root, path) : root,
    origin: `The verify field of ${id}`,
    timeoutMs: verifyTimeoutMs(host),
  };
}

function planFinishing(
  { board, flip }: Writer,
  tasks: readonly ManifestTask[],
  evidence: string | undefined,
): Plan {
  return joinPlans(
    tasks.map((task) => {
      const gate = verification(board, task);
      const proof = evidence ?? (gate && `verify passed: ${gate.command}`);
      return { changes: [flip(task.id, 'done', { evidence: proof })], gates: gate ? [gate] : [] };
    }),
  );
}

/** A reason stands under a header that says forbidden, so these tasks are reconciled at once. */
function planTombstones(writer: Writer, tasks: readonly ManifestTask[], reason: string): Plan {
  const ids = new Set(idsOf(tasks));
  const flips = tasks.map(({ id }) => writer.flip(id, 'forbidden'));
  const notes = writer.journalNotes(tasks.map(({ id }) => ({ id, title: `forbidden ${id}: ${reason}` })));
  const edits = tasks.flatMap(({ id }) => writer.setFields(id, { reason }));
  const first = writer.rewrite(edits, { after: [...flips, ...notes] });
  return joinPlans([
    first,
    planReconcile(new Editor(writer.board.after(first.changes)), (id) => ids.has(id)),
  ]);
}

/** All of the tasks, or none. With `todo`, a reason records an attempt that failed. */
export function planStatus(
  writer: Writer,
  tasks: readonly ManifestTask[],
  status: string,
  change: StatusChange,
): Plan {
  requireStatus(status);
  for (const task of tasks) refuseFlip(writer, task, status);
  const evidence = change.evidence?.trim() ? oneLine('evidence', change.evidence) : undefined;
  const reason = change.reason === undefined ? undefined : oneLine('reason', change.reason);
  if (evidence !== undefined && status !== 'done') throw usage('Evidence goes with the status done.');
  if (reason !== undefined && status !== 'forbidden' && status !== 'todo')
    throw usage('A reason goes with the status forbidden or todo.');
  if (status === 'done') return planFinishing(writer, tasks, evidence);
  if (status === 'forbidden' && reason !== undefined) return planTombstones(writer, tasks, reason);

  const flips = tasks.map(({ id }) => writer.flip(id, status, { fail: reason }));
  const attempts =
    reason === undefined ? [] : tasks.map(({ id }) => addDatedLine(writer.board, id, 'Attempts', reason));
  const edits = (status === 'doing' ? tasks : []).flatMap(({ id, claim, block }) => {
    const updates = {
      // A lease left from an earlier claim would count again once the task is doing.
      ...(!claim && block.field('lease') && { lease: undefined }),
      ...(change.path !== undefined && !block.field('path') && { path: change.path }),
    };
    return Object.keys(updates).length > 0 ? writer.setFields(id, updates) : [];
  });
  const unexplained = status === 'forbidden' ? tasks.filter(({ block }) => !block.value('reason')) : [];
  const notes = unexplained.map(({ id }) => `${id} has no reason recorded. Give one with --reason.`);
  // A plain flip takes no lock.
  if (edits.length + attempts.length === 0) return { changes: flips, notes };
  return writer.rewrite(edits, { after: [...flips, ...attempts] });
}

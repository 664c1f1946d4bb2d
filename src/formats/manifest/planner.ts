import type { Actor, ClaimTerms, FieldValues, NewTask, Planner, StatusDetails } from '../../core/model/board';
import type { Placement } from '../../core/model/cards';
import type { Plan, TaskPlan } from '../../core/model/change';
import { notFound } from '../../core/model/errors';
import { matchTask } from '../../operations/lookup';
import type { ManifestBoard } from './board';
import { planRemoval } from './plans/archive';
import { planDrop } from './plans/drop';
import { planClaims, planRelease, planRenewals } from './plans/leases';
import { depsValue, planAdd } from './plans/new-task';
import { planNote } from './plans/notes';
import { planMove } from './plans/order';
import { planRename } from './plans/rename';
import { planRestore } from './plans/restore';
import { fieldChanges } from './plans/set-fields';
import { planStatus } from './plans/status-change';
import type { ManifestTask } from './task';
import { Writer } from './writer';

/** The live or archived task that an id, or the start of one, names. */
export function findAnywhere(board: ManifestBoard, typed: string): ManifestTask {
  const task =
    board.find(typed) ??
    board.findArchived(typed) ??
    matchTask([...board.tasks, ...board.shelved()], typed, true);
  if (!task) throw notFound(`There is no task "${typed}".`, { id: typed });
  return task;
}

export class ManifestPlanner implements Planner {
  private readonly writer: Writer;

  constructor(
    private readonly board: ManifestBoard,
    actor: Actor,
  ) {
    this.writer = new Writer(board, actor);
  }

  add(task: NewTask): TaskPlan {
    return planAdd(this.writer, task);
  }

  set(task: ManifestTask, values: FieldValues): TaskPlan {
    const { edits, before } = fieldChanges(this.writer, task, values);
    return { id: task.id, ...this.writer.rewrite(edits, { before }) };
  }

  status(task: ManifestTask, status: string, details: StatusDetails): TaskPlan {
    return { id: task.id, ...planStatus(this.writer, [task], status, details) };
  }

  claim(task: ManifestTask, terms: ClaimTerms): TaskPlan {
    return { id: task.id, ...planClaims(this.writer, [task], terms) };
  }

  renew(task: ManifestTask, terms: ClaimTerms): TaskPlan {
    return { id: task.id, ...planRenewals(this.writer, [task], terms) };
  }

  release(task: ManifestTask): TaskPlan {
    return { id: task.id, ...planRelease(this.writer, task) };
  }

  reference(typed: string): string {
    return findAnywhere(this.board, typed).id;
  }

  setDependencies({ id }: ManifestTask, refs: readonly string[]): TaskPlan {
    return { id, ...this.writer.rewrite(this.writer.setFields(id, { deps: depsValue(refs) })) };
  }

  remove(task: ManifestTask): TaskPlan {
    return { id: task.id, ...planRemoval(this.writer, task) };
  }

  restore(task: ManifestTask, placement: Placement): TaskPlan {
    return { id: task.id, ...planRestore(this.writer, task, placement) };
  }

  takeBack(task: ManifestTask): Plan {
    return planDrop(this.writer, [task]);
  }

  note(task: ManifestTask, text: string): TaskPlan {
    return { id: task.id, ...planNote(this.writer, task, text) };
  }

  rename(task: ManifestTask, id: string): TaskPlan {
    return planRename(this.writer, task, id);
  }

  reorder(task: ManifestTask, before: ManifestTask | undefined): TaskPlan {
    const anchor = before ?? this.board.tasks.findLast(({ status }) => status === task.status) ?? task;
    return { id: task.id, ...planMove(this.writer, task, before ? 'before' : 'after', anchor) };
  }
}

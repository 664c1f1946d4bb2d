import { cycleClosedBy, spellPath } from '../../core/graph/cycles';
import type { Board } from '../../core/model/board';
import type { TaskPlan } from '../../core/model/change';
import { conflict, notFound, usage } from '../../core/model/errors';
import type { Task } from '../../core/model/task';
import { matchOnBoard } from '../lookup';
import type { Draft } from '../session';
import { defineVerb } from '../verb';
import { changeTask } from '../write-task';

export function refuseCycles(board: Board, id: string, refs: readonly string[]): void {
  for (const ref of refs) {
    if (ref === id) throw usage(`${id} cannot depend on itself.`);
    const target = board.find(ref);
    const cycle = target && cycleClosedBy(id, target);
    if (cycle) throw conflict(`That would close a cycle: ${spellPath(cycle)}`, { cycle });
  }
}

/** References as they should be stored for the task `id`, refusing any new one that would close a cycle. */
export function checkedReferences({ board, planner }: Draft, id: string, typed: readonly string[]): string[] {
  const present = new Set(board.find(id)?.dependencies.map(({ ref }) => ref));
  const refs = typed.map((ref) => (ref === id || present.has(ref) ? ref : planner.reference(ref)));
  refuseCycles(
    board,
    id,
    refs.filter((ref) => !present.has(ref)),
  );
  return [...new Set(refs)];
}

export function planDependencies(task: Task, typed: readonly string[], draft: Draft): TaskPlan {
  const refs = checkedReferences(draft, task.id, typed);
  const isSame =
    refs.length === task.dependencies.length && refs.every((ref, i) => ref === task.dependencies[i]?.ref);
  return isSame ? { id: task.id, changes: [] } : draft.planner.setDependencies(task, refs);
}

export const dependencies = defineVerb({
  name: 'dependencies',
  summary: 'Add or remove dependencies; refuses a cycle',
  writes: true,
  input: (s) =>
    s.object({
      id: s.text('The task that depends on the others'),
      add: s.optional(s.texts('Tasks that it should wait for')),
      remove: s.optional(s.texts('Tasks that it should no longer wait for')),
    }),
  run: ({ id, add = [], remove = [] }, session) =>
    changeTask(session, id, (task, draft) => {
      const targets = task.dependencies.flatMap(({ target }) => target ?? []);
      const removed = remove.map((typed) => {
        const exact = task.dependencies.find(({ ref }) => ref === typed);
        const named = exact ? undefined : matchOnBoard(draft.board, targets, typed);
        const dependency = exact ?? task.dependencies.find(({ target }) => named && target === named);
        if (!dependency)
          throw notFound(`${task.id} does not depend on "${typed}".`, { id: task.id, ref: typed });
        return dependency.ref;
      });
      const kept = task.dependencies.map(({ ref }) => ref).filter((ref) => !removed.includes(ref));
      return planDependencies(task, [...kept, ...add], draft);
    }),
});

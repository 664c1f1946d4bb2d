import type { Actor, FieldValues, NewTask, Planner, StatusDetails } from '../../core/model/board';
import type { TaskPlan } from '../../core/model/change';
import { conflict, notFound, usage } from '../../core/model/errors';
import { applyEdits, replace } from '../../core/text/edits';
import { lineEnd, lineEndingOf, trimBlankLines, withLineEnding } from '../../core/text/lines';
import { appendToSection, listItem } from '../../core/text/markdown';
import { localDate } from '../../core/text/time';
import { requireOneLine } from '../../core/text/words';
import type { DotBoard } from './board';
import { asListed, transitionError } from './config';
import { graphLock } from './layout';
import { planMove, planRemoval, planRename, planRestore } from './plans/moves';
import { headingText, planAdd, requireName, scaffold } from './plans/new-task';
import { nowOn, planUpdate, refuseOtherFields, refuseUnlessPlainStatus } from './plans/update';
import { parseReference } from './references';
import type { DotTask } from './task';
import { bodyOf, findTitle } from './task-file';
import type { Tree } from './tree';

export class DotPlanner implements Planner {
  private readonly tree: Tree;

  constructor(
    private readonly board: DotBoard,
    private readonly actor: Actor,
  ) {
    this.tree = board.tree;
  }

  add(task: NewTask): TaskPlan {
    return planAdd(this.board, task);
  }

  set(task: DotTask, { title, body, phase, ...others }: FieldValues): TaskPlan {
    refuseOtherFields(Object.keys(others));
    const eol = lineEndingOf(task.source.text);
    const newTitle = title === undefined ? undefined : requireOneLine('title', title);
    let text = bodyOf(task.source);
    if (body !== undefined) {
      const kept = task.source.title;
      // A body is shown without the title only when the title opens it.
      const hasOwnTitle = kept === undefined || this.board.body(task) === trimBlankLines(text);
      text = withLineEnding(hasOwnTitle ? body : scaffold(kept, body), eol);
    }
    if (newTitle !== undefined) {
      const heading = findTitle(text, 0);
      text = heading
        ? applyEdits(text, [
            replace({ start: heading.start, end: lineEnd(text, heading.end) }, headingText(newTitle)),
          ])
        : `# ${headingText(newTitle)}${eol}${eol}${trimBlankLines(text)}`;
    }
    if (phase === undefined) return planUpdate(this.board, task, {}, { body: text });
    return planMove(
      this.board,
      task,
      requireName('phase', phase),
      text,
      title === undefined && body === undefined,
    );
  }

  status(task: DotTask, typed: string, { evidence, reason }: StatusDetails): TaskPlan {
    const status = asListed(this.tree.config.statuses, typed);
    refuseUnlessPlainStatus(this.board, status, task.id);
    const remark = [evidence, reason].filter(Boolean).join('; ');
    return this.transition(
      task,
      status,
      null,
      remark ? this.bodyWithNote(task, `${status}: ${remark}`) : undefined,
    );
  }

  claim(task: DotTask): TaskPlan {
    return this.transition(task, this.tree.config.roles.claimed, this.actor.name);
  }

  /** The format has no lease. A fresh `updated` shows that the claim is not abandoned. */
  renew(task: DotTask): TaskPlan {
    return planUpdate(this.board, task, {});
  }

  release(task: DotTask): TaskPlan {
    const { ready, claimed } = this.tree.config.roles;
    if (task.status !== claimed)
      throw conflict(`${task.id} is ${task.status}, so there is no claim to release.`);
    return this.transition(task, ready, null);
  }

  reference(ref: string): string {
    const parsed = parseReference(ref);
    if (!parsed)
      throw usage(`"${ref}" is not a reference. Write an id, or a relative path, a colon and an id.`);
    if (parsed.project !== undefined || this.board.find(ref)) return ref;
    const archived = this.tree.archive().byId.has(ref);
    throw notFound(
      archived ? `${ref} is archived, so it could never satisfy a dependency.` : `There is no task "${ref}".`,
      { id: ref },
    );
  }

  setDependencies(task: DotTask, refs: readonly string[]): TaskPlan {
    return planUpdate(this.board, task, { depends_on: refs }, { locks: [graphLock(this.tree.path)] });
  }

  note(task: DotTask, text: string): TaskPlan {
    return planUpdate(this.board, task, {}, { body: this.bodyWithNote(task, text) });
  }

  remove(task: DotTask): TaskPlan {
    return planRemoval(this.board, task);
  }

  restore(task: DotTask): TaskPlan {
    return planRestore(this.board, task);
  }

  rename(task: DotTask, id: string): TaskPlan {
    return planRename(this.board, task, id);
  }

  private transition(task: DotTask, status: string, holder: string | null, body?: string): TaskPlan {
    const refusal = transitionError(this.tree.config, task.id, task.status, status);
    if (refusal) throw refusal;
    const now = nowOn(this.board);
    return planUpdate(
      this.board,
      task,
      { status, claimed_by: holder, claimed_at: holder === null ? null : now, updated: now },
      { body },
    );
  }

  private bodyWithNote({ source }: DotTask, text: string): string {
    const body = bodyOf(source);
    const item = listItem(`${localDate(this.board.host)}: ${text}`);
    return applyEdits(body, [appendToSection(body, 'Notes', item, lineEndingOf(source.text))]);
  }
}

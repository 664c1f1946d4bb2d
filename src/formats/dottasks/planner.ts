import { dirname, join } from 'node:path';
import { dependantsOf } from '../../core/graph/readiness';
import type { Actor, FieldValues, NewTask, Planner, StatusDetails } from '../../core/model/board';
import { joinPlans, type Change, type Lock, type TaskPlan } from '../../core/model/change';
import { conflict, notFound, usage } from '../../core/model/errors';
import { applyEdits, replace } from '../../core/text/edits';
import { lineEnd, lineEndingOf, trimBlankLines, withLineEnding } from '../../core/text/lines';
import { appendToSection, listItem } from '../../core/text/markdown';
import { localDate, utcSeconds } from '../../core/text/time';
import { requireOneLine, slugOf } from '../../core/text/words';
import type { DotBoard } from './board';
import { canonicalFile, rewrite } from './canonical';
import { transitionError, unknownStatusError } from './config';
import type { Fields } from './fields';
import { archivePath, graphLock, ID_PATTERN, LONGEST_NAME, PHASE_PATTERN, taskLock } from './layout';
import { parseReference } from './references';
import { bodyOf, findTitle } from './task-file';
import { freeId, takenIds, type DotTask, type Tree } from './tree';

const LONGEST_DERIVED_ID = 80;

/** A closing run of `#` is not part of a heading's text, so a title that ends in one gets another. */
const headingText = (title: string): string => (/(?:^|\s)#+$/.test(title) ? `${title} #` : title);

export const scaffold = (
  title: string,
  body = '## Description\n\n## Acceptance criteria\n\n- [ ]\n\n## Notes',
): string => `# ${headingText(title)}\n\n${trimBlankLines(body)}`;

export function newFields(id: string, phase: string, status: string, now: string): Fields {
  return {
    id,
    phase,
    status,
    depends_on: [],
    created: now,
    updated: now,
    claimed_by: null,
    claimed_at: null,
  };
}

function requireName(kind: 'id' | 'phase', name: string): string {
  if ((kind === 'id' ? ID_PATTERN : PHASE_PATTERN).test(name) && name.length <= LONGEST_NAME) return name;
  const marks = kind === 'id' ? 'and hyphens' : 'dots, hyphens and underscores';
  throw usage(
    `"${name}" is not a valid ${kind}: use up to ${LONGEST_NAME} lowercase letters, digits, ${marks}, starting with a letter or digit.`,
  );
}

function refuseOtherFields(names: readonly string[]): void {
  if (names[0] === undefined) return;
  throw usage(
    `"${names[0]}" cannot be set on a .tasks task. It has a title, a body, a phase and depends_on.`,
  );
}

export class DotPlanner implements Planner {
  private readonly tree: Tree;
  private readonly now: string;

  constructor(
    private readonly board: DotBoard,
    private readonly actor: Actor,
  ) {
    this.tree = board.tree;
    this.now = utcSeconds(board.host.now());
  }

  add(task: NewTask): TaskPlan {
    const { config, folders, path } = this.tree;
    const { phase: givenPhase, ...others } = task.fields;
    refuseOtherFields([...Object.keys(others), ...(task.labels.length > 0 ? ['labels'] : [])]);
    const title = requireOneLine('title', task.title);
    const id = task.id === undefined ? this.idFromTitle(title) : this.requireFree(task.id);
    const phases = folders.map(({ name }) => name).filter((name) => PHASE_PATTERN.test(name));
    const phase = requireName(
      'phase',
      givenPhase ?? config.activePhase ?? (phases.length === 1 ? phases[0] : undefined) ?? 'inbox',
    );
    const status = task.status ?? config.roles.ready;
    this.refuseUnlessPlainStatus(status, id);
    const fields = { ...newFields(id, phase, status, this.now), depends_on: task.dependsOn };
    const text = canonicalFile(fields, withLineEnding(scaffold(title, task.body), '\n'), '\n');
    return {
      id,
      changes: [{ kind: 'create', file: join(path, phase, `${id}.md`), text }],
      locks: [this.lockOfNewId(id), ...(task.dependsOn.length > 0 ? [graphLock(path)] : [])],
    };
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
    if (phase === undefined) return this.update(task, {}, { body: text });
    return this.move(task, requireName('phase', phase), text, title === undefined && body === undefined);
  }

  status(task: DotTask, status: string, { evidence, reason }: StatusDetails): TaskPlan {
    this.refuseUnlessPlainStatus(status, task.id);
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
    return this.update(task, {});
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
    return this.update(task, { depends_on: refs }, { locks: [graphLock(this.tree.path)] });
  }

  note(task: DotTask, text: string): TaskPlan {
    return this.update(task, {}, { body: this.bodyWithNote(task, text) });
  }

  remove(task: DotTask): TaskPlan {
    const to = join(archivePath(this.tree.path), `${task.id}.md`);
    // In the archive the field is the only record of the phase, so one that drifted must be put right.
    const moved = this.relocate(
      task,
      to,
      task.fields.phase === task.phase ? undefined : { phase: task.phase },
    );
    return { ...moved, locks: [...(moved.locks ?? []), graphLock(this.tree.path)] };
  }

  restore(task: DotTask): TaskPlan {
    if (this.board.find(task.id)) throw conflict(`A live task already has the id ${task.id}.`);
    const restored = this.relocate(
      task,
      join(this.tree.path, requireName('phase', task.phase), `${task.id}.md`),
    );
    return { ...restored, locks: [...(restored.locks ?? []), graphLock(this.tree.path)] };
  }

  rename(task: DotTask, id: string): TaskPlan {
    const path = join(dirname(task.file), `${id}.md`);
    const twin = this.board.find(id);
    const isResumed = twin !== undefined && twin !== task && twin.file === path && isCopyOf(twin, task);
    // A file that was given the name already is the task's own, and so is no clash.
    if (!isResumed && !(task.file === path && !twin && ID_PATTERN.test(id))) this.requireFree(id);
    const follow = (refs: readonly string[]): string[] => [
      ...new Set(refs.map((ref) => (ref === task.id ? id : ref))),
    ];
    const dependants = (dependantsOf(this.board, task) as DotTask[]).filter(
      (other) => other !== task && other !== twin,
    );
    const others = joinPlans(
      dependants.map((other) => this.update(other, { depends_on: follow(other.fields.depends_on) })),
    );
    const own = rewrite(
      this.tree.path,
      task.source,
      { ...task.fields, id, depends_on: follow(task.fields.depends_on), updated: this.now },
      path,
    );
    // The old file goes last, so that every reference has a target at each step and a rerun can finish.
    const removal = own.changes.filter(({ kind }) => kind === 'delete');
    const creation = isResumed ? [] : own.changes.filter(({ kind }) => kind !== 'delete');
    const left = this.board.shelved().filter(({ fields }) => fields.depends_on.includes(task.id));
    return {
      id,
      changes: [...creation, ...others.changes, ...removal],
      locks: [
        graphLock(this.tree.path),
        this.lockOfNewId(id),
        ...(ID_PATTERN.test(task.id) ? [this.lockOf(task)] : []),
        ...(others.locks ?? []),
      ],
      notes: [
        ...(own.notes ?? []),
        ...(others.notes ?? []),
        ...left.map(({ file }) => `Left a reference to ${task.id} in ${file}`),
      ],
    };
  }

  /** Every write of a live task's frontmatter goes through here. */
  update(
    task: DotTask,
    changed: Partial<Fields>,
    { body, path, locks = [] }: { body?: string; path?: string; locks?: Lock[] } = {},
  ): TaskPlan {
    const lock = this.lockOf(task);
    const fields = { ...task.fields, ...changed, updated: this.now };
    const plan = rewrite(this.tree.path, task.source, fields, path, body);
    return { ...plan, id: task.id, locks: [lock, ...locks] };
  }

  private move(task: DotTask, phase: string, body: string, isOnlyChange: boolean): TaskPlan {
    const path = join(this.tree.path, phase, `${task.id}.md`);
    const [copy, original] = [true, false].map((isThere) =>
      this.board.tasks.find((other) => other.id === task.id && (other.file === path) === isThere),
    );
    // A move that was interrupted left both files. Only its last step remains.
    if (copy && original && isCopyOf(copy, original) && isOnlyChange) {
      const changes: Change[] = [
        { kind: 'delete', file: original.file },
        { kind: 'prune', file: dirname(original.file) },
      ];
      return { id: task.id, changes, locks: [taskLock(this.tree.path, task.id, [copy.file, original.file])] };
    }
    if (phase !== task.phase) return this.relocate(task, path, { phase }, body);
    if (isOnlyChange && task.fields.phase === phase)
      throw conflict(`${task.id} is already in the phase ${phase}.`);
    return this.update(task, { phase }, { body });
  }

  /** With nothing `changed`, the file moves as it is. */
  private relocate(task: DotTask, to: string, changed?: Partial<Fields>, body?: string): TaskPlan {
    const plan: TaskPlan = changed
      ? this.update(task, changed, { path: to, body })
      : { id: task.id, changes: [{ kind: 'move', file: task.file, to }], locks: [this.lockOf(task)] };
    return { ...plan, changes: [...plan.changes, { kind: 'prune', file: dirname(task.file) }] };
  }

  private transition(task: DotTask, status: string, holder: string | null, body?: string): TaskPlan {
    const refusal = transitionError(this.tree.config, task.id, task.status, status);
    if (refusal) throw refusal;
    return this.update(
      task,
      { status, claimed_by: holder, claimed_at: holder === null ? null : this.now },
      { body },
    );
  }

  private refuseUnlessPlainStatus(status: string, id: string): void {
    const { config } = this.tree;
    const unknown = unknownStatusError(config, status);
    if (unknown) throw unknown;
    if (status === config.roles.claimed && status !== config.roles.done) {
      throw usage(`${status} records who holds the task, so it is reached with "plainboard claim ${id}".`);
    }
  }

  private bodyWithNote({ source }: DotTask, text: string): string {
    const body = bodyOf(source);
    const item = listItem(`${localDate(this.board.host)}: ${text}`);
    return applyEdits(body, [appendToSection(body, 'Notes', item, lineEndingOf(source.text))]);
  }

  private idFromTitle(title: string): string {
    const slug = slugOf(slugOf(title).slice(0, LONGEST_DERIVED_ID));
    if (slug === '') throw usage(`No id can be made from the title "${title}". Give one with --id.`);
    return freeId(this.tree, slug);
  }

  private requireFree(id: string): string {
    if (takenIds(this.tree)(requireName('id', id))) throw conflict(`The id ${id} is taken.`, { id });
    return id;
  }

  private lockOf({ id, file }: DotTask): Lock {
    if (!ID_PATTERN.test(id))
      throw conflict(`${file}: "${id}" is not a valid id. Rename the task first.`, { file });
    if (this.tree.live.repeatedIds.has(id)) {
      const files = this.board.tasks.filter((task) => task.id === id).map((task) => task.file);
      throw conflict(`Several tasks have the id ${id}: ${files.join(', ')}. Change one of them first.`, {
        files,
      });
    }
    return taskLock(this.tree.path, id, [file]);
  }

  private lockOfNewId(id: string): Lock {
    const { path, folders } = this.tree;
    return taskLock(path, id, [path, archivePath(path), ...folders.map((folder) => folder.path)]);
  }
}

export const isCopyOf = (a: DotTask, b: DotTask): boolean =>
  a.fields.created === b.fields.created &&
  a.status === b.status &&
  a.fields.claimed_by === b.fields.claimed_by &&
  a.fields.depends_on.join() === b.fields.depends_on.join() &&
  trimBlankLines(bodyOf(a.source)) === trimBlankLines(bodyOf(b.source));

import {
  DEFAULT_LEASE_MS,
  type Actor,
  type ClaimTerms,
  type FieldValues,
  type NewTask,
  type Planner,
  type StatusDetails,
} from '../../core/model/board';
import type { TaskPlan } from '../../core/model/change';
import { conflict, notFound, usage } from '../../core/model/errors';
import { localDate, utcSeconds } from '../../core/text/time';
import { collapseSpace, requireOneLine } from '../../core/text/words';
import { matchTask } from '../../operations/lookup';
import { inFile, proseEdits, renderBlock, titleEdit } from './block-edits';
import type { ManifestBoard } from './board';
import { forbidsPromotion, positiveVariable } from './environment';
import { checkedUpdates, refuseMismatches } from './fields';
import { leaseOwner } from './holders';
import { isTaskId } from './ids';
import { requireStatus } from './statuses';
import type { ManifestTask } from './task';
import { Writer } from './writer';

const depsValue = (refs: readonly string[]): string => refs.join(', ') || '-';

export class ManifestPlanner implements Planner {
  private readonly writer: Writer;

  constructor(
    private readonly board: ManifestBoard,
    private readonly actor: Actor,
  ) {
    this.writer = new Writer(board, actor);
  }

  add(task: NewTask): TaskPlan {
    const { board, writer } = this;
    const title = requireOneLine('title', task.title);
    const status = requireStatus(task.status ?? 'todo');
    const labels = task.labels.length > 0 ? { area: task.labels.join(' ') } : undefined;
    const given = checkedUpdates({ ...labels, ...task.fields }, ['created-by', 'from', 'reason']);
    const model = given.exec === 'manual' ? '-' : 'sonnet';
    const defaults = { exec: 'agent', model, effort: 'M', do: title, 'done-when': title };
    const fields = { created: localDate(board.host), deps: depsValue(task.dependsOn), ...defaults, ...given };
    refuseMismatches(title, fields, () => undefined, true);
    const id = this.newId(task.id);
    const block = renderBlock(`## ${id} [${status}] ${title}`, fields, task.body ?? '', board.document.eol);
    return { id, ...writer.rewrite([writer.insertBlocks([block])]) };
  }

  set(task: ManifestTask, { title, body, ...values }: FieldValues): TaskPlan {
    const { id, status } = task;
    const given = checkedUpdates(values);
    const isOnlyPath =
      title === undefined && body === undefined && Object.keys(given).every((name) => name === 'path');
    if (status === 'forbidden' || (status === 'done' && !isOnlyPath)) {
      throw conflict(`${id} is ${status}, and its block is a record. Return it to todo to edit it.`, {
        status,
      });
    }
    // Who lifts a blocker means nothing once there is none.
    const updates =
      'blocker' in given && given.blocker === undefined ? { 'waits-on': undefined, ...given } : given;
    const newTitle = title === undefined ? undefined : requireOneLine('title', title);
    refuseMismatches(
      newTitle ?? task.title,
      updates,
      (name) => task.block.value(name),
      newTitle !== undefined,
    );
    const { section, block } = this.writer.blockOf(id);
    const edits = [
      ...inFile(section, newTitle === undefined ? [] : titleEdit(block, newTitle)),
      ...this.writer.setFields(id, updates),
      ...inFile(section, body === undefined ? [] : proseEdits(block, body, this.board.document.eol)),
    ];
    return { id, ...this.writer.rewrite(edits) };
  }

  status(task: ManifestTask, status: string, { evidence, reason }: StatusDetails): TaskPlan {
    const { writer } = this;
    const { id } = task;
    this.refuseFlip(task, requireStatus(status));
    if (evidence !== undefined && status !== 'done') throw usage('Evidence goes with the status done.');
    if (reason !== undefined && status !== 'forbidden' && status !== 'todo')
      throw usage('A reason goes with the status forbidden or todo.');
    const why = reason === undefined ? undefined : requireOneLine('reason', collapseSpace(reason));
    const flip = writer.flip(id, status, { evidence, fail: status === 'todo' ? why : undefined });
    if (status === 'forbidden' && why !== undefined) {
      const note = writer.journalNotes([{ id, title: `forbidden ${id}: ${why}` }]);
      return { id, ...writer.rewrite(writer.setFields(id, { reason: why }), { after: [flip, ...note] }) };
    }
    // A lease left from an earlier claim would count again once the task is doing.
    if (status === 'doing' && !task.claim && task.block.field('lease')) {
      return { id, ...writer.rewrite(writer.setFields(id, { lease: undefined }), { after: [flip] }) };
    }
    return { id, changes: [flip] };
  }

  /** Also returns every task whose lease has run out to todo, and says so in the journal. */
  claim(task: ManifestTask, terms: ClaimTerms): TaskPlan {
    const { writer, board } = this;
    const { id, status, block } = task;
    this.refuseFlip(task, 'doing');
    if (block.summary.duplicateOf !== undefined)
      throw conflict(`${id} is a duplicate of ${block.summary.duplicateOf}.`);
    if (status === 'doing' && !task.isLapsed) {
      throw conflict(
        `${id} is already doing${task.flip ? `, set by ${task.flip.agent}` : ''}, with no lease. Release it first.`,
      );
    }
    if (status !== 'todo' && status !== 'doing' && !terms.force) {
      throw conflict(`${id} is ${status}, not todo. Return it to todo, or claim it with --force.`, {
        status,
      });
    }
    const lapsed = board.tasks.filter((other) => other.isLapsed && !board.repeatedIds.has(other.id));
    const others = lapsed.filter((other) => other !== task);
    const reclaims = lapsed.map(
      ({
        id: lapsedId,
        block: {
          summary: { lease },
        },
      }) => ({
        id: lapsedId,
        title: `reclaimed ${lapsedId}: the lease of ${lease?.owner} ran out at ${utcSeconds(lease?.until ?? 0)}`,
      }),
    );
    const edits = [
      ...others.flatMap((other) => writer.setFields(other.id, { lease: undefined })),
      ...writer.setFields(id, { lease: this.lease(terms) }),
    ];
    // In this order, a crash at any step leaves no task doing without a lease.
    const before = [
      ...lapsed.map((other) => writer.flip(other.id, 'todo')),
      ...writer.journalNotes(reclaims),
    ];
    const plan = writer.rewrite(edits, { before, after: [writer.flip(id, 'doing')] });
    return { id, ...plan, notes: [...(plan.notes ?? []), ...reclaims.map(({ title }) => title)] };
  }

  renew({ id }: ManifestTask, terms: ClaimTerms): TaskPlan {
    return { id, ...this.writer.rewrite(this.writer.setFields(id, { lease: this.lease(terms) })) };
  }

  release({ id, status }: ManifestTask): TaskPlan {
    const { writer } = this;
    if (status !== 'doing') throw conflict(`${id} is ${status}, so there is no claim to release.`);
    return {
      id,
      ...writer.rewrite(writer.setFields(id, { lease: undefined }), { before: [writer.flip(id, 'todo')] }),
    };
  }

  reference(typed: string): string {
    const task =
      this.board.resolve(typed) ?? matchTask([...this.board.tasks, ...this.board.shelved()], typed, true);
    if (!task) throw notFound(`There is no task "${typed}".`, { id: typed });
    return task.id;
  }

  setDependencies({ id }: ManifestTask, refs: readonly string[]): TaskPlan {
    return { id, ...this.writer.rewrite(this.writer.setFields(id, { deps: depsValue(refs) })) };
  }

  private newId(wanted: string | undefined): string {
    const { board } = this;
    const id = wanted ?? board.freshId();
    if (!isTaskId(id))
      throw usage(
        `"${id}" is not a task id: "k" and four of 0-9 and a-z without i, l, o, u; or "T" and digits.`,
      );
    if (board.isTaken(id)) throw conflict(`The id ${id} is taken.`, { id });
    const [unreadable] = board.unreadable;
    if (unreadable) throw conflict(`No id is sure to be free. ${unreadable.file}: ${unreadable.message}.`);
    return id;
  }

  private refuseFlip(task: ManifestTask, status: string): void {
    this.writer.requireUnique(task.id);
    const refusal = this.board.transitionError(task, status);
    if (refusal) throw refusal;
    if ((status === 'todo' || status === 'doing') && forbidsPromotion(this.board.host)) {
      throw usage(`CYBERINE_TASKS_NO_PROMOTE is set, so no task may be moved to ${status}.`);
    }
  }

  private lease({ leaseMs }: ClaimTerms): string {
    const { host } = this.board;
    const length = leaseMs ?? positiveVariable(host, 'CLAIM_TTL_MS') ?? DEFAULT_LEASE_MS;
    return `${leaseOwner(this.actor, host)} ${Math.round(host.now() + length)}`;
  }
}

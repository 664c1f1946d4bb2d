import type { Actor, ClaimTerms, FieldValues, NewTask, Planner, StatusDetails } from '../../core/model/board';
import type { TaskPlan } from '../../core/model/change';
import { conflict, usage } from '../../core/model/errors';
import { MAX_TASKS } from '../../core/model/limits';
import { findTask } from '../../operations/lookup';
import type { WorkBoard } from './board';
import { stringsIn, textIn, type Fields, type Payload } from './log/event';
import { isClosed, typeOf } from './log/fold';
import { isUlid } from './log/ulid';
import type { EventWriter } from './log/writer';
import { isOpen, type WorkTask } from './task';
import { checkedChoice, checkedLabels, checkedValues, checkTogether } from './values';

const SET_VALUED = ['labels', 'depends_on'];

/** The payload that gives fields these values. Sets change member by member, so that branches merge. */
export function updateFor({ item }: WorkTask, values: Fields): Payload | undefined {
  const set: Record<string, unknown> = {};
  const add: Record<string, string[]> = {};
  const del: Record<string, string[]> = {};
  for (const [name, value] of Object.entries(values)) {
    if (!SET_VALUED.includes(name)) {
      // Writing a field settles its conflict, even with the value that it has.
      const isDisputed = item.conflicts.some(({ event }) => event.set?.field === name);
      if (isDisputed || (item.fields[name] ?? null) !== value) set[name] = value;
      continue;
    }
    const [present, wanted] = [stringsIn(item.fields[name]), stringsIn(value)];
    const added = wanted.filter((member) => !present.includes(member));
    const dropped = present.filter((member) => !wanted.includes(member));
    if (added.length > 0) add[name] = added;
    if (dropped.length > 0) del[name] = dropped;
  }
  const unlessEmpty = <T extends object>(part: T): T | undefined =>
    Object.keys(part).length > 0 ? part : undefined;
  return [set, add, del].some(unlessEmpty)
    ? { set, add: unlessEmpty(add), del: unlessEmpty(del) }
    : undefined;
}

/** Adds the `create` event of an item whose values have been checked. */
export function addCreate(writer: EventWriter, id: string, values: Fields): void {
  const isGiven = (value: unknown): boolean =>
    value !== null && !(Array.isArray(value) && value.length === 0);
  const given = Object.fromEntries(Object.entries(values).filter(([, value]) => isGiven(value)));
  const set = { status: 'todo', priority: 'P2', level: 'task', kind: 'triage', ...given };
  writer.add(id, 'create', { set: { ...set, type: typeOf(set) } });
}

export class WorkPlanner implements Planner {
  constructor(
    private readonly board: WorkBoard,
    private readonly actor: Actor,
  ) {}

  add({ title, id: wanted, status = 'todo', body = '', dependsOn, labels, fields }: NewTask): TaskPlan {
    if (this.board.log.items.size >= MAX_TASKS) throw conflict(`A board may hold ${MAX_TASKS} tasks.`);
    if (wanted !== undefined && !isUlid(wanted))
      throw usage(`"${wanted}" is not a ULID, as a worklog id must be.`);
    if (wanted !== undefined && this.board.find(wanted))
      throw conflict(`${wanted} already exists.`, { id: wanted });
    const values = checkedValues(this.board, { body, ...fields, title });
    if (values.level === 'epic') values.kind ??= 'feature';
    if (values.discovered_during) values.unplanned ??= true;
    const writer = this.board.writer(this.actor.name);
    const id = wanted ?? writer.newItemId();
    checkTogether(this.board, id, {}, values);
    const to = checkedChoice('status', status);
    addCreate(writer, id, {
      ...values,
      status: isClosed(to) ? 'todo' : to,
      labels: checkedLabels([...labels, ...stringsIn(values.labels)]),
      depends_on: dependsOn,
    });
    if (isClosed(to)) writer.add(id, 'close', { set: { status: to } });
    return { id, changes: writer.changes };
  }

  set(task: WorkTask, typed: FieldValues): TaskPlan {
    const values = checkedValues(this.board, typed);
    checkTogether(this.board, task.id, task.item.fields, values);
    return this.update(task, updateFor(task, values));
  }

  status(task: WorkTask, typed: string, { evidence, reason }: StatusDetails): TaskPlan {
    const status = checkedChoice('status', typed);
    const remark = [reason, evidence].filter(Boolean).join('\n') || undefined;
    const writer = this.board.writer(this.actor.name);
    const isChange = remark !== undefined || updateFor(task, { status }) !== undefined;
    if (isClosed(status)) {
      // How an item was done is not why it is cancelled.
      const isOutdated = !isOpen(task) && textIn(task.item.fields.resolution) !== undefined;
      const resolution = remark ?? (isOutdated ? null : undefined);
      if (isChange) writer.add(task.id, 'close', { set: { status, resolution } });
    } else {
      if (!isOpen(task)) writer.add(task.id, 'reopen');
      const isSaidByReopening =
        !isOpen(task) && status === 'todo' && !remark && task.item.conflicts.length === 0;
      if (isChange && !isSaidByReopening) writer.add(task.id, 'update', { set: { status }, note: remark });
    }
    return { id: task.id, changes: writer.changes };
  }

  claim(task: WorkTask, { leaseMs }: ClaimTerms): TaskPlan {
    refuseLease(leaseMs);
    if (!isOpen(task)) throw conflict(`${task.id} is ${task.status}. Reopen it first.`, { id: task.id });
    const { holder } = this.actor;
    const former = textIn(task.item.fields.assignee) ?? holder;
    return {
      ...this.update(task, { set: { assignee: holder, status: 'in_progress' } }),
      notes: former === holder ? [] : [`${task.id} was assigned to ${former}.`],
    };
  }

  renew(task: WorkTask, { leaseMs }: ClaimTerms): TaskPlan {
    refuseLease(leaseMs);
    // An event that sets nothing shows life without undoing what another branch did meanwhile.
    return this.update(task, { set: {}, note: 'Still working on it' });
  }

  release(task: WorkTask): TaskPlan {
    if (task.state !== 'active') throw conflict(`${task.id} is not in progress.`, { id: task.id });
    return this.update(task, updateFor(task, { status: 'todo', assignee: null }));
  }

  reference(typed: string): string {
    return findTask(this.board, typed).id;
  }

  setDependencies(task: WorkTask, refs: readonly string[]): TaskPlan {
    return this.update(task, updateFor(task, { depends_on: refs }));
  }

  remove(task: WorkTask): TaskPlan {
    if (isOpen(task)) return this.status(task, 'cancelled', {});
    return { id: task.id, changes: [], notes: [`${task.id} is already ${task.status}, and stays so.`] };
  }

  note(task: WorkTask, text: string): TaskPlan {
    return this.update(task, { set: {}, note: text });
  }

  update({ id }: WorkTask, payload: Payload | undefined): TaskPlan {
    const writer = this.board.writer(this.actor.name);
    if (payload) writer.add(id, 'update', payload);
    return { id, changes: writer.changes };
  }
}

function refuseLease(leaseMs: number | undefined): void {
  if (leaseMs !== undefined) throw usage('A worklog has no leases: a claim lasts until it is released.');
}

import type { Board, FieldValues } from '../core/model/board';
import { conflict } from '../core/model/errors';
import { labelField } from '../core/model/labels';
import type { Task } from '../core/model/task';

/** A write that must not go ahead if the task is no longer as the writer last saw it. */
export interface Expectation {
  readonly id: string;
  readonly revision: string;
}

function spell(value: unknown): string {
  if (Array.isArray(value)) return value.map(spell).join(', ');
  return ['string', 'number', 'boolean'].includes(typeof value) ? String(value) : '';
}

/** The title, the body and the board's fields, as `set` would take them back. */
export function fieldValues(board: Board, task: Task): FieldValues {
  const { phase, priority, parent, labels } = task;
  const known: Record<string, unknown> = { phase, priority, parent, ...board.ownFields(task) };
  const fields = board.fields.map(
    ({ name, jsonKey = name }) => [name, spell(name === labelField(board) ? labels : known[jsonKey])] as const,
  );
  return { ...Object.fromEntries(fields), title: task.title, body: board.body(task) };
}

/** Two 32-bit multiplicative hashes. They guard against accidents, not forgery. */
function digest(text: string): string {
  let [a, b] = [0x811c9dc5, text.length];
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    a = Math.imul(a ^ unit, 0x01000193);
    b = Math.imul((b >>> 15) ^ b ^ unit, 0x5bd1e995);
  }
  return `${(a >>> 0).toString(36)}-${(b >>> 0).toString(36)}`;
}

/** Changes with what a person or an agent can change about a task, but not with a renewed lease or a stamp. */
export function revisionOf(board: Board, task: Task): string {
  const values = fieldValues(board, task);
  const settable = board.fields.filter((field) => field.settable).map(({ name }) => values[name]);
  const refs = task.dependencies.map(({ ref }) => ref);
  const { status, shelf, claim, labels } = task;
  return digest(
    JSON.stringify([values.title, values.body, settable, status, shelf, claim?.by, labels, refs]),
  );
}

export function refuseIfChanged(board: Board, { id, revision }: Expectation): void {
  const task = board.find(id) ?? board.shelved().find((shelved) => shelved.id === id);
  if (task && revisionOf(board, task) === revision) return;
  throw conflict(`Someone else has changed "${task?.title ?? id}" since.`, { id, changed: true });
}

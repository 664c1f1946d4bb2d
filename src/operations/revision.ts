import type { Board, FieldValues } from '../core/model/board';
import { conflict } from '../core/model/errors';
import type { Offer } from '../core/model/extras';
import { labelField } from '../core/model/labels';
import type { Task } from '../core/model/task';

/** A write that must not go ahead if a task or a lane is no longer as the writer last saw it. */
export interface Expectation {
  readonly id: string;
  readonly revision: string;
  /** Set for a lane: whether its own values count, its place among the others, or all that it holds. */
  readonly lane?: 'values' | 'place' | 'contents';
}

/** One step of an undo. */
export interface Inverse extends Offer {
  /** The board to run it on, if not the one that the verb ran on. */
  readonly board?: string;
  readonly expect?: Expectation;
  /** Reverses this step in turn, where its outcome does not say how. */
  readonly redo?: Offer;
}

function spell(value: unknown): string {
  if (Array.isArray(value)) return value.map(spell).join(', ');
  return ['string', 'number', 'boolean'].includes(typeof value) ? String(value) : '';
}

/** The title, the body and the board's fields, as `set` would take them back. */
export function fieldValues(board: Board, task: Task): FieldValues {
  const { phase, priority, parent, labels } = task;
  const known: Record<string, unknown> = { phase, priority, parent, ...board.ownFields(task) };
  const ofLabels = labelField(board);
  const values: Record<string, string> = {};
  for (const { name, jsonKey = name } of board.fields)
    values[name] = spell(name === ofLabels ? labels : known[jsonKey]);
  return Object.assign(values, { title: task.title, body: board.body(task) });
}

/** Two 32-bit multiplicative hashes. They guard against accidents, not forgery. */
export function digest(text: string): string {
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
  const settable = board.fields
    .filter((field) => field.settable && field.type !== 'ids')
    .map(({ name }) => values[name]);
  // A reference is spelled anew when its target moves to another board.
  const refs = task.dependencies.map(({ ref, target }) => target?.id ?? ref);
  const { status, shelf, claim, labels } = task;
  return digest(
    JSON.stringify([values.title, values.body, settable, status, shelf, claim?.by, labels, refs]),
  );
}

function laneRevision(board: Board, id: string, aspect: Expectation['lane']): string {
  const index = board.statuses.findIndex((status) => status.id === id);
  const lane = board.statuses[index];
  if (!lane) return '';
  if (aspect === 'place') return `before ${board.statuses[index + 1]?.id}`;
  const { name, title, description, width, collapsed, color, icon, iconColor } = lane;
  const tasks = aspect === 'contents' ? board.tasks.filter(({ status }) => status === name) : [];
  const held = tasks.map((task) => [task.id, revisionOf(board, task)]);
  return digest(JSON.stringify([title, description, width, collapsed, color, icon, iconColor, held]));
}

const anyTask = (board: Board, id: string): Task | undefined =>
  board.find(id) ?? board.shelved().find((shelved) => shelved.id === id);

/** That a task, or an aspect of a lane, stays as it is on this board. */
export function expectationOf(board: Board, id: string, lane?: Expectation['lane']): Expectation {
  if (lane) return { id, lane, revision: laneRevision(board, id, lane) };
  const task = anyTask(board, id);
  return { id, revision: task ? revisionOf(board, task) : '' };
}

export function refuseIfChanged(board: Board, { id, lane, revision }: Expectation): void {
  if (expectationOf(board, id, lane).revision === revision) return;
  const { title = id } =
    (lane ? board.statuses.find((status) => status.id === id) : anyTask(board, id)) ?? {};
  throw conflict(`Someone else has changed ${lane ? 'the lane ' : ''}"${title}" since.`, {
    id,
    changed: true,
  });
}

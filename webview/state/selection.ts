import { batch, signal } from '@preact/signals';
import type { TaskView } from '../../src/protocol';
import { columns, rows, shown } from './grid';

/** One cell of the board: a column within a swimlane. */
export interface Cell {
  readonly status: string;
  readonly row: string;
}

/** Without a key, the cursor is on a cell's Add button. */
export interface Cursor extends Cell {
  readonly key?: string;
}

export const cursor = signal<Cursor | undefined>(undefined);
export const selection = signal<ReadonlySet<string>>(new Set());
/** The cursor has been moved by a key or a gesture, so its card should take the focus and scroll into view. */
export const revealing = signal(false);

export function cardsIn({ status, row }: Cell): readonly TaskView[] {
  const column = columns.value.findIndex(({ name }) => name === status);
  return rows.value.find(({ value }) => value === row)?.cells[column] ?? [];
}

/** The cursor follows its card wherever a change has taken it. */
export function locate(at: Cursor | undefined = cursor.value): Cursor | undefined {
  if (at?.key === undefined) return at;
  const { key } = at;
  const status = shown.value.find((task) => task.key === key)?.status;
  if (status === undefined) return { status: at.status, row: at.row };
  const column = columns.value.findIndex(({ name }) => name === status);
  const holding = rows.value.filter(({ cells }) => cells[column]?.some((task) => task.key === key));
  return { key, status, row: (holding.find(({ value }) => value === at.row) ?? holding[0])?.value ?? '' };
}

export function moveCursor(to: Cursor | undefined): void {
  batch(() => {
    cursor.value = to;
    revealing.value = to !== undefined;
  });
}

export const revealCard = (key: string): void =>
  moveCursor(locate({ status: '', row: '', ...cursor.value, key }));

export function select(keys: Iterable<string>): void {
  selection.value = new Set(keys);
}

export function toggleSelected(key: string): void {
  const keys = new Set(selection.value);
  if (!keys.delete(key)) keys.add(key);
  selection.value = keys;
}

/** Adds the cards from the cursor's to this one, within one cell. */
export function selectThrough(to: Cursor): void {
  const keys = cardsIn(to).map(({ key }) => key);
  const end = keys.indexOf(to.key ?? '');
  const found = keys.indexOf(cursor.value?.key ?? '');
  const start = found < 0 ? end : found;
  select([...selection.value, ...keys.slice(Math.min(start, end), Math.max(start, end) + 1)]);
}

/** What a gesture on this card applies to: the selection if it is part of it, and otherwise itself. */
export function targetsOf(key: string | undefined): TaskView[] {
  const keys = key === undefined || selection.value.has(key) ? selection.value : new Set([key]);
  return shown.value.filter((task) => keys.has(task.key));
}

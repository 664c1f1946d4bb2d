import type { Status } from '../core/model/board';
import { labelField } from '../core/model/labels';
import type { BoardView, TaskView } from '../protocol';

export const SWIMLANES = ['none', 'phase', 'epic', 'label', 'priority', 'holder'] as const;
export type Swimlanes = (typeof SWIMLANES)[number];

export interface Column extends Status {
  /** Some task has this status, but the board does not know it. */
  readonly unknown?: boolean;
}

export interface Row {
  /** Empty for the tasks that have no value, and for the only row of a board without swimlanes. */
  readonly value: string;
  /** One for each column. */
  readonly cells: readonly (readonly TaskView[])[];
  readonly count: number;
}

const listOf = (value: string | undefined): string[] => (value ? [value] : []);

/** By id, the topmost task above each one. A task that has others below it and none above is its own epic. */
function epicsOf(tasks: readonly TaskView[]): Map<string, string> {
  const parents = new Map(tasks.map(({ id, parent }) => [id, parent]));
  const epics = new Map<string, string>();
  for (const { id, parent } of tasks) {
    if (!parent) continue;
    // A Set iterates over what is added meanwhile, and stops where parents form a circle.
    const line = new Set([id]);
    let top = id;
    for (top of line) if (!epics.has(top)) line.add(parents.get(top) || top);
    for (const member of line) epics.set(member, epics.get(top) ?? top);
  }
  return epics;
}

/** Gives the swimlanes that a task of this board belongs in. */
export function swimlanesOf(by: Swimlanes, all: readonly TaskView[]): (task: TaskView) => readonly string[] {
  const epics = by === 'epic' ? epicsOf(all) : undefined;
  const values: Record<Swimlanes, (task: TaskView) => readonly string[]> = {
    none: () => [],
    phase: ({ phase }) => listOf(phase),
    epic: ({ id }) => listOf(epics?.get(id)),
    label: ({ labels }) => [...new Set(labels.map((label) => label.normalize()))],
    priority: ({ priority }) => listOf(priority),
    holder: ({ claim }) => listOf(claim?.by),
  };
  return values[by];
}

/** The field to set in order to put a task in another swimlane, if there is one. */
export function swimlaneField(board: BoardView, by: Swimlanes): string | undefined {
  if (by === 'label') return labelField(board);
  return board.fields.find(({ name, settable }) => settable && name === (by === 'epic' ? 'parent' : by))
    ?.name;
}

/** The board's priorities, most urgent first, where they are fixed. A task's rank may rest on more than that. */
export const priorityScale = ({ fields }: BoardView): readonly string[] =>
  fields.find(({ name, type }) => name === 'priority' && type === 'choice')?.values ?? [];

export function columnsOf(statuses: readonly Status[], tasks: readonly TaskView[]): Column[] {
  const columns = new Map<string, Column>(statuses.map((status) => [status.name, status]));
  for (const { status } of tasks)
    if (!columns.has(status)) columns.set(status, { name: status, state: null, unknown: true });
  return [...columns.values()];
}

interface GrowingRow extends Row {
  readonly cells: TaskView[][];
  readonly rank: number;
  count: number;
}

const naturally = new Intl.Collator(undefined, { numeric: true }).compare;

/** A task with several labels is in the row of each. Epics keep board order. Priorities follow `scale`, then rank. */
export function rowsOf(
  tasks: readonly TaskView[],
  columns: readonly Column[],
  by: Swimlanes,
  all: readonly TaskView[],
  scale: readonly string[],
): Row[] {
  const valuesOf = swimlanesOf(by, all);
  const columnOf = new Map(columns.map(({ name }, index) => [name, index]));
  const rows = new Map<string, GrowingRow>();
  const blank = (value: string, rank = 0): GrowingRow => {
    const row = { value, cells: columns.map(() => []), count: 0, rank };
    rows.set(value, row);
    return row;
  };
  for (const task of tasks) {
    const values = valuesOf(task);
    for (const value of values.length > 0 ? values : ['']) {
      const row = rows.get(value) ?? blank(value, by === 'priority' ? task.rank : 0);
      row.cells[columnOf.get(task.status) ?? -1]?.push(task);
      row.count++;
    }
  }
  if (rows.size === 0) blank('');
  const placeOf = ({ value }: Row): number =>
    by === 'priority' && scale.includes(value) ? scale.indexOf(value) : scale.length;
  return [...rows.values()].sort(
    (a, b) =>
      Number(a.value === '') - Number(b.value === '') ||
      placeOf(a) - placeOf(b) ||
      a.rank - b.rank ||
      (by === 'epic' ? 0 : naturally(a.value, b.value)),
  );
}

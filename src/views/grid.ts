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

const VALUES: Record<Swimlanes, (task: TaskView) => readonly string[]> = {
  none: () => [],
  phase: ({ phase }) => listOf(phase),
  epic: ({ parent }) => listOf(parent),
  label: ({ labels }) => (labels.length > 1 ? [...new Set(labels)] : labels),
  priority: ({ priority }) => listOf(priority),
  holder: ({ claim }) => listOf(claim?.by),
};

export const swimlaneValues = (by: Swimlanes, task: TaskView): readonly string[] => VALUES[by](task);

/** The field to set in order to put a task in another swimlane, if there is one. */
export function swimlaneField(board: BoardView, by: Swimlanes): string | undefined {
  if (by === 'label') return labelField(board);
  return board.fields.find(({ name, settable }) => settable && name === (by === 'epic' ? 'parent' : by))
    ?.name;
}

export function columnsOf(statuses: readonly Status[], tasks: readonly TaskView[]): Column[] {
  const columns = new Map<string, Column>(statuses.map((status) => [status.name, status]));
  for (const { status } of tasks)
    if (!columns.has(status)) columns.set(status, { name: status, state: null, unknown: true });
  return [...columns.values()];
}

const naturally = new Intl.Collator(undefined, { numeric: true }).compare;

/** A task with several labels is in the row of each. Epics keep board order, and priorities their rank. */
export function rowsOf(tasks: readonly TaskView[], columns: readonly Column[], by: Swimlanes): Row[] {
  const columnOf = new Map(columns.map(({ name }, index) => [name, index]));
  const rows = new Map<string, { value: string; cells: TaskView[][]; count: number; rank: number }>();
  const blank = (value: string, rank = 0): NonNullable<ReturnType<typeof rows.get>> => {
    const row = { value, cells: columns.map(() => []), count: 0, rank };
    rows.set(value, row);
    return row;
  };
  for (const task of tasks) {
    const values = swimlaneValues(by, task);
    for (const value of values.length > 0 ? values : ['']) {
      const row = rows.get(value) ?? blank(value, by === 'priority' ? task.rank : 0);
      row.cells[columnOf.get(task.status) ?? -1]?.push(task);
      row.count++;
    }
  }
  if (rows.size === 0) blank('');
  return [...rows.values()].sort(
    (a, b) =>
      Number(a.value === '') - Number(b.value === '') ||
      a.rank - b.rank ||
      (by === 'epic' ? 0 : naturally(a.value, b.value)),
  );
}

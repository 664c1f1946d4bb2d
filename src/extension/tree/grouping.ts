import { STATES, type State } from '../../core/model/task';
import type { BoardView, TaskView } from '../../protocol';
import { lookOf, type Look } from '../wording';

export const GROUPINGS = {
  automatic: { title: 'Automatic', detail: 'By lane where a board has lanes, otherwise by state' },
  state: { title: 'State', detail: 'Ready, active, blocked, waiting' },
  status: { title: 'Status', detail: "The board's own words or lanes" },
  phase: { title: 'Phase', detail: 'Where a board has phases' },
  label: { title: 'Label or Area', detail: 'A task appears under each of its labels' },
  priority: { title: 'Priority', detail: 'Most urgent first' },
  holder: { title: 'Holder', detail: 'Who has claimed what' },
  parent: { title: 'Hierarchy', detail: 'Tasks under their epics and parents' },
} as const;

export type Grouping = keyof typeof GROUPINGS;
export type Axis = Exclude<Grouping, 'automatic' | 'parent'>;

export interface Group extends Look {
  readonly axis: Axis;
  /** Empty for the tasks that have no value. */
  readonly value: string;
  /** Finished or postponed work, which starts collapsed. */
  readonly isQuiet: boolean;
  readonly tasks: TaskView[];
}

/** A board that cannot be grouped as chosen is grouped in its usual way. */
export function groupingFor(
  { capabilities }: BoardView,
  tasks: readonly TaskView[],
  chosen: Grouping,
): Axis | 'parent' {
  const lacks = {
    phase: !capabilities.phases,
    label: !capabilities.labels,
    priority: !capabilities.priorities,
    parent: !tasks.some(({ parent }) => parent !== undefined),
  };
  const usual = capabilities.namedLanes ? 'status' : 'state';
  return chosen === 'automatic' || lacks[chosen as keyof typeof lacks] ? usual : chosen;
}

const isQuietState = (state: State | null): boolean =>
  state === 'done' || state === 'dropped' || state === 'backlog';

interface AxisRules {
  valuesOf(task: TaskView): readonly (string | null | undefined)[];
  /** The groups to come first, in this order. */
  leading?(view: BoardView): readonly string[];
  /** Whether a group shows while empty, as a place to drop tasks. */
  keeps?(view: BoardView, value: string): boolean;
  look(view: BoardView, value: string): Look & { readonly isQuiet?: boolean };
}

const stateLook = (state: State | null): Look & { isQuiet: boolean } => ({
  ...lookOf({ state }),
  isQuiet: isQuietState(state),
});

const AXES: Readonly<Record<Axis, AxisRules>> = {
  state: {
    valuesOf: ({ state }) => [state],
    leading: () => STATES,
    keeps: ({ statuses }, value) => value !== 'dropped' && statuses.some(({ state }) => state === value),
    look: (_view, value) => stateLook((value as State) || null),
  },
  status: {
    valuesOf: ({ status }) => [status],
    leading: ({ statuses }) => statuses.map(({ name }) => name),
    keeps: () => true,
    look: ({ statuses }, value) => ({
      ...stateLook(statuses.find(({ name }) => name === value)?.state ?? null),
      title: value || 'No status',
    }),
  },
  phase: {
    valuesOf: ({ phase }) => [phase],
    look: (_view, value) => ({ title: value || 'No phase', icon: 'milestone' }),
  },
  label: {
    valuesOf: ({ labels }) => (labels.length > 0 ? [...new Set(labels)] : [undefined]),
    look: (_view, value) => ({ title: value || 'No label', icon: 'tag' }),
  },
  priority: {
    valuesOf: ({ priority }) => [priority],
    leading: ({ fields }) => fields.find(({ name }) => name === 'priority')?.values ?? [],
    look: (_view, value) => ({ title: value || 'No priority', icon: 'flame' }),
  },
  holder: {
    valuesOf: ({ claim }) => [claim?.by],
    leading: ({ me }) => [me],
    look: ({ me }, value) => ({
      title: value === me ? `${me} (you)` : value || 'Unclaimed',
      icon: 'account',
    }),
  },
};

const byRank = (a: TaskView, b: TaskView): number => (a.rank ?? 0) - (b.rank ?? 0);

const naturally = new Intl.Collator(undefined, { numeric: true });

export function groupTasks(view: BoardView, tasks: readonly TaskView[], axis: Axis): Group[] {
  const rules = AXES[axis];
  const leading = new Set(rules.leading?.(view));
  const members = new Map<string, TaskView[]>([...leading].map((value) => [value, []]));
  for (const task of tasks) {
    for (const value of rules.valuesOf(task)) {
      const known = members.get(value ?? '');
      if (known) known.push(task);
      else members.set(value ?? '', [task]);
    }
  }
  if (axis === 'state') members.get('ready')?.sort(byRank);
  const others = [...members.keys()]
    .filter((value) => !leading.has(value))
    .sort((a, b) => Number(a === '') - Number(b === '') || naturally.compare(a, b));
  return [...leading, ...others]
    .map((value) => ({
      isQuiet: false,
      ...rules.look(view, value),
      axis,
      value,
      tasks: members.get(value) ?? [],
    }))
    .filter((group) => group.tasks.length > 0 || rules.keeps?.(view, group.value));
}

/** Tasks by the key of the one above them; those at the top are under `undefined`. None is left out. */
export function hierarchyOf(tasks: readonly TaskView[]): Map<string | undefined, TaskView[]> {
  const byKey = new Map(tasks.map((task) => [task.key, task]));
  const parents = new Map(tasks.map((task) => [task, byKey.get(task.parent ?? '')]));
  // Each walk upwards stops at a task that was seen before. If it was seen on this walk, that is a loop.
  const walkOf = new Map<TaskView, TaskView>();
  for (const start of tasks) {
    let task: TaskView | undefined = start;
    for (; task && !walkOf.has(task); task = parents.get(task)) walkOf.set(task, start);
    if (task && walkOf.get(task) === start) parents.set(task, undefined);
  }
  const children = new Map<string | undefined, TaskView[]>();
  for (const [task, parent] of parents) {
    const siblings = children.get(parent?.key);
    if (siblings) siblings.push(task);
    else children.set(parent?.key, [task]);
  }
  return children;
}

/** What a new task needs in order to start in this group. Nothing, if none can. */
export function fieldsOfGroup(
  { statuses }: BoardView,
  { axis, value }: Group,
): Record<string, string | string[]> {
  if (value === '' || axis === 'holder') return {};
  if (axis === 'label') return { labels: [value] };
  if (axis === 'phase' || axis === 'priority') return { [axis]: value };
  const status = statuses.find(({ name, state }) => (axis === 'status' ? name : state) === value);
  const isOpen = status && (status.state === null || status.state === 'ready' || status.state === 'backlog');
  return isOpen ? { status: status.name } : {};
}

import type { Span } from '../text/edits';
import type { Look } from './cards';
import type { Offer } from './extras';

export const STATES = ['ready', 'active', 'blocked', 'waiting', 'backlog', 'done', 'dropped'] as const;
export type State = (typeof STATES)[number];

export type UnmetReason = 'not-done' | 'missing' | 'archived' | 'unresolved-project';

export const UNMET_REASONS: Readonly<Record<UnmetReason, string>> = {
  'not-done': 'not done',
  missing: 'missing',
  archived: 'archived',
  'unresolved-project': 'project not found',
};

export interface Dependency {
  /** As written. */
  readonly ref: string;
  /** Why it blocks, or null when it is satisfied. */
  readonly reason: UnmetReason | null;
  /** The task that it names: on the board, shelved, or in another project. */
  readonly target: Task | undefined;
  /** The target is live on this board. Only such edges count towards cycles. */
  readonly local: boolean;
}

/** A live claim. An expired lease, or one on a task that is not active, is no claim. */
export interface Claim {
  readonly by: string;
  /** Epoch milliseconds, as are all times in the model. */
  readonly since?: number;
  readonly until?: number;
}

/** A format may work `state` and `dependencies` out on first use, so copy a task by field, never by spread. */
export interface Task {
  readonly id: string;
  readonly title: string;
  /** The format's own word, after any overlay or fold. */
  readonly status: string;
  readonly state: State | null;
  /** The state that it would have with nothing to wait for. Telling it follows no dependency. */
  readonly ownState: State | null;
  readonly file: string;
  /** All of the task's text within `file`. */
  readonly span: Span;
  /** From 1. */
  readonly line: number;
  readonly dependencies: readonly Dependency[];
  readonly labels: readonly string[];
  readonly claim?: Claim;
  readonly phase?: string;
  /** The format's own word; `rank` orders it. */
  readonly priority?: string;
  /** Ready work is offered lowest rank first, then in board order. */
  readonly rank?: number;
  /** The id of the task or epic above this one. */
  readonly parent?: string;
  /** What a waiting task waits for. */
  readonly waitingOn?: string;
  /** Off the board, but kept. */
  readonly shelf?: 'archived' | 'trashed';
}

/** A field that changed both here and on a tracker, with the write that settles it each way. */
export interface Conflict {
  readonly field: string;
  readonly ours: string;
  readonly theirs: string;
  readonly keepOurs: Offer;
  readonly takeTheirs: Offer;
}

/** What cards, sorting and reports use. Apart from Task because listing a board needs none of it. */
export interface TaskFacts extends Look {
  readonly created?: number;
  readonly updated?: number;
  readonly finished?: number;
  readonly due?: number;
  /** Where `due` was given as a bare date: that date, which is the same in every reader's zone. */
  readonly dueDay?: string;
  readonly unplanned?: boolean;
  readonly comments?: number;
  readonly attachments?: number;
  readonly labelColors?: Readonly<Record<string, string>>;
  /** A short name that people cite the task by, where its id is opaque. */
  readonly citeAs?: string;
  /** The ticket that mirrors it. The address is always http or https. */
  readonly ticket?: { readonly key: string; readonly url?: string };
  readonly conflicts?: readonly Conflict[];
}

export interface HistoryEntry {
  readonly at: number;
  readonly by?: string;
  readonly text: string;
}

export function isFinished(task: Task | Pick<Task, 'state'>): boolean {
  const state = 'ownState' in task ? task.ownState : task.state;
  return state === 'done' || state === 'dropped';
}

export const unmetDependencies = (task: Task): Dependency[] =>
  task.dependencies.filter((dependency) => dependency.reason !== null);

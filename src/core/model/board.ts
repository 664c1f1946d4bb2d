import type { Span } from '../text/edits';
import type { Attachment, CardPlanner, Comment, Defect, Lane, Look, Placement, ShelvedLane } from './cards';
import type { Annotation, Section } from './extras';
import type { Plan, TaskPlan } from './change';
import type { BoardError } from './errors';
import type { Finding } from './finding';
import type { Host } from './host';
import type { FieldSpec, TaskSyntax } from './syntax';
import type { HistoryEntry, State, Task, TaskFacts } from './task';

export interface BoardLocation {
  readonly format: string;
  /** The file or folder that is the board. It identifies the board everywhere. */
  readonly path: string;
  /** The project folder. No write leaves it. */
  readonly root: string;
  /** The files of defects that the user chose to open the board without. Never stored. */
  readonly skipped?: readonly string[];
}

export interface Status extends Partial<Lane> {
  /** Unique on its board. */
  readonly name: string;
  /** The state of a task in this status that nothing holds back. */
  readonly state: State | null;
}

/** What a format can store. Front ends ask this, or look for an optional Planner method, never for a name. */
export interface Capabilities {
  readonly leases: boolean;
  readonly labels: boolean;
  readonly phases: boolean;
  readonly priorities: boolean;
  /** Finishing a task can record evidence. */
  readonly evidence: boolean;
  /** An unambiguous start of an id stands for it. */
  readonly idPrefixes: boolean;
  /** Each git worktree has its own copy of the board, so claims must look at the siblings. */
  readonly copyPerWorktree: boolean;
  /** People name the statuses, as lanes, so views group by status before state. */
  readonly namedLanes: boolean;
  /** Ids are not meant for people, so views show titles in their place. */
  readonly opaqueIds: boolean;
  /** A task's file is not meant for people, so editors open a page about the task instead. */
  readonly opaqueFiles: boolean;
  /** Where removed tasks are kept, if not in an archive. */
  readonly shelf?: 'trash' | 'none';
  /** What is written stays in a log for good, so only a later write can reverse it, and a note never. */
  readonly appendOnly?: boolean;
}

/** The part of a board that lists show by default. */
export interface Scope {
  readonly name: string;
  includes(task: Task): boolean;
}

/** A board as read at one moment. Immutable; read again to see a change. */
export interface Board {
  readonly location: BoardLocation;
  readonly name: string;
  /** Live tasks, in board order. */
  readonly tasks: readonly Task[];
  /** The ids that several live tasks have, in a format that lets them. */
  readonly repeatedIds?: ReadonlySet<string>;
  /** In column order. */
  readonly statuses: readonly Status[];
  readonly capabilities: Capabilities;
  readonly fields: readonly FieldSpec[];
  readonly scope?: Scope;
  /** Set when the board does not load at all. It then has findings but no tasks, and only `lint` runs. */
  readonly loadError?: BoardError;
  /** Set when the board reads but must not be written. */
  readonly writeError?: BoardError;
  readonly look?: Look;

  /** The live task with exactly this id. */
  find(id: string): Task | undefined;
  /** What a reference names: a live task, a shelved one, or one in another project. */
  resolve(ref: string): Task | undefined;
  /** The live tasks that depend on this one directly, in board order. It builds an index on first use. */
  dependants(task: Task): readonly Task[];
  /** Live tasks, among them all that depend on this one, where that is quicker than reading every dependency. */
  possibleDependants?(task: Task): readonly Task[];
  /** Archived or trashed tasks. */
  shelved(): readonly Task[];
  findings(): readonly Finding[];
  /** A file that is generated from the board. Checking it takes a rendering, which a key elsewhere need not wait for. */
  readonly generated?: { readonly file: string; readonly otherFindings: () => readonly Finding[] };
  /** The findings that keep a task out of `tasks`. Lists mention them, so that none goes missing unseen. */
  hiddenTasks(): readonly Finding[];
  /** Whether a file, which need not exist, is part of this board. */
  owns(file: string): boolean;

  body(task: Task): string;
  /** What a search looks through, where that is more than the body. */
  searchText?(task: Task): string;
  /** The format's own fields, as they appear in JSON beside the common ones. */
  ownFields(task: Task): Record<string, unknown>;
  facts(task: Task): TaskFacts;
  history(task: Task): readonly HistoryEntry[];
  /** The task's own text first, then other files about it. */
  syntax(task: Task): readonly TaskSyntax[];
  /** The files that `syntax` names, where they can be told without it. */
  filesOf?(task: Task): readonly string[];
  /** Why the format's rules forbid this change of status, if they do. */
  transitionError(task: Pick<Task, 'id' | 'status'>, status: string): BoardError | undefined;
  /** Snippet text that starts a new task in this file, with a fresh id. */
  snippet?(file: string): string | undefined;
  /** What an editor should show beside a file's text. */
  annotations?(file: string): readonly Annotation[];
  /** Markdown about the text at an offset, where a task's syntax does not cover it. */
  explain?(file: string, offset: number): { readonly span: Span; readonly markdown: string } | undefined;
  /** A longer account of the task that is kept in a file of its own, if it has one. */
  brief?(task: Task): { readonly file: string; readonly text: string } | undefined;
  /** Why nobody should edit this file by hand, if it is generated or frozen. Editors warn whoever does. */
  editWarning?(file: string): string | undefined;
  /** Lists that belong with the board but are not its tasks. */
  sections?(): readonly Section[];
  /** Oldest first. */
  comments?(task: Task): readonly Comment[];
  attachments?(task: Task): readonly Attachment[];
  /** Newest first. */
  shelvedLanes?(): readonly ShelvedLane[];
  /** Everything behind `loadError`, for a person to decide on. */
  defects?(): readonly Defect[];
  /** Findings in files that load with their task only, and so are not in `findings`. */
  findingsWithin?(task: Task): readonly Finding[];

  /**
   * The board as `host` shows it, for less than a new reading, when nothing differs but at these paths; or
   * nothing if the format must read afresh. This board stays as it is.
   */
  afterChanges?(paths: readonly string[], host: Host): Board | undefined;

  planner(actor: Actor): Planner;
}

export interface Actor {
  readonly name: string;
  /** Given by `--as` or the environment, rather than taken from the login. */
  readonly explicit: boolean;
  /** The name as this board would report it in a claim. */
  readonly holder: string;
}

/** Field values as users type them. An empty value clears an optional field. */
export type FieldValues = Readonly<Record<string, string>>;

export interface NewTask {
  readonly title: string;
  readonly id?: string;
  readonly status?: string;
  readonly body?: string;
  readonly dependsOn: readonly string[];
  readonly labels: readonly string[];
  /** `phase`, `priority` and the format's own. A format refuses those that it cannot store. */
  readonly fields: FieldValues;
}

export interface StatusDetails {
  readonly evidence?: string;
  readonly reason?: string;
}

export interface ClaimTerms {
  /** Absent unless the user chose a length. */
  readonly leaseMs?: number;
  /** Take the task although it is not ready. */
  readonly force?: boolean;
}

/**
 * Works out writes, and throws a BoardError to refuse one. It checks the format's own rules only: holders,
 * unmet dependencies, self-references and cycles are checked once, by the operations.
 */
export interface Planner extends CardPlanner {
  add(task: NewTask): TaskPlan;
  /** Takes `title`, `body` and every settable field but the dependencies. */
  set(task: Task, values: FieldValues): TaskPlan;
  status(task: Task, status: string, details: StatusDetails): TaskPlan;
  claim(task: Task, terms: ClaimTerms): TaskPlan;
  renew(task: Task, terms: ClaimTerms): TaskPlan;
  release(task: Task): TaskPlan;
  /** A reference as it should be stored. Refuses one that this board does not allow to be added. */
  reference(typed: string): string;
  setDependencies(task: Task, refs: readonly string[]): TaskPlan;
  remove?(task: Task): TaskPlan;
  /** Undoes the adding of a task, where `remove` would refuse one that is not finished. */
  takeBack?(task: Task): Plan;
  restore?(task: Task, placement: Placement): TaskPlan;
  note?(task: Task, text: string): TaskPlan;
  /** Also rewrites references. Notes list those that it must leave. */
  rename?(task: Task, id: string): TaskPlan;
  /** Puts a task directly before another, or last among those of its status. */
  reorder?(task: Task, before: Task | undefined): TaskPlan;
}

export const DEFAULT_LEASE_MS = 30 * 60_000;

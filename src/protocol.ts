import type { BoardLocation, Capabilities, Planner, Status } from './core/model/board';
import type { Defect, Look, ShelvedLane } from './core/model/cards';
import type { ErrorCode } from './core/model/errors';
import type { Section } from './core/model/extras';
import type { FieldSpec } from './core/model/syntax';
import type { Task, TaskFacts, UnmetReason } from './core/model/task';
import type { Checklist } from './core/text/markdown';
import type { Expectation } from './operations/revision';
import type { Action, Prompt } from './operations/verb';
import type { PlacedClaim } from './operations/worktree-claims';

// What the extension and the language server say to each other beyond the standard protocol.
// Boards are named by `location.path`, and files by their paths.

export interface InitializationOptions {
  /** False in Restricted Mode, where nothing is written or run. */
  readonly trusted?: boolean;
  /** The client shows boards, and so wants `plainboard/changed`. It also provides `CLIENT_COMMANDS`. */
  readonly views?: boolean;
  /** The `plainboard` section of the editor's settings. Later values come by `didChangeConfiguration`. */
  readonly settings?: Readonly<Record<string, unknown>>;
}

export const CLIENT_COMMANDS = {
  /** Takes `RunParams`. Lenses and code actions use it, so that the editor can save files, report and renew. */
  run: 'plainboard.run',
  /** Takes a URI, a position and the locations to show there. */
  peek: 'plainboard.peek',
} as const;

export interface ProblemCount {
  readonly errors: number;
  readonly warnings: number;
}

export interface DependencyView {
  readonly ref: string;
  readonly reason: UnmetReason | null;
  /** The id of the live task on this board that it names. */
  readonly id?: string;
}

export interface TaskView extends Omit<Task, 'dependencies' | 'ownState' | 'span' | 'line'>, TaskFacts {
  /** The id, made unique where two tasks share one. */
  readonly key: string;
  readonly claim?: PlacedClaim;
  readonly dependencies: readonly DependencyView[];
  readonly checklist?: Checklist;
  readonly problems?: ProblemCount;
}

export interface ActionView extends Omit<Action, 'applies' | 'prompts'> {
  readonly verb: string;
  /** False for one that only shows something. */
  readonly writes?: boolean;
}

export const OPTIONAL_WRITES = [
  'note',
  'rename',
  'reorder',
  'remove',
  'restore',
  'lanes',
  'comments',
  'attach',
  'receive',
  'purge',
  'setBoard',
] as const satisfies readonly (keyof Planner)[];

export interface BoardView {
  readonly location: BoardLocation;
  readonly name: string;
  readonly formatTitle: string;
  readonly statuses: readonly Status[];
  /** The moves that the board's rules allow, but leave no way back from. */
  readonly oneWay?: readonly (readonly [from: string, to: string])[];
  readonly capabilities: Capabilities;
  /** Which of the planner's optional writes the format has. */
  readonly can: Readonly<Record<(typeof OPTIONAL_WRITES)[number], boolean>>;
  readonly fields: readonly FieldSpec[];
  readonly scope?: string;
  /** This user, as the board would name them in a claim. */
  readonly me: string;
  /** While it is set, the tasks are the last that did load. */
  readonly loadError?: string;
  readonly writeError?: string;
  readonly defects?: readonly Defect[];
  readonly shelvedLanes?: readonly ShelvedLane[];
  readonly look?: Look;
  readonly problems: ProblemCount;
  readonly sections: readonly Section[];
  /** The verbs peculiar to this board's format. */
  readonly actions: readonly ActionView[];
}

/**
 * Sent whenever a file of the board changes, even if no task's view does. A large delta comes in several
 * parts, so that no message blocks the receiver for long.
 */
export interface BoardDelta {
  readonly board: BoardView;
  readonly changed: readonly TaskView[];
  /** Keys. */
  readonly removed: readonly string[];
  /** Every key in board order; only in the last part, and only when the order changed. */
  readonly order?: readonly string[];
  readonly isLastPart: boolean;
}

export interface RunParams {
  readonly verb: string;
  readonly input: Readonly<Record<string, unknown>>;
  readonly board?: string;
  /** Where to run a verb that needs no board, such as `init`. */
  readonly folder?: string;
  readonly dryRun?: boolean;
  /** Commands that the user just agreed to, after a refusal with `details.consent`. */
  readonly allow?: readonly string[];
  /** Refuses the write, with `details.changed`, if the task is no longer at this revision. */
  readonly expect?: Expectation;
  /** Files with unsaved edits. A write to one is refused, with `details.unsaved` listing them. */
  readonly unsaved?: readonly string[];
}

export interface Refusal {
  readonly code: ErrorCode;
  readonly message: string;
  readonly details?: Readonly<Record<string, unknown>>;
}

export type Answer<T> = { readonly result: T } | { readonly error: Refusal };

export interface TaskRef {
  readonly board: string;
  /** A task's key, or the id of a shelved one. */
  readonly key: string;
}

export interface Place {
  readonly file: string;
  /** Both from 0. */
  readonly line: number;
  readonly character: number;
}

export interface FormatView {
  readonly name: string;
  readonly title: string;
  readonly summary: string;
}

/** Client to server: `[params, result]` by method. */
export interface Requests {
  /** Runs a verb on the files as saved. The deltas that it causes are sent before its answer. */
  'plainboard/run': [RunParams, Answer<unknown>];
  'plainboard/formats': [Record<string, never>, readonly FormatView[]];
  /** Where a task stands now. Lines are not in TaskView, where one new line would change every task below it. */
  'plainboard/locate': [TaskRef, Place | null];
  'plainboard/taskAt': [Place, TaskRef | null];
  'plainboard/shelved': [{ readonly board: string }, readonly TaskView[]];
  /** The keys of the first tasks that `next` lists or, if its scope has none, of those that a claim would take. */
  'plainboard/next': [
    { readonly board: string; readonly most: number },
    { readonly keys: readonly string[]; readonly isOutOfScope: boolean },
  ];
  /** For each status, why the task may not move to it, or null if it may. */
  'plainboard/moves': [TaskRef, Readonly<Record<string, string | null>>];
  /** The format's own actions that apply to the board, or to one of its tasks, with their questions. */
  'plainboard/actions': [
    { readonly board: string; readonly key?: string },
    readonly (ActionView & { readonly prompts: readonly Prompt[] })[],
  ];
  /** For each key, the verbs of the format's own actions that apply to that task. */
  'plainboard/applicable': [
    { readonly board: string; readonly keys: readonly string[] },
    readonly (readonly string[])[],
  ];
  /** The board that a file, which need not exist, is part of. */
  'plainboard/boardOf': [{ readonly file: string }, string | null];
  /** From now on, reads and writes the board without these defective files. Its delta precedes the answer. */
  'plainboard/skip': [{ readonly board: string; readonly files: readonly string[] }, null];
}

/** Server to client. */
export interface Notifications {
  'plainboard/changed': BoardDelta;
  /** Every board in the workspace. Sent once they have first been read, and whenever the set changes. */
  'plainboard/boards': { readonly boards: readonly string[] };
}

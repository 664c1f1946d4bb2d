import type { Actor, Board, BoardLocation } from '../core/model/board';
import type { Plan } from '../core/model/change';
import { BoardError, orRefusal } from '../core/model/errors';
import type { Files, FolderEntry } from '../core/model/files';
import type { Host } from '../core/model/host';
import type { State, Task } from '../core/model/task';

/** What a format contributes to conversion, to merging and to the skills of coding agents. */
export interface Teamwork {
  readonly sender: Sender;
  readonly receiver: Receiver;
  readonly merging: Merging;
  readonly skills?: readonly Skill[];
}

export type Detail = readonly [name: string, value: string];

/** Text that belongs to a board but to none of its tasks. `what` is a noun to count it by. */
export interface Passage {
  readonly what: string;
  readonly title: string;
  readonly text: string;
}

/** A file or folder that no task carries. It need not exist. */
export interface KeptFile {
  readonly what: string;
  readonly path: string;
  /** It is the project's rather than the board's, so a new board in the same project needs no copy. */
  readonly isDocument?: boolean;
}

/** Tells a conversion of all that a board holds beyond the common model. */
export interface Sender {
  /** A task's own and unknown fields, and its notes and links. Empty values are skipped. */
  details(board: Board, task: Task): readonly Detail[];
  passages?(board: Board): readonly Passage[];
  files(board: Board): readonly KeptFile[];
}

/** What a folder visibly holds; nothing if it cannot be listed. */
export function entriesIn(files: Files, folder: string): FolderEntry[] {
  const entries = orRefusal(() => files.list(folder));
  return entries instanceof BoardError ? [] : entries.filter(({ name }) => !name.startsWith('.'));
}

/** Whether a task is blocked follows from its dependencies, so that state does not travel. */
export type PortableState = Exclude<State, 'blocked'>;

/** A task on its way to a new board. It has only what that board's format can hold. */
export interface Arrival {
  readonly id: string;
  readonly title: string;
  readonly body: string;
  /** Null where the source cannot tell. */
  readonly state: PortableState | null;
  /** The source's own name for the status. */
  readonly status?: string;
  /** Ids on the new board, with no cycle among them. */
  readonly dependsOn: readonly string[];
  readonly parent?: string;
  readonly labels: readonly string[];
  readonly phase?: string;
  /** One of the receiver's `priorities`. */
  readonly priority?: string;
  readonly holder?: string;
  readonly waitingOn?: string;
  readonly created?: number;
}

export type Optional = 'state' | 'status' | 'label' | 'phase' | 'parent' | 'holder' | 'waitingOn' | 'created';

/** Where a conversion puts what cannot go into a task, from the board's root. */
export const IMPORTED_FOLDER = 'docs/imported';

/** Fills a new board in one write. */
export interface Receiver {
  /** For someone who has no board yet. */
  readonly isRecommended?: boolean;
  /** The format's words for the four grades of priority, most urgent first. */
  readonly priorities?: readonly [string, string, string, string];
  /** In code points. */
  readonly longestTitle?: number;
  /** Whether the format has a place for this value. What it cannot hold goes into the task's text. */
  holds(field: Optional, value: string, state: PortableState | null, host: Host): boolean;
  /** An id for each task, in order. A task keeps its `id` if the format allows. */
  ids(tasks: readonly { readonly id?: string; readonly title: string }[], empty: Board, host: Host): string[];
  /** `host` shows the empty board as already created. */
  write(tasks: readonly Arrival[], empty: Board, actor: Actor, host: Host): Plan;
}

/** A stretch of a file that merges as a unit: a task, a field or some prose. */
export interface Part {
  /** Names the same thing in every version of the file. Repeats are told apart by their order. */
  readonly key: string;
  /** Whole lines. */
  readonly text: string;
  /** The blank lines before it, which are layout rather than content. */
  readonly gap?: string;
  /** Its own parts, which are looked at when both sides changed it. */
  readonly parts?: () => readonly Part[];
  /** Merges line by line. Any other text is one value. */
  readonly isProse?: boolean;
  /** Stays below whatever either side adds. */
  readonly isLast?: boolean;
  /** For a record of the latest write: when that was. The later side wins. */
  readonly stamp?: number;
  /** Joins two changes to one line, if they are to different things in it. */
  readonly settle?: (base: string, ours: string, theirs: string) => string | undefined;
}

/** A part once it is merged: its text, or the two texts that a person must choose between. */
export type Piece = string | { readonly ours: string; readonly theirs: string };

export interface Merging {
  /** The files to merge by task and by field, as patterns for a `.gitattributes` in the board's root. */
  patterns(location: BoardLocation): readonly string[];
  /** The parts of one version of a file, with LF endings. Nothing if it is not this format's, or is broken. */
  outline(path: string, text: string): readonly Part[] | undefined;
  /** Adjusts the merged parts of a file or of one part, where joining them as they are is not enough. */
  arrange?(pieces: readonly Piece[]): readonly Piece[];
}

export interface Skill {
  readonly name: string;
  /** When an agent should use it. */
  readonly description: string;
  readonly markdown: string;
}

export const shellBlock = (...lines: string[]): string => ['```sh', ...lines, '```'].join('\n');

/** The merge of three versions of a value, unless each side changed it in its own way. */
export function changedOnOneSide<T>(base: T, ours: T, theirs: T): T | undefined {
  if (ours === theirs || theirs === base) return ours;
  return ours === base ? theirs : undefined;
}

/** Merges lists member by member, unless each side put something else in place of the same member. */
export function mergeMembers(
  base: readonly string[],
  ours: readonly string[],
  theirs: readonly string[],
): string[] | undefined {
  const adds = (side: readonly string[]): boolean => side.some((member) => !base.includes(member));
  const isGoneFromBoth = (member: string): boolean => !ours.includes(member) && !theirs.includes(member);
  if (adds(ours) && adds(theirs) && base.some(isGoneFromBoth)) return undefined;
  const stays = (member: string): boolean =>
    !base.includes(member) || (ours.includes(member) && theirs.includes(member));
  return [...new Set([...ours, ...theirs])].filter(stays);
}

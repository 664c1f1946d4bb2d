import type { TextEdit } from '../text/edits';
import type { Program } from './programs';

/** One step of a write. Steps run in order, each on what the earlier ones left, and each is atomic. */
export type Change = Step & Safeguards;

type Step =
  /** Splices a file. The edits all refer to the text before this step, and do not overlap. */
  | {
      readonly kind: 'edit';
      readonly file: string;
      readonly edits: readonly TextEdit[];
      /** For a log: what a writer that takes no lock appends meanwhile is carried over to the new file. */
      readonly keepsAppends?: boolean;
      readonly dropBom?: boolean;
      /** Instead of edits, for a log: each line that is not UTF-8 is read as Windows-1252 and saved as UTF-8. */
      readonly recodes?: boolean;
    }
  /** Never overwrites. Makes missing folders. `like` lends its mode and byte-order mark. */
  | {
      readonly kind: 'create';
      readonly file: string;
      readonly text: string;
      readonly like?: string;
      readonly executable?: boolean;
      /** One of many that can be made again from their source, so it is written in place and not synced. */
      readonly inBulk?: boolean;
    }
  /** One write at the end, safe beside writers that take no lock. Creates the file, and starts a new line. */
  | {
      readonly kind: 'append';
      readonly file: string;
      readonly text: string;
      /** It tells of the steps after it, and is blanked out again if one of them fails. */
      readonly announces?: boolean;
    }
  /** A file or folder. Never overwrites. Between file systems it is a copy and then a removal. */
  | { readonly kind: 'move'; readonly file: string; readonly to: string }
  /** A file or folder, byte for byte, with links left as links; or a relative link to it. Never overwrites. */
  | { readonly kind: 'copy'; readonly file: string; readonly to: string; readonly asLink?: boolean }
  /** A file, or a folder with all that it holds. */
  | {
      readonly kind: 'delete';
      readonly file: string;
      /** For a plain file. Such steps at the end of a plan are taken side by side, as each may wait for the disk. */
      readonly inAnyOrder?: boolean;
    }
  | { readonly kind: 'make-folder'; readonly file: string }
  /** Removes a folder if it is empty. */
  | { readonly kind: 'prune'; readonly file: string };

interface Safeguards {
  /** Missing folders are made only below this one, which another writer may have moved meanwhile. */
  readonly below?: string;
  /** The new folder that this step helps to build. Steps in a row with the same one appear all at once. */
  readonly partOf?: string;
}

export interface Lock {
  readonly path: string;
  /** `folder`: mkdir with an owner stamp, stale once the owner is dead. `file`: exclusive create, stale by age. */
  readonly protocol: 'folder' | 'file';
  /** Files and folders to read again once the lock is held. If any changed, the write is planned again. */
  readonly guards: readonly string[] | 'everything';
}

/** A write, worked out but not made. A dry run stops here. */
export interface Plan {
  readonly changes: readonly Change[];
  readonly locks?: readonly Lock[];
  /** Programs that must succeed before anything is written. A dry run starts none. */
  readonly gates?: readonly Program[];
  /** Side effects that the user should be told of. */
  readonly notes?: readonly string[];
}

/** A plan about one task, named by the id that it has afterwards. */
export interface TaskPlan extends Plan {
  readonly id: string;
}

export const editFile = (file: string, ...edits: TextEdit[]): Change => ({ kind: 'edit', file, edits });

/** Makes the steps that build a new folder take effect together. */
export const inOneFolder = (folder: string, changes: readonly Change[]): Change[] =>
  changes.map((change) => ({ ...change, partOf: folder }));

/** Starts the name of an empty file that a folder and its copy both hold while it moves between file systems. */
export const ARRIVAL_MARK = '.moving.';

export function joinPlans(plans: readonly Plan[]): Plan {
  return {
    changes: plans.flatMap((plan) => plan.changes),
    locks: plans.flatMap((plan) => plan.locks ?? []),
    gates: plans.flatMap((plan) => plan.gates ?? []),
    notes: plans.flatMap((plan) => plan.notes ?? []),
  };
}

export const differOnlyInCase = (a: string, b: string): boolean =>
  a !== b && a.toLowerCase() === b.toLowerCase();

/** The paths that a change makes, alters or removes. */
export function pathsWritten(change: Change): string[] {
  if (change.kind === 'move') return [change.file, change.to];
  return [change.kind === 'copy' ? change.to : change.file];
}

import type { Board, BoardLocation } from './board';
import type { Lock, Plan } from './change';
import type { Host } from './host';

export interface NewBoard {
  readonly name?: string;
  /** Meant to be committed, where the format also has a private form. */
  readonly shared?: boolean;
}

/** What the caller will ask of every task. A format that must read more files for it can begin early. */
export type Need = 'state' | 'dependencies' | 'text';

export interface Format {
  readonly name: string;
  readonly title: string;
  /** One line, for someone choosing a format. */
  readonly summary: string;
  /** `root`: a board marks its folder as a project. `anywhere`: boards may sit in any folder of one. */
  readonly placement: 'root' | 'anywhere';
  /** Goes into the names of temporary files, where the format's other tools skip only their own. */
  readonly temporaryMark?: string;

  /** The boards that belong to this folder, recognised by content. They may be stored elsewhere. */
  locate(folder: string, host: Host): BoardLocation[];
  /** The board that the user means by exactly this path. */
  at(path: string, host: Host): BoardLocation | undefined;
  /** Never throws for what a file holds: that becomes findings. */
  read(location: BoardLocation, host: Host, need?: Need): Board;
  create(folder: string, board: NewBoard, host: Host): Plan & { readonly location: BoardLocation };

  /** For a file that looks like a board but is not the one in use: why, and the file to edit instead. */
  redirect?(file: string, host: Host): { readonly message: string; readonly to: string } | undefined;
  /** Locks that every write takes before it reads the board. */
  lockFirst?(location: BoardLocation, host: Host): readonly Lock[];
  /** The name that the format's own environment variables give to whoever is acting. */
  identity?(host: Host): string | undefined;
  /** A name as it would come back in `Claim.by`. */
  holderName?(name: string, host: Host): string;
}

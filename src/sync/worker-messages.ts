import type { BoardLocation } from '../core/model/board';
import type { Progress, Site } from '../core/model/remotes';
import type { Answer } from '../protocol';

// What the editor and the thread that runs a remote verb say to each other. Tokens travel only here,
// in memory: the language server's messages can be traced to a log.

export interface WorkerRequest {
  readonly location: BoardLocation;
  readonly verb: string;
  readonly input: Readonly<Record<string, unknown>>;
  readonly as: string;
  readonly dryRun: boolean;
  /** The programs that the person has agreed to run this once. */
  readonly allow?: readonly string[];
}

export type FromWorker =
  { readonly progress: Progress } | { readonly needsToken: Site } | { readonly answer: Answer<unknown> };

export type ToWorker = { readonly token: string | undefined } | { readonly cancel: true };

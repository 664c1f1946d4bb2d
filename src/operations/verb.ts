import type { ZodMiniType } from 'zod/mini';
import type { Board } from '../core/model/board';
import type { Offer } from '../core/model/extras';
import type { Task } from '../core/model/task';
import type { SchemaKit } from './schema';
import type { Session } from './session';

/** Something that a user can do, written once for every front end. */
export interface Verb<Input = unknown, Output = unknown> {
  /** A format's own verbs are named `<format>.<verb>`. */
  readonly name: string;
  readonly summary: string;
  readonly writes: boolean;
  /** Set for verbs that an editor offers without knowing what they are. Their output is an Outcome. */
  readonly action?: Action;
  input(schema: SchemaKit): ZodMiniType<Input>;
  run(input: Input, session: Session): Output | Promise<Output>;
}

export const defineVerb = <Input, Output>(verb: Verb<Input, Output>): Verb<Input, Output> => verb;

/** A question whose answer becomes the input field `name`. */
export interface Prompt {
  readonly name: string;
  readonly label: string;
  /** `file` asks for a path. `pick` asks for one of `options`, and `picks` for a list of them. */
  readonly kind: 'text' | 'file' | 'pick' | 'picks';
  readonly optional?: boolean;
  readonly initial?: string;
  readonly options?: readonly { readonly value: string; readonly label: string; readonly detail?: string }[];
}

export interface Action {
  readonly title: string;
  /** A task's id is passed as the input field `id`. */
  readonly target: 'task' | 'shelved-task' | 'board';
  /** The editor shows the dry run's message and asks before it goes on. */
  readonly erases?: boolean;
  /** It reaches a tracker or a wiki. The editor shows the dry run's page first, signs in, and shows progress. */
  readonly remote?: boolean;
  /** Its Outcome has an `undo`. Only an append-only board need say so: elsewhere the editor puts the files back. */
  readonly undoes?: boolean;
  applies?(board: Board, task: Task | undefined): boolean;
  prompts?(board: Board, task: Task | undefined): readonly Prompt[];
}

export interface Outcome {
  /** What happened or, in a dry run, what would. */
  readonly message: string;
  readonly notes?: readonly string[];
  /** The verbs that reverse it, run in order on the same board. */
  readonly undo?: readonly Offer[];
  /** A remote verb that was due but had no token. An editor, which keeps its own, runs it in place of those notes. */
  readonly followUp?: Offer & { readonly notes: readonly string[] };
  /** A file for the editor to open. */
  readonly open?: string;
  /** Markdown for the editor to show. */
  readonly page?: { readonly title: string; readonly markdown: string };
}

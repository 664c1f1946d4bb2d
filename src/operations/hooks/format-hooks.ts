import type { Board, BoardLocation } from '../../core/model/board';
import type { Finding } from '../../core/model/finding';
import type { Host } from '../../core/model/host';
import type { Task } from '../../core/model/task';
import type { Session } from '../session';

/** These run many times a minute, so none reads more of a board than it must. */
export interface Hooks {
  /** Why an agent may not write this file directly, and what to do instead. */
  guard?(location: BoardLocation, file: string, host: Host): string | undefined;
  /**
   * The only findings that an edit of this file can have changed, where those cost less than all of them.
   * `other` is its text on the other side of the edit: null if there was no file, and nothing if that is not known.
   */
  findingsAround?(
    board: Board,
    file: string,
    other: string | null | undefined,
  ): readonly Finding[] | undefined;
  /** When a done task was finished, where the rest of its facts would take further reading. */
  finishedAt?(task: Task): number | undefined;
  /** One line for every prompt. */
  readonly reminder?: string;
  /** What is wrong with the set-up, when a session starts. */
  startupProblems?(board: Board): readonly string[];
  /** What was left undone, when the agent stops. */
  stopWarning?(board: Board, host: Host): string | undefined;
  /** Records a plan that was just approved, and says what the agent should know of that. */
  capturePlan?(location: BoardLocation, plan: string, session: Session): Promise<string>;
}

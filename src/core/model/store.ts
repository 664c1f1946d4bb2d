import type { BoardLocation } from './board';
import type { Lock, Plan } from './change';
import type { Host } from './host';
import type { Programs } from './programs';
import type { Remotes } from './remotes';

export interface Transaction<P extends Plan> {
  readonly location: BoardLocation;
  /** Folders outside the project that the user named, and that this write may therefore reach. */
  readonly alsoWithin?: readonly string[];
  /** Taken before anything is read. Cheaper than `Plan.locks` where reading again costs as much as reading. */
  readonly lockFirst?: readonly Lock[];
  /** Plan again at once on meeting a busy per-task lock. One that is asked for a second time is waited for. */
  readonly avoidsBusyLocks?: boolean;
  readonly temporaryMark?: string;
  /** Runs again whenever what it read turns out to have changed, so it must have no effects. */
  plan(busyLocks: ReadonlySet<string>): P;
  /** The last chance to refuse, with the locks held. */
  check?(plan: P): void;
}

export interface Store {
  readonly host: Host;
  /** Absent where nothing may be run. */
  readonly programs?: Programs;
  /** Absent where nothing outside may be reached. */
  remotes?(): Promise<Remotes>;
  /** Whether something has moved between a board's folders since they were listed. If so, they are listed anew. */
  hasShifted?(location: BoardLocation): boolean;
  /** Plans, locks, checks that the plan still holds, and commits it. */
  transact<P extends Plan>(transaction: Transaction<P>): Promise<P>;
}

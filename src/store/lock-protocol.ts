export type Release = () => void;

export interface LockProtocol {
  /** One attempt; `undefined` when the lock is held. */
  take(path: string): Release | undefined;
  /** Differs from one holding to the next. */
  holder(path: string): string | undefined;
  isStale(path: string): boolean;
  /** Removes the lock if it is still stale. */
  breakStale(path: string): void;
}

/** Far longer than any live process takes from making a lock to stamping it. */
export const STAMPING_MS = 2000;

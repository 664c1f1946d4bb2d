import { parseTime } from '../core/text/time';

/** As much of a written task as its lease needs. */
export interface Leased {
  readonly board: { readonly path: string };
  readonly id: string;
  readonly lease_until?: string | null;
}

const SHORTEST_WAIT_MS = 100;
/** A timer stands still while a laptop sleeps, so the clock is consulted this often. */
const LONGEST_WAIT_MS = 1000;

const leaseKey = ({ board, id }: Leased): string => `${board.path}\n${id}`;

/** Renews the leases that one window or connection took, early enough that each outlasts a renewal that is lost. */
export class Leases {
  private readonly timers = new Map<string, NodeJS.Timeout>();

  /** A renewal that fails, as on a busy lock, is tried again. `onLost` hears of one that failed too late for that. */
  keep(task: Leased, renew: () => Promise<Leased>, onLost?: (cause: unknown) => void): void {
    this.forget(task);
    const until = parseTime(task.lease_until);
    if (until === undefined) return;
    const due = Date.now() + (until - Date.now()) / 3;
    const wait = (): void => {
      const waitMs = Math.min(Math.max(due - Date.now(), SHORTEST_WAIT_MS), LONGEST_WAIT_MS);
      const timer = setTimeout(() => {
        if (Date.now() < due) return wait();
        const isKept = (): boolean => this.timers.get(leaseKey(task)) === timer;
        renew().then(
          (renewed) => isKept() && this.keep(renewed, renew, onLost),
          (cause: unknown) => {
            if (!isKept()) return;
            if (Date.now() < until) return this.keep(task, renew, onLost);
            this.forget(task);
            onLost?.(cause);
          },
        );
      }, waitMs);
      this.timers.set(leaseKey(task), timer.unref());
    };
    wait();
  }

  forget(task: Leased): void {
    clearTimeout(this.timers.get(leaseKey(task)));
    this.timers.delete(leaseKey(task));
  }
}

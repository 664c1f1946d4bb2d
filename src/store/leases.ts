import { parseTime } from '../core/text/time';
import type { WrittenTask } from '../operations/write-task';

const SHORTEST_WAIT_MS = 100;
/** Node runs a longer timer at once. */
const LONGEST_WAIT_MS = 2 ** 31 - 1;

/** Renews the leases that one connection took, halfway through each, for as long as the server runs. */
export class Leases {
  private readonly timers = new Map<string, NodeJS.Timeout>();

  keep(task: WrittenTask, renew: () => Promise<WrittenTask>): void {
    this.forget(task);
    const left = (parseTime(task.lease_until) ?? 0) - Date.now();
    if (left <= 0) return;
    const timer = setTimeout(
      () => {
        const next = (latest: WrittenTask): void => {
          if (this.timers.get(keyOf(task)) === timer) this.keep(latest, renew);
        };
        // A busy lock is worth trying again, and the tries end with the lease.
        renew().then(next, () => next(task));
      },
      Math.min(Math.max(left / 2, SHORTEST_WAIT_MS), LONGEST_WAIT_MS),
    );
    this.timers.set(keyOf(task), timer.unref());
  }

  forget(task: WrittenTask): void {
    clearTimeout(this.timers.get(keyOf(task)));
    this.timers.delete(keyOf(task));
  }
}

const keyOf = ({ board, id }: WrittenTask): string => `${board.path}\n${id}`;

import { conflict } from '../../../core/model/errors';
import {
  isRemoteFailure,
  RemoteFailure,
  type Listing,
  type Progress,
  type Remotes,
  type RemoteTicket,
  type Tracker,
} from '../../../core/model/remotes';
import { MINUTE_MS } from '../../../core/text/time';
import { capabilityBreaches, type Capabilities } from './capabilities';

const RETRIES = 3;
const RETRY_BASE_MS = 500;

/** A tracker that has passed the capabilities gate, with the contract's retries. */
export class Connection {
  /** Some call about one ticket has succeeded, so the project is the right one. */
  hasSucceeded = false;

  private constructor(
    readonly tracker: Tracker,
    readonly capabilities: Capabilities,
    private readonly remotes: Remotes,
    readonly now: () => number,
    private readonly retryBaseMs: number,
  ) {}

  static async open(
    tracker: Tracker,
    remotes: Remotes,
    now: () => number,
    retryBaseMs = RETRY_BASE_MS,
  ): Promise<Connection> {
    const answer = await tracker.capabilities();
    const breaches = capabilityBreaches(answer);
    if (breaches.length > 0)
      throw conflict(`The adapter's capabilities break the contract: ${breaches.join('; ')}.`, { breaches });
    return new Connection(tracker, answer as Capabilities, remotes, now, retryBaseMs);
  }

  progress(progress: Progress): void {
    this.remotes.attendant?.progress(progress);
  }

  /** Whether every later call would fail in the same way. */
  endsTheRun({ kind }: RemoteFailure): boolean {
    return kind === 'auth' || kind === 'unavailable' || kind === 'cancelled';
  }

  /** Tries again after each transient failure, waiting twice as long each time. */
  async retrying<T>(attempt: (isRetry: boolean) => Promise<T>): Promise<T> {
    for (let retries = 0; ; retries++) {
      if (this.remotes.attendant?.signal.aborted) throw new RemoteFailure('cancelled', 'Cancelled.');
      try {
        return await attempt(retries > 0);
      } catch (error) {
        if (!isRemoteFailure(error) || error.kind !== 'transient' || retries === RETRIES) throw error;
      }
      await this.remotes.sleep(this.retryBaseMs * 2 ** retries);
    }
  }

  /** Waits until a ticket whose create was sent at that time would show in a pull. Tells whether it had to. */
  async outwaitLag(attemptedAt: number): Promise<boolean> {
    const { lagMs } = this.tracker;
    // Nobody knows when the tracker finished that create, so the whole lag counts from now.
    const isRecent = this.now() - attemptedAt < lagMs + MINUTE_MS;
    if (isRecent) await this.remotes.sleep(lagMs);
    return isRecent;
  }

  pull(cursor: string | undefined, earliest: string): Promise<Listing> {
    return this.retrying(() => this.tracker.pull(cursor, earliest));
  }

  async get(key: string): Promise<RemoteTicket> {
    const ticket = await this.retrying(async () =>
      this.capabilities.supports.includes('get')
        ? this.tracker.get(key)
        : (await this.tracker.pullKeys([key])).find((found) => found.key === key),
    );
    if (!ticket) throw new RemoteFailure('not-found', `There is no ticket ${key}.`);
    if (ticket.key !== key) throw new RemoteFailure('not-found', `Ticket ${key} has become ${ticket.key}.`);
    this.hasSucceeded = true;
    return ticket;
  }
}

import type { Disposable } from 'vscode';
import { parseTime } from '../core/text/time';
import type { WrittenTask } from '../operations/write-task';
import type { Client } from './client';
import { warn } from './messages';
import type { BoardChange } from './mirror';

const LEASES = 'leases';
const CHECK_EVERY_MS = 1000;

interface Lease {
  readonly board: string;
  readonly id: string;
  /** As the claim asked for it. */
  readonly lease?: string;
  readonly until: number;
  readonly renewAt: number;
}

const halfwayTo = (until: number): number => (Date.now() + until) / 2;

/**
 * Renews the leases that this window took, halfway through each, and no others: an agent under the same
 * login that has died must lose its task. They are remembered, so that reloading the window keeps them.
 */
export class LeaseKeeper implements Disposable {
  private leases: readonly Lease[];
  private readonly timer = setInterval(() => void this.renewDue(), CHECK_EVERY_MS);
  private readonly subscriptions: Disposable[];

  constructor(private readonly client: Client) {
    this.leases = client.context.workspaceState
      .get<Lease[]>(LEASES, [])
      .filter(({ until }) => until > Date.now());
    this.subscriptions = [
      client.onDidChange((change) => this.forgetEnded(change)),
      client.onDidRun(({ verb, input, result }) => {
        if (verb === 'claim' || verb === 'renew')
          this.took(result as WrittenTask, input.lease as string | undefined);
      }),
    ];
  }

  dispose(): void {
    clearInterval(this.timer);
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private took({ board, id, lease_until }: WrittenTask, lease: string | undefined): void {
    const until = parseTime(lease_until);
    if (until !== undefined)
      this.replace(board.path, id, { board: board.path, id, lease, until, renewAt: halfwayTo(until) });
  }

  private replace(board: string, id: string, ...replacement: Lease[]): void {
    this.leases = [...this.leases.filter((held) => held.board !== board || held.id !== id), ...replacement];
    void this.client.context.workspaceState.update(LEASES, this.leases);
  }

  /** A task that is only missing, as while its header is being retyped, keeps its lease. */
  private forgetEnded({ board }: BoardChange): void {
    for (const { id, until } of this.leases.filter((held) => held.board === board.path)) {
      const task = board.task(id);
      if (!task || board.isMine(task)) continue;
      this.replace(board.path, id);
      if (until <= Date.now()) void warn(`Your claim on ${id} ran out before it could be renewed.`);
    }
  }

  private async renewDue(): Promise<void> {
    for (const held of this.leases.filter(
      ({ renewAt, board }) => renewAt <= Date.now() && this.client.boards.has(board),
    )) {
      const { board, id, lease, until } = held;
      // If this attempt fails, as on a busy lock, the next comes halfway through what is left.
      this.replace(board, id, ...(until > Date.now() ? [{ ...held, renewAt: halfwayTo(until) }] : []));
      // Unsaved edits must not cost the claim. The save guard brings this write into the buffer.
      const answer = await this.client.send({ verb: 'renew', input: { id, lease }, board, unsaved: [] });
      if ('error' in answer && until <= Date.now())
        void warn(`Your claim on ${id} ran out. ${answer.error.message}`);
    }
  }
}

import type { Disposable } from 'vscode';
import { parseTime } from '../core/text/time';
import type { TaskJson } from '../operations/results';
import type { WrittenTask } from '../operations/write-task';
import type { Client } from './client';
import { warn } from './messages';
import type { BoardChange } from './mirror';
import { coalesced } from './refresh';
import { reworded } from './wording';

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

/** Early enough that a lease outlasts one renewal that is lost. */
const renewalTime = (until: number): number => Date.now() + (until - Date.now()) / 3;

/**
 * Renews the leases that this window took, and no others: an agent under the same
 * login that has died must lose its task. They are remembered, so that reloading the window keeps them.
 */
export class LeaseKeeper implements Disposable {
  private leases: readonly Lease[];
  /** The clock is consulted often, since a timer stands still while a laptop sleeps; but only while a lease is held. */
  private readonly checkSoon = coalesced(() => this.renewDue(), CHECK_EVERY_MS);
  private readonly subscriptions: Disposable[];

  constructor(private readonly client: Client) {
    this.leases = client.context.workspaceState
      .get<Lease[]>(LEASES, [])
      .filter(({ until }) => until > Date.now());
    this.subscriptions = [
      client.onDidChange((change) => void this.forgetEnded(change)),
      client.onDidRun(({ verb, input, result }) => {
        if (
          verb === 'claim' ||
          verb === 'renew' ||
          (verb === 'move' && (result as { claimed: boolean }).claimed)
        )
          this.took(result as WrittenTask, input.lease as string | undefined);
      }),
    ];
    this.checkSoon();
  }

  dispose(): void {
    this.leases = [];
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private took({ board, id, lease_until }: WrittenTask, lease: string | undefined): void {
    const until = parseTime(lease_until);
    if (until !== undefined)
      this.replace(board.path, id, { board: board.path, id, lease, until, renewAt: renewalTime(until) });
  }

  private replace(board: string, id: string, ...replacement: Lease[]): void {
    this.leases = [...this.leases.filter((held) => held.board !== board || held.id !== id), ...replacement];
    void this.client.context.workspaceState.update(LEASES, this.leases);
    this.checkSoon();
  }

  /** The mirror follows unsaved text, which may be half typed, so the saved files have the last word. */
  private async forgetEnded({ board, changed, removed }: BoardChange): Promise<void> {
    const doubtful = new Set([
      ...removed,
      ...changed.filter((task) => !board.isMine(task)).map(({ id }) => id),
    ]);
    for (const held of this.leases.filter((lease) => lease.board === board.path && doubtful.has(lease.id))) {
      const { id, until } = held;
      const saved = await this.client.send<TaskJson>({
        verb: 'show',
        input: { id, archived: true },
        board: board.path,
      });
      if ('error' in saved || saved.result.claimed_by === board.view.me || !this.leases.includes(held))
        continue;
      this.replace(board.path, id);
      if (until <= Date.now())
        void warn(reworded(board, `Your claim on ${id} ran out before it could be renewed.`));
    }
  }

  private async renewDue(): Promise<void> {
    if (this.leases.some(({ until }) => until > Date.now())) this.checkSoon();
    for (const held of this.leases.filter(
      ({ renewAt, board }) => renewAt <= Date.now() && this.client.boards.has(board),
    )) {
      const { board, id, lease, until } = held;
      // If this attempt fails, as on a busy lock, another follows within what is left.
      this.replace(board, id, ...(until > Date.now() ? [{ ...held, renewAt: renewalTime(until) }] : []));
      // Unsaved edits must not cost the claim. The save guard brings this write into the buffer.
      const answer = await this.client.send({ verb: 'renew', input: { id, lease }, board, unsaved: [] });
      if ('error' in answer && until <= Date.now())
        void warn(
          reworded(this.client.boards.get(board), `Your claim on ${id} ran out. ${answer.error.message}`),
        );
    }
  }
}

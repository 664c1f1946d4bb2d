import type { Disposable } from 'vscode';
import { toBoardError } from '../core/model/errors';
import { parseTime, utcSeconds } from '../core/text/time';
import type { TaskJson } from '../operations/results';
import type { WrittenTask } from '../operations/write-task';
import { Leases, type Leased } from '../store/leases';
import type { Client } from './client';
import { warn } from './messages';
import type { BoardChange } from './mirror';
import { reworded } from './wording';

const LEASES = 'leases';

interface Lease {
  readonly board: string;
  readonly id: string;
  /** As the claim asked for it. */
  readonly lease?: string;
  readonly until: number;
}

const taskOf = ({ board, id, until }: Lease): Leased => ({
  board: { path: board },
  id,
  lease_until: utcSeconds(until),
});

/**
 * Has the leases that this window took renewed, and no others: an agent under the same
 * login that has died must lose its task. They are remembered, so that reloading the window keeps them.
 */
export class LeaseKeeper implements Disposable {
  private held: readonly Lease[] = [];
  private readonly renewals = new Leases();
  private readonly subscriptions: Disposable[];

  constructor(private readonly client: Client) {
    for (const lease of client.context.workspaceState.get<Lease[]>(LEASES, []))
      if (lease.until > Date.now()) this.keep(lease);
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
  }

  dispose(): void {
    for (const lease of this.held) this.renewals.forget(taskOf(lease));
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private took({ board, id, lease_until }: WrittenTask, lease: string | undefined): void {
    const until = parseTime(lease_until);
    if (until !== undefined) this.keep({ board: board.path, id, lease, until });
  }

  private keep(lease: Lease): void {
    this.remember(lease, lease);
    this.renewals.keep(
      taskOf(lease),
      () => this.renew(lease),
      (cause) => {
        this.remember(lease);
        const message = `Your claim on ${lease.id} ran out. ${toBoardError(cause).message}`;
        void warn(reworded(this.client.boards.get(lease.board), message));
      },
    );
  }

  private remember({ board, id }: Lease, ...replacement: Lease[]): void {
    this.held = [...this.held.filter((other) => other.board !== board || other.id !== id), ...replacement];
    void this.client.context.workspaceState.update(LEASES, this.held);
  }

  private async renew({ board, id, lease }: Lease): Promise<WrittenTask> {
    // Unsaved edits must not cost the claim. The save guard brings this write into the buffer.
    const answer = await this.client.send<WrittenTask>({
      verb: 'renew',
      input: { id, lease },
      board,
      unsaved: [],
    });
    if ('error' in answer) throw new Error(answer.error.message);
    return answer.result;
  }

  /** The mirror follows unsaved text, which may be half typed, so the saved files have the last word. */
  private async forgetEnded({ board, changed, removed }: BoardChange): Promise<void> {
    const isDoubtful = ({ id }: Lease): boolean =>
      removed.includes(id) || changed.some((task) => task.id === id && !board.isMine(task));
    for (const lease of this.held.filter((held) => held.board === board.path && isDoubtful(held))) {
      const { id, until } = lease;
      const saved = await this.client.send<TaskJson>({
        verb: 'show',
        input: { id, archived: true },
        board: board.path,
      });
      if ('error' in saved || saved.result.claimed_by === board.view.me || !this.held.includes(lease))
        continue;
      this.remember(lease);
      this.renewals.forget(taskOf(lease));
      if (until <= Date.now())
        void warn(reworded(board, `Your claim on ${id} ran out before it could be renewed.`));
    }
  }
}

import {
  isRemoteFailure,
  orFailure,
  type Remotes,
  type RemoteTicket,
  type Tracker,
} from '../../../core/model/remotes';
import { DAY_MS, parseTime, utcSeconds } from '../../../core/text/time';
import type { WorkBoard } from '../board';
import type { Fields } from '../log/event';
import { isClosed } from '../log/fold';
import { capabilityBreaches, markerFor, type Capabilities } from './capabilities';
import { outboundItem } from './push';

/** Well formed for most trackers, and beyond any of them. */
const NO_SUCH_KEY = '2147483646';

/** Exercises an adapter, and names each way in which it breaks the contract. */
export class AdapterCheck {
  readonly passed: string[] = [];
  readonly breaches: string[] = [];

  constructor(
    private readonly board: WorkBoard,
    private readonly remotes: Remotes,
    private readonly tracker: Tracker,
  ) {}

  async run(writes: boolean): Promise<void> {
    const answer = await this.attempt('capabilities', () => this.tracker.capabilities());
    if (answer === undefined) return;
    const breaches = capabilityBreaches(answer);
    this.breaches.push(...breaches.map((breach) => `capabilities: ${breach}`));
    if (breaches.length > 0) return;
    const capabilities = answer as Capabilities;
    const since = utcSeconds(this.board.host.now() - DAY_MS);
    const has = (verb: Capabilities['supports'][number]): boolean => capabilities.supports.includes(verb);
    const listing = has('pull')
      ? await this.attempt('pull --since', () => this.tracker.pull(since, since))
      : undefined;
    const sample = listing?.tickets[0];
    if (sample)
      await this.readBack(capabilities, sample.key, 'a pulled ticket', ({ id }) => id === sample.id);
    if (has('get')) {
      const missing = await orFailure(() => this.tracker.get(NO_SUCH_KEY));
      this.expect(
        isRemoteFailure(missing) && missing.kind === 'not-found',
        'get of a ticket that does not exist must exit 3',
      );
    }
    if (writes && has('push')) await this.roundTrip(capabilities, since);
  }

  private expect(holds: boolean, rule: string): void {
    (holds ? this.passed : this.breaches).push(rule);
  }

  private async attempt<T>(what: string, call: () => Promise<T>): Promise<T | undefined> {
    const result = await orFailure(call);
    if (!isRemoteFailure(result)) this.passed.push(what);
    else this.breaches.push(`${what}: ${result.message}`);
    return isRemoteFailure(result) ? undefined : result;
  }

  private async readBack(
    { supports }: Capabilities,
    key: string,
    what: string,
    isRight: (ticket: RemoteTicket) => boolean,
  ): Promise<void> {
    const reads = {
      get: async () => [await this.tracker.get(key)],
      pull: () => this.tracker.pullKeys([key]),
    };
    for (const verb of (['get', 'pull'] as const).filter((name) => supports.includes(name))) {
      const name = verb === 'get' ? 'get' : 'pull --keys';
      const tickets = await this.attempt(name, reads[verb]);
      if (tickets)
        this.expect(
          tickets.length === 1 && tickets.every((ticket) => ticket.key === key && isRight(ticket)),
          `${name} must return ${what}`,
        );
    }
  }

  /** Makes one real ticket, changes it and closes it. */
  private async roundTrip(capabilities: Capabilities, since: string): Promise<void> {
    const { tracker } = this;
    const id = this.board.writer().newItemId();
    const push = async (what: string, key: string | null, fields: Fields): Promise<string | undefined> => {
      const item = outboundItem(capabilities, id, {
        level: 'task',
        kind: 'ops',
        status: 'todo',
        priority: 'P3',
        ...fields,
      });
      const request = { key, item, marker: markerFor(capabilities, id), changed: Object.keys(fields) };
      const pushed = await this.attempt(what, () => tracker.push(request));
      if (pushed) this.expect(parseTime(pushed.rev) !== undefined, `${what} must give "rev" as a time`);
      return pushed?.key;
    };
    const key = await push('push (create)', null, { title: 'Adapter check' });
    if (key === undefined) return;
    await this.readBack(capabilities, key, 'the id in the marker', (ticket) => ticket.id === id);
    const title = 'Adapter check: "é" & <done>';
    const updated = await push('push (update)', key, { title });
    if (updated !== undefined)
      this.expect(updated === key, 'push (update) must keep the key, and make no second ticket');
    const { title: sent } = outboundItem(capabilities, id, { title });
    await this.readBack(capabilities, key, 'the updated title', ({ fields }) => fields.title === sent);
    if (capabilities.supports.includes('pull')) {
      const isListed = async (): Promise<boolean> =>
        (await this.attempt('pull --since', () => tracker.pull(since, since)))?.tickets.some(
          (ticket) => ticket.id === id,
        ) === true;
      const found = (await isListed()) || (await this.remotes.sleep(tracker.lagMs).then(isListed));
      this.expect(found, 'pull --since must list a new ticket, with its id, within lag_seconds');
    }
    if (!capabilities.supports.includes('close')) return;
    if (await this.attempt('close', () => tracker.close(key, 'Only a check', 'cancelled')))
      await this.readBack(capabilities, key, 'status done once it is closed', ({ fields }) =>
        isClosed(fields.status),
      );
  }
}

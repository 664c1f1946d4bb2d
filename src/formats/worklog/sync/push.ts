import type { Host } from '../../../core/model/host';
import {
  isRemoteFailure,
  orFailure,
  requireAsExpected,
  type Push,
  type Pushed,
} from '../../../core/model/remotes';
import { isAbsent, textIn, type Fields } from '../log/event';
import { syncHash } from '../tracker-events';
import { baselineOf, bothSides, confirmed } from './baseline';
import { canRead, markerFor, typeFor, type Capabilities } from './capabilities';
import type { Connection } from './connection';
import { describeJob, entryFor, type Job } from './plan';
import type { Entry } from './report';
import type { Standing } from './standing';
import type { ItemRecord } from './state';
import type { Survey } from './survey';
import { clipped, digestsOf, fieldsFor } from './values';

/** What the contract sends: the id, the type, and the fields that have a value. */
export function outboundItem(capabilities: Capabilities, id: string, fields: Fields): Fields {
  const present = fieldsFor(capabilities).filter((name) => !isAbsent(fields[name]));
  return {
    ...Object.fromEntries(present.map((name) => [name, fields[name]])),
    id,
    type: typeFor(capabilities, textIn(fields.level) ?? 'task'),
    title: clipped(textIn(fields.title) ?? '', capabilities),
  };
}

/** The second phase: sends a changeset to the tracker. It writes its journal, and never the log. */
export class Pusher {
  readonly entries: Entry[] = [];
  private readonly created: Standing[] = [];

  constructor(
    private readonly host: Host,
    private readonly connection: Connection,
    private readonly survey: Survey,
    private readonly journal: (id: string, record: ItemRecord) => Promise<unknown>,
  ) {}

  /** @throws RemoteFailure when no later job could succeed. Those are deferred. */
  async run(jobs: readonly Job[]): Promise<void> {
    for (const [done, job] of jobs.entries()) {
      this.connection.progress({ text: job.standing.task.title, done, total: jobs.length });
      const failure = await orFailure(() => this.runJob(job));
      if (!isRemoteFailure(failure)) continue;
      for (const { standing } of jobs.slice(done)) this.entries.push(entryFor('deferred', standing));
      throw failure;
    }
  }

  /**
   * Two clones can both find no marker and both create. The later ticket's maker closes it, which is safe
   * for as long as no log links to it. `unlinked` are items whose ticket an interrupted sync made.
   */
  async closeTwins(unlinked: readonly Standing[] = this.created): Promise<void> {
    const { connection, survey } = this;
    if (!connection.capabilities.supports.includes('close')) return;
    for (const standing of unlinked) {
      const { task, key, disowned, record } = standing;
      const [first, ...later] = survey
        .markedWith(task.id)
        .filter((ticket) => ticket.key === key || (!ticket.unvouched && !disowned.includes(ticket.key)));
      const ours = later.find((ticket) => ticket.key === key);
      if (!first || !ours) continue;
      await this.journal(task.id, { system: record.system, last_pushed_key: first.key });
      await connection.retrying(() =>
        connection.tracker.close(ours.key, `Duplicate of ${first.key}`, 'cancelled'),
      );
      survey.forget(ours.key);
      const detail = `another clone made ${first.key} at the same time, so this was closed`;
      this.entries.push(entryFor('drift', standing, detail, ours));
    }
  }

  private async runJob(job: Job): Promise<void> {
    const { standing, record } = job;
    const outcome = await orFailure(() => (job.action === 'create' ? this.create(job) : this.update(job)));
    const key = record.last_pushed_key;
    if (!isRemoteFailure(outcome)) {
      this.connection.hasSucceeded = true;
      if (outcome) this.entries.push(entryFor(job.action, standing, describeJob(job), outcome));
    } else if (this.connection.endsTheRun(outcome)) throw outcome;
    else if (outcome.kind === 'not-found' && key !== undefined) this.survey.lose(key, outcome);
    else if (
      /^(?:conflict|stale)$/.test(outcome.kind) &&
      key !== undefined &&
      canRead(this.connection.capabilities)
    ) {
      // The third phase compares it anew.
      if (outcome.kind === 'conflict') this.survey.contested.add(standing.task.id);
      await this.survey.fetch([key]);
    } else
      this.entries.push(
        entryFor(outcome.kind === 'transient' ? 'deferred' : 'failed', standing, outcome.message),
      );
  }

  private requestFor({ standing, outbound, news, record, ticket }: Job): Push {
    const { capabilities } = this.connection;
    const { id } = standing.task;
    const item = outboundItem(capabilities, id, outbound);
    const marker = markerFor(capabilities, id);
    return { key: record.last_pushed_key ?? null, marker, item, changed: news, expected: ticket };
  }

  /** The record once the tracker has the job's news. */
  private recordAfter({ record, fields, outbound, news }: Job, pushed?: Pushed): ItemRecord {
    const { host } = this;
    const [local, remote] = bothSides(record.agreed ?? { local: {} });
    const [ours, sent] = [digestsOf(host, fields), digestsOf(host, outbound)];
    const names = fieldsFor(this.connection.capabilities).filter((name) => news.includes(name));
    for (const name of names) [local[name], remote[name]] = [ours[name] ?? '', sent[name] ?? ''];
    const agreed = baselineOf(local, remote, pushed?.rev, names);
    return {
      ...record,
      last_pushed_key: pushed?.key,
      last_pushed_hash: syncHash(host, fields),
      last_remote_rev: pushed?.rev,
      url: pushed?.url ?? record.url,
      agreed: pushed?.ticket ? confirmed(host, agreed, pushed.ticket) : agreed,
      closing: undefined,
    };
  }

  private async note(job: Job, pushed: Pushed, unlogged: ItemRecord['unlogged']): Promise<ItemRecord> {
    const record = { ...this.recordAfter(job, pushed), unlogged };
    await this.journal(job.standing.task.id, record);
    // What was read before the write is out of date, even if it has the same whole second.
    this.survey.forget(pushed.key);
    if (pushed.ticket) this.survey.see(pushed.ticket);
    return record;
  }

  /** Nothing, if another clone has just made the ticket. The third phase then links to it. */
  private async create(job: Job): Promise<Pushed | undefined> {
    const { connection, survey } = this;
    const { task, disowned } = job.standing;
    await connection.retrying(() => survey.glance());
    if (survey.markedWith(task.id).some(({ key, unvouched }) => !unvouched && !disowned.includes(key)))
      return undefined;
    let attemptedAt = 0;
    const pushed = await connection.retrying(async (isRetry): Promise<Pushed> => {
      // The attempt that failed may have made the ticket all the same.
      if (isRetry) {
        await connection.outwaitLag(attemptedAt);
        await survey.search([job.standing]);
        const made = survey.markedWith(task.id).find(({ key }) => !disowned.includes(key));
        if (made) return { key: made.key, rev: made.rev, url: made.url, ticket: made };
      }
      attemptedAt = this.host.now();
      await this.journal(task.id, { ...this.recordAfter(job), attempted_at: attemptedAt });
      return connection.tracker.push(this.requestFor(job));
    });
    survey.created.add(task.id);
    this.created.push({ ...job.standing, key: pushed.key, record: await this.note(job, pushed, 'link') });
    return pushed;
  }

  private async update(job: Job): Promise<Pushed> {
    const { connection } = this;
    const { tracker, capabilities } = connection;
    const { standing, ticket, record, fields } = job;
    const closes = job.action === 'close' && capabilities.supports.includes('close');
    if (closes) await this.journal(standing.task.id, { ...record, closing: true });
    let pushed = await connection.retrying(async () => {
      if (ticket && !tracker.guardsWrites) requireAsExpected(await this.survey.read(ticket.key), ticket);
      return tracker.push(this.requestFor(job));
    });
    if (closes) {
      const [{ key }, status] = [pushed, String(fields.status)];
      const closed = await connection.retrying(() =>
        tracker.close(key, textIn(fields.resolution) ?? status, status),
      );
      pushed = { ...closed, url: closed.url ?? pushed.url };
    }
    await this.note(job, pushed, job.action === 'close' ? 'closure' : 'link');
    return pushed;
  }
}

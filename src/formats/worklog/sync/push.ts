import type { Host } from '../../../core/model/host';
import {
  isRemoteFailure,
  orFailure,
  RemoteFailure,
  type Push,
  type Pushed,
} from '../../../core/model/remotes';
import { canonicalJson, isAbsent, textIn, type Fields } from '../log/event';
import { syncHash } from '../tracker-events';
import { baselineOf, bothSides, confirmed } from './baseline';
import { canRead, markerFor, typeFor, type Capabilities } from './capabilities';
import type { Connection } from './connection';
import { describeJob, entryFor, type Job } from './plan';
import type { Entry } from './report';
import type { ItemRecord } from './state';
import type { Survey } from './survey';
import { clipped, digestsOf, fieldsFor } from './values';

/** A ticket that was read longer ago than this is read again just before it is written. */
const FRESH_MS = 1000;
const CHANGED_MEANWHILE = new RemoteFailure('conflict', 'The ticket changed during the sync.');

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
  private readonly created: [Job, ItemRecord][] = [];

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

  /** Two clones can both find no marker and both create. The later ticket's maker closes it. */
  async closeTwins(): Promise<void> {
    if (!this.connection.capabilities.supports.includes('close')) return;
    for (const [{ standing }, record] of this.created) {
      const { id } = standing.task;
      const isRival = ({ key, unvouched }: { key: string; unvouched?: boolean }): boolean =>
        key === record.last_pushed_key || (!unvouched && !standing.disowned.includes(key));
      const [first, ...later] = this.survey.markedWith(id).filter(isRival);
      const ours = later.find(({ key }) => key === record.last_pushed_key);
      if (!first || !ours) continue;
      await this.journal(id, { system: record.system, last_pushed_key: first.key });
      await this.connection.retrying(() =>
        this.connection.tracker.close(ours.key, `Duplicate of ${first.key}`, 'cancelled'),
      );
      this.survey.forget(ours.key);
      this.entries.push(
        entryFor(
          'drift',
          standing,
          `another clone made ${first.key} at the same time, so this was closed`,
          ours,
        ),
      );
    }
  }

  private async runJob(job: Job): Promise<void> {
    const { standing, record } = job;
    const outcome = await orFailure(() => (job.action === 'create' ? this.create(job) : this.update(job)));
    const key = record.last_pushed_key;
    if (!isRemoteFailure(outcome)) {
      this.connection.hasSucceeded = true;
      this.entries.push(entryFor(job.action, standing, describeJob(job), outcome));
    } else if (this.connection.endsTheRun(outcome)) throw outcome;
    else if (outcome.kind === 'not-found' && key !== undefined) this.survey.lose(key, outcome);
    else if (outcome.kind === 'conflict' && key !== undefined && canRead(this.connection.capabilities)) {
      // The third phase compares it anew.
      if (outcome === CHANGED_MEANWHILE) return;
      this.survey.contested.add(standing.task.id);
      await this.survey.fetch([key]);
    } else
      this.entries.push(
        entryFor(outcome.kind === 'transient' ? 'deferred' : 'failed', standing, outcome.message),
      );
  }

  private requestFor({ standing, outbound, news, record }: Job): Push {
    const { capabilities } = this.connection;
    const { id } = standing.task;
    const item = outboundItem(capabilities, id, outbound);
    return { key: record.last_pushed_key ?? null, marker: markerFor(capabilities, id), item, changed: news };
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

  private async create(job: Job): Promise<Pushed> {
    const { connection, survey } = this;
    const { task, disowned } = job.standing;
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
    this.created.push([job, await this.note(job, pushed, 'link')]);
    return pushed;
  }

  private async update(job: Job): Promise<Pushed> {
    const { connection } = this;
    const { tracker, capabilities } = connection;
    const { standing, ticket, record, fields } = job;
    if (ticket && this.host.now() - (this.survey.readAt.get(ticket.key) ?? 0) > FRESH_MS) {
      const fresh = await this.survey.read(ticket.key);
      if (canonicalJson(fresh.fields) !== canonicalJson(ticket.fields)) throw CHANGED_MEANWHILE;
    }
    const closes = job.action === 'close' && capabilities.supports.includes('close');
    if (closes) await this.journal(standing.task.id, { ...record, closing: true });
    let pushed = await connection.retrying(() => tracker.push(this.requestFor(job)));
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

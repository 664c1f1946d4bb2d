import {
  changedMeanwhile,
  RemoteFailure,
  requireAsExpected,
  type Attendant,
  type Listing,
  type Push,
  type Pushed,
  type RemoteTicket,
  type Tracker,
} from '../../core/model/remotes';
import { utcSeconds } from '../../core/text/time';
import { sleep } from '../sleep';
import { builtInCapabilities, FOOTER_FIELDS } from '../vocabulary';
import { Catalogue } from './catalogue';
import type { Dialect, Edit } from './dialects';
import { HttpFailure, type Api } from './http';
import { bodyFor, labelsFor, ticketOf, type Issue, type Label } from './issue';

const SECOND_MS = 1000;
/** So few rows fit on one page, and are as cheap to fetch again as to skip. */
const FEW_ROWS = 25;
/** A listing this recent is as good as a new one. */
const FRESH_MS = 250;
const LABELLED_FIELDS = ['labels', 'level', 'kind', 'priority', 'status'];

const timeOf = ({ updated_at }: Issue): number => Date.parse(updated_at);

function pushed(issue: Issue): Pushed {
  const ticket = ticketOf(issue);
  return { key: ticket.key, rev: ticket.rev, url: ticket.url, ticket };
}

/** The issues of one repository on GitHub, Gitea or Forgejo. It never searches, since an index trails writes. */
export class ForgeTracker implements Tracker {
  /** Only for a create that the server was still working on when its sender died. */
  readonly lagMs = 2 * SECOND_MS;
  readonly guardsWrites = true;
  private readonly catalogue: Catalogue;
  private listedAt = 0;

  constructor(
    private readonly system: string,
    private readonly dialect: Dialect,
    private readonly api: Api,
    private readonly attendant: Attendant | undefined,
  ) {
    this.catalogue = new Catalogue(api, dialect);
  }

  capabilities(): Promise<unknown> {
    return Promise.resolve(builtInCapabilities(this.system));
  }

  async pull(since: string | undefined): Promise<Listing> {
    let { issues, cursor } = await this.changedSince(since);
    const edge = Date.parse(cursor ?? '');
    // A crowd within the cursor's last seconds would be fetched again by the next sync. Let the clock pass it.
    if (issues.filter((issue) => timeOf(issue) >= edge).length > FEW_ROWS) {
      await sleep(3 * SECOND_MS, this.attendant);
      const later = await this.changedSince(cursor);
      [issues, cursor] = [[...issues, ...later.issues], later.cursor];
    }
    // GitHub lists pull requests among issues, marked by `pull_request`.
    const latest = new Map(
      issues.filter((issue) => !issue.pull_request).map((issue) => [issue.number, issue]),
    );
    return { tickets: [...latest.values()].map(ticketOf), cursor, isComplete: since === undefined };
  }

  async newest(): Promise<RemoteTicket[]> {
    await this.api.awaitTurn();
    if (Date.now() - this.listedAt < FRESH_MS) return [];
    const issues = await this.api.send<Issue[]>('GET', `/issues?${this.dialect.newestQuery}`);
    this.listedAt = Date.now();
    return issues.filter((issue) => !issue.pull_request).map(ticketOf);
  }

  async pullKeys(keys: readonly string[]): Promise<RemoteTicket[]> {
    const tickets: RemoteTicket[] = [];
    for (const key of keys) tickets.push(await this.get(key));
    return tickets;
  }

  async get(key: string): Promise<RemoteTicket> {
    return ticketOf(await this.issue(key));
  }

  async push(push: Push): Promise<Pushed> {
    if (push.key === null)
      return pushed(await this.api.send('POST', '/issues', this.dialect.spell(await this.editFor(push))));
    const old = await this.issue(push.key);
    requireAsExpected(ticketOf(old), push.expected);
    const { labels, ...edit } = await this.editFor(push, old);
    const isRelabelled = labels !== undefined && (await this.relabel(old, labels));
    if (Object.values(edit).some((part) => part !== undefined)) return pushed(await this.patch(old, edit));
    return pushed(isRelabelled ? await this.issue(push.key) : old);
  }

  async close(key: string, resolution: string, status: string): Promise<Pushed> {
    if ((await this.issue(key)).state !== 'closed') {
      await this.api.send('PATCH', `/issues/${key}`, this.dialect.closing(status));
      await this.api.send('POST', `/issues/${key}/comments`, {
        body: `Closed in the worklog: ${resolution}`,
      });
    }
    return pushed(await this.issue(key));
  }

  /** One label at a time rather than the whole set, which would undo what someone else did meanwhile. */
  private async relabel({ number, labels }: Issue, wanted: readonly Label[]): Promise<boolean> {
    const lacking = (some: readonly Label[], others: readonly Label[]): Label[] =>
      some.filter(({ id, name }) => !others.some((other) => other.id === id && other.name === name));
    const [added, removed] = [lacking(wanted, labels ?? []), lacking(labels ?? [], wanted)];
    const path = `/issues/${number}/labels`;
    const send = (method: string, to: string, body?: object): Promise<unknown> =>
      this.api.send(method, to, body).catch((error) => {
        // The label is gone already, or we may not set labels. The issue, read again, shows which.
        if (!(error instanceof HttpFailure && [403, 404].includes(error.status))) throw error;
      });
    if (added.length > 0) await send('POST', path, this.dialect.spell({ labels: added }));
    for (const step of removed.map((label) => this.dialect.labelStep(label)))
      // Dots alone would name another resource.
      if (!/^\.+$/.test(step)) await send('DELETE', `${path}/${step}`);
    return added.length + removed.length > 0;
  }

  /** Neither service has a conditional write for every field, so what is replaced is read again just before. */
  private patch(old: Issue, edit: Edit): Promise<Issue> {
    const replaced = (issue: Issue): string =>
      JSON.stringify([
        edit.title !== undefined && issue.title,
        edit.body !== undefined && issue.body,
        edit.state !== undefined && issue.state,
        edit.assignees !== undefined && issue.assignees?.map(({ login }) => login),
        edit.milestone !== undefined && issue.milestone?.title,
      ]);
    const guard = async (): Promise<void> => {
      if (replaced(await this.issue(String(old.number))) !== replaced(old)) throw changedMeanwhile();
    };
    const version = edit.body === undefined ? undefined : old.content_version;
    const body = { ...this.dialect.spell(edit), content_version: version };
    return this.api.send<Issue>('PATCH', `/issues/${old.number}`, body, guard).catch((error) => {
      const isOutdated = version !== undefined && error instanceof HttpFailure && error.status === 409;
      throw isOutdated ? changedMeanwhile() : error;
    });
  }

  /**
   * `updated_at` has whole seconds, and `since` is "after" in both descriptions but "at or after" in Gitea
   * itself. So the cursor stays a second behind the moment of the listing, by the server's clock.
   */
  private async changedSince(
    since: string | undefined,
  ): Promise<{ issues: Issue[]; cursor: string | undefined }> {
    const { issueQuery, pageSize } = this.dialect;
    const filter = since === undefined ? '' : `&since=${encodeURIComponent(since)}`;
    const { rows, asOf } = await this.api
      .list<Issue>(`/issues?${issueQuery}&${pageSize}${filter}`)
      .catch((error) => {
        if (!(error instanceof HttpFailure) || error.kind !== 'other') throw error;
        const advice = 'The repository may have moved, or the token may not see it. Check ticketing.project.';
        throw new RemoteFailure('setup', `${error.message} ${advice}`);
      });
    this.listedAt = Date.now();
    if (rows.length <= FEW_ROWS) return { issues: rows, cursor: since };
    const latest = rows.reduce((most, issue) => Math.max(most, timeOf(issue)), 0);
    return { issues: rows, cursor: utcSeconds(Math.min(latest + SECOND_MS, (asOf ?? latest) - SECOND_MS)) };
  }

  /** GitHub's issues/get: 301 if it was transferred, 410 if deleted, and 404 if we may not know. Gitea: 404. */
  private async issue(key: string): Promise<Issue> {
    const missing = (why: string): RemoteFailure => new RemoteFailure('not-found', `Issue ${key} ${why}.`);
    if (!/^\d+$/.test(key)) throw missing('is not an issue number');
    const issue = await this.api.send<Issue>('GET', `/issues/${key}`).catch((error) => {
      const status = error instanceof HttpFailure ? error.status : 0;
      if (status === 301) throw missing('was transferred to another repository');
      throw status === 410 ? missing('was deleted') : status === 404 ? missing('does not exist') : error;
    });
    if (issue.pull_request) throw missing('is a pull request');
    return issue;
  }

  private async editFor({ marker, item, changed }: Push, old?: Issue): Promise<Edit> {
    const isDue = (...names: string[]): boolean => !old || names.some((name) => changed.includes(name));
    const text = (name: string): string | undefined =>
      typeof item[name] === 'string' ? item[name] : undefined;
    const [assignee, milestone] = [text('assignee'), text('milestone')];
    const hasAccount = assignee !== undefined && (await this.catalogue.isAssignable(assignee));
    const isUnmarked = !old?.body?.includes(marker);
    // An item has one assignee. An issue's others stay, unless one of them would then be taken for it.
    const others = (old?.assignees ?? []).slice(1).flatMap(({ login }) => (login === assignee ? [] : login));
    const isClosed = item.status === 'done' || item.status === 'cancelled';
    return {
      title: isDue('title') ? text('title') : undefined,
      body: isUnmarked || isDue('body', ...FOOTER_FIELDS) ? bodyFor(marker, item, hasAccount) : undefined,
      state: old?.state === 'closed' && isDue('status') && !isClosed ? 'open' : undefined,
      assignees: isDue('assignee') ? (hasAccount ? [assignee, ...others] : []) : undefined,
      milestone: isDue('milestone')
        ? milestone
          ? await this.catalogue.milestone(milestone)
          : null
        : undefined,
      labels:
        isUnmarked || isDue(...LABELLED_FIELDS)
          ? await this.catalogue.labels(labelsFor(item), old?.labels ?? [])
          : undefined,
    };
  }
}

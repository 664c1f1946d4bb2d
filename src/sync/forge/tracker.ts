import {
  RemoteFailure,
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
import { bodyFor, labelsFor, ticketOf, type Issue } from './issue';

const SECOND_MS = 1000;
/** So few rows fit on one page, and are as cheap to fetch again as to skip. */
const FEW_ROWS = 25;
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
  private readonly catalogue: Catalogue;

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
    const edit = await this.editFor(push, await this.issue(push.key));
    return pushed(await this.dialect.update(this.api, push.key, edit));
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

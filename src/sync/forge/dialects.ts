import type { Label } from './issue';

export interface Milestone {
  readonly id: number;
  readonly number: number;
  readonly title: string;
}

/** What to write to an issue. An omitted part stays as it is. */
export interface Edit {
  readonly title?: string;
  readonly body?: string;
  readonly state?: 'open';
  readonly labels?: readonly Label[];
  readonly assignees?: readonly string[];
  readonly milestone?: Milestone | null;
}

/** Where the two REST APIs differ. */
export interface Dialect {
  /** The query that asks for the largest pages. */
  readonly pageSize: string;
  readonly issueQuery: string;
  headers(token: string): Record<string, string>;
  /** The body of a request that creates or edits an issue. */
  spell(edit: Edit): object;
  /** The query for the issues made last. */
  readonly newestQuery: string;
  /** The last step of the path that takes a label off an issue. */
  labelStep(label: Label): string;
  closing(status: string): object;
}

/** Checked against GitHub's OpenAPI description, version 2022-11-28, by the operations named below. */
export const github: Dialect = {
  pageSize: 'per_page=100',
  // issues/list-for-repo. In order of creation, an edit during the listing cannot move an issue out of sight.
  issueQuery: 'state=all&sort=created&direction=asc',
  headers: (token) => ({
    authorization: `Bearer ${token}`,
    accept: 'application/vnd.github+json',
    'x-github-api-version': '2022-11-28',
  }),
  // issues/create, issues/update and issues/add-labels: labels go by name, and a milestone goes by number.
  // Without push access these and the assignees are silently dropped, which the answer then shows.
  spell: ({ labels, milestone, ...rest }) => ({
    ...rest,
    labels: labels?.map(({ name }) => name),
    milestone: milestone && milestone.number,
  }),
  newestQuery: 'state=all&sort=created&direction=desc&per_page=30',
  // issues/remove-label
  labelStep: ({ name }) => encodeURIComponent(name),
  // issues/update: `state_reason` is ignored unless `state` changes with it.
  closing: (status) => ({
    state: 'closed',
    state_reason: status === 'cancelled' ? 'not_planned' : 'completed',
  }),
};

/** Checked against the Swagger description that Gitea 1.25 serves, and against the server itself. */
export const gitea: Dialect = {
  // A server caps this at its MAX_RESPONSE_ITEMS, which is 50 unless it was changed.
  pageSize: 'limit=100',
  // issueListIssues. Without `q` it reads the database, and not the search index.
  issueQuery: 'state=all&type=issues',
  headers: (token) => ({ authorization: `token ${token}`, accept: 'application/json' }),
  // CreateIssueOption and EditIssueOption: labels and milestones go by id, and milestone 0 is none.
  spell: ({ labels, milestone, ...rest }) => ({
    ...rest,
    labels: labels?.map(({ id }) => id),
    milestone: milestone === null ? 0 : milestone?.id,
  }),
  // Newest first is the default order.
  newestQuery: 'state=all&type=issues&limit=30',
  // issueRemoveLabel
  labelStep: ({ id }) => String(id),
  closing: () => ({ state: 'closed' }),
};

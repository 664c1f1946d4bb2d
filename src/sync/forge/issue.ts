import type { RemoteTicket } from '../../core/model/remotes';
import { utcSeconds } from '../../core/text/time';
import { FOOTER_FIELDS, markedId } from '../vocabulary';

// An item as an issue, and back. GitHub and Gitea spell issues alike.

type Item = Readonly<Record<string, unknown>>;

export interface Label {
  readonly id: number;
  readonly name: string;
}

export interface Issue {
  readonly number: number;
  readonly html_url: string;
  readonly title: string;
  readonly body?: string | null;
  readonly state: string;
  /** GitHub only. */
  readonly state_reason?: string | null;
  readonly labels?: readonly Label[] | null;
  readonly assignees?: readonly { readonly login: string }[] | null;
  readonly milestone?: { readonly title: string } | null;
  readonly updated_at: string;
  /** Only in newer Gitea, which refuses an edit that names an earlier one. */
  readonly content_version?: number;
  /** Absent from GitHub's issues, and null in Gitea's. */
  readonly pull_request?: unknown;
}

const OUR_LABEL = /^(?:worklog|P[0-3]|(?:level|kind|type|status):.*)$/i;
const MARKER_LINE = /^[ \t]*<!--\s*worklog:[0-9A-Z]{26}\s*-->[ \t]*\n?/m;
const FOOTER = new RegExp(
  `(?:^|\\n)worklog id \`[^\`\\n]+\`((?:\\s*\\nworklog (?:${FOOTER_FIELDS.join('|')}) \`.*\`)*)`,
  'g',
);

const textOf = (value: unknown): string =>
  Array.isArray(value) ? value.join(', ') : typeof value === 'string' ? value : value === true ? 'true' : '';

export function labelsFor(item: Item): string[] {
  const [level, kind, status] = [item.level, item.kind, item.status].map(textOf);
  const own = (Array.isArray(item.labels) ? item.labels : []).map(textOf);
  const names = [
    'worklog',
    level && `level:${level}`,
    kind && `kind:${kind}`,
    kind === 'bug' ? 'bug' : '',
    textOf(item.priority),
    status && status !== 'todo' && status !== 'done' ? `status:${status}` : '',
    ...own.filter((name) => !OUR_LABEL.test(name)),
  ];
  return [...new Set(names.flatMap((name) => name || []))];
}

/** An assignee who has an account is on the issue itself. One who has none, such as an agent, is in the footer. */
export function bodyFor(marker: string, item: Item, hasAccount: boolean): string {
  const lines = FOOTER_FIELDS.flatMap((name) => {
    const value = name === 'assignee' && hasAccount ? '' : textOf(item[name]).replace(/\s+/g, ' ');
    return value ? `worklog ${name} \`${value}\`` : [];
  });
  const footer = [`worklog id \`${textOf(item.id)}\``, ...lines].join('\n');
  return [marker, textOf(item.body).trimEnd(), footer].filter(Boolean).join('\n\n');
}

function readBody(whole: string): { body: string; footer: Map<string, string> } {
  const text = whole.replaceAll('\r\n', '\n').replace(MARKER_LINE, '');
  const match = [...text.matchAll(FOOTER)].at(-1);
  if (!match) return { body: text, footer: new Map() };
  const lines = [...(match[1] ?? '').matchAll(/^worklog (\w+) `(.*)`/gm)];
  // People also type below the footer.
  const parts = [text.slice(0, match.index).trimEnd(), text.slice(match.index + match[0].length).trim()];
  return {
    body: parts.filter(Boolean).join('\n\n'),
    footer: new Map(lines.map(([, name = '', value = '']) => [name, value])),
  };
}

function statusOf({ state, state_reason }: Issue, labels: readonly string[]): string {
  const has = (status: string): boolean => labels.includes(`status:${status}`);
  if (state !== 'closed') return ['blocked', 'in_progress'].find(has) ?? 'todo';
  return has('cancelled') || state_reason === 'not_planned' || state_reason === 'duplicate'
    ? 'cancelled'
    : 'done';
}

export function ticketOf(issue: Issue): RemoteTicket {
  const labels = (issue.labels ?? []).map(({ name }) => name).sort();
  const valueOf = (prefix: string): string | undefined =>
    labels.find((name) => name.startsWith(`${prefix}:`))?.slice(prefix.length + 1);
  const { body, footer } = readBody(issue.body ?? '');
  const kind = valueOf('kind') ?? (labels.includes('bug') ? 'bug' : undefined);
  return {
    key: String(issue.number),
    // Gitea gives times in its own zone, and every clone must spell a revision alike.
    rev: utcSeconds(Date.parse(issue.updated_at)),
    url: issue.html_url,
    id: markedId(issue.body ?? ''),
    // Anyone can open an issue on a public repository, but only its members can label one.
    unvouched: !labels.some((name) => name.toLowerCase() === 'worklog'),
    fields: {
      title: issue.title,
      body,
      status: statusOf(issue, labels),
      priority: labels.find((name) => /^P[0-3]$/i.test(name))?.toUpperCase(),
      type: valueOf('type'),
      level: valueOf('level'),
      kind,
      labels: labels.filter((name) => !OUR_LABEL.test(name) && !(name === 'bug' && kind === 'bug')),
      assignee: issue.assignees?.[0]?.login ?? footer.get('assignee') ?? null,
      milestone: issue.milestone?.title ?? null,
      parent: footer.get('parent') ?? null,
      depends_on: footer.get('depends_on')?.split(/[\s,]+/) ?? [],
    },
  };
}

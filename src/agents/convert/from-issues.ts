import { usage } from '../../core/model/errors';
import { parseTime } from '../../core/text/time';
import { isRecord } from '../../core/text/yaml/mapping';
import {
  detailsOf,
  mentionedDependencies,
  ONLY_TASKS,
  signed,
  spell,
  type Source,
  type SourceTask,
} from './source';

const COMMAND = 'gh issue list --json number,title,body,state,stateReason,labels,assignees,milestone,url';
const NOT_DETAILS = [
  ...['id', 'number', 'title', 'body', 'state', 'stateReason', 'closed', 'labels', 'milestone', 'comments'],
  ...['createdAt', 'updatedAt', 'blockedBy', 'parent', 'reactionGroups', 'isPinned'],
  // As the REST API spells them.
  ...['state_reason', 'created_at', 'updated_at'],
];

const listIn = (value: unknown): unknown[] =>
  Array.isArray(value) ? value : isRecord(value) ? listIn(value.nodes) : [];

/** A label, person or milestone, by the name that GitHub shows. */
const nameOf = (value: unknown): string =>
  spell(isRecord(value) ? (value.login ?? value.name ?? value.title ?? value) : value);

const keyOf = (issue: unknown): string[] =>
  isRecord(issue) && /^\d+$/.test(spell(issue.number)) ? [`#${spell(issue.number)}`] : [];

function portable(issue: Record<string, unknown>, index: number): SourceTask {
  const body = spell(issue.body);
  const isClosed = /^closed$/i.test(spell(issue.state)) || issue.closed === true;
  const isGivenUp = /^(?:not_planned|duplicate)$/i.test(spell(issue.stateReason ?? issue.state_reason));
  const [id] = keyOf(issue);
  const people = { author: nameOf(issue.author), assignees: listIn(issue.assignees).map(nameOf) };
  return {
    key: id ?? String(index),
    id,
    title: spell(issue.title),
    body,
    state: !isClosed ? 'ready' : isGivenUp ? 'dropped' : 'done',
    dependsOn: [
      ...listIn(issue.blockedBy).flatMap(keyOf),
      ...mentionedDependencies(body).filter((ref) => ref.startsWith('#')),
    ],
    parent: keyOf(issue.parent)[0],
    labels: listIn(issue.labels).map(nameOf),
    phase: nameOf(issue.milestone) || undefined,
    created: parseTime(spell(issue.createdAt ?? issue.created_at)),
    details: detailsOf({ ...issue, ...people }, NOT_DETAILS),
    comments: listIn(issue.comments)
      .filter(isRecord)
      .map((comment) => signed(spell(comment.body), nameOf(comment.author), spell(comment.createdAt))),
  };
}

export function fromIssues(path: string, text: string): Source {
  let issues: unknown;
  try {
    issues = JSON.parse(text);
  } catch (error) {
    throw usage(`${path} is not valid JSON: ${(error as Error).message}`, { file: path });
  }
  const isIssue = (issue: unknown): issue is Record<string, unknown> =>
    isRecord(issue) && typeof issue.title === 'string';
  if (!Array.isArray(issues) || !issues.every(isIssue))
    throw usage(`${path} is not a list of issues with titles. Make one with: ${COMMAND}`, { file: path });
  const missing = ['body', 'state'].filter((name) => issues.some((issue) => !(name in issue)));
  return {
    ...ONLY_TASKS,
    path,
    kind: 'github-issues',
    tasks: issues.toSorted((a, b) => Number(a.number) - Number(b.number) || 0).map(portable),
    notes: missing.length > 0 ? [`The list has no ${missing.join(' or ')}. This has both: ${COMMAND}`] : [],
  };
}

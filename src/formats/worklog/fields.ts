import type { Status } from '../../core/model/board';
import type { FieldSpec } from '../../core/model/syntax';
import { isAbsent, isStrings } from './log/event';
import { LEVELS } from './log/fold';
import { isRecord } from '../../core/text/yaml/mapping';

export const STATUSES: readonly Status[] = [
  { name: 'todo', state: 'ready' },
  { name: 'in_progress', state: 'active' },
  { name: 'blocked', state: 'waiting' },
  { name: 'done', state: 'done' },
  { name: 'cancelled', state: 'dropped' },
];
export const STATUS_NAMES = STATUSES.map(({ name }) => name);
export const PRIORITIES = ['P0', 'P1', 'P2', 'P3'];
export const MAX_TITLE_LENGTH = 120;
export const MAX_BODY_BYTES = 2048;

export const REQUIRED_FIELDS = new Set(['title', 'status', 'priority', 'level', 'kind']);

const GRADES = ['low', 'medium', 'high'];

const text = (name: string, description: string): FieldSpec => ({
  name,
  type: 'text',
  settable: true,
  required: REQUIRED_FIELDS.has(name) || undefined,
  description,
});
const choice = (name: string, values: readonly string[], description: string): FieldSpec => ({
  ...text(name, description),
  type: 'choice',
  values,
});

export const FIELD_SPECS: readonly FieldSpec[] = [
  {
    name: 'status',
    type: 'status',
    settable: false,
    description: 'It alone decides whether the item is closed.',
  },
  choice('priority', PRIORITIES, 'P0 is the most urgent.'),
  choice('level', LEVELS, "The item's size, and its place in the hierarchy."),
  choice(
    'kind',
    ['feature', 'bug', 'ops', 'triage'],
    'What sort of work it is; `triage` means not yet sorted.',
  ),
  text('parent', 'The id of the item above this one.'),
  text('assignee', 'Who works on it. With `in_progress`, this is a claim.'),
  { name: 'labels', type: 'words', settable: true, description: 'Merged one by one across branches.' },
  { name: 'depends_on', type: 'ids', settable: true, description: 'Items that must be closed first.' },
  text('milestone', 'The release that it belongs to.'),
  text('plan', 'The path of the plan that produced it.'),
  choice('unplanned', ['true', 'false'], 'Whether it was discovered during other work.'),
  text('discovered_during', 'The id of the item that it interrupted.'),
  text('resolution', 'How it was closed.'),
  choice('estimate', ['XS', 'S', 'M', 'L', 'XL'], 'How much work it is.'),
  text('owner', 'Who answers for it.'),
  choice('risk', GRADES, 'How likely it is to go wrong.'),
  text('acceptance_criteria', 'What must hold for it to be done.'),
  text('value', 'What it is worth.'),
  choice('confidence', GRADES, 'How sure the estimate is.'),
  { name: 'due_date', type: 'date', settable: true, description: 'When it is due, as YYYY-MM-DD.' },
  choice('severity', ['sev1', 'sev2', 'sev3', 'sev4'], 'How bad a bug is; sev1 is the worst.'),
  { name: 'external', type: 'text', settable: false, description: 'The ticket that mirrors it.' },
];

/** The fields that `work_item_fields` in config.yml switches, and whether each is on by default. */
export const OPTIONAL_FIELDS: ReadonlyMap<string, boolean> = new Map([
  ...['estimate', 'owner', 'risk', 'acceptance_criteria'].map((name) => [name, true] as const),
  ...['value', 'confidence', 'due_date', 'severity'].map((name) => [name, false] as const),
]);

/** The values that a field allows, where they are fixed. */
export const ALLOWED_VALUES: ReadonlyMap<string, readonly string[]> = new Map([
  ['status', STATUS_NAMES],
  ['type', [...LEVELS, 'bug']],
  ...FIELD_SPECS.flatMap(({ name, values }) =>
    values && name !== 'unplanned' ? [[name, values] as const] : [],
  ),
]);

type JsonType = 'string' | 'array' | 'boolean' | 'object';

/** The type of each field that has one. Other tools store more than text in `value` and `acceptance_criteria`. */
export const FIELD_TYPES: ReadonlyMap<string, JsonType> = new Map<string, JsonType>([
  ...['title', 'body', 'type', ...FIELD_SPECS.map(({ name }) => name)]
    .filter((name) => name !== 'value' && name !== 'acceptance_criteria')
    .map((name) => [name, 'string'] as const),
  ['labels', 'array'],
  ['depends_on', 'array'],
  ['unplanned', 'boolean'],
  ['external', 'object'],
]);

/** Why a field may not hold a value, if it may not. Null clears any field. */
export function valueProblem(name: string, value: unknown): string | undefined {
  const type = FIELD_TYPES.get(name);
  if (type === undefined || isAbsent(value)) return undefined;
  const allowed = ALLOWED_VALUES.get(name);
  if (allowed) return allowed.includes(value as string) ? undefined : `must be one of ${allowed.join(', ')}`;
  if (type === 'array') return isStrings(value) ? undefined : 'must be an array of strings';
  if (type === 'object') return isRecord(value) ? undefined : 'must be an object';
  return typeof value === type ? undefined : `must be a ${type}`;
}

export const isTooLongATitle = (title: string): boolean =>
  title.length > MAX_TITLE_LENGTH && [...title].length > MAX_TITLE_LENGTH;

/** Why the format's own checks would reject an epic, if they would. */
export function epicProblem({
  level,
  kind,
  milestone,
}: Readonly<Record<string, unknown>>): string | undefined {
  if (level !== 'epic') return undefined;
  if (kind === 'bug' || kind === 'triage') return `An epic's kind must be feature or ops, not ${kind}`;
  return milestone ? 'An epic cannot have a milestone; give it to the items within' : undefined;
}

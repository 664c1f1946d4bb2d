import { usage } from '../../core/model/errors';
import type { FieldSpec } from '../../core/model/syntax';
import { collapseSpace, nearest, requireOneLine, splitWords } from '../../core/text/words';

interface Field extends FieldSpec {
  /** Beyond `values`: what a value must look like, and how to say so. */
  readonly shape?: readonly [pattern: RegExp, expected: string];
}

const text = (name: string, description: string, shape?: Field['shape']): Field => ({
  name,
  description,
  type: 'text',
  settable: true,
  shape,
});
const choice = (name: string, description: string, values: string[]): Field => ({
  name,
  description,
  type: 'choice',
  settable: true,
  values,
});
const kept = (
  name: string,
  description: string,
  type: Field['type'] = 'text',
  shape?: Field['shape'],
): Field => ({
  name,
  description,
  type,
  settable: false,
  shape,
});

const REQUIRED = ['do', 'done-when', 'effort', 'exec', 'every'];

/** In the order in which they are written. */
export const FIELDS: readonly Field[] = [
  kept('duplicate-of', 'The task that this one was merged into.', 'ids'),
  kept('reason', 'Why a forbidden task must never run.'),
  kept('created', 'The day on which the task was created.', 'date'),
  { ...text('deps', 'Tasks that must be done first, or `-`.'), type: 'ids' as const },
  kept('every', 'How often a chore is due: a count of days, weeks or months, such as `7d`.', 'text', [
    /^0*[1-9]\d{0,4}[dwm]$/,
    'a count of days, weeks or months, such as 7d, 2w or 1m',
  ]),
  kept('last-done', 'The day on which a chore was last done.', 'date', [
    /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])$/,
    'a date such as 2026-03-01',
  ]),
  choice('exec', 'Who carries the task out.', ['agent', 'manual', 'opencode']),
  choice('model', 'The model tier that runs the task; `-` for a manual one.', [
    'haiku',
    'sonnet',
    'opus',
    'fable',
  ]),
  choice('effort', 'The size of the task.', ['S', 'M', 'L']),
  choice('reasoning', 'The reasoning effort of the agent that runs the task.', [
    'low',
    'medium',
    'high',
    'xhigh',
    'max',
  ]),
  choice('priority', 'Ready tasks are offered p0 first. No line means p1.', ['p0', 'p1', 'p2']),
  {
    ...text('path', 'The folder to work in, relative to the root, or `-` for the root.', [
      /^(?!\.?\/|[A-Za-z]:|(?:.*\/)?\.\.(?:\/|$))[^\s\\]+$/,
      'a relative path with no spaces, "./" or ".."',
    ]),
    jsonKey: 'work_path',
  },
  { ...text('area', 'Tags that group related tasks.'), type: 'words' as const },
  text('blocker', 'Something outside the board that the task waits for.'),
  text('waits-on', 'Who or what can lift the blocker.', [
    /^(?:user|(?:repo|session|upstream|event):\S.*)$/,
    'user, repo:<path>, session:<name>, upstream:<vendor> or event:<what>',
  ]),
  kept('created-by', 'The model that wrote the task.'),
  kept('from', 'The project and day from which the task was drafted.'),
  text('source', 'Who asked for the task.', [/^(?:user|agent|peer:\S+)$/, 'user, agent or peer:<name>']),
  text('verified', "How the source's claim was checked, or `no`."),
  text('do', 'The instruction, in one sentence.'),
  text('done-when', 'What can be observed once the task is finished.'),
  text('default', 'What happens if nobody decides.'),
  text('undo-cost', 'What it would cost to reverse the default.'),
  text(
    'verify',
    'A shell command that must succeed before the task is done. It runs only with your consent.',
  ),
  text('why', 'The reason for the task, in one line.'),
  kept('fork', 'Candidate approaches, as an indented list.'),
  kept('lease', 'Who holds the task, and until when in epoch milliseconds.'),
  kept('completed', 'The day on which the task was finished.', 'date'),
  kept('evidence', 'What showed that the task was finished.'),
].map((field) => (REQUIRED.includes(field.name) ? { ...field, required: true } : field));

export const FIELD_NAMES = FIELDS.map(({ name }) => name);
const FIELD_BY_NAME = new Map(FIELDS.map((field) => [field.name, field]));

export const isKnownField = (name: string): boolean => FIELD_BY_NAME.has(name);
export const isVendorField = (name: string): boolean => /^x-[a-z-]*$/.test(name);
export const allowedValues = (name: string): readonly string[] => FIELD_BY_NAME.get(name)?.values ?? [];

/** A pattern for the start of a line that needs no check: a field that takes any text, or one of its choices. */
export const SOUND_FIELD_LINE = FIELDS.filter(({ shape }) => !shape)
  .map(({ name, values }) => (values ? `${name}: (?:${values.join('|')})\\r?\\n` : `${name}:`))
  .join('|');

/** What a value should have been, if it is not one that its field allows. */
export function expectedInstead(name: string, value: string): string | undefined {
  const field = FIELD_BY_NAME.get(name);
  if (!field || value === '-' || value === '') return undefined;
  const { values, shape } = field;
  if (values) return values.includes(value) ? undefined : `one of ${values.join(', ')}`;
  return shape && !shape[0].test(value) ? shape[1] : undefined;
}

/** New values by field name. `undefined` removes the line. */
export type FieldUpdates = Readonly<Record<string, string | undefined>>;

function storedValue(name: string, typed: string): string | undefined {
  if (typed.trim() === '' || typed.trim() === '-') {
    if (REQUIRED.includes(name)) throw usage(`"${name}" cannot be cleared.`);
    return name === 'model' ? '-' : undefined;
  }
  if (name === 'area') return splitWords(requireOneLine(name, typed)).join(' ');
  const value = requireOneLine(`value of "${name}"`, name === 'why' ? collapseSpace(typed) : typed);
  const expected = expectedInstead(name, value);
  if (expected) throw usage(`"${value}" is not a valid ${name}: expected ${expected}.`);
  return name === 'priority' && value === 'p1' ? undefined : value;
}

/** Checks what a user typed. `alsoAllowed` names fields that are written once, when a task is made. */
export function checkedUpdates(
  values: Readonly<Record<string, string>>,
  alsoAllowed: readonly string[] = [],
): FieldUpdates {
  return Object.fromEntries(
    Object.entries(values).map(([typedName, typed]) => {
      const name = typedName === 'labels' ? 'area' : typedName;
      const field = FIELD_BY_NAME.get(name);
      if (field?.type === 'ids' || (field && !field.settable && !alsoAllowed.includes(name))) {
        throw usage(
          `"${name}" cannot be set this way; it has a command of its own or is kept by Plainboard.`,
        );
      }
      if (!field && !isVendorField(name)) {
        const [guess] = nearest(name, FIELD_NAMES);
        throw usage(
          `"${name}" is not a manifest field. ${guess ? `Did you mean ${guess}?` : 'Your own fields start with "x-".'}`,
        );
      }
      return [name, storedValue(name, typed)];
    }),
  );
}

/** Refuses updates that leave a task's fields at odds. What was at odds before, and is not touched, may stay. */
export function refuseMismatches(
  title: string,
  updates: FieldUpdates,
  before: (name: string) => string | undefined,
  isTitleNew: boolean,
): void {
  const value = (name: string): string | undefined => (name in updates ? updates[name] : before(name));
  const touches = (...names: string[]): boolean => names.some((name) => name in updates);
  if (touches('reasoning', 'exec') && value('reasoning') && (value('exec') ?? 'agent') !== 'agent') {
    throw usage('"reasoning" is valid only with "exec: agent".');
  }
  if (touches('model', 'exec') && value('exec') === 'manual' && (value('model') ?? '-') !== '-') {
    throw usage('A manual task has no model.');
  }
  if (touches('source', 'verified') && value('source')?.startsWith('peer:') && !value('verified')) {
    throw usage('A task from a peer needs "verified": how the claim was checked, or "no".');
  }
  const isDecision = title.startsWith('Owner: decide') && (isTitleNew || touches('default', 'undo-cost'));
  if (isDecision && !(value('default') && value('undo-cost'))) {
    throw usage('A task whose title starts "Owner: decide" needs "default" and "undo-cost".');
  }
}

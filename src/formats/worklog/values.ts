import { shortestPath, spellPath } from '../../core/graph/cycles';
import type { FieldValues } from '../../core/model/board';
import { conflict, usage } from '../../core/model/errors';
import { parseTime, utcSeconds } from '../../core/text/time';
import { nearest, requireOneLine } from '../../core/text/words';
import { findTask } from '../../operations/lookup';
import type { WorkBoard } from './board';
import {
  ALLOWED_VALUES,
  epicProblem,
  FIELD_SPECS,
  isTooLongATitle,
  MAX_BODY_BYTES,
  MAX_TITLE_LENGTH,
  OPTIONAL_FIELDS,
  REQUIRED_FIELDS,
} from './fields';
import { canonicalJson, type Fields } from './log/event';
import { taxonomyOf } from './log/fold';
import type { WorkTask } from './task';

// What users type, turned into what the log stores.

const SETTABLE = [
  'title',
  'body',
  'type',
  ...FIELD_SPECS.filter(({ settable }) => settable).map(({ name }) => name),
];

export const byteLength = (text: string): number =>
  /[\x80-\uffff]/.test(text) ? new TextEncoder().encode(text).length : text.length;

/** As much of a text as an event's body can hold, followed by `pointer`, which says where the rest is. */
export function excerpt(body: string, pointer: string): string {
  let [kept, room] = ['', MAX_BODY_BYTES - canonicalJson(pointer).length];
  for (const character of body) {
    if ((room -= canonicalJson(character).length - 2) < 0) break;
    kept += character;
  }
  return kept + pointer;
}

export const splitList = (typed: string): string[] => [
  ...new Set(typed.split(',').flatMap((member) => member.trim() || [])),
];

export const checkedLabels = (labels: readonly string[]): string[] => [
  ...new Set(labels.map((label) => requireOneLine('label', label))),
];

export function checkedChoice(name: string, typed: string, allowed = ALLOWED_VALUES.get(name) ?? []): string {
  const value = allowed.find((candidate) => candidate.toLowerCase() === typed.trim().toLowerCase());
  if (value !== undefined) return value;
  throw usage(`"${typed}" is not a valid ${name}. Choose from: ${allowed.join(', ')}.`, { allowed });
}

function checkedValue(board: WorkBoard, name: string, typed: string): unknown {
  if (typed.trim() === '' && !REQUIRED_FIELDS.has(name)) return name === 'labels' ? [] : null;
  if (OPTIONAL_FIELDS.has(name) && board.config().disabledFields.has(name))
    throw usage(`The field ${name} is off. Turn it on under work_item_fields in .work/config.yml.`);
  if (ALLOWED_VALUES.has(name)) return checkedChoice(name, typed);
  if (name === 'unplanned') return checkedChoice(name, typed, ['true', 'false']) === 'true';
  if (name === 'labels') return checkedLabels(splitList(typed));
  if (name === 'parent' || name === 'discovered_during') return findTask(board, typed.trim()).id;
  if (name === 'body' && byteLength(typed) > MAX_BODY_BYTES)
    throw usage(
      `A body may take ${MAX_BODY_BYTES} bytes, not ${byteLength(typed)}. Put long text in a plan.`,
    );
  if (name === 'body' || name === 'acceptance_criteria' || name === 'resolution') return typed;
  const line = requireOneLine(name, typed);
  if (name === 'title' && isTooLongATitle(line))
    throw usage(`A title may have ${MAX_TITLE_LENGTH} characters. Put the rest in the body.`);
  if (name === 'due_date' && utcSeconds(parseTime(line) ?? 0).slice(0, 10) !== line)
    throw usage(`"${line}" is not a date such as 2026-09-30.`);
  return line;
}

/** Stored values by field. An empty one becomes null, and a `type` becomes a level and a kind. */
export function checkedValues(board: WorkBoard, typed: FieldValues): Record<string, unknown> {
  const entries = Object.entries(typed).map(([name, text]): [string, unknown] => {
    if (SETTABLE.includes(name) && name !== 'depends_on') return [name, checkedValue(board, name, text)];
    const [guess] = nearest(name, SETTABLE);
    throw usage(`A worklog item has no settable field "${name}".${guess ? ` Did you mean ${guess}?` : ''}`);
  });
  const { type, ...values } = Object.fromEntries(entries);
  return { ...taxonomyOf(type), ...values };
}

/** Refuses changes that are each valid, but not together with the item's other fields. */
export function checkTogether(board: WorkBoard, id: string, before: Fields, changed: Fields): void {
  const after = { ...before, ...changed };
  const touches = (...names: string[]): boolean => names.some((name) => name in changed);
  const problem = touches('level', 'kind', 'milestone') && epicProblem(after);
  if (problem) throw usage(`${problem}.`);
  if (touches('unplanned', 'discovered_during') && after.unplanned === true && !after.discovered_during)
    throw usage('Unplanned work must name the item that it interrupted, in discovered_during.');
  const parent = typeof changed.parent === 'string' && board.find(changed.parent);
  if (!parent) return;
  const parentOf = (task: WorkTask): WorkTask[] => (task.above ? [task.above] : []);
  const path = parent.id === id ? [parent] : shortestPath(parent, (task) => task.id === id, parentOf);
  const cycle = path && [id, ...path.map((task) => task.id)];
  if (cycle) throw conflict(`That would close a cycle of parents: ${spellPath(cycle)}`, { cycle });
}

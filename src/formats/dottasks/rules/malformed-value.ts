import { dirname, join } from 'node:path';
import { editFix, type Finding, type Fix } from '../../../core/model/finding';
import { replace } from '../../../core/text/edits';
import { parseTime, utcSeconds } from '../../../core/text/time';
import { slugOf } from '../../../core/text/words';
import { quotedScalar } from '../../../core/text/yaml/frontmatter';
import type { DotBoard } from '../board';
import { TIMESTAMP_FIELDS } from '../fields';
import { ID_PATTERN } from '../layout';
import { fieldSpan } from '../task-file';
import type { DotTask } from '../task';
import { freeId, stemOf } from '../tree';
import { atField, changeId } from './splices';

const TIMESTAMP = /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\dZ$/;
const MALFORMED = { severity: 'error', kind: 'malformed' } as const;

const mayBeMalformed = ({ fields: { id, created, updated, claimed_by, claimed_at } }: DotTask): boolean =>
  !ID_PATTERN.test(id) ||
  !TIMESTAMP.test(created) ||
  !TIMESTAMP.test(updated) ||
  (claimed_by ?? claimed_at) !== null;

/** Values that break the format's rules but leave the task readable, so it is still shown. */
export function* malformedValues(board: DotBoard, tasks: readonly DotTask[]): Generator<Finding> {
  for (const task of tasks.filter(mayBeMalformed)) {
    const { fields } = task;
    if (!ID_PATTERN.test(task.id)) {
      const message = `"${task.id}" is not a valid id: use lowercase letters, digits and hyphens`;
      yield { ...MALFORMED, ...atField(task, 'id'), message, choices: () => [validId(board, task)] };
    }
    for (const name of TIMESTAMP_FIELDS) {
      const value = fields[name];
      if (value === null || TIMESTAMP.test(value)) continue;
      const message = `"${name}" must be a UTC time such as 2026-08-21T09:14:00Z`;
      yield { ...MALFORMED, ...atField(task, name), message, choices: () => inUtc(task, name, value) };
    }
    const held = (['claimed_by', 'claimed_at'] as const).filter((name) => fields[name] !== null);
    const [first] = held;
    if (first === undefined) continue;
    const clear = (): Fix[] => [
      editFix(
        'Clear the claim',
        task.file,
        ...held.map((name) => replace(fieldSpan(task.source, name), 'null')),
      ),
    ];
    if (held.length === 1) {
      yield {
        ...MALFORMED,
        ...atField(task, first),
        message: '"claimed_by" and "claimed_at" must be set together',
        choices: clear,
      };
    } else if (task.status !== board.tree.config.roles.claimed) {
      const message = `${task.id} is ${task.status}, but still records a claim`;
      yield { severity: 'warning', kind: 'leftover-claim', ...atField(task, first), message, choices: clear };
    }
  }
}

function validId(board: DotBoard, task: DotTask): Fix {
  const slug = slugOf(task.id) || slugOf(stemOf(task.file)) || 'task';
  const id = slug === stemOf(task.file) && !board.resolve(slug) ? slug : freeId(board.tree, slug);
  const changes = changeId(task, id, join(dirname(task.file), `${id}.md`), board.dependants(task));
  return { title: `Change the id to "${id}"`, changes };
}

function inUtc(task: DotTask, name: string, value: string): Fix[] {
  // Without a zone, or in another order, the text could mean several instants.
  const time = /^\d{4}-\d\d-\d\d(?:[T ].*(?:Z|[+-]\d\d:?\d\d))?$/.test(value) ? parseTime(value) : undefined;
  if (time === undefined) return [];
  return [
    editFix(
      `Change to ${utcSeconds(time)}`,
      task.file,
      replace(fieldSpan(task.source, name), quotedScalar(utcSeconds(time))),
    ),
  ];
}

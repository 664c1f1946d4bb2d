import type { Finding, Fix, Severity } from '../../../core/model/finding';
import { nearest, shorten } from '../../../core/text/words';
import type { WorkBoard } from '../board';
import {
  ALLOWED_VALUES,
  epicProblem,
  isTooLongATitle,
  MAX_TITLE_LENGTH,
  REQUIRED_FIELDS,
  valueProblem,
} from '../fields';
import { isAbsent, OPERATIONS, sameJson, spell, textIn, type LogEvent } from '../log/event';
import { assignmentsOf, isClosed } from '../log/fold';
import type { Entry } from '../log/log-file';
import { isUlid } from '../log/ulid';
import { spanIn } from '../syntax';
import { appended } from './references';

interface Violation {
  readonly severity: Severity;
  readonly message: string;
  /** The key at fault, in the envelope or in `set`. */
  readonly key: string;
  readonly inSet?: boolean;
}

const TIMESTAMP = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)$/;

function envelopeViolations({ ev, op, item, ts, actor, set, through }: LogEvent, found: Violation[]): void {
  const report = (severity: Severity, key: string, message: string): void =>
    void found.push({ severity, key, message });
  if (typeof actor !== 'string') report('error', 'actor', 'Every event needs an "actor"');
  if (typeof ts !== 'string') report('error', 'ts', 'Every event needs a "ts"');
  else if (!TIMESTAMP.test(ts)) report('warning', 'ts', '"ts" should be a time such as 2026-09-01T09:00:00Z');
  if (!isUlid(ev)) report('warning', 'ev', '"ev" is not a ULID, so this event may sort out of order');
  if (op !== 'compact' && !isUlid(item)) report('warning', 'item', '"item" is not a whole ULID');
  if (!OPERATIONS.includes(op))
    report('warning', 'op', `"${shorten(op)}" is not an operation; it is applied as an update`);
  if (op === 'compact' && isAbsent(through)) report('warning', 'op', 'A "compact" line needs "through"');
  if (op === 'create' && isAbsent(set?.title)) report('warning', 'op', 'A "create" needs a title');
  if (op === 'close' && !isClosed(set?.status))
    report('warning', 'op', 'A "close" should set done or cancelled');
  if (op === 'link' && isAbsent(set?.external)) report('warning', 'op', 'A "link" needs "external"');
  if (op === 'conflict' && !textIn(set?.field)) report('warning', 'op', 'A "conflict" must name its "field"');
}

function valueViolations(event: LogEvent, found: Violation[]): void {
  const { op, set } = event;
  if (!set || op === 'conflict') return;
  const report = (severity: Severity, key: string, message: string): void =>
    void found.push({ severity, key, message, inSet: true });
  for (const key in set) {
    const value = set[key];
    const problem = valueProblem(key, value);
    if (problem) report('error', key, `The ${key} ${problem}, not ${shorten(JSON.stringify(value))}`);
    else if (value === null && REQUIRED_FIELDS.has(key))
      report('warning', key, `The ${key} should not be null`);
  }
  if (typeof set.title === 'string' && isTooLongATitle(set.title))
    report('warning', 'title', `The title is longer than ${MAX_TITLE_LENGTH} characters`);
  if (op !== 'create' && op !== 'snapshot') return;
  const problem = epicProblem(assignmentsOf(event));
  if (problem) report('warning', set.milestone ? 'milestone' : 'kind', problem);
  if (set.unplanned === true && !set.discovered_during)
    report('warning', 'unplanned', 'Unplanned work must name what it interrupted, in discovered_during');
}

/** Marks a line in which it finds nothing, so that an edit of its item does not check it again. */
function violationsIn(entry: Entry): Violation[] {
  const found: Violation[] = [];
  envelopeViolations(entry.event, found);
  valueViolations(entry.event, found);
  entry.isSound = found.length === 0;
  return found;
}

function findingFor(board: WorkBoard, entry: Entry, { severity, message, key, inSet }: Violation): Finding {
  const { event, file } = entry;
  const task = event.op === 'compact' ? undefined : board.find(event.item);
  const value = event.set?.[key];
  // The log is never rewritten, so a value that a later event replaced must not fail the check for ever.
  const isReplaced = inSet && key !== 'type' && task?.item.fields[key] !== value;
  const allowed = inSet && !isReplaced && key !== 'type' ? ALLOWED_VALUES.get(key) : undefined;
  const choices = (): Fix[] =>
    [...new Set([...nearest(spell(value), allowed ?? []), ...(allowed ?? [])])].flatMap((right) =>
      task && right !== value
        ? { title: `Set the ${key} to ${right}`, changes: appended(board, task, { set: { [key]: right } }) }
        : [],
    );
  return {
    severity: isReplaced ? 'hint' : severity,
    kind: inSet && key === 'status' ? 'unknown-status' : 'schema-violation',
    message: isReplaced ? `${message}; a later event replaces it` : message,
    file,
    span: spanIn(board.log, entry, ...(inSet ? ['set', key] : [key])),
    task: task?.id,
    subject: key,
    choices: allowed && choices,
  };
}

const isFaulty = (entry: Entry): boolean => !entry.isSound && violationsIn(entry).length > 0;

export function schemaViolations(board: WorkBoard): Finding[] {
  const { items, grouped } = board.log;
  return [
    ...items.where('faulty', ({ entries }) => entries.some(isFaulty)).flatMap(({ entries }) => entries),
    ...grouped.compactions,
    ...grouped.repeats.map(({ entry }) => entry),
  ]
    .filter(isFaulty)
    .flatMap((entry) => violationsIn(entry).map((violation) => findingFor(board, entry, violation)));
}

/** A merge repeats lines, which is harmless. Different events under one id are not. */
export function* clashingIds({ log }: WorkBoard): Generator<Finding> {
  for (const { entry, first } of log.grouped.repeats) {
    if (sameJson(entry.event, first.event)) continue;
    yield {
      severity: 'warning',
      kind: 'duplicate-event',
      message: `This event is ignored: a different one has its id, on line ${log.placeOf(first).line} of ${first.file === log.todo.path ? 'todo' : 'done'}.jsonl`,
      file: entry.file,
      span: spanIn(log, entry, 'ev'),
      task: textIn(entry.event.item),
    };
  }
}

import { cycleFindings } from '../../../core/graph/cycle-findings';
import { cycleClosedBy } from '../../../core/graph/cycles';
import type { Change } from '../../../core/model/change';
import type { Finding, Fix } from '../../../core/model/finding';
import type { WorkBoard } from '../board';
import { stringsIn, textIn, type Payload } from '../log/event';
import type { Item } from '../log/log';
import { placeOfReference, placeOfTask } from '../syntax';
import { isOpen, type WorkTask } from '../task';

/** A fix to an item is one more event: the log is not rewritten. */
export function appended(board: WorkBoard, { id }: WorkTask, payload: Payload, op = 'update'): Change[] {
  const writer = board.writer();
  writer.add(id, op, payload);
  return writer.changes;
}

const dropDependency = (ref: string): Payload => ({ set: {}, del: { depends_on: [ref] } });
const NO_PARENT: Payload = { set: { parent: null } };

/** The items that a shortened id could mean. A prefix counts on the command line, but never in the log. */
const completions = (board: WorkBoard, task: WorkTask, ref: string): WorkTask[] =>
  board.tasks.filter((other) => other !== task && other.id.startsWith(ref)).slice(0, 3);

export function* missingTargets(board: WorkBoard): Generator<Finding> {
  const isMissing = (ref: string | undefined): boolean => ref !== undefined && !board.log.items.has(ref);
  const dangles = ({ fields }: Item): boolean =>
    isMissing(textIn(fields.parent)) || stringsIn(fields.depends_on).some(isMissing);
  for (const task of board.tasksWhere('dangling', dangles)) {
    const fix = (title: string, payload: Payload): Fix => ({
      title,
      changes: appended(board, task, payload),
    });
    for (const { ref, reason } of task.dependencies) {
      if (reason !== 'missing' || !isOpen(task)) continue;
      const { file, span } = placeOfReference(board.log, task, 'dependency', ref);
      yield {
        severity: 'warning',
        kind: 'dependency-missing',
        message: `"${task.title}" depends on ${ref}, which is not in the log`,
        file,
        span,
        task: task.id,
        subject: ref,
        choices: () => [
          ...completions(board, task, ref)
            .filter((target) => !cycleClosedBy(task.id, target))
            .map(({ id, title }) =>
              fix(`Depend on "${title}"`, { ...dropDependency(ref), add: { depends_on: [id] } }),
            ),
          fix(`Remove the dependency on ${ref}`, dropDependency(ref)),
        ],
      };
    }
    const { parent } = task;
    if (parent === undefined || task.above) continue;
    yield {
      severity: 'warning',
      kind: 'parent-missing',
      message: `The parent of "${task.title}", ${parent}, is not in the log`,
      ...placeOfReference(board.log, task, 'parent', parent),
      task: task.id,
      subject: parent,
      choices: () => [
        ...completions(board, task, parent).map(({ id, title }) =>
          fix(`Put it under "${title}"`, { set: { parent: id } }),
        ),
        fix('Clear the parent', NO_PARENT),
      ],
    };
  }
}

export function cycles(board: WorkBoard): Finding[] {
  const { log } = board;
  // Most references lead to older ids. A cycle needs one that does not, so the search starts from those.
  const dependOnNewer = board.tasksWhere('depending on newer', ({ id, fields }) =>
    stringsIn(fields.depends_on).some((ref) => ref >= id),
  );
  const underNewer = board.tasksWhere('under newer', ({ id, fields }) => (textIn(fields.parent) ?? '') >= id);
  return [
    ...cycleFindings<WorkTask>(dependOnNewer, {
      locate: (from, to) => placeOfReference(log, from, 'dependency', to.id),
      drop: (from, to) => appended(board, from, dropDependency(to.id)),
    }),
    ...cycleFindings<WorkTask>(underNewer, {
      label: 'Parent',
      successors: ({ above }) => (above ? [above] : []),
      locate: (from, to) => placeOfReference(log, from, 'parent', to.id),
      drop: (from) => appended(board, from, NO_PARENT),
    }),
  ];
}

export function* orphans(board: WorkBoard): Generator<Finding> {
  for (const task of board.tasksWhere('orphan', ({ orphan }) => orphan)) {
    yield {
      severity: 'warning',
      kind: 'orphan',
      message: `No event creates ${task.id}; its "create" may be on a branch that is yet to be merged`,
      ...placeOfTask(board.log, task),
      task: task.id,
    };
  }
}

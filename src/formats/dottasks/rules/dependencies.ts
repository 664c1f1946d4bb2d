import { cycleFindings } from '../../../core/graph/cycle-findings';
import { likelyTargets } from '../../../core/graph/likely-targets';
import { editFix, type Finding, type Fix } from '../../../core/model/finding';
import type { Dependency } from '../../../core/model/task';
import { replace } from '../../../core/text/edits';
import { wordScalar } from '../../../core/text/yaml/frontmatter';
import type { DotBoard } from '../board';
import { parseReference } from '../references';
import { dependencySpan } from '../task-file';
import { stemOf, type DotTask } from '../tree';
import { dropReference, referenceSpan } from './splices';

function describe(
  board: DotBoard,
  { ref, reason }: Dependency,
): Pick<Finding, 'severity' | 'kind' | 'message'> {
  if (!parseReference(ref)) {
    return {
      severity: 'error',
      kind: 'malformed-ref',
      message: `"${ref}" is not a reference: write an id, or a relative path, a colon and an id`,
    };
  }
  const warning = (message: string): ReturnType<typeof describe> => ({
    severity: 'warning',
    kind: `dependency-${reason}`,
    message,
  });
  if (reason === 'archived') return warning(`${ref} is archived, so it can never be satisfied`);
  if (reason === 'unresolved-project')
    return warning(`The path in "${ref}" leads to no readable .tasks tree`);
  const isBroken = board.tree.live.malformed.some(
    ({ path }) => path.endsWith(`${ref}.md`) && stemOf(path) === ref,
  );
  return warning(isBroken ? `The file of ${ref} cannot be read as a task` : `There is no task "${ref}"`);
}

/** References that no amount of work would satisfy. */
export function* unmetForEver(board: DotBoard): Generator<Finding> {
  for (const task of board.tasks) {
    for (const [index, dependency] of task.dependencies.entries()) {
      const { ref, reason } = dependency;
      if (reason === null || reason === 'not-done') continue;
      const choices = (): Fix[] => [
        ...(reason === 'missing' ? likelyTargets(board, task, ref) : []).map(({ id }) =>
          editFix(`Change to ${id}`, task.file, replace(dependencySpan(task.source, index), wordScalar(id))),
        ),
        { title: `Remove the dependency on ${ref}`, changes: dropReference(task, ref) },
      ];
      yield {
        ...describe(board, dependency),
        file: task.file,
        span: referenceSpan(task, index),
        task: task.id,
        subject: ref,
        choices,
      };
    }
  }
}

export function cycles(board: DotBoard): Finding[] {
  return cycleFindings<DotTask>(board.tasks, {
    locate: (from, to) => ({
      file: from.file,
      span: referenceSpan(from, from.fields.depends_on.indexOf(to.id)),
    }),
    drop: (from, to) => dropReference(from, to.id),
  });
}

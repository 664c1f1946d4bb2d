import { cycleFindings } from '../../../core/graph/cycle-findings';
import { cyclicGroups, localTargets } from '../../../core/graph/cycles';
import { likelyTargets } from '../../../core/graph/likely-targets';
import { editFix, type Finding, type Fix } from '../../../core/model/finding';
import { lazy } from '../../../core/model/lazy';
import type { Dependency, Task } from '../../../core/model/task';
import { replace } from '../../../core/text/edits';
import { wordScalar } from '../../../core/text/yaml/frontmatter';
import type { DotBoard } from '../board';
import { parseReference } from '../references';
import { dependencySpan } from '../task-file';
import type { DotTask } from '../task';
import { stemOf } from '../tree';
import { dropReference, referenceSpan } from './splices';

function describe(
  { ref, reason }: Dependency,
  brokenIds: () => ReadonlySet<string>,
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
  return warning(
    brokenIds().has(ref) ? `The file of ${ref} cannot be read as a task` : `There is no task "${ref}"`,
  );
}

const isHopeless = ({ reason }: Dependency): boolean => reason !== null && reason !== 'not-done';

const reachingOut = ({ tree }: DotBoard): DotTask[] =>
  tree.live.byId.where('reaching out', ({ dependencies }) => dependencies.some(({ local }) => !local));

/** References that no amount of work would satisfy. */
export function unmetForEver(board: DotBoard, tasks = reachingOut(board)): Finding[] {
  const brokenIds = lazy(() => new Set(board.tree.live.malformed.map(({ path }) => stemOf(path))));
  const findings: Finding[] = [];
  tasks.forEach((task) =>
    task.dependencies.forEach((dependency, index) => {
      if (!isHopeless(dependency)) return;
      const { severity, kind, message } = describe(dependency, brokenIds);
      const choices = (): Fix[] => fixesFor(board, task, dependency, index);
      const span = referenceSpan(task, index);
      findings.push({
        severity,
        kind,
        message,
        file: task.file,
        span,
        task: task.id,
        subject: dependency.ref,
        choices,
      });
    }),
  );
  return findings;
}

function fixesFor(board: DotBoard, task: DotTask, { ref, reason }: Dependency, index: number): Fix[] {
  return [
    ...(reason === 'missing' ? likelyTargets(board, task, ref) : []).map(({ id }) =>
      editFix(`Change to ${id}`, task.file, replace(dependencySpan(task.source, index), wordScalar(id))),
    ),
    { title: `Remove the dependency on ${ref}`, changes: dropReference(task, ref) },
  ];
}

const dependsOnNewer = ({ dependencies, fields }: DotTask): boolean =>
  dependencies.some(({ local, target }) => local && (target as DotTask).fields.created >= fields.created);

export function cycles({ tasks, tree }: DotBoard): Finding[] {
  // A cycle needs a reference to a task that is no older, which few are. A new one also runs through an edited task.
  const inCycles = tree.live.byId.shortlist('in cycles', (candidates) => {
    const roots = candidates === tasks ? tasks.filter(dependsOnNewer) : candidates;
    return cyclicGroups<Task>(roots, localTargets).flat() as DotTask[];
  });
  return cycleFindings<DotTask>(inCycles, {
    locate: (from, to) => ({
      file: from.file,
      span: referenceSpan(from, from.fields.depends_on.indexOf(to.id)),
    }),
    drop: (from, to) => dropReference(from, to.id),
  });
}

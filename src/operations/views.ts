import type { Actor, Board } from '../core/model/board';
import type { Finding } from '../core/model/finding';
import type { Task } from '../core/model/task';
import { checklistOf } from '../core/text/markdown';
import {
  OPTIONAL_WRITES,
  type ActionView,
  type BoardView,
  type DependencyView,
  type ProblemCount,
  type TaskView,
} from '../protocol';
import type { FormatPlugin } from './plugin';
import type { Verb } from './verb';
import { oneWayMoves } from './verbs/move';
import type { PlacedClaim } from './worktree-claims';

// Boards and tasks as plain data, for views in another process.

function withProblem({ errors, warnings }: ProblemCount, { severity }: Finding): ProblemCount {
  return {
    errors: errors + Number(severity === 'error'),
    warnings: warnings + Number(severity === 'warning'),
  };
}

const NO_PROBLEMS: ProblemCount = { errors: 0, warnings: 0 };

/** The keys of the tasks that lost their id to a twin. Any other task's key is its id. */
export function twinKeys(board: Board): Map<Task, string> {
  const counts = new Map<string, number>();
  const keys = new Map<Task, string>();
  for (const task of board.repeatedIds?.size ? board.tasks : []) {
    if (board.find(task.id) === task) continue;
    const count = (counts.get(task.id) ?? 1) + 1;
    counts.set(task.id, count);
    keys.set(task, `${task.id}#${count}`);
  }
  return keys;
}

export const dependencyViews = ({ dependencies }: Task): DependencyView[] =>
  dependencies.map(({ ref, reason, local, target }) => ({ ref, reason, id: local ? target?.id : undefined }));

export function taskView(board: Board, task: Task, key = task.id, problems?: ProblemCount): TaskView {
  const view: TaskView = {
    key,
    id: task.id,
    title: task.title,
    status: task.status,
    state: task.state,
    file: task.file,
    dependencies: dependencyViews(task),
    labels: task.labels,
    claim: task.claim,
    phase: task.phase,
    priority: task.priority,
    rank: task.rank,
    parent: task.parent,
    waitingOn: task.waitingOn,
    shelf: task.shelf,
    checklist: checklistOf(board.body(task)),
    problems,
  };
  return Object.assign(view, board.facts(task));
}

/** The live tasks in board order, one at a time so that a caller can pause between them. */
export function* taskViews(
  board: Board,
  findings = board.findings(),
  claims?: ReadonlyMap<Task, PlacedClaim>,
): Generator<TaskView> {
  const problems = new Map<string | undefined, ProblemCount>();
  for (const finding of findings)
    if (finding.severity === 'error' || finding.severity === 'warning')
      problems.set(finding.task, withProblem(problems.get(finding.task) ?? NO_PROBLEMS, finding));
  const keys = twinKeys(board);
  for (const task of board.tasks) {
    const view = taskView(board, task, keys.get(task), problems.get(task.id));
    const claim = claims?.get(task);
    yield claim ? { ...view, claim, state: 'active' } : view;
  }
}

export type ActionVerb = Verb & Required<Pick<Verb, 'action'>>;

/** The verbs of a format's own that editors offer. */
export const actionVerbs = async (format: FormatPlugin): Promise<ActionVerb[]> =>
  (await format.verbs()).filter((verb): verb is ActionVerb => verb.action !== undefined);

/** Whether an action is for this task or, with none, for the board itself. */
export function actionApplies({ action }: ActionVerb, board: Board, task: Task | undefined): boolean {
  const target = task ? (task.shelf ? 'shelved-task' : 'task') : 'board';
  return action.target === target && (action.applies?.(board, task) ?? true);
}

export function actionView({ name, writes, action }: ActionVerb): ActionView {
  const data = Object.entries(action).filter(([, value]) => typeof value !== 'function');
  return { ...(Object.fromEntries(data) as Omit<ActionView, 'verb'>), verb: name, writes };
}

/** `latest` differs from `board` when it does not load, and `board` is the last reading that did. */
export async function boardView(
  format: FormatPlugin,
  board: Board,
  actor: Actor,
  { latest = board, findings = latest.findings() }: { latest?: Board; findings?: readonly Finding[] } = {},
): Promise<BoardView> {
  const planner = board.planner(actor);
  const actions = (await actionVerbs(format)).filter(
    (verb) => verb.action.target !== 'board' || actionApplies(verb, board, undefined),
  );
  return {
    location: latest.location,
    name: board.name,
    formatTitle: format.title,
    statuses: board.statuses,
    oneWay: oneWayMoves(board),
    capabilities: board.capabilities,
    can: Object.fromEntries(
      OPTIONAL_WRITES.map((name) => [name, planner[name] !== undefined]),
    ) as BoardView['can'],
    fields: board.fields,
    scope: board.scope?.name,
    me: actor.holder,
    loadError: latest.loadError?.message,
    writeError: latest.writeError?.message,
    defects: latest.defects?.(),
    shelvedLanes: board.shelvedLanes?.(),
    look: board.look,
    problems: findings.reduce(withProblem, NO_PROBLEMS),
    sections: board.sections?.() ?? [],
    actions: actions.map(actionView),
  };
}

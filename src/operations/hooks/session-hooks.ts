import { relative } from 'node:path';
import type { Board } from '../../core/model/board';
import { groupBy } from '../../core/model/grouping';
import { STATES, type State, type Task } from '../../core/model/task';
import { collapseSpace } from '../../core/text/words';
import type { Session } from '../session';
import { takenElsewhere } from '../sibling-claims';
import type { Hooks } from './format-hooks';
import { boardsOf, stringIn, type Hook } from './event';

const MOST_LISTED = 3;
const LONGEST_LINE = 200;

/** A board's text reaches the agent only in short single lines. */
const line = (text: string): string => collapseSpace(text).slice(0, LONGEST_LINE);

function listed<T>(heading: string, items: readonly T[], spell: (item: T) => string): string[] {
  const more = items.length > MOST_LISTED ? `; and ${items.length - MOST_LISTED} more` : '';
  const shown = items.slice(0, MOST_LISTED).map((item) => line(spell(item)));
  return items.length === 0 ? [] : [`${heading}: ${shown.join('; ')}${more}`];
}

/** By state or, for those that have none, by status. */
type Groups = ReadonlyMap<string, readonly Task[]>;

const countsOf = (groups: Groups): string =>
  [...new Set([...STATES, ...groups.keys()])]
    .flatMap((name) => (groups.has(name) ? `${groups.get(name)?.length} ${line(name)}` : []))
    .join(', ');

/** The first few by a key, in one pass, since sorting every task would cost more than the rest of the banner. */
function leading(tasks: readonly Task[], keyOf: (task: Task) => number): Task[] {
  let best: { task: Task; key: number }[] = [];
  for (const task of tasks) {
    const key = keyOf(task);
    if (key < (best[MOST_LISTED - 1]?.key ?? Infinity))
      best = [...best, { task, key }].sort((a, b) => a.key - b.key).slice(0, MOST_LISTED);
  }
  return best.map(({ task }) => task);
}

function detailsOf(session: Session, board: Board, hooks: Hooks, groups: Groups): string[] {
  const name = ({ id, title, claim }: Task): string => `${id} "${title}"${claim ? ` (${claim.by})` : ''}`;
  const inState = (wanted: State): readonly Task[] => groups.get(wanted) ?? [];
  const taken = takenElsewhere(session, board);
  const offered = inState('ready').filter((task) => (board.scope?.includes(task) ?? true) && !taken(task));
  const finishedAt = (task: Task): number =>
    (hooks.finishedAt ? hooks.finishedAt(task) : board.facts(task).finished) ?? 0;
  return [
    ...listed('In progress', inState('active'), name),
    ...listed(
      'Next',
      leading(offered, ({ rank = 0 }) => rank),
      name,
    ),
    ...listed(
      'Recently finished',
      leading(inState('done'), (task) => -finishedAt(task)),
      name,
    ),
    ...(board.sections?.() ?? []).flatMap(({ title, items }) =>
      listed(title, items, ({ label, detail }) => (detail ? `${label} (${detail})` : label)),
    ),
  ];
}

/** Says how each board stands, and checks its set-up. Silent for a sound board with no tasks. */
export const banner: Hook = (event, session) => {
  const reports = boardsOf(event, session).flatMap(({ location, hooks }) => {
    const board = session.inspect(location, session.host, 'state');
    const problems = board.loadError
      ? [board.loadError.message]
      : [
          ...board.hiddenTasks().map(({ file, message }) => `${relative(event.cwd, file)}: ${message}`),
          ...(hooks.startupProblems?.(board) ?? []),
        ];
    if (board.tasks.length === 0 && problems.length === 0) return [];
    // A status that has no state may be spelled like one, and is kept apart from it.
    const groups = groupBy(board.tasks, ({ state, status }) => state ?? `${status} `);
    const headline = `Board ${relative(event.cwd, location.path)}: ${countsOf(groups) || 'no tasks'}`;
    const summary = [headline, ...listed('Problems, which "plainboard lint" explains', problems, String)];
    return { summary, details: [...summary, ...detailsOf(session, board, hooks, groups)] };
  });
  return {
    toPerson: reports.flatMap(({ summary }) => summary).join('\n'),
    toAgent: reports.flatMap(({ details }) => details).join('\n'),
  };
};

export const remind: Hook = (event, session) => ({
  toAgent: [...new Set(boardsOf(event, session).flatMap(({ hooks }) => hooks.reminder ?? []))].join('\n'),
});

export const warnOnStop: Hook = (event, session) => ({
  toPerson: boardsOf(event, session)
    .flatMap(({ location, hooks }) => hooks.stopWarning?.(session.read(location), session.host) ?? [])
    .join('\n'),
});

export const capturePlan: Hook = async (event, session) => {
  const board = boardsOf(event, session).find(({ hooks }) => 'capturePlan' in hooks);
  if (!board) return {};
  // The response has the plan as it was approved, which the person may have edited.
  const file = stringIn(event.response, 'filePath') ?? stringIn(event.input, 'planFilePath');
  const plan =
    stringIn(event.response, 'plan') ??
    stringIn(event.input, 'plan') ??
    (file && session.host.files.read(file)?.text);
  return { toAgent: await board.hooks.capturePlan?.(board.location, plan ?? '', session) };
};

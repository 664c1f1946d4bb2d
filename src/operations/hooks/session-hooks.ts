import { relative } from 'node:path';
import type { Board } from '../../core/model/board';
import { STATES, type Task } from '../../core/model/task';
import { collapseSpace } from '../../core/text/words';
import type { Session } from '../session';
import { claimable } from '../sibling-claims';
import type { Hooks } from './format-hooks';
import { boardsOf, stringIn, type Hook } from './event';

const MOST_LISTED = 3;
const LONGEST_LINE = 200;

/** A board's text reaches the agent only in short single lines. */
const line = (text: string): string => collapseSpace(text).slice(0, LONGEST_LINE);

function listed(heading: string, items: readonly string[]): string[] {
  const more = items.length > MOST_LISTED ? `; and ${items.length - MOST_LISTED} more` : '';
  return items.length === 0 ? [] : [`${heading}: ${items.slice(0, MOST_LISTED).map(line).join('; ')}${more}`];
}

function countsOf({ tasks }: Board): string {
  const counts = new Map<string, number>(STATES.map((state) => [state, 0]));
  for (const { state, status } of tasks) counts.set(state ?? status, (counts.get(state ?? status) ?? 0) + 1);
  return [...counts].flatMap(([name, count]) => (count > 0 ? `${count} ${line(name)}` : [])).join(', ');
}

/** One pass, since sorting every finished task would cost more than the rest of the banner. */
function lastFinished(board: Board, hooks: Hooks): Task[] {
  let latest: { task: Task; at: number }[] = [];
  for (const task of board.tasks) {
    if (task.state !== 'done') continue;
    const at = (hooks.finishedAt ? hooks.finishedAt(task) : board.facts(task).finished) ?? 0;
    if (at > (latest[MOST_LISTED - 1]?.at ?? -1))
      latest = [...latest, { task, at }].sort((a, b) => b.at - a.at).slice(0, MOST_LISTED);
  }
  return latest.map(({ task }) => task);
}

function detailsOf(session: Session, board: Board, hooks: Hooks): string[] {
  const name = ({ id, title, claim }: Task): string => `${id} "${title}"${claim ? ` (${claim.by})` : ''}`;
  const next = claimable(session, board).filter((task) => board.scope?.includes(task) ?? true);
  return [
    ...listed('In progress', board.tasks.filter(({ state }) => state === 'active').map(name)),
    ...listed('Next', next.slice(0, MOST_LISTED).map(name)),
    ...listed('Recently finished', lastFinished(board, hooks).map(name)),
    ...(board.sections?.() ?? []).flatMap(({ title, items }) =>
      listed(
        title,
        items.map(({ label, detail }) => (detail ? `${label} (${detail})` : label)),
      ),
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
    const headline = `Board ${relative(event.cwd, location.path)}: ${countsOf(board) || 'no tasks'}`;
    const summary = [headline, ...listed('Problems, which "plainboard lint" explains', problems)];
    return { summary, details: [...summary, ...detailsOf(session, board, hooks)] };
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

import { unmetDependencies } from '../../../core/model/task';
import { DAY_MS, utcSeconds } from '../../../core/text/time';
import type { WorkBoard } from '../board';
import type { Fields } from '../log/event';
import { interruptedBy, openConflicts } from '../sections';
import { isOpen, ticketOf, type WorkTask } from '../task';
import { isUnplanned, unplannedFigure, type Facts, type Moment } from './report-facts';

const ageInDays = ({ host }: WorkBoard, { at }: Moment): number =>
  Math.max(0, Math.floor((host.now() - at) / DAY_MS));

/** What `--emit-facts` prints, for a model to write prose from. */
export function factsJson(board: WorkBoard, facts: Facts): Fields {
  const brief = (task: WorkTask | undefined): Fields | null =>
    task ? { id: task.id, title: task.title } : null;
  // One literal and no spread, since a week's report on a large log has a hundred thousand of these.
  const item = (task: WorkTask, at?: number): Fields => {
    const { level, kind, assignee, resolution, discovered_during } = task.item.fields;
    const { id, title, status, priority = null } = task;
    const unplanned = isUnplanned(task);
    return {
      id,
      title,
      status,
      priority,
      level,
      kind,
      assignee,
      resolution,
      unplanned,
      discovered_during,
      interrupted: unplanned ? brief(interruptedBy(board, task)) : undefined,
      epic: brief(task.epic),
      ticket: ticketOf(task.item),
      at: at === undefined ? undefined : utcSeconds(at),
    };
  };
  const dated = (moments: readonly Moment[]): Fields[] => moments.map(({ task, at }) => item(task, at));
  const { kind, window, through } = facts;
  const head = {
    kind,
    window: { from: utcSeconds(window.from), to: utcSeconds(window.to) },
    through: through || null,
  };
  if (kind === 'timecard') {
    const days = facts.days.map(({ date, commits, ...lists }) => ({
      date,
      ...Object.fromEntries(Object.entries(lists).map(([name, moments]) => [name, dated(moments)])),
      commits,
    }));
    return { ...head, actor: facts.actor ?? null, days };
  }
  const figure = unplannedFigure(board, facts);
  const lists = {
    closed_in_window: dated(facts.closed),
    opened_in_window: dated(facts.opened),
    in_progress: facts.inProgress.map((moment) => ({
      ...item(moment.task),
      since: utcSeconds(moment.at),
      age_days: ageInDays(board, moment),
    })),
    blocked: facts.blocked.map((task) => ({
      ...item(task),
      blocked_by: unmetDependencies(task).map(
        ({ ref }) => brief(board.find(ref)) ?? { id: ref, title: null },
      ),
      waiting_on: task.waitingOn,
    })),
    unplanned_in_window: facts.unplanned.map((task) => item(task)),
    slipped: facts.slipped.map((task) => item(task)),
    conflicts: board.tasks.flatMap((task) =>
      openConflicts(task).map(({ set }) => ({ ...set, ...brief(task) })),
    ),
  };
  return {
    ...head,
    ...lists,
    next: facts.queued.map(({ task, reasons }) => ({ ...item(task), reasons })),
    attention: facts.attention,
    counts: {
      open: board.tasks.filter(isOpen).length,
      ...Object.fromEntries(Object.entries(lists).map(([name, list]) => [name, list.length])),
      unplanned_closed: figure.count,
      unplanned_percent: figure.percent,
    },
    mostly_interrupted: brief(figure.mostly),
  };
}

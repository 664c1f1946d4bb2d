import { editFile } from '../../../core/model/change';
import { insert } from '../../../core/text/edits';
import { localDate, utcSeconds } from '../../../core/text/time';
import { plural } from '../../../core/text/words';
import type { Arrival, PortableState, Receiver } from '../../../operations/teamwork';
import { asProse, renderBlock } from '../block-edits';
import type { ManifestBoard } from '../board';
import { isTaskId, mintId } from '../ids';

const STATUS_OF_STATE: Record<PortableState, string> = {
  backlog: 'backlog',
  ready: 'todo',
  waiting: 'todo',
  active: 'doing',
  done: 'done',
  dropped: 'forbidden',
};

function blockOf(task: Arrival, today: string): string {
  const { id, title, state, priority, created } = task;
  const fields = {
    reason: state === 'dropped' ? 'Given up before the board was converted' : undefined,
    created: created === undefined ? today : utcSeconds(created).slice(0, 10),
    deps: task.dependsOn.join(', ') || '-',
    ...{ exec: 'agent', model: 'sonnet', effort: 'M', do: title, 'done-when': title },
    priority: priority === 'p1' ? undefined : priority,
    area: task.labels.join(' ') || undefined,
    blocker:
      task.waitingOn ?? (state === 'waiting' ? 'It was waiting when the board was converted' : undefined),
  };
  return renderBlock(`## ${id} [${STATUS_OF_STATE[state ?? 'backlog']}] ${title}`, fields, task.body, '\n');
}

export const receiver: Receiver = {
  priorities: ['p0', 'p0', 'p1', 'p2'],

  holds(field, value, state) {
    if (field === 'label') return !/[\s,]|^-$/.test(value);
    return field === 'state' || field === 'created' || (field === 'waitingOn' && state === 'waiting');
  },

  ids(tasks, empty, host) {
    const taken = new Set<string>();
    const isTaken = (id: string): boolean => taken.has(id) || (empty as ManifestBoard).isTaken(id);
    const take = (id: string): string => (taken.add(id), id);
    return tasks
      .map(({ id = '' }) => (isTaskId(id) && !isTaken(id) ? take(id) : undefined))
      .map((id) => id ?? take(mintId(() => host.random(), isTaken)));
  },

  write(tasks, empty, _actor, host) {
    const { path, text } = (empty as ManifestBoard).document;
    const today = localDate(host);
    const indented = tasks.filter(({ body }) => asProse(body, '\n') !== body).length;
    const blocks = tasks.map((task) => `\n${blockOf(task, today)}`).join('');
    return {
      changes: [editFile(path, insert(text.length, blocks))],
      notes:
        indented > 0
          ? [
              `In ${plural(indented, 'task')}, lines that would read as a header or a field are indented by a space.`,
            ]
          : [],
    };
  },
};

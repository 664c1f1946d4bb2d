import { join } from 'node:path';
import type { Change } from '../../../core/model/change';
import { plural } from '../../../core/text/words';
import {
  IMPORTED_FOLDER,
  type Arrival,
  type PortableState,
  type Receiver,
} from '../../../operations/teamwork';
import type { WorkBoard } from '../board';
import { MAX_BODY_BYTES, MAX_TITLE_LENGTH } from '../fields';
import { canonicalJson } from '../log/event';
import { isClosed } from '../log/fold';
import { IdMinter } from '../log/ulid';
import type { EventWriter } from '../log/writer';
import { addCreate } from '../planner';
import { excerpt } from '../values';

const STATUS_OF_STATE: Record<PortableState, string> = {
  backlog: 'todo',
  ready: 'todo',
  waiting: 'blocked',
  active: 'in_progress',
  done: 'done',
  dropped: 'cancelled',
};
// An event's size is capped, and a character outside ASCII takes up to twelve bytes of it.
const LONGEST_VALUE_BYTES = 200;
const MEMBERS_PER_EVENT = 16;
const LARGEST_FIRST_EVENT_BYTES = 3500;

const cost = (value: unknown): number => canonicalJson(value).length;

function addItem(writer: EventWriter, task: Arrival, body: string): void {
  const { id, title, parent, holder, priority, waitingOn } = task;
  const status = STATUS_OF_STATE[task.state ?? 'ready'];
  const values = {
    ...{ title, body: body || null, parent: parent ?? null, assignee: holder ?? null },
    ...(priority && { priority }),
    ...(status === 'in_progress' && { status }),
  };
  const sets = { labels: task.labels, depends_on: task.dependsOn };
  const isSmall = cost({ ...values, ...sets }) <= LARGEST_FIRST_EVENT_BYTES;
  if (isSmall) addCreate(writer, id, { ...values, ...sets });
  else {
    addCreate(writer, id, { ...values, body: null });
    if (body) writer.add(id, 'update', { set: { body } });
    for (const [name, members] of Object.entries(sets))
      for (let at = 0; at < members.length; at += MEMBERS_PER_EVENT)
        writer.add(id, 'update', { add: { [name]: members.slice(at, at + MEMBERS_PER_EVENT) } });
  }
  if (status === 'blocked') writer.add(id, 'update', { set: { status }, note: waitingOn });
  if (isClosed(status)) writer.add(id, 'close', { set: { status } });
}

export const receiver: Receiver = {
  priorities: ['P0', 'P1', 'P2', 'P3'],
  longestTitle: MAX_TITLE_LENGTH,

  holds(field, value, state) {
    if (field === 'state') return state !== 'backlog';
    if (field === 'waitingOn') return state === 'waiting' && cost(value) <= MAX_BODY_BYTES;
    return (
      field === 'parent' || ((field === 'label' || field === 'holder') && cost(value) <= LONGEST_VALUE_BYTES)
    );
  },

  ids(tasks, _empty, host) {
    const minter = new IdMinter(host);
    return tasks.map(() => minter.next());
  },

  write(tasks, empty, actor) {
    const writer = (empty as WorkBoard).writer(actor.name);
    const pages: Change[] = [];
    for (const task of tasks) {
      const page = `${IMPORTED_FOLDER}/${task.id}.md`;
      const fits = cost(task.body) <= MAX_BODY_BYTES;
      const text = `# ${task.title}\n\n${task.body}\n`;
      if (!fits) pages.push({ kind: 'create', file: join(empty.location.root, page), text });
      addItem(writer, task, fits ? task.body : excerpt(task.body, `…\n\nThe whole text is in ${page}.`));
    }
    const note = `The text of ${plural(pages.length, 'task')} is too long for an event, and is whole in ${IMPORTED_FOLDER}.`;
    return { changes: [...pages, ...writer.changes], notes: pages.length > 0 ? [note] : [] };
  },
};

import { join } from 'node:path';
import type { Change } from '../../../core/model/change';
import { foldText } from '../../../core/query/filter';
import { requireOneLine } from '../../../core/text/words';
import { quoted } from '../../../core/text/yaml/span-editor-values';
import type { Arrival, PortableState, Receiver } from '../../../operations/teamwork';
import type { KanbanBoard } from '../board';
import { LabelList } from '../labels';
import { laneStates } from '../lane-states';
import { mintId, RELATIONS } from '../layout';
import { linkTo } from '../links';
import { DEPENDS_ON } from '../relations';

const STEP = 1024;

/** The usual lane for each state, and its place among the three that a new board has. */
const LANES: Record<PortableState, readonly [title: string, order: number]> = {
  backlog: ['Backlog', STEP / 2],
  ready: ['To Do', STEP],
  active: ['Doing', 2 * STEP],
  waiting: ['Waiting', 2.5 * STEP],
  done: ['Done', 3 * STEP],
  dropped: ['Dropped', 4 * STEP],
};

/** "In Progress" is the first lane of its kind under another name, where "In Review" is a lane of its own. */
const isUsual = (status: string): boolean => /^(?:to.?do|doing|in.progress|done)$/i.test(status);

export const receiver: Receiver = {
  priorities: ['Urgent', 'High', 'Medium', 'Low'],

  holds(field, value, state, host) {
    if (field === 'status')
      return !isUsual(value) && !/\p{Cc}/u.test(value) && laneStates(host)(value) === state;
    // With a colon it could name a kind of label, and be refused as a value of that kind.
    if (field === 'label') return !/^(?:text|priority):/i.test(value);
    return field === 'state';
  },

  ids: (tasks, _empty, host) => tasks.map(() => mintId(host)),

  write(tasks, empty, actor, host) {
    const board = empty as KanbanBoard;
    const { path } = board.location;
    const writer = board.writer(actor);
    const changes: Change[] = [];
    const lanes = new Map(
      board.tree.lanes.map(({ index, folder }) => [foldText(index.title ?? ''), { folder, count: 0 }]),
    );
    const laneOf = ({ state, status }: Arrival): { folder: string; count: number } => {
      const [usual, order] = LANES[state ?? 'backlog'];
      const title = requireOneLine('status', status ?? usual);
      let lane = lanes.get(foldText(title));
      if (!lane) {
        lanes.set(foldText(title), (lane = { folder: join(path, mintId(host)), count: 0 }));
        const place = (state === null && status ? LANES.active[1] : order) + lanes.size;
        changes.push(writer.create(lane.folder, path, 'lane', { title: quoted(title), order: place }));
      }
      return lane;
    };
    for (const task of tasks) {
      const lane = laneOf(task);
      const folder = join(lane.folder, task.id);
      const labels = new LabelList(board.tree.root);
      for (const label of task.labels) labels.add(label);
      if (task.priority) labels.setPriority(task.priority);
      const values = { title: quoted(task.title), order: ++lane.count * STEP, ...labels.changed() };
      changes.push(writer.create(folder, lane.folder, 'card', values, task.body));
      for (const id of task.dependsOn) {
        const relation = { rel: DEPENDS_ON, to: quoted(linkTo(path, board.tree.root, id)) };
        changes.push(writer.create(join(folder, RELATIONS, mintId(host)), folder, 'relation', relation));
      }
    }
    return { changes };
  },
};

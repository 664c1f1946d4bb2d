import { DataTransferItem, type TreeDragAndDropController } from 'vscode';
import type { Answer, TaskView } from '../../protocol';
import type { Client } from '../client';
import { forEachTarget, type Target } from '../commands/targets';
import { warn } from '../messages';
import { moveTask } from '../move';
import { uriOf } from '../paths';
import type { Group } from './grouping';
import { containerOf, type TreeNode } from './nodes';

const TASKS = 'application/vnd.plainboard.tasks';

type Move = (target: Target) => Promise<Answer<unknown>> | undefined;

/** What dropping a task on a group does, or why it can do nothing. */
function moveInto(client: Client, { board }: Target, { axis, value, title }: Group): Move | string {
  const on = { board: board.path };
  if (axis === 'phase' || axis === 'priority')
    return ({ task }) =>
      (task[axis] ?? '') === value
        ? undefined
        : client.attempt('set', { id: task.id, fields: { [axis]: value } }, on);
  if (axis !== 'state' && axis !== 'status')
    return 'To move tasks by dragging, group by state, status, phase or priority.';
  const status = axis === 'status' ? value : board.view.statuses.find(({ state }) => state === value)?.name;
  if (!status) return `${title} is not a status of this board, so a task cannot be moved there.`;
  return ({ task }) => (task[axis] === value ? undefined : moveTask(client, board, task, status));
}

async function drop(client: Client, targets: readonly Target[], onto: TreeNode): Promise<void> {
  const [first] = targets;
  if (!first) return;
  if (targets.some(({ board }) => board.path !== onto.board))
    return void warn('A task cannot be dragged to another board.');
  const on = { board: onto.board };
  const place = containerOf(onto);
  if (place?.kind === 'archive')
    return forEachTarget(targets, ({ task }) => client.attempt('remove', { id: task.id }, on));
  if (place?.kind !== 'group') return;
  const move = moveInto(client, first, place.group);
  const isInPlace = ({ task }: Target): boolean => place.group.tasks.some(({ key }) => key === task.key);
  if (typeof move === 'string') return void (targets.every(isInPlace) || warn(move));
  const reorders = place.group.axis === 'status' && first.board.view.can.reorder;
  const before: TaskView | undefined = reorders && onto.kind === 'task' ? onto.task : undefined;
  await forEachTarget(targets, async (target) => {
    const moved = await move(target);
    if (!before || before.key === target.task.key || (moved && 'error' in moved)) return moved;
    return client.attempt('reorder', { id: target.task.id, before: before.id }, on);
  });
}

export function dragging(client: Client): TreeDragAndDropController<TreeNode> {
  return {
    dragMimeTypes: [TASKS, 'text/uri-list'],
    dropMimeTypes: [TASKS],
    handleDrag(rows, transfer) {
      const tasks = rows.flatMap((row) => (row.kind === 'task' && !row.task.shelf ? row : []));
      if (tasks.length === 0) return;
      transfer.set(TASKS, new DataTransferItem(JSON.stringify(tasks.map(({ board, key }) => [board, key]))));
      const files = new Set(tasks.map(({ task }) => uriOf(task.file).toString()));
      transfer.set('text/uri-list', new DataTransferItem([...files].join('\r\n')));
    },
    async handleDrop(onto, transfer) {
      const dragged = await transfer.get(TASKS)?.asString();
      if (!onto || !dragged) return;
      const targets = (JSON.parse(dragged) as [string, string][]).flatMap(([path, key]) => {
        const board = client.boards.get(path);
        const task = board?.task(key);
        return board && task ? { board, task } : [];
      });
      await drop(client, targets, onto);
    },
  };
}

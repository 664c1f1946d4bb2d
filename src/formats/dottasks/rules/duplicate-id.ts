import { dirname, join, relative } from 'node:path';
import type { Finding, Fix } from '../../../core/model/finding';
import type { DotBoard } from '../board';
import { ID_PATTERN } from '../layout';
import { finishMove } from '../plans/update';
import { isCopyOf, type DotTask } from '../task';
import { freeId, stemOf } from '../tree';
import { atField, changeId } from './splices';

export function* duplicateIds(board: DotBoard): Generator<Finding> {
  const { live, leftovers, path } = board.tree;
  const archived = board.tree.archive().byId;
  const groups = new Map<string, DotTask[]>();
  for (const old of leftovers.values()) {
    yield {
      severity: 'error',
      kind: 'duplicate-id',
      message: `${old.id} has moved to the phase ${board.find(old.id)?.phase}, and the move was interrupted before this file went`,
      ...atField(old, 'id'),
      choices: () => [{ title: 'Finish the move: delete this file', changes: finishMove(board, old.id) }],
    };
  }
  if (live.repeatedIds.size + archived.size === 0) return;
  for (const task of board.tasks.filter(({ id }) => live.repeatedIds.has(id) || archived.has(id))) {
    const group = groups.get(task.id) ?? [archived.get(task.id) ?? []].flat();
    group.push(task);
    groups.set(task.id, group);
  }
  for (const group of groups.values()) {
    for (const task of group) {
      const other = group.find((candidate) => candidate !== task);
      if (task.shelf || !other) continue;
      const message = `The id ${task.id} is also used by ${relative(path, other.file)}`;
      yield {
        severity: 'error',
        kind: 'duplicate-id',
        message,
        ...atField(task, 'id'),
        choices: () => fixes(board, task, other),
      };
    }
  }
}

function fixes(board: DotBoard, task: DotTask, other: DotTask): Fix[] {
  const stem = stemOf(task.file);
  const id = ID_PATTERN.test(stem) && !board.resolve(stem) ? stem : freeId(board.tree, task.id);
  const fresh = {
    title: `Give this task the id "${id}"`,
    changes: changeId(task, id, join(dirname(task.file), `${id}.md`), []),
  };
  if (!isCopyOf(task, other)) return [fresh];
  return [
    fresh,
    {
      title: 'Delete this file, which is a copy of the other',
      changes: [{ kind: 'delete', file: task.file }],
    },
  ];
}

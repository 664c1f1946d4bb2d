import type {
  CallHierarchyIncomingCall,
  CallHierarchyItem,
  CallHierarchyOutgoingCall,
  Range,
} from 'vscode-languageserver';
import type { Task } from '../../src/core/model/task';
import type { Context } from '../context';
import type { Request } from '../handlers';
import { rangeOf } from '../workspace/lines';
import type { Workspace } from '../workspace/workspace';
import { nameOf, standingOf } from './labels';
import { isSameTask, mentionAt } from './mentions';
import { atHome, placeOf, type BoardTask } from './places';
import { TASK_SYMBOL } from './structure';

// Call hierarchy as the dependency tree: a task "calls" those that it depends on.

/** A task outside the workspace has no board here, and is found again by the reference to it. */
interface ItemKey {
  readonly board: string;
  readonly key: string;
}

function itemOf(workspace: Workspace, found: BoardTask, ref?: string): CallHierarchyItem {
  const { snapshot, task } = atHome(workspace, found.snapshot, found.task);
  const { uri, range, whole } = placeOf(workspace, { snapshot, task });
  const key = snapshot.board.owns(task.file) ? snapshot.keyOf(task) : (ref ?? task.id);
  const data: ItemKey = { board: snapshot.board.location.path, key };
  const name = nameOf(snapshot.board, task);
  return {
    name,
    detail: standingOf(task),
    kind: TASK_SYMBOL,
    uri,
    range: whole,
    selectionRange: range,
    data,
  };
}

function taskOf(workspace: Workspace, item: CallHierarchyItem): BoardTask | undefined {
  const { board, key } = item.data as ItemKey;
  const snapshot = workspace.snapshotAt(board);
  const task = snapshot?.task(key) ?? snapshot?.board.resolve(key);
  return snapshot && task && { snapshot, task };
}

/** Where, in its own file, one task names another as a dependency. */
function dependencyRanges(
  workspace: Workspace,
  { snapshot: { board }, task }: BoardTask,
  needed: Task,
): Range[] {
  const lines = workspace.buffers.lines(task.file);
  return board
    .syntax(task)
    .flatMap(({ file, references }) => (file === task.file ? references : []))
    .filter(({ ref, role }) => role === 'dependency' && isSameTask(board.resolve(ref), needed))
    .map(({ span }) => rangeOf(lines, span));
}

export function prepareHierarchy({ file, offset, workspace }: Request): CallHierarchyItem[] | null {
  const mention = mentionAt(file, offset);
  const task = mention ? mention.target : file.partAt(offset)?.task;
  const ref = mention && file.lines.text.slice(mention.span.start, mention.span.end);
  return task ? [itemOf(workspace, { snapshot: file.snapshot, task }, ref)] : null;
}

export function dependants({ workspace }: Context, item: CallHierarchyItem): CallHierarchyIncomingCall[] {
  const needed = taskOf(workspace, item)?.task;
  if (!needed) return [];
  return workspace.snapshots().flatMap((snapshot) =>
    snapshot.board.tasks
      .filter(({ dependencies }) => dependencies.some(({ target }) => isSameTask(target, needed)))
      .map((task) => ({
        from: itemOf(workspace, { snapshot, task }),
        fromRanges: dependencyRanges(workspace, { snapshot, task }, needed),
      })),
  );
}

export function dependencies({ workspace }: Context, item: CallHierarchyItem): CallHierarchyOutgoingCall[] {
  const from = taskOf(workspace, item);
  if (!from) return [];
  const refs = new Map(from.task.dependencies.flatMap(({ target, ref }) => (target ? [[target, ref]] : [])));
  return [...refs].map(([task, ref]) => ({
    to: itemOf(workspace, { snapshot: from.snapshot, task }, ref),
    fromRanges: dependencyRanges(workspace, from, task),
  }));
}

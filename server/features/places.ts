import type { Location, Range } from 'vscode-languageserver';
import type { Task } from '../../src/core/model/task';
import { rangeOf } from '../workspace/lines';
import type { Snapshot } from '../workspace/snapshot';
import type { Workspace } from '../workspace/workspace';
import { declarationOf } from './board-file';

export interface BoardTask {
  readonly snapshot: Snapshot;
  readonly task: Task;
}

/** A task in another project, as that project's own board has it if it is open too. */
export function atHome(workspace: Workspace, snapshot: Snapshot, task: Task): BoardTask {
  const isHere = snapshot.board.find(task.id) === task || snapshot.board.owns(task.file);
  const home = isHere ? undefined : workspace.snapshotOf(task.file);
  const own = home?.board.resolve(task.id);
  return home && own ? { snapshot: home, task: own } : { snapshot, task };
}

/** `range` is the task's id, and `whole` all of its text. */
export function placeOf(workspace: Workspace, { snapshot, task }: BoardTask): Location & { whole: Range } {
  const { file, span, whole } = declarationOf(snapshot.board, task);
  const lines = workspace.buffers.lines(file);
  return { uri: workspace.uriOf(file), range: rangeOf(lines, span), whole: rangeOf(lines, whole) };
}

export function locationOf(workspace: Workspace, task: BoardTask): Location {
  const { uri, range } = placeOf(workspace, task);
  return { uri, range };
}

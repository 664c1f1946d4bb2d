import type { NewTask } from '../../../core/model/board';
import type { TaskPlan } from '../../../core/model/change';
import { conflict, usage } from '../../../core/model/errors';
import { localDate } from '../../../core/text/time';
import { requireOneLine } from '../../../core/text/words';
import { renderBlock } from '../block-edits';
import type { ManifestBoard } from '../board';
import { createBrief } from '../brief';
import { refusePromotion } from '../environment';
import { checkedUpdates, refuseMismatches } from '../fields';
import { requireTaskId } from '../ids';
import { requireStatus } from '../statuses';
import type { Writer } from '../writer';

export const depsValue = (refs: readonly string[]): string => refs.join(', ') || '-';

/** The id that was asked for, or a fresh one, once it is certain to be free. */
export function newId(board: ManifestBoard, wanted?: string): string {
  board.requireArchive();
  const id = wanted === undefined ? board.freshId() : requireTaskId(wanted);
  if (board.isTaken(id)) throw conflict(`The id ${id} is taken.`, { id });
  return id;
}

export function newBlock(board: ManifestBoard, id: string, task: NewTask): string {
  const title = requireOneLine('title', task.title);
  const status = requireStatus(task.status ?? 'todo');
  refusePromotion(board.host, status);
  const labels = task.labels.length > 0 ? { area: task.labels.join(' ') } : undefined;
  const given = checkedUpdates({ ...labels, ...task.fields }, ['created-by', 'from', 'reason']);
  if (status === 'done' && given.verify) throw usage('A task with a "verify" command cannot start out done.');
  const model = given.exec === 'manual' ? '-' : 'sonnet';
  const defaults = { exec: 'agent', model, effort: 'M', do: title, 'done-when': title };
  const fields = { created: localDate(board.host), deps: depsValue(task.dependsOn), ...defaults, ...given };
  refuseMismatches(title, fields, () => undefined, true);
  return renderBlock(`## ${id} [${status}] ${title}`, fields, task.body ?? '', board.document.eol);
}

/** The field `brief` is the text of the task's brief. It is written first, so that no task is left without its own. */
export function planAdd(writer: Writer, task: NewTask): TaskPlan {
  const { board } = writer;
  const { brief, ...fields } = task.fields;
  const id = newId(board, task.id);
  const block = newBlock(board, id, { ...task, fields });
  const before = brief?.trim() ? [createBrief(board, id, brief)] : [];
  return { id, ...writer.rewrite([writer.insertBlocks([block])], { before }) };
}

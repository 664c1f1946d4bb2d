import type { FieldValues } from '../../../core/model/board';
import type { Change } from '../../../core/model/change';
import { conflict } from '../../../core/model/errors';
import type { TextEdit } from '../../../core/text/edits';
import { requireOneLine } from '../../../core/text/words';
import type { Block } from '../block';
import { inFile, proseEdits, titleEdit } from '../block-edits';
import { BRIEF_HEADINGS, replaceSection } from '../brief';
import type { Editor } from '../editor';
import { checkedUpdates, refuseMismatches, type FieldUpdates } from '../fields';
import type { ManifestTask } from '../task';

export interface FieldChanges {
  readonly edits: readonly TextEdit[];
  /** To the task's brief. */
  readonly before: readonly Change[];
}

/** Adds the changes that follow from the ones asked for, and refuses fields left at odds. */
export function withConsequences(block: Block, given: FieldUpdates, title: string | undefined): FieldUpdates {
  const updates = {
    // Who lifts a blocker means nothing once there is none.
    ...('blocker' in given && given.blocker === undefined && { 'waits-on': undefined }),
    ...(given.exec === 'manual' && block.value('model') !== undefined && { model: '-' }),
    ...given,
  };
  refuseMismatches(
    title ?? block.header?.title ?? '',
    updates,
    (name) => block.value(name),
    title !== undefined,
  );
  return updates;
}

export function fieldChanges(
  editor: Editor,
  task: ManifestTask,
  { title: typed, body, ...values }: FieldValues,
): FieldChanges {
  const { id, status } = task;
  const given = checkedUpdates(values);
  const isOnlyPath =
    typed === undefined && body === undefined && Object.keys(given).every((name) => name === 'path');
  if (status === 'forbidden' || (status === 'done' && !isOnlyPath))
    throw conflict(`${id} is ${status}, and its block is a record. Return it to todo to edit it.`, {
      status,
    });
  const title = typed === undefined ? undefined : requireOneLine('title', typed);
  const { section, block } = editor.blockOf(id);
  const edits = [
    ...inFile(section, title === undefined ? [] : titleEdit(block, title)),
    ...editor.setFields(id, withConsequences(block, given, title)),
    ...inFile(section, body === undefined ? [] : proseEdits(block, body, editor.board.document.eol)),
  ];
  const outcome = given['done-when'];
  const brief = outcome !== undefined && outcome !== block.value('done-when') && editor.board.brief(task);
  return { edits, before: brief ? replaceSection(brief, BRIEF_HEADINGS.doneWhen, outcome) : [] };
}

import { dirname, join } from 'node:path';
import type { Change, TaskPlan } from '../../../core/model/change';
import { BoardError, conflict, orRefusal } from '../../../core/model/errors';
import { applyEdits, replace } from '../../../core/text/edits';
import { idSpan } from '../block';
import type { ManifestBoard } from '../board';
import { place } from '../document';
import type { Editor } from '../editor';
import { RECONCILE } from '../extras';
import { requireTaskId } from '../ids';
import { journalFiles } from '../journal';
import { referenceSpans } from '../rules/ghost-id';
import type { ManifestTask } from '../task';
import { some } from '../wording';
import { newId } from './new-task';

/** Where the old id still stands: in prose, which may mean something else by it, and in what is never rewritten. */
function mentionsLeft(board: ManifestBoard, id: string, manifestText: string): string[] {
  const { host, layout } = board;
  const word = new RegExp(`\\b${id}\\b`);
  const linesIn = (file: string, text: string): string[] =>
    word.test(text)
      ? text.split('\n').flatMap((line, index) => (word.test(line) ? `${file}:${index + 1}` : []))
      : [];
  const records = [layout.archive, layout.ledger, ...journalFiles(host.files, layout)].flatMap((path) => {
    const file = orRefusal(() => host.files.read(path));
    return !file || file instanceof BoardError ? [] : linesIn(path, file.text);
  });
  const prose = linesIn(layout.manifest, manifestText);
  return [
    ...(records.length > 0
      ? [
          `The archive, the journal and the ledger are never rewritten, and still name ${id}: ${some(records)}`,
        ]
      : []),
    ...(prose.length > 0 ? [`Free text still mentions ${id}: ${some(prose)}`] : []),
  ];
}

export function planRename(editor: Editor, task: ManifestTask, to: string): TaskPlan {
  const { id } = task;
  if (requireTaskId(to) === id) return { id, changes: [] };
  const { duplicateOf } = task.block.summary;
  if (duplicateOf !== undefined)
    throw conflict(`${id} is a duplicate of ${duplicateOf}, and a duplicate keeps its id.`);
  if (editor.board.overlay.byId.has(id))
    throw conflict(`${id} has a pending flip, which names it by this id. Reconcile the board first.`, {
      id,
      offer: RECONCILE,
    });

  const { section, header } = editor.blockOf(id);
  const board = editor.editable();
  const brief = board.briefs().get(id);
  // The brief is copied first and deleted last, so an interrupted rename leaves only this copy in the way.
  const ownText = board.brief(task)?.text;
  const isResumed =
    ownText !== undefined && board.brief({ id: to })?.text === ownText && !board.isRecorded(to);
  if (!isResumed) newId(board, to);
  const before: Change[] =
    brief === undefined || isResumed
      ? []
      : [{ kind: 'copy', file: brief, to: join(dirname(brief), `${to}.md`) }];
  const after: Change[] = brief === undefined ? [] : [{ kind: 'delete', file: brief }];

  const spans = [place(section, idSpan(header)), ...(referenceSpans(board).get(id) ?? [])];
  const edits = spans.map((span) => replace(span, to));
  const plan = editor.rewrite(edits, { before, after });
  const notes = [...(plan.notes ?? []), ...mentionsLeft(board, id, applyEdits(board.document.text, edits))];
  return { ...plan, id: to, notes };
}

import { cycleClosedBy } from '../../../core/graph/cycles';
import { editFix, type Finding, type Fix } from '../../../core/model/finding';
import {
  applyEdits,
  insert,
  remove,
  replace,
  textOf,
  type Span,
  type TextEdit,
} from '../../../core/text/edits';
import { unclosedFence } from '../../../core/text/fences';
import { blankLineAfter, lineEndingOf, lineStart, wholeLines } from '../../../core/text/lines';
import { nearest } from '../../../core/text/words';
import { entrySpan, keySpan, lastEntry, type Entry } from '../../../core/text/yaml/mapping';
import type { DotBoard } from '../board';
import { FIELD_NAMES } from '../fields';
import { bodyOf, isUnknown, TaskFile } from '../task-file';
import { parseReference } from '../references';
import { DotTask } from '../task';
import { malformedValues } from './malformed-value';

const WARNING = { severity: 'warning', kind: 'unknown-field' } as const;

/** Under a field's name, a value is held to that field's rules. */
function addsNoError(board: DotBoard, task: DotTask, edits: readonly TextEdit[]): boolean {
  const source = new TaskFile(task.file, applyEdits(task.source.text, edits));
  if (!source.fields) return false;
  const errorsIn = (judged: DotTask): number =>
    [...malformedValues(board, [judged])].filter(({ severity }) => severity === 'error').length;
  const isSound = (ref: string): boolean => {
    const target = board.find(ref);
    return target ? target !== task && !cycleClosedBy(task.id, target) : parseReference(ref) !== undefined;
  };
  const changed = new DotTask(source, source.fields, task.phase, board.tree.config, undefined);
  return (
    errorsIn(changed) <= errorsIn(task) &&
    source.fields.depends_on.every((ref) => task.fields.depends_on.includes(ref) || isSound(ref))
  );
}

function respellings(board: DotBoard, task: DotTask, entry: Entry): Fix[] {
  const { text, mapping } = task.source;
  return nearest(entry.key, FIELD_NAMES, 1).flatMap((name) => {
    // The real field is usually there too, holding its empty default.
    const real = lastEntry(mapping, name);
    if (real && real.value !== null && !(Array.isArray(real.value) && real.value.length === 0)) return [];
    const edits = [
      replace(keySpan(entry), name),
      ...(real ? [remove(wholeLines(text, entrySpan(real)))] : []),
    ];
    return addsNoError(board, task, edits) ? editFix(`Change to "${name}"`, task.file, ...edits) : [];
  });
}

export function* unknownFields(board: DotBoard, tasks: readonly DotTask[]): Generator<Finding> {
  for (const task of tasks.filter(({ source }) => source.hasExtras)) {
    const { source, file, id } = task;
    const { text, mapping } = source;
    for (const entry of mapping.entries.filter(isUnknown)) {
      const lines = wholeLines(text, entrySpan(entry));
      const choices = (): Fix[] => [
        ...respellings(board, task, entry),
        moveToBody(source, `Move "${entry.key}" into the body`, lines, textOf(text, lines)),
        editFix(`Remove "${entry.key}"`, file, remove(lines)),
      ];
      const message = `"${entry.key}" is not a .tasks field; the next write will move it to .set-aside/`;
      yield { ...WARNING, message, file, span: keySpan(entry), task: id, subject: entry.key, choices };
    }
    for (const span of mapping.comments) {
      const isOnUnknownEntry = mapping.entries.some((entry) => {
        const lines = wholeLines(text, entrySpan(entry));
        return isUnknown(entry) && lines.start <= span.start && span.end <= lines.end;
      });
      if (isOnUnknownEntry) continue;
      const message = 'Frontmatter does not keep comments; the next write will move this one to .set-aside/';
      yield { ...WARNING, message, file, span, task: id, choices: () => commentFixes(source, span) };
    }
  }
}

function commentFixes(source: TaskFile, comment: Span): Fix[] {
  const { text, path } = source;
  const start = lineStart(text, comment.start);
  const before = text.slice(start, comment.start).trimEnd();
  const span = before === '' ? wholeLines(text, comment) : { start: start + before.length, end: comment.end };
  // Without its `#`, which in the body would make it a heading.
  const words = textOf(text, comment).replace(/^[#\s]+/, '');
  return [
    moveToBody(source, 'Move the comment into the body', span, words),
    editFix('Remove the comment', path, remove(span)),
  ];
}

function moveToBody(source: TaskFile, title: string, from: Span, moved: string): Fix {
  const { text, path } = source;
  const eol = lineEndingOf(text);
  const fence = unclosedFence(bodyOf(source));
  const closing = fence ? `${text.endsWith('\n') ? '' : eol}${fence.marker}${eol}` : '';
  return editFix(
    title,
    path,
    remove(from),
    insert(text.length, closing + blankLineAfter(text + closing, eol) + moved.trimEnd() + eol),
  );
}

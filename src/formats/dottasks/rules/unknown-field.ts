import { editFix, type Finding, type Fix } from '../../../core/model/finding';
import { insert, remove, replace, textOf, type Span } from '../../../core/text/edits';
import { unclosedFence } from '../../../core/text/fences';
import { blankLineAfter, lineEndingOf, lineStart, wholeLines } from '../../../core/text/lines';
import { nearest } from '../../../core/text/words';
import { entrySpan, keySpan, lastEntry } from '../../../core/text/yaml/mapping';
import type { DotBoard } from '../board';
import { FIELD_NAMES } from '../fields';
import { bodyOf, isUnknown, type TaskFile } from '../task-file';
import type { DotTask } from '../task';

const WARNING = { severity: 'warning', kind: 'unknown-field' } as const;

/** Under a field's name, a value is held to that field's rules. */
function addsNoError(board: DotBoard, file: string, { changes }: Fix): boolean {
  const errors = (judged: DotBoard): number =>
    judged.findings().filter((found) => found.severity === 'error' && found.file === file).length;
  return errors(board.after(changes)) <= errors(board);
}

export function* unknownFields(board: DotBoard, tasks: readonly DotTask[]): Generator<Finding> {
  for (const { source, file, id } of tasks.filter((task) => task.source.hasExtras)) {
    const { text, mapping } = source;
    for (const entry of mapping.entries.filter(isUnknown)) {
      const lines = wholeLines(text, entrySpan(entry));
      const choices = (): Fix[] => [
        ...nearest(entry.key, FIELD_NAMES, 1)
          .map((name) => {
            // The real field is usually there too, holding its empty default.
            const real = lastEntry(mapping, name);
            const isDefault =
              real && (real.value === null || (Array.isArray(real.value) && real.value.length === 0));
            const drop = isDefault ? [remove(wholeLines(text, entrySpan(real)))] : [];
            return real && !isDefault
              ? []
              : editFix(`Change to "${name}"`, file, replace(keySpan(entry), name), ...drop);
          })
          .flat()
          .filter((fix) => addsNoError(board, file, fix)),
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

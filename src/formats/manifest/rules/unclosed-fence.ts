import type { Finding, Fix } from '../../../core/model/finding';
import { applyEdits, insert, remove, spanAt, type TextEdit } from '../../../core/text/edits';
import { unclosedFence } from '../../../core/text/fences';
import { lineEnd, wholeLines } from '../../../core/text/lines';
import type { ManifestBoard } from '../board';
import { manifestFix } from './section-fixes';

export function unclosedFences(board: ManifestBoard): Finding[] {
  const { unclosedFence: fence, text, eol, path } = board.document;
  if (!fence) return [];
  const span = spanAt(fence.markerStart, fence.marker);
  const header = /\n## \S+ \[/.exec(text.slice(fence.start));
  const closing = (offset: number): TextEdit =>
    insert(lineEnd(text, text.slice(0, offset).trimEnd().length), eol + fence.marker);
  // A later line that the fence hid may open another.
  const ifEnough = (title: string, edit: TextEdit): Fix[] =>
    unclosedFence(applyEdits(text, [edit])) ? [] : [manifestFix(board, title, [edit])];
  return [
    {
      severity: 'warning',
      kind: 'unclosed-fence',
      message: `This code fence is never closed${header ? ', which hides every task below it' : ''}`,
      file: path,
      span,
      choices: () => [
        ...(header
          ? ifEnough('Close the fence before the next task', closing(fence.start + header.index))
          : []),
        manifestFix(board, 'Close the fence at the end of the file', [closing(text.length)]),
        ...ifEnough('Remove the opening line', remove(wholeLines(text, span))),
      ],
    },
  ];
}

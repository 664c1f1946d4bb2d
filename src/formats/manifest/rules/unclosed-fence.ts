import type { Finding, Fix } from '../../../core/model/finding';
import { insert, remove, spanAt } from '../../../core/text/edits';
import { lineEnd, wholeLines } from '../../../core/text/lines';
import type { ManifestBoard } from '../board';
import { manifestFix } from './section-fixes';

export function unclosedFences(board: ManifestBoard): Finding[] {
  const { unclosedFence: fence, text, eol, path } = board.document;
  if (!fence) return [];
  const span = spanAt(fence.markerStart, fence.marker);
  const header = /\n## \S+ \[/.exec(text.slice(fence.start));
  const closeBefore = (offset: number, title: string): Fix =>
    manifestFix(board, title, [
      insert(lineEnd(text, text.slice(0, offset).trimEnd().length), eol + fence.marker),
    ]);
  return [
    {
      severity: 'warning',
      kind: 'unclosed-fence',
      message: `This code fence is never closed${header ? ', which hides every task below it' : ''}`,
      file: path,
      span,
      choices: () => [
        ...(header ? [closeBefore(fence.start + header.index, 'Close the fence before the next task')] : []),
        closeBefore(text.length, 'Close the fence at the end of the file'),
        manifestFix(board, 'Remove the opening line', [remove(wholeLines(text, span))]),
      ],
    },
  ];
}

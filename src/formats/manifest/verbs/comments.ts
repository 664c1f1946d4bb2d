import { usage } from '../../../core/model/errors';
import { remove, shift, type Span } from '../../../core/text/edits';
import { unfencedLines } from '../../../core/text/fences';
import { LineIndex, wholeLines } from '../../../core/text/lines';
import { plural } from '../../../core/text/words';
import { defineVerb } from '../../../operations/verb';
import type { ManifestBoard } from '../board';
import { idsIn } from '../ids';
import { BOARD_MARK } from '../recognition';
import { change, tense } from './support';

interface Comment {
  readonly line: number;
  readonly text: string;
  readonly span: Span;
  /** It names tasks, and none of them is on the board any more. */
  readonly isStale: boolean;
  /** The format's tools know the board, or its version, by it. */
  readonly isKept: boolean;
}

const isComment = (line: string): boolean => /^\s*<!--(?:(?!-->).)*-->\s*$/.test(line);

/** One-line comments that belong to no task: in the preamble, under other headings, or below a block's last words. */
export function looseComments(board: ManifestBoard): Comment[] {
  const { text, preamble, sections, version } = board.document;
  const stretches = [
    { start: 0, own: preamble, isBlock: false },
    ...sections.map(({ start, block }) => ({ start, own: block.text, isBlock: block.header !== undefined })),
  ];
  const index = new LineIndex(text);
  return stretches.flatMap(({ start, own, isBlock }) => {
    const lines = own.includes('<!--') ? unfencedLines(own) : [];
    const lastWords = lines.findLastIndex((line) => line.text.trim() !== '' && !isComment(line.text));
    return lines.slice(isBlock ? lastWords + 1 : 0).flatMap((line) => {
      if (!isComment(line.text)) return [];
      const span = shift(line, start);
      const ids = idsIn(line.text);
      const isStale = ids.length > 0 && !ids.some((id) => board.find(id));
      const isKept = line.text.includes(BOARD_MARK) || span.start === version?.span.start;
      return { line: index.position(span.start).line + 1, text: line.text.trim(), span, isStale, isKept };
    });
  });
}

export const dropComments = defineVerb({
  name: 'manifest.dropComments',
  summary: 'Remove comments that stand outside blocks',
  writes: true,
  input: (s) => s.object({ lines: s.array(s.count('A line number')) }),
  run: ({ lines }, session) =>
    change(session, ({ board }) => {
      const byLine = new Map(looseComments(board).map((comment) => [comment.line, comment]));
      const comments = [...new Set(lines)].map((line) => {
        const comment = byLine.get(line);
        if (!comment) throw usage(`Line ${line} is not a one-line comment outside a block.`);
        if (comment.isKept) throw usage(`Line ${line} is how tools know this board, and stays.`);
        return comment;
      });
      const { document, layout } = board;
      const edits = comments.map(({ span }) => remove(wholeLines(document.text, span)));
      const summary = `${tense(session, 'Removed', 'remove')} ${plural(comments.length, 'comment')}.`;
      const message = [summary, ...comments.map(({ line, text }) => `${line}: ${text}`)].join('\n');
      // The lines are numbered as the file is now, so a legacy board is not converted on the way.
      return {
        changes: [{ kind: 'edit', file: layout.manifest, edits }],
        locks: [layout.lock],
        outcome: { message, lines },
      };
    }),
});

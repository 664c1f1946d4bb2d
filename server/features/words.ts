import type { Board } from '../../src/core/model/board';
import type { Task } from '../../src/core/model/task';
import { spanAt, textOf, type Span } from '../../src/core/text/edits';
import { lineAt } from '../../src/core/text/lines';

/** A link, or a word with its hyphens, perhaps after the path to another project. */
const WORD =
  /(?<![a-z])[a-z]+:\/\/[\w./%-]*\w|(?:(?<![\w./-])[\w./-]{0,200}\/[\w./-]{0,200}:)?[\p{L}\p{N}_]+(?:-+[\p{L}\p{N}_]+)*/gu;
const ORDINARY_WORD = /^(?:\p{L}+|\p{N}+)$/u;
const REACH = 2000;

/** The line around an offset, or as much of a very long one as is near. */
export function lineAround(text: string, offset: number): Span {
  const { start, end } = lineAt(text, offset);
  return { start: Math.max(start, offset - REACH), end: Math.min(end, offset + REACH) };
}

/**
 * The words that name tasks. Where people choose the ids, one such as `docs` is also just a word, and counts
 * only after a backtick, a bracket or `#`.
 */
export function* idsIn(board: Board, text: string, within: Span): Generator<{ span: Span; task: Task }> {
  const areMinted = board.capabilities.idPrefixes || board.capabilities.opaqueIds;
  for (const { 0: word, index } of textOf(text, within).matchAll(WORD)) {
    const start = within.start + index;
    if (!areMinted && ORDINARY_WORD.test(word) && !/[`[#]/.test(text[start - 1] ?? '')) continue;
    const task = board.resolve(word);
    if (task && (word.endsWith(task.id) || word.includes('://'))) yield { span: spanAt(start, word), task };
  }
}

import type { Task } from '../../src/core/model/task';
import { spanAt, type Span } from '../../src/core/text/edits';
import type { BoardFile } from './board-file';

// Taking every line of a large log apart takes seconds. Requests about the whole of one look only for its ids.

export const isLog = ({ board, snapshot }: BoardFile): boolean =>
  board.capabilities.opaqueFiles && !snapshot.latest.loadError;

/** Each id in a log, from the top. */
export function* idsInLog({ board, lines }: BoardFile): Generator<{ span: Span; task: Task }> {
  const shortest = board.tasks.reduce((length, { id }) => Math.min(length, id.length), 1000);
  const longEnough = new RegExp(`(?<![\\w-])[\\w-]{${Math.max(1, shortest)},}`, 'g');
  for (const { 0: word, index } of lines.text.matchAll(longEnough)) {
    const task = board.find(word);
    if (task) yield { span: spanAt(index, word), task };
  }
}

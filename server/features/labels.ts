import type { Board } from '../../src/core/model/board';
import type { Task } from '../../src/core/model/task';
import { shorten } from '../../src/core/text/words';

/** The state where the format can tell it, and else its own word. */
export const standingOf = (task: Task): string => task.shelf ?? task.state ?? task.status;

/** Symbols may not have empty names. */
export function nameOf({ capabilities }: Board, { id, title }: Task): string {
  const shown = shorten(title, 120);
  if (shown === '' || shown === id) return id;
  return capabilities.opaqueIds ? shown : `${id} ${shown}`;
}

/** A message for people: where ids are not meant for them, each gives way to its task's title. */
export function withTitles(board: Board | undefined, message: string): string {
  if (!board?.capabilities.opaqueIds) return message;
  return message.replace(/(?<=^|[\s(])[\w-]+(?=[\s,.:;)]|$)/g, (word) => {
    const task = board.find(word);
    return task?.title ? `"${shorten(task.title, 60)}"` : word;
  });
}

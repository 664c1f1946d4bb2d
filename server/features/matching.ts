import { isFinished, type Task } from '../../src/core/model/task';

/**
 * The first `most` tasks whose id or title holds every word of a query: those whose id starts with it, then
 * the unfinished, then the rest. One pass, since it runs at each keystroke.
 */
export function matchingTasks(
  tasks: readonly Task[],
  query: string,
  most: number,
  isOffered: (task: Task) => boolean = () => true,
): Task[] {
  const escaped = (word: string): string => word.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
  // An accent may be one character or two. Trying both costs less than normalising every title.
  const spellings = (word: string): string =>
    [...new Set([word, word.normalize('NFC'), word.normalize('NFD')])].map(escaped).join('|');
  const words = query.split(/\s+/).flatMap((word) => (word ? new RegExp(spellings(word), 'i') : []));
  const idStart = new RegExp(`^${escaped(query.trim())}`, 'i');
  const ranks: Task[][] = [[], [], [], []];
  for (const task of tasks) {
    if (!words.every((word) => word.test(task.id) || word.test(task.title))) continue;
    const rank = ranks[(idStart.test(task.id) ? 0 : 2) + Number(isFinished(task))];
    if (task.id === query) ranks[0]?.unshift(...[task].filter(isOffered));
    else if (rank && rank.length < most && isOffered(task)) rank.push(task);
  }
  return ranks.flat().slice(0, most);
}

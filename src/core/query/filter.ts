import type { Task } from '../model/task';

export type Filterable = Pick<
  Task,
  'id' | 'title' | 'status' | 'state' | 'labels' | 'claim' | 'phase' | 'priority' | 'parent'
>;

type Values = (task: Filterable) => readonly (string | null | undefined)[];

const VALUES_BY_KEY = new Map<string, Values>([
  ['state', (task) => [task.state]],
  ['status', (task) => [task.status]],
  ['label', (task) => task.labels],
  ['area', (task) => task.labels],
  ['phase', (task) => [task.phase]],
  ['priority', (task) => [task.priority]],
  ['holder', (task) => [task.claim?.by]],
  ['parent', (task) => [task.parent]],
  ['id', (task) => [task.id]],
]);

export const FILTER_KEYS = [...VALUES_BY_KEY.keys()];

const TERM = /(-(?=\S))?(?:([a-z]+):)?(?:"([^"]*)"?|(\S*))/g;

/** Makes case, and composed or decomposed accents, compare alike. */
export const foldText = (text: string): string => text.normalize('NFC').toLowerCase();

/**
 * Compiles the one query syntax: `state:ready,blocked -label:api "two words"`. Every term must hold.
 * Bare words are looked for in the id, the title and, when `bodyOf` is given, the body.
 */
export function compileFilter<T extends Filterable>(
  query: string,
  bodyOf?: (task: T) => string,
): (task: T) => boolean {
  const tests: ((task: T) => boolean)[] = [];
  for (const [, negated, key, quoted, bare = ''] of query.matchAll(TERM)) {
    const valuesOf = VALUES_BY_KEY.get(key ?? '');
    const typed = foldText((key && !valuesOf ? `${key}:` : '') + (quoted ?? bare));
    if (typed === '') continue;
    const wanted = quoted === undefined ? typed.split(',') : [typed];
    const has = (text: string | undefined): boolean => text !== undefined && foldText(text).includes(typed);
    const holds = (task: T): boolean => {
      if (!valuesOf) return has(task.title) || has(task.id) || has(bodyOf?.(task));
      const values = valuesOf(task).flatMap((value) => (value ? foldText(value) : []));
      return values.length === 0 ? wanted.includes('none') : values.some((value) => wanted.includes(value));
    };
    tests.push(negated ? (task) => !holds(task) : holds);
  }
  return (task) => tests.every((test) => test(task));
}

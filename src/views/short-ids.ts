import { groupBy } from '../core/model/grouping';

const SHORTEST = 8;

function sharedLength(id: string, other = ''): number {
  let length = 0;
  while (length < id.length && id[length] === other[length]) length++;
  return length;
}

/** For long ids of which any unambiguous start will do: gives the start that people see and type. */
export function shortener(ids: readonly string[]): (id: string) => string {
  const lengths = new Map<string, number>();
  for (const alike of groupBy(ids, (id) => id.slice(0, SHORTEST)).values()) {
    if (alike.length === 1) continue;
    alike.sort().forEach((id, index) => {
      lengths.set(id, 1 + Math.max(sharedLength(id, alike[index - 1]), sharedLength(id, alike[index + 1])));
    });
  }
  return (id) => id.slice(0, lengths.get(id) ?? SHORTEST);
}

const SHORTEST = 8;

function sharedLength(id: string, other = ''): number {
  let length = 0;
  while (length < id.length && id[length] === other[length]) length++;
  return length;
}

/** For long ids of which any unambiguous start will do: gives the start that people see and type. */
export function shortener(ids: readonly string[]): (id: string) => string {
  const sorted = [...new Set(ids)].sort();
  const places = new Map(sorted.map((id, index) => [id, index]));
  return (id) => {
    const place = places.get(id);
    if (place === undefined) return id.slice(0, SHORTEST);
    const shared = Math.max(sharedLength(id, sorted[place - 1]), sharedLength(id, sorted[place + 1]));
    return id.slice(0, Math.max(SHORTEST, shared + 1));
  };
}

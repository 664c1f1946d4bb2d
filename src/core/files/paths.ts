import { dirname, sep } from 'node:path';

/** Whether `path` is `folder` or lies below it. Both are normalised. */
export const isWithin = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);

/** The path itself, then each folder above it. */
export function* ancestors(path: string): Generator<string> {
  for (
    let current = path, previous = '';
    current !== previous;
    previous = current, current = dirname(current)
  ) {
    yield current;
  }
}

export const byName = (a: { name: string }, b: { name: string }): number =>
  a.name < b.name ? -1 : Number(a.name > b.name);

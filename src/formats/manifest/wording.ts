import { collapseSpace, requireOneLine } from '../../core/text/words';

const MOST_NAMED = 10;

/** Typed prose, for a place that holds one line. */
export const oneLine = (name: string, text: string): string => requireOneLine(name, collapseSpace(text));

/** The first few of a list that may run to thousands. */
export function some(names: readonly string[]): string {
  const more = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

export const idsOf = (items: readonly { readonly id: string }[]): string[] => items.map(({ id }) => id);

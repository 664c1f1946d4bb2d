import type { Files } from '../../core/model/files';
import { trimmed } from '../../core/model/lists';
import { compareText, RELATIONS } from './layout';
import { readNodes, type Node } from './node';

export const DEPENDS_ON = 'depends-on';

const createdText = ({ index }: Node): string => index.stamped('created') ?? '~';

/** Every relation of a card, with those that cannot be read, in the order of their stamps. */
export function relationsOf(files: Files, card: Node): readonly Node[] {
  if (card.relations) return card.relations;
  const nodes = readNodes(files, card.below(RELATIONS));
  if (nodes.length > 1) nodes.sort((a, b) => compareText(createdText(a), createdText(b)));
  return (card.relations = trimmed(nodes));
}

export const isDependency = ({ index }: Node): boolean => !index.refusal && index.values.rel === DEPENDS_ON;

export const targetOf = ({ index }: Node): string => index.line('to') ?? '';

import { sep } from 'node:path';
import type { Files } from '../../core/model/files';
import { trimmed } from '../../core/model/lists';
import { indexOfText } from './index-file';
import { compareText, INDEX, isIdentity, RELATIONS } from './layout';
import { Node, readNodes } from './node';

export const DEPENDS_ON = 'depends-on';

const NO_NODES: readonly Node[] = [];

const createdText = ({ index }: Node): string => index.stamped('created') ?? '~';

const byStamp = (a: Node, b: Node): number => compareText(createdText(a), createdText(b));

function readRelations(files: Files, card: Node): readonly Node[] {
  const entries = card.below(RELATIONS, files);
  return entries.length === 0 ? NO_NODES : readNodes(files, entries).sort(byStamp);
}

/** Every relation of a card, with those that cannot be read, in the order of their stamps. */
export const relationsOf = (files: Files, card: Node): readonly Node[] =>
  (card.relations ??= trimmed(readRelations(files, card)));

/** As `relationsOf`, for a caller that changes none of them. */
export function glanceAtRelations(files: Files, card: Node): readonly Node[] {
  const found = card.relations ? undefined : files.namesakes?.(card.index.path, RELATIONS);
  if (!found) return relationsOf(files, card);
  if (found.length === 0) return NO_NODES;
  const nodes: Node[] = [];
  for (const [name, text] of found) {
    const folder = card.folder + sep + RELATIONS + sep + name;
    if (isIdentity(name))
      nodes.push(new Node(files, name.toLowerCase(), folder, indexOfText(folder + sep + INDEX, text)));
  }
  return nodes.sort(byStamp);
}

/** Matches any YAML that could name this item: by its id, by a link with the start of its id, or through escapes. */
export function mentionOf(id: string): RegExp {
  const starts = [...id].reduceRight((rest, letter) => `${letter}(?:${rest})?`);
  return new RegExp(String.raw`\\|${id}|/${starts}(?![\da-f-])`, 'i');
}

/** False if the text of none of a card's relations matches, which is told without parsing them. */
export const mayRelate = (files: Files, card: Node, mention: RegExp): boolean =>
  files.namesakes?.(card.index.path, RELATIONS)?.some(([, text]) => mention.test(text)) ?? true;

export const isDependency = ({ index }: Node): boolean => !index.refusal && index.values.rel === DEPENDS_ON;

export const targetOf = ({ index }: Node): string => index.target()?.text ?? index.line('to') ?? '';

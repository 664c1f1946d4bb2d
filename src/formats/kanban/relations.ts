import { sep } from 'node:path';
import { BoardError, orRefusal } from '../../core/model/errors';
import type { Files } from '../../core/model/files';
import { trimmed } from '../../core/model/lists';
import { compareText, INDEX, isItemFolder, RELATIONS } from './layout';
import { readNodes, type Node } from './node';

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
export const glanceAtRelations = (files: Files, card: Node): readonly Node[] =>
  card.relations ?? (files.inPassing ? readRelations(files.inPassing, card) : relationsOf(files, card));

/** Matches any YAML that could name this item: by its id, by a link with the start of its id, or through escapes. */
export function mentionOf(id: string): RegExp {
  const starts = [...id].reduceRight((rest, letter) => `${letter}(?:${rest})?`);
  return new RegExp(String.raw`\\|${id}|/${starts}(?![\da-f-])`, 'i');
}

/** Whether the text of one of a card's relations matches, which is told without parsing them. */
export const mayRelate = (files: Files, card: Node, mention: RegExp): boolean =>
  card.below(RELATIONS, files).some((entry) => {
    const file = isItemFolder(entry) && orRefusal(() => files.read(entry.path + sep + INDEX));
    return file && !(file instanceof BoardError) && mention.test(file.text);
  });

export const isDependency = ({ index }: Node): boolean => !index.refusal && index.values.rel === DEPENDS_ON;

export const targetOf = ({ index }: Node): string => index.line('to') ?? '';

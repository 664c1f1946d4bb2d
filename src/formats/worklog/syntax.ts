import type { Reference, TaskSyntax } from '../../core/model/syntax';
import { shift, textOf, type Span } from '../../core/text/edits';
import { names } from './log/fold';
import { inside, jsonNodes, nodeAt, type JsonNode } from './log/json-spans';
import type { Item, Log } from './log/log';
import type { Entry } from './log/log-file';
import type { WorkTask } from './task';

const treeOf = (log: Log, entry: Entry): JsonNode | undefined =>
  jsonNodes(log.textOf(entry), log.placeOf(entry).start)[0];

function lineSpan(log: Log, entry: Entry): Span {
  const { start, end } = log.placeOf(entry);
  return { start, end };
}

/** Where a value stands on a line of either log, or else that whole line. */
export function spanIn(log: Log, entry: Entry, ...path: string[]): Span {
  const node = nodeAt(treeOf(log, entry), ...path);
  if (!node) return lineSpan(log, entry);
  const content = inside(log.fileOf(entry.file)?.text ?? '', node);
  return content.end > content.start ? content : { start: node.start, end: node.end };
}

const stringSpans = (text: string, ...nodes: (JsonNode | undefined)[]): Span[] =>
  nodes.flatMap((node) => (node && text[node.start] === '"' ? inside(text, node) : []));

/** A conflict's `set` describes a dispute, and assigns nothing. */
const assignmentsIn = ({ event }: Entry, tree: JsonNode | undefined): JsonNode | undefined =>
  event.op === 'conflict' ? undefined : nodeAt(tree, 'set');

function referencesIn(log: Log, entry: Entry, tree: JsonNode | undefined): Reference[] {
  const text = log.fileOf(entry.file)?.text ?? '';
  const set = assignmentsIn(entry, tree);
  const references = (role: Reference['role'], nodes: readonly (JsonNode | undefined)[]): Reference[] =>
    nodes.flatMap((node) => stringSpans(text, node)).map((span) => ({ ref: textOf(text, span), span, role }));
  const dependencies = [set, nodeAt(tree, 'add')].flatMap(
    (part) => nodeAt(part, 'depends_on')?.children ?? [],
  );
  return [...references('dependency', dependencies), ...references('parent', [nodeAt(set, 'parent')])];
}

function lineSyntax(log: Log, entry: Entry): TaskSyntax {
  const text = log.fileOf(entry.file)?.text ?? '';
  const tree = treeOf(log, entry);
  const set = assignmentsIn(entry, tree);
  const strings = (...nodes: (JsonNode | undefined)[]): Span[] => stringSpans(text, ...nodes);
  return {
    file: entry.file,
    span: lineSpan(log, entry),
    id: strings(nodeAt(tree, 'item'))[0],
    title: strings(nodeAt(set, 'title'))[0],
    status: strings(nodeAt(set, 'status'))[0],
    fields: (set?.children ?? []).map((node) => ({
      name: node.key ?? '',
      nameSpan: inside(text, node.keySpan ?? node),
      valueSpan: inside(text, node),
    })),
    references: referencesIn(log, entry, tree),
    prose: strings(nodeAt(set, 'body'), nodeAt(set, 'discovered_during'), nodeAt(tree, 'note')),
  };
}

export const syntaxOf = (log: Log, { origin, item }: WorkTask): TaskSyntax[] =>
  [origin, ...item.entries.filter((entry) => entry !== origin)].map((entry) => lineSyntax(log, entry));

interface Place {
  readonly file: string;
  readonly span: Span;
}

interface Written {
  readonly entry: Entry;
  readonly span: Span;
}

/**
 * Where each reference of an item was last written, as a span within its line. An item may have thousands, each
 * with a finding, and stays the same object through edits of other items.
 */
const referencesByItem = new WeakMap<Item, ReadonlyMap<string, Written>>();

function referencesOf(log: Log, item: Item): ReadonlyMap<string, Written> {
  const known = referencesByItem.get(item);
  if (known) return known;
  const found = new Map<string, Written>();
  for (const entry of item.entries.filter(
    ({ event }) => names(event, 'depends_on') || names(event, 'parent'),
  ))
    for (const { role, ref, span } of referencesIn(log, entry, treeOf(log, entry)).reverse())
      found.set(`${role} ${ref}`, { entry, span: shift(span, -log.placeOf(entry).start) });
  referencesByItem.set(item, found);
  return found;
}

/** The place in the logs that last gave a task a reference, or else the task's own id. */
export function placeOfReference(log: Log, task: WorkTask, role: Reference['role'], ref: string): Place {
  const found = referencesOf(log, task.item).get(`${role} ${ref}`);
  if (!found) return placeOfTask(log, task);
  return { file: found.entry.file, span: shift(found.span, log.placeOf(found.entry).start) };
}

export const placeOfTask = (log: Log, { origin }: WorkTask): Place => ({
  file: origin.file,
  span: spanIn(log, origin, 'item'),
});

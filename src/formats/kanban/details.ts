import { basename, dirname, relative, sep } from 'node:path';
import type { Comment } from '../../core/model/cards';
import type { Annotation } from '../../core/model/extras';
import type { Host } from '../../core/model/host';
import type { TaskSyntax } from '../../core/model/syntax';
import { isFinished, type HistoryEntry, type TaskFacts } from '../../core/model/task';
import type { Span } from '../../core/text/edits';
import { lineAt } from '../../core/text/lines';
import { dueOnDay } from '../../core/text/time';
import { keySpan, valueSpan } from '../../core/text/yaml/mapping';
import { quoted } from '../../core/text/yaml/span-editor-values';
import { countAttachments } from './attachments';
import type { KanbanBoard } from './board';
import type { Card } from './cards';
import type { IndexFile } from './index-file';
import { COMMENTS, isItemFolder, TRASH } from './layout';
import { titleOf } from './node';
import { nextRank } from './ranks';
import { timeOf } from './values';

// What front ends ask about one card.

export function ownFieldsOf({ item: { index }, lane, priority }: Card): Record<string, unknown> {
  const { color, icon, iconColor } = index.look();
  return {
    lane: lane?.id,
    order: index.order,
    priority,
    due: index.line('due'),
    waiting: index.traits.awaited,
    color,
    icon,
    iconColor,
    created: index.stamped('created'),
    modified: index.stamped('modified'),
  };
}

export function factsOf(card: Card, host: Host): TaskFacts {
  const { item } = card;
  const { index } = item;
  const updated = index.time('modified');
  const due = index.line('due');
  const colored = index.traits.labels.flatMap(({ text, color }) =>
    color === undefined ? [] : [[text, color] as const],
  );
  return {
    created: index.time('created'),
    updated,
    // The format keeps no time of finishing, but the move into the lane stamped the card.
    finished: isFinished(card) ? updated : undefined,
    ...(dueOnDay(due, host) ?? { due: timeOf(due) }),
    comments: item.below(COMMENTS).filter(isItemFolder).length,
    attachments: countAttachments(host.files, item),
    labelColors: colored.length > 0 ? Object.fromEntries(colored) : undefined,
    citeAs: index.line('cite-as'),
    ...index.look(),
  };
}

export function historyOf({ item: { index }, shelf }: Card, comments: readonly Comment[]): HistoryEntry[] {
  const created = index.stamp('created');
  const modified = index.stamp('modified');
  return [
    { ...created, text: 'created' },
    ...comments.map(({ at, by, text }) => ({ at, by, text: `commented: ${text.split('\n', 1).join('')}` })),
    ...(modified.at === created.at ? [] : [{ ...modified, text: shelf ?? 'last changed' }]),
  ]
    .flatMap(({ at, ...entry }) => (at === undefined ? [] : { at, ...entry }))
    .sort((a, b) => a.at - b.at);
}

export function textSpanOf(index: IndexFile, key: string): Span {
  const { start, end } = index.spanOf(key);
  return /["']/.test(index.text.charAt(start)) ? { start: start + 1, end: end - 1 } : { start, end };
}

export function syntaxOf(board: KanbanBoard, card: Card): TaskSyntax[] {
  const { index } = card.item;
  const { text, frontmatter, mapping } = index;
  const own: TaskSyntax = {
    file: card.file,
    span: card.span,
    title: index.title === undefined ? undefined : textSpanOf(index, 'title'),
    fields: mapping.entries.map((entry) => ({
      name: entry.key,
      nameSpan: keySpan(entry),
      valueSpan: valueSpan(entry),
    })),
    fieldRegion: frontmatter.yaml,
    references: [],
    prose: [{ start: frontmatter.bodyStart, end: text.length }],
  };
  const relations = board.resolver.relations(card).map(({ relation, dependency }): TaskSyntax => ({
    file: relation.index.path,
    span: { start: 0, end: relation.index.text.length },
    fields: [],
    references: [{ ref: dependency.ref, span: textSpanOf(relation.index, 'to'), role: 'dependency' }],
    prose: [],
  }));
  return [own, ...relations];
}

/** A path of UUIDs says nothing, so the first line of a file says where on the board it is. */
export function annotationsOf({ location, tree, name, host }: KanbanBoard, file: string): Annotation[] {
  const places = relative(location.path, file)
    .split(sep)
    .slice(0, -1)
    .flatMap((step) => {
      const item = tree.byId.get(step.toLowerCase());
      return item ? titleOf(item) : step === TRASH ? 'Trash' : /^[a-z]+$/.test(step) ? step : [];
    });
  if (places.length === 0 || tree.refusals.some((refusal) => refusal.file === file)) return [];
  const text = host.files.read(file)?.text;
  return text === undefined ? [] : [{ span: lineAt(text, 0), text: [name, ...places].join(' › ') }];
}

/** The frontmatter of a card whose folder was made by hand. */
export function snippetFor(board: KanbanBoard, file: string): string | undefined {
  const folder = dirname(file);
  const lane = board.tree.lanes.find((known) => known.folder === dirname(folder));
  if (!lane || !board.owns(file) || board.find(basename(folder))) return undefined;
  const text = board.writer().text('card', { title: quoted('%'), order: nextRank(lane.cards) });
  return `${text.replace('%', '${1:Title}')}$0`;
}

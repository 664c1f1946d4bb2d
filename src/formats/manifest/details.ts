import type { Host } from '../../core/model/host';
import type { Reference, TaskSyntax } from '../../core/model/syntax';
import type { HistoryEntry, TaskFacts } from '../../core/model/task';
import { spanAt, type Span } from '../../core/text/edits';
import { nextLineStart } from '../../core/text/lines';
import { MINUTE_MS, parseTime } from '../../core/text/time';
import { idSpan, titleSpan, tokenSpan } from './block';
import { proseSpans } from './block-edits';
import type { ManifestBoard } from './board';
import { place } from './document';
import { expectedInstead, isKnownField, isVendorField } from './fields';
import { inOrder } from './journal';
import { instantOfFlip, timeOfFlip } from './overlay';
import type { ManifestTask } from './task';

const SHOWN_AS_COMMON_FIELDS = new Set(['deps', 'area']);
const FREE_TEXT_FIELDS = new Set(['do', 'done-when', 'why', 'blocker', 'reason', 'evidence', 'default']);

export function ownFieldsOf(board: ManifestBoard, task: ManifestTask): Record<string, unknown> {
  const { block, flip } = task;
  const own: Record<string, unknown> = { priority: task.priority };
  for (const { name, value } of block.readFields()) {
    if (
      name === 'priority' ||
      SHOWN_AS_COMMON_FIELDS.has(name) ||
      !(isKnownField(name) || isVendorField(name))
    )
      continue;
    const isAbsent = value === '-' || value === '' || expectedInstead(name, value) !== undefined;
    // `path` is taken: every task's JSON gives its file under that name.
    own[name === 'path' ? 'work_path' : name] = isAbsent ? undefined : value;
  }
  // Until a reconcile, the block still describes the status before the flip.
  if (flip) own.evidence = flip.status === 'done' ? flip.evidence : undefined;
  if (flip) own.completed = flip.status === 'done' ? timeOfFlip(flip, board.host).slice(0, 10) : undefined;
  if (!task.claim && 'lease' in own) own.lease = undefined;
  const brief = board.briefs().get(task.id);
  if (brief !== undefined) own.brief = brief;
  return own;
}

/** Noon here, so that views in the local zone show the same day. */
function parseDay(host: Host, day: string | undefined): number | undefined {
  const noon = day ? parseTime(`${day}T12:00:00Z`) : undefined;
  return noon === undefined ? undefined : noon - host.utcOffset(noon) * MINUTE_MS;
}

export function factsOf(host: Host, { block, flip, status }: ManifestTask): TaskFacts {
  const updated = flip && flip.epoch * 1000;
  const finished = status === 'done' ? (updated ?? parseDay(host, block.value('completed'))) : undefined;
  return { created: parseDay(host, block.value('created')), updated, finished };
}

export function historyOf(board: ManifestBoard, { id }: ManifestTask): HistoryEntry[] {
  const words = (...parts: unknown[]): string => parts.filter((part) => typeof part === 'string').join(': ');
  const journalled = inOrder(board.journalById().get(id) ?? []).map(
    ({ ts, by, kind, title, evidence, choice }) => ({
      at: Date.parse(ts),
      by,
      text: kind === 'note' ? words(title) : words(kind, evidence ?? choice),
    }),
  );
  // Flips stay in the order in which they are replayed, whatever their writers' clocks said.
  let at = 0;
  const pending = (board.overlay.byId.get(id) ?? []).map((flip) => {
    const { agent, status, evidence, fail } = flip;
    at = Math.max(at, instantOfFlip(flip));
    return { at, by: agent, text: words(fail === undefined ? status : 'failed', evidence ?? fail) };
  });
  return [...journalled, ...pending].sort((a, b) => a.at - b.at);
}

export function syntaxOf(
  board: ManifestBoard,
  { id, file, section, block, header }: ManifestTask,
): TaskSyntax[] {
  const span = { start: section.start, end: section.end };
  if (section.legacy)
    return [{ file, span, id: section.legacy.idSpan, fields: [], references: [], prose: [span] }];
  const at = (inBlock: Span): Span => place(section, inBlock);
  const references = (name: string, role: Reference['role']): Reference[] =>
    block.words(block.field(name)).map((word) => ({ ref: word.word, span: at(word), role }));
  const freeText = block.fields
    .filter(({ name }) => FREE_TEXT_FIELDS.has(name))
    .map((field) => block.valueSpan(field));
  const own: TaskSyntax = {
    file,
    span,
    id: at(idSpan(header)),
    status: at(tokenSpan(header)),
    title: at(titleSpan(block, header)),
    fields: block.fields.map((field) => ({
      name: field.name,
      nameSpan: at(spanAt(field.start, field.name)),
      valueSpan: at(block.valueSpan(field)),
    })),
    fieldRegion: at({ start: nextLineStart(block.text, 0), end: block.text.length }),
    references: [...references('duplicate-of', 'duplicate'), ...references('deps', 'dependency')],
    prose: [titleSpan(block, header), ...freeText, ...proseSpans(block)]
      .sort((a, b) => a.start - b.start)
      .map(at),
  };
  const brief = board.brief({ id });
  const whole = spanAt(0, brief?.text ?? '');
  return brief === undefined
    ? [own]
    : [own, { file: brief.file, span: whole, fields: [], references: [], prose: [whole] }];
}

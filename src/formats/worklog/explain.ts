import { spanAt, type Span } from '../../core/text/edits';
import { utcSeconds } from '../../core/text/time';
import type { WorkBoard } from './board';
import { spell, textIn } from './log/event';
import { isSnapshot } from './log/fold';
import type { Entry } from './log/log-file';
import { timeOf } from './log/ulid';
import { literal, mention, statusWord } from './markdown';
import { describeEvent, timeOfEvent } from './story';
import type { WorkTask } from './task';

function aboutTask(task: WorkTask): string {
  const { level, kind, priority, assignee } = task.item.fields;
  const facts = [level, kind, priority, assignee].flatMap((value) => textIn(value) ?? []).map(literal);
  return `**${mention(task)}** · ${[statusWord(task), ...facts].join(' · ')}`;
}

function standing(task: WorkTask, entry: Entry): string {
  const { entries, applied, plain } = task.item;
  if (!entries.includes(entry)) return 'Ignored: an earlier line has the same `ev`.';
  if ((plain?.applied ?? applied).includes(entry)) return '';
  if (plain) return 'A merge brought this line in, so the item is refolded from `.work/history`.';
  return isSnapshot(entry)
    ? 'Ignored: another snapshot goes further.'
    : "Ignored: the item's snapshot covers it.";
}

function aboutEvent(board: WorkBoard, entry: Entry): string {
  const { event } = entry;
  const task = event.op === 'compact' ? undefined : board.find(event.item);
  const who = `by ${literal(spell(event.actor ?? 'nobody named'))}`;
  const head = `**${literal(event.op)}** ${who}, ${utcSeconds(timeOf(event.ev) ?? timeOfEvent(event))}`;
  if (event.op === 'compact') return `${head}\n\nMarks a compaction. It changes no item.`;
  const parts = [
    head,
    literal(describeEvent(board, event)),
    task && aboutTask(task),
    task && standing(task, entry),
  ];
  return parts.filter(Boolean).join('\n\n');
}

/** What the id at an offset of a log names, or else what the line there does. */
export function explain(
  board: WorkBoard,
  file: string,
  offset: number,
): { span: Span; markdown: string } | undefined {
  const { log } = board;
  const source = log.fileOf(file);
  const entry = source?.entries[source.starts.findLastIndex((start) => start <= offset)];
  if (!entry) return undefined;
  const { start, end } = log.placeOf(entry);
  if (offset > end) return undefined;
  for (const { 0: id, index } of log.textOf(entry).matchAll(/\b[0-9A-HJKMNP-TV-Z]{8,26}\b/g)) {
    const span = spanAt(start + index, id);
    if (offset < span.start || offset > span.end) continue;
    const task = board.find(id);
    if (task) return { span, markdown: aboutTask(task) };
    const named = [entry, ...log.todo.entries, ...log.done.entries].find(({ event }) => event.ev === id);
    if (named) return { span, markdown: aboutEvent(board, named) };
    const time = timeOf(id);
    if (time !== undefined)
      return { span, markdown: `An id from ${utcSeconds(time)}. No item or event in the logs has it.` };
  }
  return { span: { start, end }, markdown: aboutEvent(board, entry) };
}

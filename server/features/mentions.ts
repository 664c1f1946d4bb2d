import type { Board } from '../../src/core/model/board';
import type { Reference } from '../../src/core/model/syntax';
import type { Task } from '../../src/core/model/task';
import { spanAt, textOf, type Span } from '../../src/core/text/edits';
import { holds } from '../workspace/lines';
import type { BoardFile, Part } from './board-file';
import { idsIn, lineAround } from './words';

/** A task's id where it is written. */
export interface Mention {
  readonly span: Span;
  /** Absent when the id names no task. */
  readonly target: Task | undefined;
  readonly role: Reference['role'] | 'declaration' | 'prose';
}

/** Boards are read afresh, and each reads other projects for itself, so one task may be several objects. */
export const isSameTask = (a: Task | undefined, b: Task): boolean => a?.id === b.id && a.file === b.file;

function* inProse(board: Board, text: string, prose: Span): Generator<Mention> {
  for (const { span, task } of idsIn(board, text, prose)) yield { span, target: task, role: 'prose' };
}

function inFields({ board }: BoardFile, { task, syntax }: Part): Mention[] {
  const references = syntax.references.map(({ ref, span, role }) => ({
    span,
    role,
    target: board.resolve(ref),
  }));
  if (!syntax.id || !task) return references;
  const isFirst = syntax.file === task.file && holds(task.span, syntax.id.start);
  return [{ span: syntax.id, target: task, role: isFirst ? 'declaration' : 'prose' }, ...references];
}

export function* mentionsIn(file: BoardFile, part: Part): Generator<Mention> {
  yield* inFields(file, part);
  for (const prose of part.syntax.prose) yield* inProse(file.board, file.lines.text, prose);
}

/** Text that belongs to no task, such as a log or a heading, counts as prose. */
export function mentionAt(file: BoardFile, offset: number): Mention | undefined {
  const { text } = file.lines;
  const part = file.partAt(offset);
  const isHere = ({ span }: Mention): boolean => holds(span, offset);
  const written = part && inFields(file, part).find(isHere);
  if (written || (part && !part.syntax.prose.some((prose) => holds(prose, offset)))) return written;
  return [...inProse(file.board, text, lineAround(text, offset))].find(isHere);
}

/** Searching for the id first keeps this from working out the syntax of every task in a large file. */
export function* mentionsOf(file: BoardFile, task: Task): Generator<Mention> {
  const { text } = file.lines;
  const { id } = task;
  for (let at = id === '' ? -1 : text.indexOf(id); at >= 0; at = text.indexOf(id, at + id.length)) {
    if (/\w/.test((text[at - 1] ?? '') + (text[at + id.length] ?? ''))) continue;
    const mention = mentionAt(file, at + id.length - 1);
    // In `../api-v2:api` only the end is the id.
    if (mention?.span.end === at + id.length && isSameTask(mention.target, task)) yield mention;
  }
}

/** The id alone, without the path to another project before it. */
export const idSpanOf = (text: string, { span }: Mention, { id }: Task): Span =>
  textOf(text, span).endsWith(id) ? spanAt(span.end - id.length, id) : span;

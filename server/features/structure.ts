import {
  SymbolKind,
  type DocumentSymbol,
  type FoldingRange,
  type SymbolInformation,
  type WorkspaceSymbolParams,
} from 'vscode-languageserver';
import type { Task } from '../../src/core/model/task';
import { textOf, type Span } from '../../src/core/text/edits';
import { shorten } from '../../src/core/text/words';
import type { Context } from '../context';
import type { Request } from '../handlers';
import { holds } from '../workspace/lines';
import type { BoardFile, Part } from './board-file';
import { nameOf, standingOf } from './labels';
import { idsInLog, isLog } from './logs';
import { hasFrontmatter } from './loose-syntax';
import { matchingTasks } from './matching';
import { locationOf } from './places';

export const TASK_SYMBOL = SymbolKind.Event;
const MOST_SYMBOLS_FOUND = 200;
/**
 * Editors ask for the whole outline after each pause in typing, and the fields of 10,000 tasks make an answer of
 * over 10 MB. In a longer file, the tasks nearest to where the person is working have theirs.
 */
const MOST_TASKS_WITH_FIELDS = 1000;

/** Without the blank lines that stand between a task and the next. */
function trimmed(text: string, { start, end }: Span): Span {
  let last = end;
  while (last > start && /\s/.test(text[last - 1] ?? '')) last--;
  return { start, end: last };
}

function symbolsOf(file: BoardFile, { task, syntax }: Part): DocumentSymbol[] {
  const { text } = file.lines;
  const fields = syntax.fields
    .filter(({ name }) => name.trim() !== '')
    .map(({ name, nameSpan, valueSpan }) => ({
      name,
      detail: shorten(textOf(text, valueSpan), 60),
      kind: SymbolKind.Property,
      range: file.range({ start: nameSpan.start, end: Math.max(nameSpan.end, valueSpan.end) }),
      selectionRange: file.range(nameSpan),
    }));
  if (!task) return fields;
  if (task.file !== file.path || !holds(task.span, syntax.span.start)) return [];
  const { start, end } = trimmed(text, syntax.span);
  const selection = syntax.id ?? syntax.title ?? { start, end: start };
  return [
    {
      name: nameOf(file.board, task),
      detail: standingOf(task),
      kind: TASK_SYMBOL,
      range: file.range({ start, end: Math.max(end, selection.end) }),
      selectionRange: file.range(selection),
      children: fields,
    },
  ];
}

function* outlinedParts(file: BoardFile): Generator<Part> {
  const { tasks, workspace, path } = file;
  if (tasks.length === 0) yield* file.parts({ start: 0, end: 0 });
  const middle = file.indexAt(workspace.buffers.at(path)?.attention ?? 0);
  const first = Math.max(
    0,
    Math.min(middle - MOST_TASKS_WITH_FIELDS / 2, tasks.length - MOST_TASKS_WITH_FIELDS),
  );
  for (const [index, task] of tasks.entries()) {
    if (index >= first && index < first + MOST_TASKS_WITH_FIELDS) yield* file.partsOf(task);
    else yield { task, syntax: { file: path, span: task.span, fields: [], references: [], prose: [] } };
  }
}

export async function outline(request: Request): Promise<DocumentSymbol[] | SymbolInformation[]> {
  const { file, each, client, workspace } = request;
  const symbols: DocumentSymbol[] = [];
  await each(outlinedParts(file), (part) => void symbols.push(...symbolsOf(file, part)));
  if (client.textDocument?.documentSymbol?.hierarchicalDocumentSymbolSupport) return symbols;
  const uri = workspace.uriOf(file.path);
  return symbols.map(({ name, kind, range }) => ({ name, kind, location: { uri, range } }));
}

/** Each run of lines that all name one task: its own events, or those of an epic and its children. */
async function logFolding({ file, each }: Request): Promise<FoldingRange[]> {
  const named = new Map<number, Task[]>();
  await each(idsInLog(file), ({ span, task }) => {
    const { line } = file.lines.position(span.start);
    if (!named.get(line)?.push(task)) named.set(line, [task]);
  });
  const ranges: FoldingRange[] = [];
  let common = new Set<Task>();
  for (const [line, tasks] of named) {
    const last = ranges.at(-1);
    const still = last?.endLine === line - 1 ? tasks.filter((task) => common.has(task)) : [];
    common = new Set(still.length > 0 ? still : tasks);
    if (last && still.length > 0) last.endLine = line;
    else ranges.push({ startLine: line, endLine: line });
  }
  return ranges.filter(({ startLine, endLine }) => endLine > startLine);
}

export async function folding(request: Request): Promise<FoldingRange[]> {
  const { file, each } = request;
  if (isLog(file)) return logFolding(request);
  const { lines } = file;
  const ranges: FoldingRange[] = [];
  await each(file.parts(), ({ syntax }) => {
    const { span, fieldRegion } = syntax;
    if (!fieldRegion) return;
    const { end } = hasFrontmatter(syntax) ? fieldRegion : trimmed(lines.text, span);
    const [startLine, endLine] = [lines.position(span.start).line, lines.position(end).line];
    if (endLine > startLine) ranges.push({ startLine, endLine });
  });
  return ranges;
}

export function workspaceSymbols(
  { workspace }: Context,
  { query }: WorkspaceSymbolParams,
): SymbolInformation[] {
  return workspace.snapshots().flatMap((snapshot) =>
    matchingTasks(snapshot.board.tasks, query, MOST_SYMBOLS_FOUND).map((task) => ({
      name: nameOf(snapshot.board, task),
      kind: TASK_SYMBOL,
      containerName: `${snapshot.board.name} · ${standingOf(task)}`,
      location: locationOf(workspace, { snapshot, task }),
    })),
  );
}

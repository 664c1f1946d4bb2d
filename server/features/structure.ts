import {
  SymbolKind,
  type DocumentSymbol,
  type FoldingRange,
  type SymbolInformation,
  type WorkspaceSymbolParams,
} from 'vscode-languageserver';
import type { Task } from '../../src/core/model/task';
import { textOf, type Span } from '../../src/core/text/edits';
import type { Context } from '../context';
import type { Request } from '../handlers';
import { holds } from '../workspace/lines';
import type { BoardFile, Part } from './board-file';
import { nameOf, shorten, standingOf } from './labels';
import { hasFrontmatter } from './loose-syntax';
import { matchingTasks } from './matching';
import { locationOf } from './places';

export const TASK_SYMBOL = SymbolKind.Event;
const MOST_SYMBOLS_FOUND = 200;
/** With more tasks than this, their fields would make the outline ten times as long as anyone could use. */
const MOST_TASKS_WITH_FIELDS = 500;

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

export async function outline(request: Request): Promise<DocumentSymbol[] | SymbolInformation[]> {
  const { file, each, client, workspace } = request;
  const symbols: DocumentSymbol[] = [];
  const bare = (task: Task): Part => ({
    task,
    syntax: { file: task.file, span: task.span, fields: [], references: [], prose: [] },
  });
  const parts = file.tasks.length > MOST_TASKS_WITH_FIELDS ? file.tasks.map(bare) : file.parts();
  await each(parts, (part) => void symbols.push(...symbolsOf(file, part)));
  if (client.textDocument?.documentSymbol?.hierarchicalDocumentSymbolSupport) return symbols;
  const uri = workspace.uriOf(file.path);
  return symbols.map(({ name, kind, range }) => ({ name, kind, location: { uri, range } }));
}

export async function folding({ file, each }: Request): Promise<FoldingRange[]> {
  const { lines } = file;
  const ranges: FoldingRange[] = [];
  await each(file.readableParts(), ({ syntax }) => {
    const { span, fieldRegion } = syntax;
    if (!fieldRegion) return;
    const startLine = lines.position(span.start).line;
    const endLine = lines.position(
      (hasFrontmatter(syntax) ? fieldRegion : trimmed(lines.text, span)).end,
    ).line;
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

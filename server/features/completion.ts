import {
  CompletionItemKind,
  CompletionTriggerKind,
  InsertTextFormat,
  MarkupKind,
  type CompletionItem,
  type CompletionList,
  type CompletionParams,
} from 'vscode-languageserver';
import type { FieldSpec, FieldSyntax, Reference, TaskSyntax } from '../../src/core/model/syntax';
import type { Task } from '../../src/core/model/task';
import { textOf, type Span } from '../../src/core/text/edits';
import { lineAt } from '../../src/core/text/lines';
import type { Request } from '../handlers';
import { holds } from '../workspace/lines';
import { dependencyField, idCandidates } from './completion-ids';
import { describeField } from './hover';
import { hasFrontmatter } from './loose-syntax';

/** Completion is asked for after these, so that a list opens where a value starts. */
export const TRIGGER_CHARACTERS = [' ', '['];

/** An item, before it is told which text it replaces. */
export type Candidate = CompletionItem & { readonly text?: string };

interface Suggestions {
  readonly replaces: Span;
  readonly candidates: readonly Candidate[];
  /** More would match other letters, so the editor must ask again. */
  readonly isIncomplete?: boolean;
}

const IN_A_WORD = /[^\s,[\]"'`(){}]/;

function wordAround(text: string, offset: number): Span {
  let start = offset;
  let end = offset;
  while (IN_A_WORD.test(text[start - 1] ?? '') && offset - start < 300) start--;
  while (/[\w-]/.test(text[end] ?? '') && end - offset < 300) end++;
  return { start, end };
}

/** The field whose value the cursor is in. In frontmatter, a value may go on over indented lines. */
function fieldAt(text: string, syntax: TaskSyntax, offset: number): FieldSyntax | undefined {
  const field = syntax.fields.findLast(({ nameSpan }) => nameSpan.end < offset);
  if (!field || !holds(syntax.fieldRegion, offset)) return undefined;
  const valueEnd = hasFrontmatter(syntax) ? /\n(?![ \t-])/ : /\n/;
  return valueEnd.test(text.slice(field.nameSpan.end, offset)) ? undefined : field;
}

/** The task as last saved. While it is half typed, the buffer cannot say which it is, or its status. */
function savedTask({ file, workspace }: Request, id: string | undefined): Task | undefined {
  const saved = workspace.savedBoard(file.snapshot);
  if (id !== undefined) return saved?.find(id);
  const [only, another] = saved?.tasks.filter((task) => task.file === file.path) ?? [];
  return another ? undefined : only;
}

function statuses(request: Request, id: string | undefined, replaces: Span): Suggestions {
  const { board } = request.file;
  const from = savedTask(request, id);
  const candidates = board.statuses
    .filter(({ name }) => !from || name === from.status || !board.transitionError(from, name))
    .map(({ name, state }) => ({
      label: name,
      kind: CompletionItemKind.EnumMember,
      detail: name === from?.status ? 'as saved' : (state ?? undefined),
    }));
  return { replaces, candidates };
}

function values(request: Request, spec: FieldSpec, id: string | undefined, written: Span): Suggestions {
  const { file, offset } = request;
  const { text } = file.lines;
  const replaces = wordAround(text, offset);
  if (spec.type === 'status') return statuses(request, id, replaces);
  if (spec.type !== 'ids') {
    const candidates = (spec.values ?? []).map((label) => ({ label, kind: CompletionItemKind.EnumMember }));
    return { replaces, candidates };
  }
  const others = text.slice(written.start, replaces.start) + ' ' + text.slice(replaces.end, written.end);
  const own = id ?? savedTask(request, undefined)?.id;
  // A lone dash stands for no id at all.
  const typed = text.slice(replaces.start, offset).replace(/^-$/, '');
  return { replaces, candidates: idCandidates(request, typed, { own, spec, others }), isIncomplete: true };
}

/** A reference that stands in no field of its task: in a later line of a log, or in a file of its own. */
function references(request: Request, task: Task, { ref, span, role }: Reference): Suggestions {
  const { file, offset } = request;
  const spec = role === 'dependency' ? dependencyField(file.board) : undefined;
  const others = task.dependencies.flatMap((other) => (other.ref === ref ? [] : other.ref)).join(' ');
  // In a link, the id is the last step.
  const replaces = { start: span.start + textOf(file.lines.text, span).lastIndexOf('/') + 1, end: span.end };
  const lead = file.lines.text.slice(span.start, replaces.start);
  const typed = file.lines.text.slice(replaces.start, offset);
  const candidates = idCandidates(request, typed, { own: task.id, spec, others });
  const isReached = ({ text }: Candidate): boolean => file.board.resolve(lead + text) !== undefined;
  return { replaces, candidates: candidates.filter(isReached), isIncomplete: true };
}

function fieldNames({ file }: Request, { fields }: TaskSyntax, line: Span, word: Span): Candidate[] {
  const present = new Set(
    fields.filter(({ nameSpan }) => nameSpan.start !== line.start).map(({ name }) => name),
  );
  const hasColon = file.lines.text[word.end] === ':';
  return file.board.fields
    .filter(({ name }) => !present.has(name))
    .map((spec) => ({
      label: spec.name,
      kind: CompletionItemKind.Property,
      text: hasColon ? spec.name : `${spec.name}: `,
      documentation: { kind: MarkupKind.Markdown, value: describeField(file, spec) },
    }));
}

function newTask({ file, client }: Request, typed: string): Candidate[] {
  const snippet = file.snapshot.latest.loadError ? undefined : file.board.snippet?.(file.path);
  if (snippet === undefined) return [];
  const item = {
    label: 'New task',
    kind: CompletionItemKind.Snippet,
    filterText: `${/^[#-]*\s*/.exec(typed)?.[0]}new task`,
  };
  if (client.textDocument?.completion?.completionItem?.snippetSupport)
    return [{ ...item, text: snippet, insertTextFormat: InsertTextFormat.Snippet }];
  const plain = snippet.replace(
    /\\(.)|\$\{\d+[:|]([^,|}]*)[^}]*\}|\$\d+/g,
    (_, escaped?: string, first?: string) => escaped ?? first ?? '',
  );
  return [{ ...item, text: plain }];
}

function suggest(request: Request, isAskedFor: boolean): Suggestions | undefined {
  const { file, offset } = request;
  const { text } = file.lines;
  const { task, syntax } = file.partAt(offset) ?? {};
  const word = wordAround(text, offset);
  const field = syntax && fieldAt(text, syntax, offset);
  const spec = file.board.fields.find(({ name }) => name === field?.name);
  if (field && spec && (spec.values || spec.type === 'ids' || spec.type === 'status'))
    return values(request, spec, task?.id, field.valueSpan);
  const reference = syntax?.references.find(({ span }) => holds(span, offset));
  if (task && reference) return references(request, task, reference);
  if (holds(syntax?.status, offset)) return statuses(request, task?.id, word);
  // A task with a status half typed is not on the board, but the finding says where that status is.
  const unknown = file.findings().find(({ kind, span }) => kind === 'unknown-status' && holds(span, offset));
  if (unknown) return statuses(request, unknown.task, word);
  if (!isAskedFor) return undefined;

  const line = lineAt(text, offset);
  const typed = text.slice(line.start, offset);
  const isInFields = syntax && holds(syntax.fieldRegion, offset);
  // A new task must not cut another off from its fields, nor start inside a file that is one task.
  const isAfterTask =
    !syntax || (!hasFrontmatter(syntax) && syntax.fields.every(({ nameSpan }) => nameSpan.start < offset));
  const candidates = [
    ...(isInFields && /^[\w-]*$/.test(typed) ? fieldNames(request, syntax, line, word) : []),
    ...(isAfterTask && /^(?:#+ ?)?\w*$/.test(textOf(text, line)) ? newTask(request, typed) : []),
  ];
  if (candidates.length > 0) return { replaces: { start: line.start, end: word.end }, candidates };
  if (!syntax?.prose.some((prose) => holds(prose, offset))) return undefined;
  return {
    replaces: word,
    candidates: idCandidates(request, text.slice(word.start, offset)),
    isIncomplete: true,
  };
}

export function completion(request: Request, { context }: CompletionParams): CompletionList | null {
  const found = suggest(request, context?.triggerKind !== CompletionTriggerKind.TriggerCharacter);
  if (!found) return null;
  const range = request.file.range(found.replaces);
  const items = found.candidates.map(({ text, ...item }, index) => ({
    ...item,
    sortText: String(index).padStart(4, '0'),
    textEdit: { range, newText: text ?? item.label },
  }));
  return { isIncomplete: found.isIncomplete ?? false, items };
}

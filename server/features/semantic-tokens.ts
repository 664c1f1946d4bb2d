import {
  SemanticTokensBuilder,
  type Range,
  type SemanticTokens,
  type SemanticTokensLegend,
} from 'vscode-languageserver';
import { isFinished } from '../../src/core/model/task';
import type { Span } from '../../src/core/text/edits';
import type { Request } from '../handlers';
import { holds, spanOf } from '../workspace/lines';
import type { BoardFile, Part } from './board-file';
import { idsInLog, isLog } from './logs';
import { mentionsIn, type Mention } from './mentions';
import { atHome } from './places';

// Standard types, so that any theme in any editor colours them. An id is a `type`.
const TYPES = ['type', 'property', 'enumMember'] as const;
const MODIFIERS = ['declaration', 'finished', 'blocked', 'unknown'] as const;

export const LEGEND: SemanticTokensLegend = { tokenTypes: [...TYPES], tokenModifiers: [...MODIFIERS] };

interface Token {
  readonly span: Span;
  readonly type: (typeof TYPES)[number];
  readonly modifiers?: readonly ((typeof MODIFIERS)[number] | false)[];
}

function idToken({ workspace, snapshot }: BoardFile, { span, target, role }: Mention): Token {
  const task = target && atHome(workspace, snapshot, target).task;
  const isHeldUp = task?.state === 'blocked' || task?.state === 'waiting';
  const standing = task ? (isFinished(task) ? 'finished' : isHeldUp && 'blocked') : 'unknown';
  return { span, type: 'type', modifiers: [role === 'declaration' && 'declaration', standing] };
}

function tokensOf(file: BoardFile, part: Part): Token[] {
  const { fields, fieldRegion, status } = part.syntax;
  const tokens = [...mentionsIn(file, part)].map((mention) => idToken(file, mention));
  // The grammar of a log's own language tells its names from its values.
  if (isLog(file)) return tokens;
  // A status in a header has its colour from the grammar.
  if (status && holds(fieldRegion, status.start)) tokens.push({ span: status, type: 'enumMember' });
  for (const { name, nameSpan, valueSpan } of fields) {
    const spec = file.board.fields.find((known) => known.name === name);
    tokens.push({ span: nameSpan, type: 'property' });
    if (spec?.type === 'choice') tokens.push({ span: valueSpan, type: 'enumMember' });
  }
  return tokens;
}

function* tokensOfLog(file: BoardFile): Generator<Token[]> {
  for (const { span, task } of idsInLog(file)) yield [idToken(file, { span, target: task, role: 'prose' })];
  for (const task of file.board.tasks)
    if (task.dependencies.some(({ target }) => !target))
      for (const part of file.partsOf(task)) yield tokensOf(file, part);
}

function* tokensIn(file: BoardFile, range: Range | undefined): Generator<Token[]> {
  if (!range && isLog(file)) yield* tokensOfLog(file);
  else for (const part of file.parts(range && spanOf(file.lines, range))) yield tokensOf(file, part);
}

export async function semanticTokens(
  { file, each }: Request,
  { range }: { range?: Range },
): Promise<SemanticTokens> {
  const tokens: Token[] = [];
  await each(tokensIn(file, range), (some) => {
    for (const token of some) tokens.push(token);
  });
  const builder = new SemanticTokensBuilder();
  let reached = 0;
  await each(
    tokens.sort((a, b) => a.span.start - b.span.start),
    ({ span, type, modifiers = [] }) => {
      const { start, end } = file.range(span);
      if (span.start < reached || span.end <= span.start || start.line !== end.line) return;
      reached = span.end;
      const bits = MODIFIERS.reduce((sum, name, bit) => sum + (modifiers.includes(name) ? 1 << bit : 0), 0);
      builder.push(start.line, start.character, span.end - span.start, TYPES.indexOf(type), bits);
    },
  );
  return { data: builder.build().data };
}

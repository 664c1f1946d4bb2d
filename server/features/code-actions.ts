import {
  CodeActionKind,
  CodeActionTriggerKind,
  type CodeAction,
  type CodeActionParams,
  type Diagnostic,
} from 'vscode-languageserver';
import { pathsWritten, type Change } from '../../src/core/model/change';
import { BoardError, orRefusal } from '../../src/core/model/errors';
import type { Fix } from '../../src/core/model/finding';
import type { Context } from '../context';
import { diagnosticOf } from '../diagnostics';
import { refusal } from '../handlers';
import { undoOfLastFix } from '../verbs';
import { spanOf, touches } from '../workspace/lines';
import { BoardFile } from './board-file';
import { allRepairs, commitFix, findFix, fixesOf, type FixKey } from './fixes';
import { commandOf, taskOffers } from './offers';
import { isEditable, workspaceEditOf } from './workspace-edit';

const FIX_ALL = `${CodeActionKind.SourceFixAll}.plainboard`;
const TASK_ACTION = `${CodeActionKind.Refactor}.task`;
export const CODE_ACTION_KINDS = [CodeActionKind.QuickFix, FIX_ALL, TASK_ACTION];

/** Each fix may search the board for what was meant, and a selection may cover thousands of findings. */
const MOST_FINDINGS_FIXED = 20;

export function codeActions(context: Context, params: CodeActionParams): CodeAction[] {
  const file = BoardFile.of(context.workspace, params.textDocument);
  if (!file) return [];
  const isCurrent = !context.workspace.buffers.isBehind(file.path);
  const { only, triggerKind } = params.context;
  const isAsked = (kind: string): boolean =>
    only?.some((asked) => `${kind}.`.startsWith(`${asked}.`)) ?? false;
  const isAutomatic = triggerKind === CodeActionTriggerKind.Automatic;
  const fixes =
    isCurrent && (!only || isAsked(CodeActionKind.QuickFix)) ? quickFixes(context, file, params) : [];
  // A problem under the cursor has the menu to itself, and no lightbulb shows on lines that are sound.
  const offersTask = only ? isAsked(TASK_ACTION) : fixes.length === 0 && !isAutomatic;
  return [
    ...fixes,
    ...(isCurrent && isAsked(FIX_ALL) ? fixAll(context, file, isAutomatic) : []),
    ...(offersTask ? taskActions(context, file, params) : []),
    ...(!only && !isAutomatic ? undoAction(context, file) : []),
  ];
}

/** The edit of a fix that reaches closed files. It is worked out now, since they may have changed. */
export function resolveCodeAction(context: Context, action: CodeAction): CodeAction {
  const key = action.data as FixKey | undefined;
  if (!key) return action;
  const edit = orRefusal(() => {
    const findings = BoardFile.at(context.workspace, key.file)?.findings() ?? [];
    return workspaceEditOf(context, findFix(findings, key).changes);
  });
  if (edit instanceof BoardError) throw refusal(edit.message);
  return { ...action, edit };
}

function quickFixes(context: Context, file: BoardFile, params: CodeActionParams): CodeAction[] {
  const { lines, board } = file;
  const selection = spanOf(lines, params.range);
  const inFile = file.findings();
  const underCursor = inFile.filter(({ span }) => touches(span, selection));
  // Neovim sends the diagnostics of the whole line, wherever on it the cursor is.
  const named = params.context.diagnostics.map(({ range }) => spanOf(lines, range));
  const findings =
    underCursor.length > 0
      ? underCursor
      : inFile.filter(({ span }) => named.some(({ start, end }) => start === span.start && end === span.end));
  return findings.slice(0, MOST_FINDINGS_FIXED).flatMap((finding) => {
    const diagnostic = diagnosticOf(context, lines, finding);
    return fixesOf(board.location.path, finding).flatMap(
      ({ fix, key }) => quickFix(context, fix, key, diagnostic) ?? [],
    );
  });
}

function quickFix(context: Context, fix: Fix, key: FixKey, diagnostic: Diagnostic): CodeAction | undefined {
  const { workspace, client } = context;
  const { title, changes } = fix;
  const action = {
    title,
    kind: CodeActionKind.QuickFix,
    diagnostics: [diagnostic],
    isPreferred: key.isRepair,
  };
  if (!isEditable(context, changes)) {
    const command = commandOf(context, key.board, { title, verb: commitFix.name, input: { ...key } });
    return workspace.trusted ? { ...action, command } : undefined;
  }
  const editsClosedFile = changes.some(({ kind, file }) => kind === 'edit' && !workspace.buffers.at(file));
  if (editsClosedFile && client.textDocument?.codeAction?.resolveSupport?.properties.includes('edit'))
    return { ...action, data: key };
  const edit = orRefusal(() => workspaceEditOf(context, changes));
  return edit instanceof BoardError ? undefined : { ...action, edit };
}

/** Saving a file should change that file only: not its name, and no other. */
function fixAll(context: Context, file: BoardFile, isOnSave: boolean): CodeAction[] {
  const allows = (changes: readonly Change[]): boolean =>
    isEditable(context, changes) &&
    !changes.flatMap(pathsWritten).some((path) => context.workspace.buffers.isBehind(path)) &&
    (!isOnSave || changes.every((change) => change.kind === 'edit' && change.file === file.path));
  const changes = file.snapshot.latest.writeError ? [] : allRepairs(file, allows);
  if (changes.length === 0) return [];
  return [{ title: 'Apply all safe repairs', kind: FIX_ALL, edit: workspaceEditOf(context, changes) }];
}

/** An editor's own Undo cannot reach a fix that was written to disk. */
function undoAction(context: Context, { board }: BoardFile): CodeAction[] {
  const { path } = board.location;
  const offer = undoOfLastFix.get(path);
  return offer ? [{ title: offer.title, kind: TASK_ACTION, command: commandOf(context, path, offer) }] : [];
}

function taskActions(context: Context, file: BoardFile, { range }: CodeActionParams): CodeAction[] {
  const task = file.partAt(file.lines.offset(range.start))?.task;
  if (!task) return [];
  const offers = taskOffers(file);
  const name = file.board.capabilities.opaqueIds ? `"${task.title}"` : task.id;
  const everyday = offers.everyday(task).map((offer) => ({ ...offer, title: `${offer.title} ${name}` }));
  return [...everyday, ...offers.statuses(task)].map((offer) => ({
    title: offer.title,
    kind: TASK_ACTION,
    command: commandOf(context, file.board.location.path, offer),
  }));
}

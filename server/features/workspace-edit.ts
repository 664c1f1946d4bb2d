import type { WorkspaceEdit } from 'vscode-languageserver';
import { OverlayFiles } from '../../src/core/files/overlay';
import { pathsWritten, type Change } from '../../src/core/model/change';
import { conflict } from '../../src/core/model/errors';
import { editBetween, type TextEdit } from '../../src/core/text/edits';
import type { Context } from '../context';
import { linesIn, rangeOf, type Lines } from '../workspace/lines';

type Step = NonNullable<WorkspaceEdit['documentChanges']>[number];

const FILE_OPERATIONS = { create: 'create', move: 'rename', delete: 'delete' } as const;

/** Whether the editor can make these changes itself, and so undo them. */
export function isEditable({ client, workspace }: Context, changes: readonly Change[]): boolean {
  const offered = workspace.trusted ? (client.workspace?.workspaceEdit?.resourceOperations ?? []) : [];
  return changes.every((change) => {
    if (change.kind === 'prune') return true;
    if (change.kind === 'edit') return !change.dropBom && !change.keepsAppends;
    // Saving a log from a buffer would lose whatever others appended to it meanwhile.
    if (change.kind === 'append' || change.kind === 'copy' || change.kind === 'make-folder') return false;
    if (change.kind === 'create' && change.executable) return false;
    // An editor cannot lend a new file the mode and byte-order mark of another.
    const losesMark =
      change.kind === 'create' && change.like && workspace.buffers.files.read(change.like)?.bom;
    return offered.includes(FILE_OPERATIONS[change.kind]) && !losesMark;
  });
}

/** The same changes, for the editor to make. Refuses if a buffer no longer shows what they were planned on. */
export function workspaceEditOf({ client, workspace }: Context, changes: readonly Change[]): WorkspaceEdit {
  const { buffers } = workspace;
  const behind = changes.flatMap(pathsWritten).find((path) => buffers.isBehind(path));
  if (behind !== undefined) throw conflict(`${behind} has changed on disk. Load it again first.`);

  const planned = new OverlayFiles(buffers.files, Date.now);
  const steps: Step[] = [];
  const written = new Set<string>();
  // Editors apply all the edits of a file to one text, so those between two file operations become one step.
  const pending = new Map<string, { before: Lines; version: number | null; edits?: readonly TextEdit[] }>();
  const noteEdit = (file: string, edits?: readonly TextEdit[]): void => {
    const earlier = pending.get(file);
    const isAsOpen = !written.has(file);
    const before = earlier?.before ?? (isAsOpen ? buffers.lines(file) : linesIn(planned, file));
    const version = earlier?.version ?? (isAsOpen ? buffers.at(file)?.document.version : undefined) ?? null;
    pending.set(file, { before, version, edits: earlier ? undefined : edits });
  };
  const flushEdits = (): void => {
    for (const [file, { before, version, edits }] of pending) {
      const splices = edits ?? [editBetween(before.text, planned.read(file)?.text ?? '')];
      steps.push({
        textDocument: { uri: workspace.uriOf(file), version },
        edits: splices.map((edit) => ({ range: rangeOf(before, edit), newText: edit.text })),
      });
    }
    pending.clear();
  };

  for (const change of changes) {
    const { file } = change;
    const uri = workspace.uriOf(file);
    const isNew = change.kind === 'create';
    if (isNew || change.kind === 'move' || change.kind === 'delete') flushEdits();
    if (isNew) {
      steps.push({ kind: 'create', uri });
      written.add(file);
    }
    if (change.kind === 'move')
      steps.push({ kind: 'rename', oldUri: uri, newUri: workspace.uriOf(change.to) });
    else if (change.kind === 'delete') steps.push({ kind: 'delete', uri, options: { recursive: true } });
    else if (change.kind !== 'prune') noteEdit(file, change.kind === 'edit' ? change.edits : undefined);
    planned.apply(change);
    for (const path of pathsWritten(change)) written.add(path);
  }
  flushEdits();

  const { documentChanges, resourceOperations } = client.workspace?.workspaceEdit ?? {};
  if (documentChanges || resourceOperations) return { documentChanges: steps };
  const byUri = steps.flatMap((step) => ('edits' in step ? [[step.textDocument.uri, step.edits]] : []));
  return { changes: Object.fromEntries(byUri) as WorkspaceEdit['changes'] };
}

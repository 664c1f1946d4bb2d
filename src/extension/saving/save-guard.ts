import { Disposable, workspace, type TextDocument } from 'vscode';
import type { Client } from '../client';
import { isBoardFileType } from '../connection';
import { GuardedDocument } from './guarded-document';

/**
 * Sees to it that a Save never undoes a write made meanwhile. The editor's own check notices only a change
 * of size, which `todo` to `done` or a renewed lease is not.
 */
export function registerSaveGuard(client: Client): Disposable {
  const guards = new Map<TextDocument, GuardedDocument>();
  const guard = (document: TextDocument): void => {
    if (isBoardFileType(document) && !guards.has(document))
      guards.set(document, new GuardedDocument(client, document));
  };
  workspace.textDocuments.forEach(guard);
  return Disposable.from(
    workspace.onDidOpenTextDocument(guard),
    workspace.onDidChangeTextDocument((event) => guards.get(event.document)?.changed(event)),
    workspace.onWillSaveTextDocument((event) => {
      const guarded = guards.get(event.document);
      if (guarded) event.waitUntil(guarded.beforeSave());
    }),
    workspace.onDidSaveTextDocument((document) => guards.get(document)?.saved()),
    workspace.onDidCloseTextDocument((document) => {
      // A change of language is reported as a close and an open, of a document that keeps its edits.
      if (!document.isClosed) return;
      guards.get(document)?.dispose(true);
      guards.delete(document);
    }),
    { dispose: () => guards.forEach((guarded) => guarded.dispose(false)) },
  );
}

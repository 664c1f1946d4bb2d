import { TextDocumentSyncKind, type ServerCapabilities } from 'vscode-languageserver';
import type { Context } from '../context';
import type { Handle } from '../handlers';
import { CODE_ACTION_KINDS, codeActions, resolveCodeAction } from './code-actions';
import { executeCommand } from './commands';
import { SERVER_COMMANDS } from './offers';

export const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
  codeActionProvider: { codeActionKinds: CODE_ACTION_KINDS, resolveProvider: true },
  executeCommandProvider: { commands: Object.values(SERVER_COMMANDS) },
};

export function serveFeatures(context: Context, handle: Handle): void {
  const { connection } = context;
  connection.onCodeAction(handle([], (params) => codeActions(context, params)));
  connection.onCodeActionResolve((action) => resolveCodeAction(context, action));
  connection.onExecuteCommand((params) => executeCommand(context, params));
}

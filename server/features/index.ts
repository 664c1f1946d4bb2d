import { TextDocumentSyncKind, type ServerCapabilities } from 'vscode-languageserver';
import type { Context } from '../context';
import type { Handlers } from '../handlers';
import { CODE_ACTION_KINDS, codeActions, resolveCodeAction } from './code-actions';
import { executeCommand } from './commands';
import { completion, TRIGGER_CHARACTERS } from './completion';
import { bufferCaughtUp, codeLenses, inlayHints, resolveCodeLens } from './decorations';
import { dependants, dependencies, prepareHierarchy } from './hierarchy';
import { hover } from './hover';
import { documentLinks } from './links';
import { definition, highlights, references } from './navigation';
import { SERVER_COMMANDS } from './offers';
import { prepareRename, rename } from './rename';
import { LEGEND, semanticTokens } from './semantic-tokens';
import { folding, outline, workspaceSymbols } from './structure';

export const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
  codeActionProvider: { codeActionKinds: CODE_ACTION_KINDS, resolveProvider: true },
  executeCommandProvider: { commands: Object.values(SERVER_COMMANDS) },
  definitionProvider: true,
  referencesProvider: true,
  documentHighlightProvider: true,
  renameProvider: { prepareProvider: true },
  completionProvider: { triggerCharacters: TRIGGER_CHARACTERS },
  hoverProvider: true,
  inlayHintProvider: true,
  codeLensProvider: { resolveProvider: true },
  documentSymbolProvider: { label: 'Plainboard' },
  foldingRangeProvider: true,
  workspaceSymbolProvider: true,
  documentLinkProvider: {},
  callHierarchyProvider: true,
  semanticTokensProvider: { legend: LEGEND, full: true, range: true },
};

export function serveFeatures(context: Context, { guarded, inFile }: Handlers): void {
  const { connection } = context;
  const { languages } = connection;
  connection.onCodeAction(guarded([], (params) => codeActions(context, params)));
  connection.onCodeActionResolve((action) =>
    guarded(action, () => resolveCodeAction(context, action))(action),
  );
  connection.onExecuteCommand((params) => executeCommand(context, params));
  connection.onDefinition(inFile(definition));
  connection.onReferences(inFile(references));
  connection.onDocumentHighlight(inFile(highlights));
  connection.onPrepareRename(inFile(prepareRename));
  connection.onRenameRequest(inFile(rename));
  connection.onCompletion(inFile(completion));
  connection.onHover(inFile(hover));
  languages.inlayHint.on(inFile(inlayHints));
  connection.onCodeLens(async (params, token) => {
    await bufferCaughtUp(context, params.textDocument.uri);
    return inFile(codeLenses)(params, token);
  });
  connection.onCodeLensResolve((lens) => guarded(lens, () => resolveCodeLens(context, lens))(lens));
  connection.onDocumentSymbol(inFile(outline));
  connection.onFoldingRanges(inFile(folding));
  connection.onWorkspaceSymbol(guarded([], (params) => workspaceSymbols(context, params)));
  connection.onDocumentLinks(inFile(documentLinks));
  languages.callHierarchy.onPrepare(inFile(prepareHierarchy));
  languages.callHierarchy.onIncomingCalls(guarded([], ({ item }) => dependants(context, item)));
  languages.callHierarchy.onOutgoingCalls(guarded([], ({ item }) => dependencies(context, item)));
  connection.onRequest('textDocument/semanticTokens/full', inFile(semanticTokens));
  connection.onRequest('textDocument/semanticTokens/range', inFile(semanticTokens));
}

import { Disposable, window, workspace, type ExtensionContext } from 'vscode';
import type { DocumentSelector, LanguageClient } from 'vscode-languageclient/node';
import type { InitializationOptions, Notifications } from '../protocol';

const BOARD_FILES: DocumentSelector = [
  { scheme: 'file', pattern: '**/*.{md,yml,yaml,jsonl}' },
  { scheme: 'file', language: 'plaintext' },
];

export type Listeners = { readonly [M in keyof Notifications]: (params: Notifications[M]) => void };

/** Starts the language server. `onStopped` is called before each restart. */
export async function connect(
  context: ExtensionContext,
  listeners: Listeners,
  onStopped: () => void,
): Promise<LanguageClient> {
  const { LanguageClient, State, TransportKind } = await import('vscode-languageclient/node');
  const outputChannel = window.createOutputChannel('Plainboard', { log: true });
  const initializationOptions = (): InitializationOptions => ({
    trusted: workspace.isTrusted,
    views: true,
    settings: workspace.getConfiguration().get('plainboard'),
  });
  const connection = new LanguageClient(
    'plainboard',
    'Plainboard',
    { module: context.asAbsolutePath('dist/server.js'), transport: TransportKind.ipc },
    {
      documentSelector: BOARD_FILES,
      outputChannel,
      initializationOptions,
      synchronize: { configurationSection: 'plainboard' },
      markdown: { supportThemeIcons: false },
    },
  );
  context.subscriptions.push(
    Disposable.from(
      ...Object.entries(listeners).map(([method, listener]) => connection.onNotification(method, listener)),
    ),
    connection.onDidChangeState(({ newState }) => newState === State.Stopped && onStopped()),
    workspace.onDidGrantWorkspaceTrust(() => connection.restart()),
  );
  await connection.start();
  return connection;
}

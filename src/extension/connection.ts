import {
  commands,
  Disposable,
  languages,
  window,
  workspace,
  type ExtensionContext,
  type TextDocument,
} from 'vscode';
import type { LanguageClient, Location, Position } from 'vscode-languageclient/node';
import type { InitializationOptions, Notifications } from '../protocol';

const BOARD_FILES = [
  { scheme: 'file', pattern: '**/*.{md,yml,yaml,jsonl}' },
  { scheme: 'file', language: 'plaintext' },
];

export const isBoardFileType = (document: TextDocument): boolean =>
  languages.match(BOARD_FILES, document) > 0;

export type Listeners = { readonly [M in keyof Notifications]: (params: Notifications[M]) => void };

/** Starts the language server. `onStopped` is called before each restart, and when it has crashed too often for another. */
export async function connect(
  context: ExtensionContext,
  listeners: Listeners,
  onStopped: (isForGood: boolean) => void,
): Promise<LanguageClient> {
  const { CloseAction, LanguageClient, RevealOutputChannelOn, State, TransportKind } =
    await import('vscode-languageclient/node');
  const outputChannel = window.createOutputChannel('Plainboard', { log: true });
  const initializationOptions = (): InitializationOptions => ({
    trusted: workspace.isTrusted,
    views: true,
    settings: workspace.getConfiguration().get('plainboard'),
  });
  const connection: LanguageClient = new LanguageClient(
    'plainboard',
    'Plainboard',
    { module: context.asAbsolutePath('dist/server.js'), transport: TransportKind.ipc },
    {
      documentSelector: BOARD_FILES,
      outputChannel,
      // A request that a restart cut short is worth a line in the log, not a notification.
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationOptions,
      synchronize: { configurationSection: 'plainboard' },
      errorHandler: {
        error: (...report) => usualHandler.error(...report),
        async closed() {
          const result = await usualHandler.closed();
          if (result.action === CloseAction.DoNotRestart) onStopped(true);
          return result;
        },
      },
      markdown: { supportThemeIcons: false },
    },
  );
  const usualHandler = connection.createDefaultErrorHandler();
  context.subscriptions.push(
    Disposable.from(
      ...Object.entries(listeners).map(([method, listener]) => connection.onNotification(method, listener)),
    ),
    // A lens cannot call the editor's own command, which takes the editor's types rather than the protocol's.
    commands.registerCommand('plainboard.peek', (uri: string, position: Position, locations: Location[]) => {
      const convert = connection.protocol2CodeConverter;
      const places = locations.map((location) => convert.asLocation(location));
      return commands.executeCommand(
        'editor.action.showReferences',
        convert.asUri(uri),
        convert.asPosition(position),
        places,
      );
    }),
    connection.onDidChangeState(({ newState }) => newState === State.Stopped && onStopped(false)),
  );
  await connection.start();
  return connection;
}

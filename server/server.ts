import { setTimeout } from 'node:timers/promises';
import type { Connection, InitializeParams } from 'vscode-languageserver';
import type { FormatPlugin } from '../src/operations/plugin';
import type { InitializationOptions } from '../src/protocol';
import type { Context } from './context';
import { CAPABILITIES, serveFeatures } from './features';
import { handlersFor } from './handlers';
import { Publisher } from './publisher';
import { propertyOf, Settings } from './settings';
import { inSlices, takeMessages } from './slices';
import { serveViews } from './views/requests';
import { Workspace } from './workspace/workspace';

/** The editor needs the processor to draw the boards, and the postponed watches would compete with it. */
const DRAWING_MS = 500;

export function serve(connection: Connection, formats: readonly FormatPlugin[]): void {
  connection.onInitialize((params) => {
    begin(connection, formats, params);
    return { capabilities: CAPABILITIES, serverInfo: { name: 'plainboard' } };
  });
  connection.listen();
}

function begin(connection: Connection, formats: readonly FormatPlugin[], params: InitializeParams): void {
  const options = (params.initializationOptions ?? {}) as InitializationOptions;
  const onError = (error: unknown): void =>
    connection.console.error(error instanceof Error ? (error.stack ?? error.message) : String(error));
  const workspace = new Workspace({
    formats,
    trusted: options.trusted !== false,
    settings: new Settings(options.settings),
    onChanged: () => publisher.schedule(),
    onError,
  });
  const context: Context = {
    connection,
    workspace,
    client: params.capabilities,
    hasViews: options.views === true,
    onError,
    published: () => publisher.flush(),
  };
  const publisher = new Publisher(context);
  for (const { uri } of params.workspaceFolders ?? [{ uri: params.rootUri ?? '' }]) workspace.addFolder(uri);

  process.on('unhandledRejection', onError);
  connection.onInitialized(() => {
    // Any earlier, the library would register with the client a second time, before it may.
    if (params.capabilities.workspace?.workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        for (const { uri } of removed) workspace.removeFolder(uri);
        for (const { uri } of added) workspace.addFolder(uri);
      });
    }
    readFirst(context, publisher).catch(onError);
  });
  connection.onShutdown(() => {
    publisher.stop();
    workspace.dispose();
  });
  followEditor(context, publisher);
  const handlers = handlersFor(context);
  serveFeatures(context, handlers);
  serveViews(context, handlers);
}

/** Our extension shows its own progress, which can stop the server. */
async function readFirst({ connection, hasViews, workspace }: Context, publisher: Publisher): Promise<void> {
  const progress = hasViews ? undefined : await connection.window.createWorkDoneProgress();
  progress?.begin('Reading the boards');
  // The reading holds the thread, so the word of it has to be on its way first.
  if (progress) await takeMessages();
  workspace.disk.postponeWatches();
  try {
    await publisher.start();
    progress?.done();
    if (hasViews) await setTimeout(DRAWING_MS);
  } finally {
    await inSlices(workspace.disk.resumeWatches(), () => {});
  }
}

function followEditor({ connection, workspace, client, onError }: Context, publisher: Publisher): void {
  connection.onDidOpenTextDocument(({ textDocument }) => workspace.open(textDocument));
  connection.onDidChangeTextDocument(({ textDocument: { uri, version }, contentChanges }) => {
    workspace.buffers.edit(uri, contentChanges, version);
    // A buffer that was only reloaded changes no board, but its diagnostics may have to be sent again.
    publisher.typed();
  });
  connection.onDidCloseTextDocument(({ textDocument }) => workspace.close(textDocument.uri));

  // Our own watches notice these too, except on a file system that reports nothing.
  const refresh = (uris: readonly string[]): void =>
    void workspace.disk.refresh(uris.flatMap((uri) => workspace.pathOf(uri) ?? []));
  connection.onDidSaveTextDocument(({ textDocument }) => refresh([textDocument.uri]));
  connection.onDidChangeWatchedFiles(({ changes }) => refresh(changes.map(({ uri }) => uri)));

  const configure = (section: unknown): void => workspace.configure(new Settings(section));
  connection.onDidChangeConfiguration(({ settings }: { settings: unknown }) => {
    // Some editors only say that something changed, and expect to be asked.
    if (settings === null && client.workspace?.configuration)
      connection.workspace.getConfiguration('plainboard').then(configure, onError);
    else configure(propertyOf(settings, 'plainboard') ?? settings);
  });
}

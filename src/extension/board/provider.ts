import { randomBytes } from 'node:crypto';
import { basename } from 'node:path';
import {
  commands,
  env,
  Uri,
  window,
  type CustomDocument,
  type CustomReadonlyEditorProvider,
  type WebviewPanel,
} from 'vscode';
import type { HostMessage, Packet, Preferences } from '../../views/messages';
import { pageHtml } from '../../views/page';
import type { Client } from '../client';
import { confirm } from '../messages';
import { uriOf } from '../paths';
import { addressOf, isTaskRef, VIEW_TYPES, type Address, type ViewKind } from './addresses';
import type { Desk } from './desk';
import { exportBoard } from './export';
import type { Editor } from './handlers';
import type { PageOptions, PageSession } from './page-session';

export interface OpenPage {
  readonly uri: Uri;
  readonly panel: WebviewPanel;
  readonly session: PageSession;
}

const packed = (message: HostMessage): Packet => ({
  json: new TextEncoder().encode(JSON.stringify(message)),
});

/** Gestures are written at once, so the document is read-only to VS Code and its tab is never dirty. */
export class PageProvider implements CustomReadonlyEditorProvider {
  readonly pages = new Set<OpenPage>();

  constructor(
    private readonly kind: ViewKind,
    private readonly client: Client,
    private readonly desk: Desk,
    /** Whether this is the first showing of a tab that the editor restored. */
    private readonly isRestored: (viewType: string, uri: Uri) => boolean,
  ) {}

  openCustomDocument(uri: Uri): CustomDocument {
    return { uri, dispose: () => undefined };
  }

  async resolveCustomEditor({ uri }: CustomDocument, panel: WebviewPanel): Promise<void> {
    // With its schemas, it would be a quarter of the extension's loading.
    const pages = await import('./page-session');
    const { webview } = panel;
    const built = Uri.joinPath(this.client.context.extensionUri, 'dist');
    const address = (name: string): string => webview.asWebviewUri(Uri.joinPath(built, name)).toString();
    const nonce = randomBytes(18).toString('base64url');
    const editor = this.editorFor(uri, panel);
    const session = new pages.PageSession(this.desk, {
      editor,
      post: (message) => void (this.desk.pages.has(session) && webview.postMessage(packed(message))),
      resolve: this.resolver(uri),
      attended: !this.isRestored(VIEW_TYPES[this.kind], uri),
    });
    const page = { uri, panel, session };
    this.pages.add(page);
    webview.onDidReceiveMessage((message) => session.receive(message));
    panel.onDidDispose(() => {
      this.pages.delete(page);
      session.dispose();
    });
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [built] };
    webview.html = pageHtml({
      title: 'Plainboard',
      nonce,
      styles: `<link rel="stylesheet" nonce="${nonce}" href="${address('webview.css')}">`,
      scripts: `<script nonce="${nonce}" src="${address('webview.js')}"></script>`,
    });
  }

  private resolver(uri: Uri): PageOptions['resolve'] {
    const { kind, client } = this;
    return async () => {
      const address = await addressOf(client, uri);
      const name = basename(uri.path);
      if (!address) return `${name} is not part of a board that Plainboard reads.`;
      if (kind !== 'card') return { board: address.board, subject: { tab: kind } };
      return isTaskRef(address)
        ? { board: address.board, subject: { card: address.key } }
        : `${name} does not hold one task that can be read.`;
    };
  }

  private editorFor(uri: Uri, panel: WebviewPanel): Editor {
    const { workspaceState } = this.client.context;
    const run = commands.executeCommand;
    return {
      preferences: (board) => workspaceState.get<Preferences>(`board ${board}`),
      prefer: (board, preferences) => void workspaceState.update(`board ${board}`, preferences),
      confirm,
      act: (verb, on) => run(`plainboard.${verb}`, on),
      openText: (task) => this.openText(uri, task),
      openCard: (task) => run('plainboard.openCard', task),
      openFile: (file, reveal) => run(reveal ? 'revealInExplorer' : 'vscode.open', uriOf(file)),
      openWeb: (address) => env.openExternal(Uri.parse(address, true)),
      exportBoard: (board) => exportBoard(this.client, board),
      showProblems: () => run('workbench.actions.view.problems'),
      close: () => void panel.dispose(),
    };
  }

  private async openText(uri: Uri, task: Address | undefined): Promise<unknown> {
    if (isTaskRef(task)) return commands.executeCommand('plainboard.reveal', task);
    if (uri.scheme === 'file') return window.showTextDocument(uri);
    return commands.executeCommand('plainboard.openFiles', await addressOf(this.client, uri));
  }
}

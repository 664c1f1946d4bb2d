import { commands, Disposable, EventEmitter, Uri, workspace } from 'vscode';
import { escapeMarkdown } from '../core/text/markdown';
import type { OutputOf } from '../operations/catalogue';
import type { Outcome } from '../operations/verb';
import type { TaskRef } from '../protocol';
import type { Client } from './client';
import type { Target } from './commands/targets';
import { coalesced } from './refresh';
import { taskPage } from './task-page';
import { titleOf } from './wording';

// Read-only pages, shown by the editor's own Markdown preview.

const SCHEME = 'plainboard-page';
const changed = new EventEmitter<Uri>();
const reports = new Map<string, string>();

const pageUri = (title: string, query = ''): Uri =>
  Uri.from({ scheme: SCHEME, path: `/${title.replace(/[/\\]/g, '-').slice(0, 60)}.md`, query });

async function show(uri: Uri, preserveFocus: boolean): Promise<void> {
  changed.fire(uri);
  await commands.executeCommand('vscode.openWith', uri, 'vscode.markdown.preview.editor', { preserveFocus });
}

export function showPage({ title, markdown }: NonNullable<Outcome['page']>): Promise<void> {
  const uri = pageUri(title);
  reports.set(uri.path, markdown);
  return show(uri, false);
}

/** The page follows the task for as long as it is open. */
export function showTaskPage({ board, task }: Target, preserveFocus: boolean): Promise<void> {
  const ref: TaskRef = { board: board.path, key: task.id };
  return show(pageUri(titleOf(task), JSON.stringify(ref)), preserveFocus);
}

async function contentOf(client: Client, { path, query }: Uri): Promise<string> {
  if (query === '') return reports.get(path) ?? 'Run the command again to see this page.';
  const ref = JSON.parse(query) as TaskRef;
  await client.ready();
  const board = client.boards.get(ref.board);
  if (!board) return 'This board is no longer in the workspace.';
  const answer = await client.send<OutputOf<'show'>>({
    verb: 'show',
    input: { id: ref.key, archived: true },
    board: ref.board,
  });
  return 'result' in answer ? taskPage(board, answer.result) : escapeMarkdown(answer.error.message);
}

export function registerPages(client: Client): Disposable {
  const refreshTaskPages = coalesced(() => {
    for (const { uri } of workspace.textDocuments) if (uri.scheme === SCHEME && uri.query) changed.fire(uri);
  });
  return Disposable.from(
    client.onDidChange(refreshTaskPages),
    workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changed.event,
      provideTextDocumentContent: (uri) => contentOf(client, uri),
    }),
  );
}

import { basename } from 'node:path';
import { Disposable, EventEmitter, lm, McpStdioServerDefinition, workspace } from 'vscode';
import { version } from '../../core/version';
import { isWithin } from '../../core/files/paths';
import type { Client } from '../client';
import { localFolders, pathOf } from '../paths';

function definitionsFor(client: Client): McpStdioServerDefinition[] {
  const roots = client.boardList.map(({ view }) => view.location.root);
  const all = localFolders().map(pathOf);
  const near = all.filter((folder) => roots.some((root) => isWithin(root, folder) || isWithin(folder, root)));
  // A linked worktree may use a board that lies in the main one.
  const folders = near.length === 0 && roots.length > 0 ? all : near;
  const env = {
    ELECTRON_RUN_AS_NODE: '1',
    PLAINBOARD_EDITOR_SETTINGS: JSON.stringify(workspace.getConfiguration().get('plainboard')),
  };
  const command = [client.context.asAbsolutePath('dist/cli.js'), 'mcp'];
  return folders.map((folder) => {
    const label = folders.length > 1 ? `Plainboard: ${basename(folder)}` : 'Plainboard';
    const args = [...command, '-C', folder, ...(workspace.isTrusted ? [] : ['--read-only'])];
    return new McpStdioServerDefinition(label, process.execPath, args, env, version);
  });
}

/** Offers agent mode a server for each folder that has a board. */
export function registerMcpServers(client: Client): Disposable {
  const changed = new EventEmitter<void>();
  return Disposable.from(
    changed,
    client.onDidChangeBoards(() => changed.fire()),
    workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('plainboard') && changed.fire()),
    lm.registerMcpServerDefinitionProvider('plainboard', {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: async () => (await client.ready(), definitionsFor(client)),
    }),
  );
}

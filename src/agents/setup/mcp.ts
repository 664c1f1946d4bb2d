import { dirname, join } from 'node:path';
import { shellWord } from '../../store/programs';
import type { Installer } from './command';
import { launcherPath } from './launcher';
import { finish, LAUNCHER_FOLDER } from './files';
import { JsonSettings } from './json-settings';

const ENTRY = ['mcpServers', 'plainboard'];
const START = 'exec plainboard mcp';

export const installMcp: Installer = (session, { remove }) => {
  const { host } = session;
  const { root } = session.project();
  const launcher = launcherPath(host);
  // Clients start a server with few variables, so a data folder in an unusual place must be spelled out.
  const spelled = host.env.XDG_DATA_HOME ? `:${shellWord(dirname(launcher))}` : '';
  const entry = { command: 'sh', args: ['-c', `PATH="${LAUNCHER_FOLDER}"${spelled}:"$PATH" ${START}`] };
  const notes = remove ? [] : [`For a client that reads none of these, the command is: ${launcher} mcp`];
  const paths = ['.mcp.json', '.cursor/mcp.json', '.gemini/settings.json'].map((name) => join(root, name));
  const changes = paths
    .filter((path) => host.files.stat(dirname(path)))
    .flatMap((path) => {
      const settings = new JsonSettings(host.files, path);
      const present = settings.get(ENTRY);
      if (present === undefined) {
        if (!remove) settings.set(ENTRY, entry);
      } else if (!JSON.stringify(present).includes(START)) notes.push(`Left your own entry in ${path}.`);
      else if (remove) settings.remove(ENTRY);
      return settings.changes;
    });
  return finish(session, root, { changes, notes, what: 'the MCP server', remove });
};

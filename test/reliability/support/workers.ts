import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { lazy } from '../../../src/core/model/lazy';
import { connect } from '../../agents/support/mcp-client';
import { Editor } from '../../server/support/client';
import { temporaryFolder } from '../../support/project';

// The ways to write, behind one `run(verb, input)`, which answers `{ value }` or `{ error }`.

const COMMANDS = {
  add: ({ title }) => ['add', title],
  note: ({ id, text }) => ['note', id, text],
  set: ({ id, fields }) => ['set', id, `title=${fields.title}`],
  status: ({ id, status }) => ['status', id, status],
  claim: () => ['claim'],
  renew: ({ id }) => ['renew', id],
  release: ({ id }) => ['release', id],
  remove: ({ id }) => ['remove', id],
  lint: () => ['lint', '--fix'],
  'manifest.reconcile': () => ['manifest', 'reconcile'],
  'manifest.archive': () => ['manifest', 'archive'],
  'dottasks.reindex': () => ['dottasks', 'reindex'],
  'worklog.compact': () => ['worklog', 'compact', '--yes'],
};

const overCommands = (name, start, stop) => ({
  async run(verb, input) {
    const { code, stdout, stderr } = await start(['--json', ...COMMANDS[verb](input), '--as', name]);
    // Reading takes no lock, so `lint` may report a task that moved while it read. The board is linted at the end.
    if (code === 0 || (verb === 'lint' && stderr === '')) return { value: JSON.parse(stdout) };
    return { error: stderr.startsWith('{') ? JSON.parse(stderr).error : { code, message: stderr || stdout } };
  },
  stop,
});

/** A new process for each operation. */
export const commandLine = (project, name) =>
  overCommands(
    name,
    (args) => project.start(...args),
    () => undefined,
  );

const residentProgram = lazy(() => {
  const outfile = join(temporaryFolder(), 'resident.js');
  const entryPoints = [join(__dirname, 'resident.ts')];
  buildSync({ entryPoints, outfile, bundle: true, platform: 'node', mainFields: ['module', 'main'] });
  return outfile;
});

/** Spends its time on the board rather than on starting, and so presses harder. */
export function residentCommandLine({ root }, name) {
  const child = fork(residentProgram(), { execArgv: [] });
  const start = async (args) => {
    child.send({ root, args });
    return (await once(child, 'message'))[0];
  };
  return overCommands(name, start, () => child.disconnect());
}

export async function languageServer(project, name) {
  const editor = await Editor.start(project.root, { views: true, settings: { identity: name } });
  return {
    async run(verb, input) {
      const { result, error } = await editor.request('plainboard/run', { verb, input });
      return { value: result, error };
    },
    stop: () => editor.stop(),
  };
}

export async function mcpServer(project, name) {
  const { raw, tools, close } = await connect(project);
  return {
    async run(verb, input) {
      if (!tools.some((tool) => tool.name === verb)) return commandLine(project, name).run(verb, input);
      const { isError, content } = await raw(verb, { ...input, as: name });
      return isError ? JSON.parse(content[0].text) : { value: JSON.parse(content[0].text) };
    },
    stop: close,
  };
}

// Opens a copy of examples/ in VS Code with the extension loaded. Works on a fresh clone.
// With `--prepare <folder>` it only builds for debugging and makes the copy, for the launch configuration.
import { execSync, spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { cpSync, existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { installDependencies, repository } from './dependencies.mjs';
import { CodeServer } from './editor/code-server.mjs';
import { obtain, onPath } from './editor/tools.mjs';

const { prepare } = parseArgs({ options: { prepare: { type: 'string' } } }).values;

const shell = (command) => execSync(command, { cwd: repository, stdio: 'inherit' });
const scratch = () => realpathSync(mkdtempSync(join(tmpdir(), 'plainboard-')));

const plainboard = (project, args, stdio = 'inherit') =>
  spawnSync(process.execPath, [join(repository, 'dist/cli.js'), ...args], { cwd: project, stdio });

function copyExample(project) {
  cpSync(join(repository, 'examples'), project, { recursive: true });
  // A repository of its own keeps the copy's boards apart from any around it, and shows each change as a diff.
  const git = (...args) => spawnSync('git', args, { cwd: project });
  git('init', '-q');
  git('add', '-A');
  git('-c', 'user.name=Example', '-c', 'user.email=example@example.invalid', 'commit', '-qm', 'Start');
  // A lease cannot be kept in the example, where it would have run out.
  plainboard(project, ['claim', 'k3v9d', '--as', 'agent-1'], 'ignore');
  return project;
}

function openInDesktop(project) {
  const args = [
    '--new-window',
    `--extensionDevelopmentPath=${repository}`,
    project,
    join(project, 'README.md'),
  ];
  // On Windows `code` is a batch file, which only a shell can run.
  const isWindows = process.platform === 'win32';
  const spelled = isWindows ? args.map((arg) => `"${arg}"`) : args;
  process.exitCode = spawnSync('code', spelled, { stdio: 'inherit', shell: isWindows }).status ?? 1;
  if (process.exitCode === 0) console.log(`Opened a copy of examples/ in VS Code: ${project}`);
}

async function serve(entry, project) {
  shell('npm run --silent vsix');
  const profile = scratch();
  const server = new CodeServer(entry, profile);
  server.configure({ 'workbench.startupEditor': 'readme' });
  server.install(join(repository, 'plainboard.vsix'));
  // The editor has a terminal, and other users of this machine can reach a loopback port.
  const password = randomBytes(9).toString('base64url');
  const address = `${await server.start({ password })}?folder=${encodeURIComponent(project)}`;
  process.once('exit', () => rmSync(profile, { recursive: true, force: true, maxRetries: 3 }));
  console.log(
    `\nVS Code is serving a copy of examples/. Ctrl+C stops it.\n\n  ${address}\n  Password: ${password}\n`,
  );
  const opener = onPath(process.platform === 'darwin' ? 'open' : 'xdg-open');
  if (opener && process.stdout.isTTY) spawn(opener, [address], { stdio: 'ignore', detached: true }).unref();
}

function printBoards(project, problem) {
  const { boards } = JSON.parse(plainboard(project, ['boards', '--json'], 'pipe').stdout);
  for (const { path } of boards) {
    console.log(`\n${path}\n`);
    plainboard(project, ['--board', path, 'list', '--all']);
  }
  console.log('\nFindings (the problems are planted):\n');
  plainboard(project, ['lint']);
  console.log(`
No editor was found. To see this in one, do either of these and run "npm start" again:
- Install VS Code (https://code.visualstudio.com) and put its "code" command on PATH.
- ${problem}`);
}

installDependencies();
shell(`npm run --silent build${prepare ? ' -- --debug' : ''}`);

if (prepare) {
  if (!existsSync(resolve(prepare))) copyExample(resolve(prepare));
} else {
  const project = copyExample(join(scratch(), 'tidepool'));
  const { path, problem } = onPath('code') ? {} : obtain('code-server');
  if (problem) printBoards(project, problem);
  else if (path) await serve(path, project);
  else openInDesktop(project);
}

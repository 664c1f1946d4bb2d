// Finds or installs the programs that `npm start` and the tests drive. Needs no package from npm.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

const CACHE = process.env.PLAINBOARD_CACHE || join(homedir(), '.cache', 'plainboard');

/** The first of these programs that is on PATH. */
export function onPath(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const suffixes = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  return names
    .flatMap((name) => folders.flatMap((folder) => suffixes.map((suffix) => join(folder, name + suffix))))
    .find(existsSync);
}

function run(program, ...args) {
  console.error(`> ${[program, ...args].join(' ')}`);
  return spawnSync(program, args, { stdio: ['ignore', 2, 2] }).status === 0;
}

function fromCondaForge(folder, spec, program) {
  const prefix = join(CACHE, folder);
  return {
    find: () => [join(prefix, program)].find(existsSync),
    install() {
      const conda = onPath('micromamba', 'mamba', 'conda');
      if (conda) run(conda, 'create', '-qy', '-p', prefix, '--override-channels', '-c', 'conda-forge', spec);
    },
    advice: `Install micromamba (https://mamba.readthedocs.io), which fetches ${spec} into ${prefix}.`,
  };
}

const TOOLS = {
  'code-server': fromCondaForge('code-server', 'code-server=4.114.0', 'share/code-server/out/node/entry.js'),
  neovim: fromCondaForge('nvim', 'nvim', 'bin/nvim'),
  gitea: fromCondaForge('gitea', 'gitea', 'bin/gitea'),
  chromium: {
    find: () => process.env.PLAINBOARD_CHROMIUM || onPath('chromium', 'chromium-browser', 'google-chrome'),
    install() {
      // conda-forge has no Chromium, and a system package is only ours to add in a container.
      if (process.getuid?.() !== 0 || !onPath('apt-get') || !run('apt-get', 'update', '-qq')) return;
      run('apt-get', 'install', '-qqy', '--no-install-recommends', 'chromium', 'fonts-dejavu-core');
    },
    advice: 'Install Chromium or Chrome, and put it on PATH or name it in PLAINBOARD_CHROMIUM.',
  },
};

export const TOOL_NAMES = Object.keys(TOOLS);

const tried = new Set();

/** `{ path }` of the tool, installed if need be, or `{ problem }` saying how to get it. */
export function obtain(name) {
  const tool = TOOLS[name];
  if (!tool.find() && !tried.has(name)) {
    tried.add(name);
    tool.install();
  }
  const path = tool.find();
  return path ? { path } : { problem: `${name} is not available. ${tool.advice}` };
}

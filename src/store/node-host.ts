import { hostname, userInfo } from 'node:os';
import type { Files } from '../core/model/files';
import { normaliseHostname, type Host } from '../core/model/host';
import { realPath } from './disk-files';

export const thisHostname = (): string => normaliseHostname(hostname());

/** `kanban.laneStates` is `PLAINBOARD_KANBAN_LANE_STATES`. */
const variableFor = (setting: string): string =>
  `PLAINBOARD_${setting.replace(/\.|(?=[A-Z])/g, '_').toUpperCase()}`;

function login(): string {
  try {
    return process.env.USER || process.env.USERNAME || userInfo().username;
  } catch {
    // Containers often run as a user id that has no account.
    return 'unknown';
  }
}

function git(args: readonly string[], cwd: string): string | undefined {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const result = spawnSync('git', ['-C', cwd, ...args], {
    // Windows looks for a program in the working folder first, and a clone could have put one there.
    cwd: __dirname,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
    stdio: 'pipe',
    windowsHide: true,
  });
  return result.status === 0 ? result.stdout : undefined;
}

/** `settings` are an editor's, and win over the environment. */
export function nodeHost(files: Files, cwd: string, settings?: (name: string) => unknown): Host {
  return {
    files,
    cwd: realPath(cwd),
    env: process.env,
    pid: process.pid,
    installation: __dirname,
    hostname: thisHostname,
    login,
    now: () => Date.now(),
    // `randomInt` draws from a pool. A system call for each digit would take a fifth of a large import.
    random: () => process.getBuiltinModule('node:crypto').randomInt(2 ** 32) / 2 ** 32,
    sha256: (text) => process.getBuiltinModule('node:crypto').hash('sha256', text),
    utcOffset: (epochMs) => -new Date(epochMs).getTimezoneOffset(),
    git,
    setting: (name) => settings?.(name) ?? process.env[variableFor(name)],
  };
}

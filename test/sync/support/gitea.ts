import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { requireTool } from '../../vscode/support/tools';
import { until } from '../../vscode/support/until';
import { deadOrigin } from './loopback';

const NOBODY = 65534;

const settingsFor = (origin) => `
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${new URL(origin).port}
ROOT_URL = ${origin}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[indexer]
ISSUE_INDEXER_TYPE = db
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = Error
`;

async function launch(installed) {
  const home = fs.mkdtempSync(join(tmpdir(), 'plainboard-gitea-'));
  const origin = await deadOrigin();
  fs.mkdirSync(join(home, 'custom/conf'), { recursive: true });
  fs.writeFileSync(join(home, 'custom/conf/app.ini'), settingsFor(origin));
  // Gitea will not run as root, and another user cannot see into root's cache.
  const isRoot = process.getuid() === 0;
  const program = isRoot ? join(home, 'gitea') : installed;
  if (isRoot) {
    fs.copyFileSync(installed, program, fs.constants.COPYFILE_FICLONE);
    execFileSync('chown', ['-R', `${NOBODY}:${NOBODY}`, home]);
  }
  const options = {
    cwd: home,
    env: { PATH: process.env.PATH, HOME: home, USER: 'gitea', GITEA_WORK_DIR: home, TZ: 'Asia/Tokyo' },
    ...(isRoot && { uid: NOBODY, gid: NOBODY }),
  };
  const run = (line) => execFileSync(program, line.split(' '), { ...options, encoding: 'utf8' });
  run('migrate');
  const created = run(
    'admin user create --admin --username dev --random-password --email dev@example.test --access-token',
  );
  const [token] = /\b[0-9a-f]{40}\b/.exec(created);
  const server = spawn(program, ['web'], { ...options, stdio: 'ignore' });
  const stop = () => {
    server.kill('SIGKILL');
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  };
  server.unref();
  process.on('exit', stop);
  await until(async () => assert.ok((await fetch(`${origin}/api/healthz`)).ok));
  return { origin, token };
}

let launched;

/** One real Gitea for the whole run, on loopback, with a user `dev`. */
export function sharedGitea(test) {
  test.timeout(240_000);
  return (launched ??= launch(requireTool(test, 'gitea')));
}

import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** No dialog, welcome page, chat panel or network request; and no auto-save, as on the desktop. */
const QUIET_SETTINGS = {
  'security.workspace.trust.enabled': false,
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.enableExperiments': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'chat.disableAIFeatures': true,
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'json.schemaDownload.enable': false,
  'git.openRepositoryInParentFolders': 'never',
  'files.autoSave': 'off',
};

/** VS Code served to a browser, with all of its state in the folder `profile`. */
export class CodeServer {
  /** `entry` is code-server's entry.js. */
  constructor(entry, profile) {
    this.profile = profile;
    // Its own launcher would run whichever Node is on PATH, rather than the one that it was built for.
    this.node = join(entry, '../../../../../bin/node');
    this.args = [
      entry,
      ...['--config', join(profile, 'config.yaml')],
      ...['--user-data-dir', join(profile, 'data')],
      ...['--extensions-dir', join(profile, 'extensions')],
    ];
    this.env = { ...process.env, EXTENSIONS_GALLERY: '{}', XDG_DATA_HOME: profile, XDG_RUNTIME_DIR: profile };
    // These would override the address below, or hand the command to the editor whose terminal this is.
    for (const name of ['PORT', 'CODE_SERVER_HOST', 'VSCODE_IPC_HOOK_CLI']) delete this.env[name];
    mkdirSync(join(profile, 'data/User'), { recursive: true });
    this.configure({});
  }

  /** Replaces the user's settings. Windows read them as they open. */
  configure(settings) {
    const text = JSON.stringify({ ...QUIET_SETTINGS, ...settings }, null, 2);
    writeFileSync(join(this.profile, 'data/User/settings.json'), text);
  }

  install(vsix) {
    execFileSync(this.node, [...this.args, '--install-extension', vsix], { env: this.env, stdio: 'pipe' });
  }

  /** Listens on a free loopback port until `stop`, or until this process ends. Resolves to its address. */
  start({ password, graceSeconds = 3600 } = {}) {
    const flags = [
      ...['--bind-addr', '127.0.0.1:0', '--auth', password ? 'password' : 'none'],
      ...['--disable-telemetry', '--disable-update-check', '--disable-getting-started-override'],
      ...['--disable-proxy', '--reconnection-grace-time', String(graceSeconds)],
    ];
    const env = { ...this.env, PASSWORD: password };
    const child = spawn(this.node, [...this.args, ...flags], { env, detached: true, stdio: 'pipe' });
    this.child = child;
    process.once('exit', () => this.stop());
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit(130));
    return new Promise((resolve, reject) => {
      let log = '';
      const read = (chunk) => {
        log = (log + chunk).slice(-4000);
        const address = /listening on (http:\/\/127\.0\.0\.1:\d+\/)/.exec(log)?.[1];
        if (address) resolve(address);
      };
      child.stdout.on('data', read);
      child.stderr.on('data', read);
      child.once('error', reject);
      child.once('exit', () => reject(new Error(`code-server stopped:\n${log}`)));
    });
  }

  stop() {
    // The whole group, so that its extension hosts and their language servers go too.
    if (this.child?.exitCode === null) process.kill(-this.child.pid, 'SIGKILL');
    this.child = undefined;
  }
}

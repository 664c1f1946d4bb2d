import { execSync } from 'node:child_process';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { CodeServer } from '../../../scripts/editor/code-server.mjs';
import { REPOSITORY, temporaryFolder } from '../../support/project';
import { requireTool } from './tools';
import { PATIENCE_MS } from './until';

const OFFLINE_BROWSER = [
  ...['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-sync'],
  ...['--disable-background-networking', '--disable-component-update'],
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

async function launch(entry, executablePath) {
  execSync('npm run --silent vsix', { cwd: REPOSITORY, stdio: 'pipe' });
  const server = new CodeServer(entry, temporaryFolder());
  server.install(join(REPOSITORY, 'plainboard.vsix'));
  const [address, browser] = await Promise.all([
    server.start({ graceSeconds: 5 }),
    // A profile on disk lets later windows reuse the compiled workbench.
    chromium.launchPersistentContext(temporaryFolder(), {
      executablePath,
      args: OFFLINE_BROWSER,
      viewport: { width: 1400, height: 900 },
      deviceScaleFactor: Number(process.env.PLAINBOARD_SCREEN_SCALE ?? 1),
      reducedMotion: 'reduce',
    }),
  ]);
  browser.setDefaultTimeout(PATIENCE_MS);
  return { server, address, browser };
}

let launched;

/** One VS Code for the whole run, with the current `dist/` packaged and installed. */
export function sharedEditor(test) {
  return (launched ??= launch(requireTool(test, 'code-server'), requireTool(test, 'chromium')));
}

export async function stopSharedEditor() {
  const editor = await launched?.catch(() => undefined);
  launched = undefined;
  await editor?.browser.close();
  editor?.server.stop();
}

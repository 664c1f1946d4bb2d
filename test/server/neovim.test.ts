import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { delimiter, join } from 'node:path';
import { CLI, Project, REPOSITORY } from '../support/project';
import { requireTool } from '../vscode/support/tools';
import { doors } from './support/boards';

describe('language server: in Neovim', () => {
  it('with the documented set-up shows a diagnostic, fixes it, notices the disk, and claims', function () {
    this.timeout(600_000);
    const neovim = requireTool(this, 'neovim');
    const manual = fs.readFileSync(join(REPOSITORY, 'docs/language-server.md'), 'utf8');
    const home = new Project({ 'init.lua': /```lua\n([^]*?)```/.exec(manual)[1] });
    fs.writeFileSync(home.path('plainboard'), `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`, {
      mode: 0o755,
    });
    const project = doors({ 'hang-door': { deps: ['sand-dor'] } }).commit();
    const script = [join(__dirname, 'neovim.lua'), home.path('init.lua')];
    const { status, stderr } = spawnSync(neovim, ['--clean', '--headless', '-n', '-l', ...script], {
      cwd: project.root,
      env: { ...process.env, PATH: home.root + delimiter + process.env.PATH, XDG_STATE_HOME: home.root },
      encoding: 'utf8',
      timeout: 120_000,
    });
    assert.equal(status, 0, stderr);
    assert.deepEqual(
      project.ok('next').tasks.map(({ id }) => id),
      ['hang-door'],
    );
  });
});

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Project, REPOSITORY, temporaryFolder } from '../support/project';

/** Runs the start script in a copy of the built repository, with only `programs` on PATH. */
function start(programs = {}) {
  const clone = new Project();
  for (const name of ['scripts', 'examples', 'dist'])
    cpSync(join(REPOSITORY, name), clone.path(name), { recursive: true });
  // Building again would take dist/ away from the other tests.
  const bin = new Project({ npm: '#!/bin/sh\n', ...programs });
  for (const name of bin.list('')) chmodSync(bin.path(name), 0o755);
  symlinkSync(process.execPath, bin.path('node'));
  const env = { PATH: bin.root, PLAINBOARD_CACHE: temporaryFolder(), TMPDIR: temporaryFolder() };
  const before = clone.snapshot();
  const result = spawnSync(process.execPath, ['scripts/start.mjs'], {
    cwd: clone.root,
    env,
    encoding: 'utf8',
  });
  assert.equal(result.status, 0, result.stderr);
  assert.deepEqual(clone.snapshot(), before);
  return { clone, output: result.stdout };
}

describe('npm start', () => {
  it('prints the boards and their findings when there is no editor, and says how to get one', () => {
    const { output } = start();
    assert.match(output, /k3v9d +active .*agent-1/);
    assert.match(output, /landing-page +ready/);
    const kinds = new Set([...output.matchAll(/\[([a-z-]+)\]$/gm)].map(([, kind]) => kind));
    assert.deepEqual([...kinds].sort(), [
      'cycle',
      'dependency-missing',
      'ghost-id',
      'malformed',
      'unknown-field',
    ]);
    assert.match(output, /Install VS Code[^]*micromamba/);
  });

  it('hands a copy of the example to `code`, with the extension', () => {
    const { clone, output } = start({ code: '#!/bin/sh\necho "$2"; echo "$3"\n' });
    const [extension, folder] = output.split('\n');
    assert.equal(extension, `--extensionDevelopmentPath=${clone.root}/`);
    assert.equal(new Project({}, folder).ok('show', 'k3v9d').claimed_by, 'agent-1');
  });
});

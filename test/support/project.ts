import assert from 'node:assert/strict';
import { execFile, execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { formats } from '../../src/formats/registry';
import { allVerbs, runVerb } from '../../src/operations/catalogue';
import { Session } from '../../src/operations/session';
import { DiskStore } from '../../src/store/disk-store';

export const REPOSITORY = join(__dirname, '../..');
export const CLI = join(REPOSITORY, 'dist/cli.js');

const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'plainboard-test-')));
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));

// Tests must not depend on who runs them, or touch that person's own configuration.
for (const name of Object.keys(process.env)) {
  if (/^(NF_TASKS|CYBERINE_TASKS|TASKBOARD|TASKS|WORKLOG|CLAUDE|GIT)_|^PLAINBOARD_BOARD$/.test(name))
    delete process.env[name];
}
Object.assign(process.env, {
  USER: 'tester',
  XDG_CONFIG_HOME: join(scratch, 'config'),
  GIT_CONFIG_GLOBAL: join(scratch, 'gitconfig'),
  GIT_CONFIG_NOSYSTEM: '1',
});
fs.writeFileSync(
  join(scratch, 'gitconfig'),
  '[user]\nname = tester\nemail = tester@example.test\n[init]\ndefaultBranch = main\n[protocol "file"]\nallow = always\n',
);

export const temporaryFolder = () => fs.mkdtempSync(join(scratch, 'p'));

function outcome(code, stdout, stderr) {
  return {
    code,
    stdout,
    stderr,
    get json() {
      return JSON.parse(stdout);
    },
    get error() {
      return JSON.parse(stderr).error;
    },
  };
}

/** A folder of real files, and the ways in which users reach it. */
export class Project {
  /** Extra environment for the commands that it runs. */
  env = {};

  constructor(
    files = {},
    readonly root = temporaryFolder(),
  ) {
    this.write(files);
  }

  path = (name = '') => join(this.root, name);
  read = (name) => fs.readFileSync(this.path(name), 'utf8');
  exists = (name) => fs.existsSync(this.path(name));
  list = (name) => (this.exists(name) ? fs.readdirSync(this.path(name)).sort() : []);

  write(files) {
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(name.endsWith('/') ? this.path(name) : dirname(this.path(name)), { recursive: true });
      if (!name.endsWith('/')) fs.writeFileSync(this.path(name), content);
    }
    return this;
  }

  /** Every file's bytes and every folder, outside `.git`. */
  snapshot() {
    const entries = fs.readdirSync(this.root, { recursive: true, withFileTypes: true }).map((entry) => {
      const path = join(entry.parentPath, entry.name);
      return [relative(this.root, path), entry.isFile() ? fs.readFileSync(path, 'latin1') : null];
    });
    return Object.fromEntries(entries.filter(([name]) => !/^\.git(\/|$)/.test(name)));
  }

  git(...args) {
    return execFileSync('git', args, { cwd: this.root, encoding: 'utf8', stdio: 'pipe' }).trim();
  }

  /** Makes this a git repository if it is none, and commits everything. */
  commit(message = 'Save') {
    if (!this.exists('.git')) this.git('init', '-q');
    this.git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', message);
    return this;
  }

  worktree(name) {
    const root = join(temporaryFolder(), name);
    this.git('worktree', 'add', '-q', '-b', name, root);
    return new Project({}, root);
  }

  private spawnOptions() {
    const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, NODE_OPTIONS: undefined, ...this.env };
    return { cwd: this.root, env, encoding: 'utf8', maxBuffer: 2 ** 30 };
  }

  /** Runs the built command line. */
  cli(...args) {
    return this.piped('', ...args);
  }

  piped(input, ...args) {
    const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
      ...this.spawnOptions(),
      input,
    });
    return outcome(status, stdout, stderr);
  }

  /** Like `cli`, for commands that race. */
  start(...args) {
    return new Promise((resolve) => {
      execFile(process.execPath, [CLI, ...args], this.spawnOptions(), (error, stdout, stderr) =>
        resolve(outcome(error ? (error.code ?? error.signal) : 0, stdout, stderr)),
      );
    });
  }

  /** The JSON of a command that must succeed. */
  ok(...args) {
    const result = this.cli('--json', ...args);
    assert.equal(result.code, 0, result.stderr || result.stdout);
    assert.equal(result.stderr, '');
    return result.json;
  }

  /** The error of a command that must exit with `code` and change nothing. */
  refused(code, ...args) {
    const before = this.snapshot();
    const result = this.cli('--json', ...args);
    assert.equal(result.code, code, result.stderr || result.stdout);
    assert.equal(result.stdout, '');
    assert.deepEqual(this.snapshot(), before);
    return result.error;
  }

  session(options = {}) {
    return new Session(new DiskStore(this.root), formats, options);
  }

  /** Runs a verb in this process, as the servers do. Quick enough for property tests. */
  async run(verb, input = {}, options = {}) {
    return runVerb((await allVerbs(formats)).get(verb), input, this.session(options));
  }
}

export const ids = (collection) => collection.tasks.map(({ id }) => id);

/** A scratch copy of a reference board kept beside the repository. Skips the test when there is none. */
export function referenceProject(test, name) {
  const source = join(REPOSITORY, '../shared/formats', name);
  if (!fs.existsSync(source)) test.skip();
  const project = new Project();
  fs.cpSync(source, project.root, { recursive: true });
  execFileSync('chmod', ['-R', 'u+w', project.root]);
  return project;
}

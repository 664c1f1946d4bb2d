import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, existsSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { shell } from './agents/support/boards';
import { closeAll, connect } from './agents/support/mcp-client';
import { Project, REPOSITORY, temporaryFolder } from './support/project';

const NOT_SOURCE = /^(?:\.git|node_modules|dist|test-results)$/;
const SHIPPED =
  /^(?:package\.json|README\.md|CHANGELOG\.md|LICENSE|docs\/[\w/-]+\.md|dist\/[\w-]+\.(?:js|css)|dist\/(?:package\.json|THIRD-PARTY-NOTICES\.txt))$/;
const QUIETLY = ['--prefer-offline', '--no-audit', '--no-fund'];

async function npm(project, ...args) {
  // An npm that started the tests would otherwise aim this one at the checkout.
  const env = { ...process.env, npm_config_local_prefix: undefined, NODE_OPTIONS: undefined };
  return (await promisify(execFile)('npm', args, { cwd: project.root, env })).stdout;
}

function scratchCopy() {
  const copy = new Project();
  const filter = (path) => !NOT_SOURCE.test(relative(REPOSITORY, path));
  cpSync(REPOSITORY, copy.root, { recursive: true, filter });
  return copy.write({ 'notes.txt': 'Left lying about' });
}

/** Each gives the folder of the command, and of the package. */
const INSTALLS = {
  async 'an npm pack tarball, globally'(source, app) {
    symlinkSync(join(REPOSITORY, 'node_modules'), source.path('node_modules'));
    await npm(source, 'pack', '--pack-destination', app.root);
    await npm(app, 'install', '--global', '--prefix', app.root, ...QUIETLY, app.path(app.list('')[0]));
    return [app.path('bin'), app.path('lib/node_modules/plainboard')];
  },
  async 'git, into a project'(source, app) {
    app.write({ 'package.json': '{}' });
    await npm(app, 'install', ...QUIETLY, `git+${pathToFileURL(source.commit().root)}`);
    return [app.path('node_modules/.bin'), app.path('node_modules/plainboard')];
  },
};

for (const [how, install] of Object.entries(INSTALLS))
  describe(`the command line, installed from ${how}`, () => {
    let bin, installed;

    before(async function () {
      this.timeout(600_000);
      const source = scratchCopy();
      [bin, installed] = await install(source, new Project());
      rmSync(source.root, { recursive: true });
    });
    afterEach(closeAll);

    /** A repository, and a shell in it that must succeed. */
    function workplace(files = {}) {
      const project = new Project(files).commit();
      project.env = { PATH: bin + delimiter + process.env.PATH, XDG_DATA_HOME: temporaryFolder() };
      const run = (script, input = '') => {
        const { status, stdout, stderr } = shell(project, `set -e\n${script}`, input, 'bash');
        assert.equal(status, 0, `${script}\n${stdout}${stderr}`);
        return stdout;
      };
      assert.equal(run('command -v plainboard').trim(), join(bin, 'plainboard'));
      return { project, run };
    }

    it('holds the program and its manual, and nothing else', () => {
      const files = Object.entries(new Project({}, installed).snapshot()).filter(([, text]) => text !== null);
      assert.deepEqual(
        files.map(([name]) => name).filter((name) => !SHIPPED.test(name)),
        [],
      );
      assert.ok(existsSync(join(installed, 'docs/cli.md')));
      assert.ok(files.every(([, text]) => !text.includes(REPOSITORY)));
    });

    it('imports a checklist into each format, and works the board', () => {
      const { run } = workplace({ 'TODO.md': '- [ ] T1: Sand the door\n- [ ] Hang it, after T1\n' });
      for (const [format, done] of Object.entries({
        manifest: 'done',
        dottasks: 'DONE',
        kanban: 'Done',
        worklog: 'done',
      })) {
        const inFolder = (script) => run(`cd ${format}\n${script}`);
        run(`git init -q ${format}; plainboard convert --from TODO.md --to ${format} ${format}`);
        const { id } = JSON.parse(inFolder('plainboard claim --json'));
        assert.match(inFolder(`plainboard status ${id} ${done} > /dev/null; plainboard next`), /Hang it/);
      }
    });

    it('serves MCP, and answers the hooks that it sets up', async () => {
      const { project, run } = workplace();
      run('plainboard init manifest; plainboard setup mcp; plainboard setup claude');
      // From here on only the launcher knows where Plainboard is.
      project.env.PATH = process.env.PATH;
      const { call } = await connect(
        project,
        [],
        JSON.parse(project.read('.mcp.json')).mcpServers.plainboard,
      );
      await call('add', { title: 'Oil the hinge' });
      const { SessionStart, PreToolUse } = JSON.parse(project.read('.claude/settings.json')).hooks;
      assert.match(run(SessionStart[0].hooks[0].command.replace(/;.*/, ''), '{}'), /Oil the hinge/);
      const write = JSON.stringify({ tool_input: { file_path: '.local/tasks/ACTIVE.md' } });
      assert.equal(shell(project, PreToolUse[0].hooks[0].command, write).status, 2);
    });

    it('keeps worktrees apart, and merges what they did', () => {
      const { run } = workplace();
      const other = join(temporaryFolder(), 'other');
      const claimed = run(`{
        plainboard init dottasks; plainboard add Dig; plainboard add Pour; plainboard setup merge-driver
        git add -A; git commit -m Board; git worktree add ${other}
        plainboard claim dig; plainboard -C ${other} claim; plainboard -C ${other} set dig title=Excavate
        git -C ${other} commit -am Theirs; git commit -am Ours; git merge --no-edit other
      } >&2; plainboard list state:active --json`);
      assert.deepEqual(
        JSON.parse(claimed).tasks.map(({ title }) => title),
        ['Excavate', 'Pour'],
      );
    });

    it('reports to CI, completes ids, exports a page, syncs and serves the language server', () => {
      const { project, run } = workplace();
      run('plainboard init dottasks; plainboard add Dig');
      const file = '.tasks/inbox/dig.md';
      // A folded scalar needs the YAML reader, which is a bundle of its own.
      project.write({
        [file]: project.read(file).replace('depends_on: []', 'depends_on: [ghost]\nx: >\n  y'),
      });
      assert.match(run('plainboard lint --format github || true'), /^::\w+ .*ghost/m);
      assert.equal(JSON.parse(run('plainboard lint --format sarif || true')).version, '2.1.0');
      const completing = 'COMP_WORDS=(plainboard show d); COMP_CWORD=2; _plainboard; echo "${COMPREPLY[@]}"';
      assert.equal(run(`eval "$(plainboard completion bash)"; ${completing}`), 'dig\n');
      run('plainboard export');
      assert.match(project.read('board.html'), /Dig/);
      const request = JSON.stringify({
        jsonrpc: '2.0',
        id: 1,
        method: 'initialize',
        params: { capabilities: {} },
      });
      const send = `printf 'Content-Length: ${request.length}\\r\\n\\r\\n%s' '${request}'`;
      const answer = `coproc plainboard lsp; ${send} >&"\${COPROC[1]}"; read -r -u "\${COPROC[0]}" line; echo "$line"`;
      assert.match(run(answer), /^Content-Length/);
      run('plainboard init worklog; plainboard --board worklog add Pour');
      project.write({ '.work/config.yml': 'version: 1\nticketing:\n  system: fake\n' });
      assert.equal(JSON.parse(run('plainboard worklog sync --json')).counts.created, 1);
    });
  });

import assert from 'node:assert/strict';
import { cpSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { boardOf, FORMATS, shell } from '../agents/support/boards';
import { CLI, Project, temporaryFolder } from '../support/project';

const ESCAPES = '\u001b]0;owned\u0007\u009b2J';
const SHELL_WORDS = 'a\'b"$(touch ran)`touch ran`;touch ran;#';
// eslint-disable-next-line no-control-regex -- control characters are what this looks for
const CONTROL = /[\0-\x08\v-\x1f\x7f-\x9f]/;

describe("a cloned board's text", () => {
  for (const format of FORMATS)
    it(`drives no terminal through any ${format} report, hook or refusal`, async () => {
      const { project, ids } = await boardOf(format, 'Dig MARK', 'Pour MARK');
      await project.run('set', { id: ids[1], fields: { body: 'Body MARK', depends_on: ids[0] } });
      await project.run('claim', { id: ids[0] }, { as: 'holder #MARK' });
      await project.run('note', { id: ids[0], text: 'Note MARK' });
      const spelled =
        format === 'worklog' || format === 'kanban' ? JSON.stringify(ESCAPES).slice(1, -1) : ESCAPES;
      for (const [name, text] of Object.entries(project.snapshot()))
        if (text?.includes('MARK')) project.write({ [name]: project.read(name).replaceAll('MARK', spelled) });
      const own = {
        manifest: ['status', 'timeline'],
        dottasks: ['config'],
        kanban: ['lanes'],
        worklog: ['list'],
      };
      const commands = [
        ...[['list'], ['search', 'Dig'], ['show', ids[0]], ['show', ids[1]], ['graph'], ['claim', ids[0]]],
        ...[
          ['list', '--json'],
          ['completion', 'words', '--', 'show', ''],
          ['show', `x${ESCAPES}`],
        ],
        ...own[format].map((name) => [format, name]),
      ];
      const outputs = await Promise.all(commands.map((args) => project.start(...args)));
      assert.match(outputs[0].stdout, /owned/);
      for (const [at, { stdout, stderr }] of outputs.entries())
        assert.doesNotMatch(stdout + stderr, CONTROL, commands[at].join(' '));
    });

  it("reaches Claude Code's terminal without its escapes", () => {
    const project = new Project({
      '.tasks/config.yml': 'version: 1\n',
      [`.tasks/build/${ESCAPES}.md`]: 'Broken',
    });
    const { systemMessage } = project.ok('hook', 'banner');
    assert.match(systemMessage, /owned/);
    assert.doesNotMatch(systemMessage, CONTROL);
  });

  it('runs nothing from the name of a folder, through the launcher, a git hook or the merge driver', async () => {
    const top = new Project().commit();
    const project = new Project({}, join(top.write({ [`-${SHELL_WORDS}/`]: '' }).root, `-${SHELL_WORDS}`));
    const installation = join(temporaryFolder(), SHELL_WORDS);
    cpSync(dirname(CLI), installation, { recursive: true });
    top.env = project.env = {
      XDG_DATA_HOME: join(temporaryFolder(), SHELL_WORDS),
      CLI: join(installation, 'cli.js'),
    };
    for (const format of ['worklog', 'dottasks']) await project.run('init', { format });
    const { path } = await project.run('add', { title: 'Dig' }, { board: 'dottasks' });
    const run = (where, script) => assert.equal(shell(where, `set -e; ${script}`).status, 0, script);
    run(project, 'for what in git-hooks git-hooks merge-driver mcp; do node "$CLI" setup $what; done');
    const commitWith = (from, to) => {
      writeFileSync(path, readFileSync(path, 'utf8').replace(from, to));
      run(top, 'git add -A; git commit -m Save');
    };
    commitWith('', '');
    top.git('switch', '-qc', 'topic');
    commitWith('depends_on: []', 'depends_on: [theirs]');
    top.git('switch', '-q', 'main');
    commitWith('depends_on: []', 'depends_on: [ours]');
    run(top, 'git merge --no-edit topic');
    assert.match(readFileSync(path, 'utf8'), /depends_on: \[ours, theirs\]/);
    run(project, JSON.parse(project.read('.mcp.json')).mcpServers.plainboard.args[1]);
    assert.ok(!top.exists('ran') && !project.exists('ran'));
  });
});

describe('a cloned project whose links lead outside', () => {
  const CASES = {
    '.claude': ['setup', 'claude'],
    'CLAUDE.md': ['setup', 'claude'],
    '.mcp.json': ['setup', 'mcp'],
    '.cursor': ['setup', 'mcp'],
    '.gitattributes': ['setup', 'merge-driver'],
    '.work/results': ['worklog', 'sync'],
    '.work/sync-state.json': ['worklog', 'sync'],
    '.tasks': ['convert', '--from', '.work', '--to', 'dottasks', '.'],
    docs: ['convert', '--from', '.work', '--to', 'kanban', '.'],
  };
  for (const [link, args] of Object.entries(CASES))
    it(`writes nothing through ${link} in "${args.slice(0, 2).join(' ')}"`, async () => {
      const { project } = await boardOf('worklog', 'Dig');
      const outside = new Project({ file: '{}\n', 'folder/': '' });
      project.write({ '.work/config.yml': 'version: 1\nticketing:\n  system: fake\n' });
      shell(project, `rm -rf ${link}`);
      symlinkSync(
        outside.path(/\.(?:md|json)$|attributes/.test(link) ? 'file' : 'folder'),
        project.path(link),
      );
      project.commit().git('add', '--force', link);
      const before = outside.snapshot();
      assert.notEqual(project.cli(...args).code, 0);
      assert.deepEqual(outside.snapshot(), before);
    });
});

it('a sync takes not even a lock through a cloned link to another folder', async () => {
  const { project: outside } = await boardOf('worklog', 'Dig');
  const project = new Project();
  symlinkSync(outside.path('.work'), project.path('.work'));
  const changedAt = () => statSync(outside.path('.work'), { bigint: true }).mtimeNs;
  const before = changedAt();
  assert.match(project.commit().cli('worklog', 'sync').stderr, /outside the project/);
  assert.equal(changedAt(), before);
});

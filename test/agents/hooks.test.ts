import assert from 'node:assert/strict';
import { readdirSync, readFileSync, readlinkSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { HOOKS, hookCommand } from '../../src/operations/hooks/commands';
import { Project, REPOSITORY } from '../support/project';
import { boardOf, DONE, FORMATS, shell } from './support/boards';
import { closeAll, connect } from './support/mcp-client';

const SETTINGS = '.claude/settings.json';
const SKILLS =
  'plan-capture plan-next status-report ticket-sync wiki-publish work-track worklog-compact'.split(' ');

/** Runs the installed commands that match an event, as Claude Code does. */
function fire(project, event, input = {}) {
  const groups = JSON.parse(project.read(SETTINGS)).hooks[event];
  const [{ hooks }] = groups.filter(({ matcher = '.*' }) =>
    new RegExp(`^(?:${matcher})$`).test(input.tool_name ?? 'startup'),
  );
  return shell(
    project,
    hooks[0].command,
    JSON.stringify({ cwd: project.root, hook_event_name: event, ...input }),
  );
}

/** The same in this process, for the many cases. */
function hook(project, name, event = {}) {
  const call = { arg: () => name, text: () => undefined, piped: () => JSON.stringify(event) };
  return hookCommand.run(call, project.session());
}
const context = async (...args) => (await hook(...args)).json.hookSpecificOutput?.additionalContext;

describe('setup claude', () => {
  it('adds beside what is there, once, and takes out only its own', async () => {
    const { project } = await boardOf('dottasks');
    const theirs = {
      permissions: { allow: ['Read'] },
      hooks: { Stop: [{ hooks: [{ type: 'command', command: 'say done' }] }] },
    };
    project.write({
      [SETTINGS]: `${JSON.stringify(theirs, null, 4)}\n`,
      'CLAUDE.md': '# Mine\r\n\r\nBe brief.\r\n',
      '.claude/skills/plan-next/SKILL.md': 'My own',
    });
    const before = project.snapshot();
    assert.match(project.ok('setup', 'claude').notes.join(), /plan-next/);
    const installed = project.snapshot();
    const settings = JSON.parse(installed[SETTINGS]);
    assert.deepEqual(
      [settings.permissions, settings.hooks.Stop[0]],
      [theirs.permissions, theirs.hooks.Stop[0]],
    );
    assert.equal(Object.values(settings.hooks).flat().length, 7);
    assert.deepEqual(project.list('.claude/skills'), SKILLS);
    assert.equal(readlinkSync(project.path('AGENTS.md')), 'CLAUDE.md');
    assert.doesNotMatch(installed['CLAUDE.md'], /[^\r]\n/);
    assert.ok(!Object.values(installed).join().includes(REPOSITORY));
    project.ok('setup', 'claude');
    assert.deepEqual(project.snapshot(), installed);
    project.ok('setup', 'claude', '--remove');
    assert.deepEqual(project.snapshot(), before);
  });

  it('leaves nothing behind but a skill that was edited, and refuses broken settings', async () => {
    const { project } = await boardOf('dottasks');
    project.write({ 'AGENTS.md': 'Mine' });
    const before = project.snapshot();
    project.ok('setup', 'claude');
    const skill = '.claude/skills/work-track/SKILL.md';
    project
      .write({ [skill]: project.read(skill).replace('Claim it', 'Take it') })
      .ok('setup', 'claude', '--remove');
    assert.deepEqual([project.list('.claude'), project.list('.claude/skills')], [['skills'], ['work-track']]);
    rmSync(project.path('.claude'), { recursive: true });
    assert.deepEqual(project.snapshot(), before);
    project.write({ [SETTINGS]: '{\n"hooks": }' });
    assert.match(project.refused(4, 'setup', 'claude').message, /settings\.json was left alone: line 2/);
  });

  it('writes hooks that block a direct write, and nothing when Plainboard fails', async () => {
    const { project } = await boardOf('manifest', 'Oil hinge');
    project.ok('setup', 'claude');
    const write = { tool_name: 'Edit', tool_input: { file_path: project.path('.claude/TASKS.md') } };
    const blocked = fire(project, 'PreToolUse', write);
    assert.deepEqual([blocked.status, blocked.stdout], [2, '']);
    assert.match(blocked.stderr, /Do not write \.claude\/TASKS\.md directly/);
    assert.equal(project.piped(JSON.stringify(write), 'manifest', 'guard').code, 2);
    assert.equal(project.piped('not json', 'manifest', 'guard').code, 0);
    const { systemMessage, hookSpecificOutput } = JSON.parse(fire(project, 'SessionStart').stdout);
    assert.deepEqual(
      [systemMessage, hookSpecificOutput.hookEventName],
      ['Board .claude/TASKS.md: 1 ready', 'SessionStart'],
    );
    assert.equal(project.ok('manifest', 'banner').systemMessage, systemMessage);

    const launcher = new Project({}, project.env.XDG_DATA_HOME);
    for (const breakIt of [
      () => launcher.write({ 'plainboard/bin/plainboard': '#!/bin/sh\nexit 2' }),
      () => rmSync(launcher.path('plainboard'), { recursive: true }),
    ]) {
      breakIt();
      for (const { event } of Object.values(HOOKS)) {
        const { status, stdout } = fire(project, event, event === 'SessionStart' ? {} : write);
        assert.deepEqual([status, stdout], [0, '']);
      }
    }
  });

  for (const format of FORMATS)
    it(`shows only commands that work, on a ${format} board`, async () => {
      const { project, ids } = await boardOf(format, 'Oil hinge', 'Buy oil', 'Sweep');
      project.write({ 'README.md': '# Shed\n' }).ok('setup', 'claude');
      await project.run('claim', { id: ids[2] });
      const values = {
        id: ids[0],
        'conflicted-id': ids[0],
        'other-id': ids[1],
        'claimed-id': ids[2],
        done: DONE[format],
      };
      if (format === 'worklog')
        project.ok(
          'worklog',
          'conflict',
          ids[0],
          '--field',
          'title',
          '--local',
          'a',
          '--remote',
          'b',
          '--remote-rev',
          '1',
        );
      for (const name of SKILLS) {
        const blocks = [...project.read(`.claude/skills/${name}/SKILL.md`).matchAll(/^```sh\n([^]*?)^```/gm)];
        assert.ok(blocks.length > 0, name);
        for (const [, block] of blocks.filter(
          ([text]) => format === 'worklog' || !text.includes('plainboard worklog'),
        )) {
          if (name === 'worklog-compact') project.commit();
          const script = block.replace(/<([a-z-]+)>/g, (_all, key) => values[key]);
          const { status, stderr } = shell(
            project,
            `set -e; PATH="$XDG_DATA_HOME/plainboard/bin:$PATH"\n${script}`,
          );
          assert.equal(status, 0, `${script}\n${stderr}`);
        }
      }
    });
});

describe('setup mcp', () => {
  afterEach(closeAll);

  it('writes an entry that starts the server, beside the others', async () => {
    const { project } = await boardOf('worklog', 'Oil hinge');
    project.write({
      '.mcp.json': '{\n  "mcpServers": {\n    "other": {\n      "command": "x"\n    }\n  }\n}\n',
      '.cursor/': '',
    });
    const before = project.snapshot();
    project.ok('setup', 'mcp');
    const installed = project.snapshot();
    project.ok('setup', 'mcp');
    assert.deepEqual(project.snapshot(), installed);
    const entry = JSON.parse(installed['.mcp.json']).mcpServers.plainboard;
    assert.deepEqual(JSON.parse(installed['.cursor/mcp.json']), { mcpServers: { plainboard: entry } });
    const { call } = await connect(new Project({}, project.root), [], entry);
    assert.equal((await call('list')).tasks[0].title, 'Oil hinge');
    project.ok('setup', 'mcp', '--remove');
    assert.deepEqual(project.snapshot(), before);
  });
});

describe('the hooks', () => {
  for (const format of FORMATS)
    it(`tell how a ${format} board stands, and are silent while it is empty`, async () => {
      const { project } = await boardOf(format);
      assert.equal((await hook(project, 'banner')).text(), '');
      for (const title of ['Dig', 'Pour', 'Build']) await project.run('add', { title });
      const done = await project.run('claim', { filter: 'Dig' });
      await project.run('status', { id: done.id, status: DONE[format] });
      await project.run('claim', { filter: 'Pour' }, { as: 'ana' });
      assert.match(
        await context(project, 'banner'),
        /1 ready, 1 active, 1 done\nIn progress: \S+ "Pour" \(ana.*\nNext: \S+ "Build"\nRecently finished: \S+ "Dig"/,
      );
    });

  it('guard manifests, logs and generated files, and nothing else', async () => {
    const { project } = await boardOf('manifest');
    for (const format of FORMATS.slice(1)) await project.run('init', { format });
    project.ok('worklog', 'roadmap-render');
    symlinkSync('.work/todo.jsonl', project.path('alias'));
    const exitOf = async (tool_input) => (await hook(project, 'guard', { tool_input })).exit;
    const guarded = `.claude/TASKS.md .CLAUDE/tasks.MD .claude/TASKS_ARCHIVE.md .claude/journal/x.jsonl .claude/TASKS_DEDUPE_LEDGER.jsonl
      .local/tasks/status.d/1.log .work/todo.jsonl .work/done.jsonl docs/roadmap.md .tasks/_index.md alias`;
    for (const file_path of guarded.split(/\s+/)) assert.equal(await exitOf({ file_path }), 4, file_path);
    const free =
      '.tasks/inbox/a.md Board.lanework/index.md .claude/tasks/T1.md .work/config.yml TASKS.md docs/plans/a.md';
    for (const file_path of free.split(' ')) assert.equal(await exitOf({ file_path }), undefined, file_path);
    const writes = [
      'echo x >> .work/todo.jsonl',
      'true && sed -i "s/a/b/" ".claude/TASKS.md"',
      'cd .claude; echo x | sudo tee -a TASKS.md',
      'cp /tmp/TASKS.md .claude/',
      "cat <<'E' >.work/done.jsonl\nit's\nE",
      "cat <<E\nit's\nE\nrm $PWD/.work/todo.jsonl",
      "bash -c 'mv x .claude/TASKS.md'",
      'Set-Content -Path .claude\\TASKS.md -Value x',
    ];
    for (const command of writes) assert.equal(await exitOf({ command }), 4, command);
    const reads = [
      'cat .claude/TASKS.md > copy 2>&1',
      'sed -n 1p .claude/TASKS.md | tee out',
      'cp .work/todo.jsonl /tmp/x',
      'git add .work/todo.jsonl && git commit -m "x > .work/todo.jsonl"',
      'tee out < .claude/TASKS.md # rm .claude/TASKS.md',
      "cat > notes.md <<'E'\nrm .claude/TASKS.md\nE",
    ];
    for (const command of reads) assert.equal(await exitOf({ command }), undefined, command);
  });

  it('hand over only the findings that an edit brought', async () => {
    const { project } = await boardOf('dottasks', 'Dig', 'Pour');
    await project.run('dependencies', { id: 'pour', add: ['dig'] });
    const file_path = '.tasks/inbox/dig.md';
    const edit = (old_string, new_string) => {
      project.write({ [file_path]: project.read(file_path).replace(old_string, new_string) });
      return context(project, 'check', { tool_input: { file_path, old_string, new_string } });
    };
    assert.match(
      await edit('depends_on: []', 'depends_on: [ghost]'),
      /1 new problem:\n\.tasks\/inbox\/dig\.md:5:.*dependency-missing/,
    );
    assert.equal(await edit('# Dig', '# Dig deep'), undefined);
    const originalFile = project.read(file_path);
    project.write({ [file_path]: originalFile.replace('id: dig', 'id: delve') });
    assert.match(
      await context(project, 'check', { tool_input: { file_path }, tool_response: { originalFile } }),
      /pour\.md.*dependency-missing/,
    );
    assert.equal(await context(project, 'check', { tool_input: { file_path: 'src/main.c' } }), undefined);
  });

  it('see a cycle or a repeated id that one edited task brings, also against the archive', async () => {
    const { project } = await boardOf('dottasks', 'Dig', 'Pour', 'Old');
    await project.run('dependencies', { id: 'pour', add: ['dig'] });
    const [dig, old] = ['dig', 'old'].map((id) => project.read(`.tasks/inbox/${id}.md`));
    await project.run('remove', { id: 'old' });
    const written = (id, text, tool_response) => {
      const file_path = `.tasks/inbox/${id}.md`;
      project.write({ [file_path]: text });
      return context(project, 'check', { tool_input: { file_path }, tool_response });
    };
    const circular = dig.replace('depends_on: []', 'depends_on: [pour]');
    assert.match(
      await written('dig', circular, { originalFile: dig }),
      /2 new problems:\n.*\[cycle\]\n.*\[cycle\]$/,
    );
    assert.equal(await written('dig', `${circular}More\n`, { originalFile: circular }), undefined);
    assert.match(
      await written('old', old, { type: 'create' }),
      /1 new problem:\n.*\.archive.*\[duplicate-id\]$/,
    );
    assert.match(await written('dig', Buffer.from(`\ufeff${dig}`, 'utf16le'), {}), /dig\.md.*not UTF-8/);
  });

  it("check a card's own files after an edit to it, and the whole board after one to a relation", async () => {
    const { project, ids } = await boardOf('kanban', 'Dig', 'Pour', 'Level');
    await project.run('dependencies', { id: ids[0], add: [ids[2]] });
    await project.run('dependencies', { id: ids[1], add: [ids[0]] });
    const edit = (file_path, old_string, new_string) => {
      writeFileSync(file_path, readFileSync(file_path, 'utf8').replace(old_string, new_string));
      return context(project, 'check', { tool_input: { file_path, old_string, new_string } });
    };
    const { path } = await project.run('show', { id: ids[0] });
    assert.equal(await edit(path, 'Dig', 'Dig deep'), undefined);
    const relations = join(dirname(path), 'relations');
    const relation = join(relations, readdirSync(relations)[0], 'index.md');
    assert.match(await edit(relation, ids[2], ids[1]), /\[cycle\]/);
    const conflict = '<<<<<<< ours\nA\n=======\nB\n>>>>>>> theirs\n';
    assert.match(await edit(path, '\n---\n', `\n---\n${conflict}`), /1 new problem:\n.*\[merge-conflict\]$/);
    assert.equal(await edit(path, `title: "Dig deep"`, 'title: Dig'), undefined);
    await edit(path, conflict, 'Settled\n');
    assert.match(await edit(path, 'title: ', 'title: ['), /\[malformed\]/);
  });

  it('capture an approved plan, or tell the agent to', async () => {
    const { project } = await boardOf('worklog');
    assert.match(
      await context(project, 'plan', { tool_input: { plan: '# Roof\nJust words.' } }),
      /no tasks.*plan-capture skill/,
    );
    assert.match(
      await context(project, 'plan', { tool_response: { plan: '# Roof\n## Tasks\n- [ ] Felt\n' } }),
      /^Captured docs\/plans\/.*roof\.md/,
    );
    assert.deepEqual((await project.run('list')).tasks.map(({ title }) => title).sort(), ['Felt', 'Roof']);
  });

  it('remind, warn of idle work and check the set-up, in a worklog only', async () => {
    const { project, ids } = await boardOf('worklog', 'Dig');
    assert.match(await context(project, 'prompt'), /^If this request produces work[^\n]*$/);
    assert.equal(await context((await boardOf('dottasks')).project, 'prompt'), undefined);
    assert.equal(
      shell(
        project,
        'git init -q && git add -A && GIT_COMMITTER_DATE=2020-01-01T00:00:00Z git commit -qm Start',
      ).status,
      0,
    );
    const warning = async () => (await hook(project, 'stop')).json.systemMessage;
    assert.equal(await warning(), undefined);
    await project.run('claim', { id: ids[0] });
    assert.match(await warning(), /no commit or change.*Dig/);
    project.write({ 'hole.txt': 'dug' });
    assert.equal(await warning(), undefined);
    project.commit();
    assert.equal(await warning(), undefined);
    rmSync(project.path('.gitattributes'));
    assert.match((await hook(project, 'banner')).json.systemMessage, /Problems.*union/);
  });
});

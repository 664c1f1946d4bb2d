import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { Project } from '../support/project';
import { closeAll, connect } from './support/mcp-client';
import { boardOf, DONE, FORMATS, until } from './support/boards';

const READERS = ['boards', 'list', 'next', 'search', 'show'];
const WRITERS = ['add', 'set', 'status', 'claim', 'renew', 'release', 'dependencies', 'note'];
const titles = ({ tasks }) => tasks.map(({ title }) => title);

describe('the MCP server', () => {
  afterEach(closeAll);

  it('offers the common verbs with hints, and no way to give consent', async () => {
    const { project } = await boardOf('manifest');
    const { tools, raw } = await connect(project);
    const named = (test) => tools.filter(test).map(({ name }) => name);
    assert.deepEqual(named(Boolean), [...READERS, ...WRITERS, 'lint']);
    assert.deepEqual(
      named(({ annotations }) => annotations.readOnlyHint),
      READERS,
    );
    assert.deepEqual(
      named(({ annotations }) => annotations.destructiveHint),
      ['set', 'status', 'release', 'dependencies', 'lint'],
    );
    const { id } = await project.run('add', { title: 'Run', fields: { verify: 'touch ran' } });
    assert.equal((await raw('status', { id, status: 'done', allow: ['touch ran'] })).isError, true);
    assert.equal((await raw('status', { id, status: 'done' })).isError, true);
    assert.equal(project.exists('ran'), false);
  });

  it('cannot write with --read-only', async () => {
    const { project } = await boardOf('dottasks', 'Oil hinge');
    const before = project.snapshot();
    const { tools, raw, call } = await connect(project, ['--read-only']);
    assert.deepEqual(
      tools.map(({ name }) => name),
      [...READERS, 'lint'],
    );
    assert.ok(tools.every(({ annotations }) => annotations.readOnlyHint));
    assert.equal((await raw('lint', { fix: true })).isError, true);
    await assert.rejects(raw('add', { title: 'x' }));
    assert.equal((await call('lint')).ok, true);
    assert.deepEqual(project.snapshot(), before);
  });

  for (const format of FORMATS) {
    it(`does a whole job on a ${format} board, in the right checkout`, async () => {
      const { project } = await boardOf(format, 'Sand door');
      const worktree = project.commit().worktree('topic');
      const { call, refusal } = await connect(worktree);
      const [first] = (await call('list')).tasks;
      const second = await call('add', { title: 'Hang door', body: 'With brass hinges' });
      const [written, untouched] = format === 'manifest' ? [project, worktree] : [worktree, project];
      assert.ok(second.board.path.startsWith(written.root));
      assert.notEqual(written.git('status', '--porcelain'), '');
      assert.equal(untouched.git('status', '--porcelain'), '');

      await call('dependencies', { id: second.id, add: [first.id] });
      assert.equal((await refusal('dependencies', { id: first.id, add: [second.id] })).code, 'CONFLICT');
      assert.deepEqual(titles(await call('next')), ['Sand door']);
      assert.deepEqual(titles(await call('search', { text: 'brass' })), ['Hang door']);
      assert.equal((await call('claim', { dry_run: true })).dry_run, true);
      assert.match((await call('claim')).claimed_by, /^tester\+topic\+mcp-/);
      await call('renew', { id: first.id });
      await call('note', { id: first.id, text: 'Use fine paper' });
      assert.equal((await call('release', { id: first.id })).state, 'ready');
      await call('claim', { id: first.id });
      await call('status', { id: first.id, status: DONE[format] });
      await call('set', { id: second.id, fields: { title: 'Hang the door' } });
      const shown = await call('show', { id: second.id });
      assert.deepEqual([shown.title, shown.state], ['Hang the door', 'ready']);
      assert.equal((await call('lint')).ok, true);
      assert.equal((await call('boards')).boards[0].count, 2);
    });

    it(`sees each hand edit of a ${format} board at once`, async () => {
      const { project, ids } = await boardOf(format, 'Title 100');
      const { call } = await connect(project);
      const { path } = await call('show', { id: ids[0] });
      for (let count = 101; count < 140; count++) {
        writeFileSync(path, readFileSync(path, 'utf8').replaceAll(`Title ${count - 1}`, `Title ${count}`));
        assert.deepEqual(titles(await call('list')), [`Title ${count}`]);
      }
    });

    it(`gives each of several connections its own ${format} task`, async () => {
      const { project } = await boardOf(format, 'A', 'B', 'C', 'D', 'E', 'F');
      const clients = await Promise.all([connect(project), connect(project)]);
      await Promise.all(clients.map(({ call }) => call('list')));
      const claims = await Promise.all([1, 2, 3].flatMap(() => clients.map(({ call }) => call('claim'))));
      assert.equal(new Set(claims.map(({ id }) => id)).size, 6);
      const onDisk = (await project.run('list')).tasks;
      for (const { id, claimed_by } of claims)
        assert.equal(onDisk.find((t) => t.id === id).claimed_by, claimed_by);
      const error = await clients[1].refusal('status', { id: claims[0].id, status: DONE[format] });
      assert.equal(error.details.claimed_by, claims[0].claimed_by);
    });
  }

  it('sees each hand edit where events are not trusted, as on macOS', async () => {
    const { project } = await boardOf('dottasks', 'Dig');
    project.write({ 'mac.cjs': "Object.defineProperty(process, 'platform', { value: 'darwin' });" });
    project.env.NODE_OPTIONS = `-r ${project.path('mac.cjs')}`;
    const { call } = await connect(project);
    await call('list');
    for (const title of ['Dug', 'Dog']) {
      await project.run('set', { id: 'dig', fields: { title } });
      assert.equal((await call('show', { id: 'dig' })).title, title);
    }
    await project.run('add', { title: 'Pour', phase: 'later' });
    assert.equal((await call('claim', { id: 'pour' })).state, 'active');
  });

  it('pages tasks and findings', async () => {
    const blocks = Array.from({ length: 60 }, (_, at) => `## T${at} [todo] Task ${at}\ndeps: T999\n`);
    const { call } = await connect(new Project({ '.claude/TASKS.md': blocks.join('\n') }));
    const first = await call('list');
    assert.deepEqual([first.count, first.total, first.next_page], [25, 60, 2]);
    const last = await call('list', { page: 3 });
    assert.deepEqual([last.tasks[0].id, last.count, last.next_page], ['T50', 10, undefined]);
    const { findings, total, next_page } = await call('lint', { limit: 50, page: 2 });
    assert.deepEqual([findings.length, total, next_page], [10, 60, undefined]);
  });

  it('writes the board that was named before it replies, and reports a write that fails', async () => {
    const project = new Project({ 'one/': '', 'two/': '' });
    const [one, two] = ['one', 'two'].map((name) => new Project({}, project.path(name)));
    for (const each of [one, two]) {
      await each.run('init', { format: 'dottasks' });
      await each.run('add', { title: 'Sand door' });
    }
    const before = one.snapshot();
    const { call, refusal } = await connect(project);
    const [file, task] = ['.tasks/inbox/sand-door.md', { id: 'sand-door', board: 'two/.tasks' }];
    await call('set', { ...task, fields: { title: 'Plane door' } });
    assert.match(two.read(file), /# Plane door/);
    assert.deepEqual(one.snapshot(), before);
    two.write({ [file]: two.read(file).replace('Plane', 'Paint') });
    assert.equal((await call('show', task)).title, 'Paint door');
    rmSync(two.path('.tasks/.locks'), { recursive: true, force: true });
    two.write({ '.tasks/.locks': 'not a folder' });
    assert.equal((await refusal('set', { ...task, fields: { title: 'Lost' } })).code, 'INTERNAL');
    assert.equal((await call('show', task)).title, 'Paint door');

    const { project: stranger } = await boardOf('dottasks', 'Elsewhere');
    assert.match((await refusal('list', { board: stranger.path('.tasks') })).message, /outside the project/);
  });

  it('finds a board made after it started, and follows the overlay', async () => {
    const project = new Project();
    const { call, refusal } = await connect(project);
    assert.equal((await refusal('list')).code, 'NOT_FOUND');
    project.write({ '.claude/TASKS.md': '## k4d7e [done] Sand\n\n## k5f8g [todo] Paint\ndeps: k4d7e\n' });
    assert.equal((await call('show', { id: 'k5f8g' })).state, 'ready');
    mkdirSync(project.path('.local/tasks/status.d'), { recursive: true });
    project.write({ '.local/tasks/status.d/1.log': '1790011800\tana@1\tk4d7e\ttodo\n' });
    assert.deepEqual((await call('show', { id: 'k5f8g' })).blocked_by, ['k4d7e']);
    assert.deepEqual(titles(await call('next')), ['Sand']);
  });

  it('reports a lease that has run out on a card that nothing touched', async () => {
    const { project, ids } = await boardOf('kanban', 'Dig');
    const { call } = await connect(project);
    await project.run('claim', { id: ids[0], lease: '2s' }, { as: 'other' });
    await call('lint');
    await until(async () => (await call('show', { id: ids[0] })).state === 'ready');
    const kinds = ({ findings }) => findings.map(({ kind }) => kind);
    assert.deepEqual(kinds(await call('lint')), kinds(await project.run('lint')));
    assert.notDeepEqual(kinds(await call('lint')), []);
  });

  it("renews its own leases, and sees another's run out", async () => {
    const { project, ids } = await boardOf('manifest', 'Mine', 'Theirs');
    const { call } = await connect(project);
    const mine = await call('claim', { id: ids[0], lease: '4s' });
    await project.run('claim', { id: ids[1], lease: '1s' }, { as: 'other' });
    await until(async () => (await call('show', { id: ids[1] })).state === 'ready');
    await until(async () => (await project.run('show', { id: ids[0] })).lease_until > mine.lease_until);
  });
});

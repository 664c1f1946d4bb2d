import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { pathToFileURL } from 'node:url';
import { CancellationTokenSource } from 'vscode-jsonrpc/node';
import { board as kanban } from '../../bench/boards/kanban';
import { seedTasks } from '../../bench/tasks';
import { taskFile, tree } from '../support/dottasks';
import { ids, Project } from '../support/project';
import { editors, eventually } from './support/client';

const SAND = '.tasks/build/sand-door.md';

describe('language server: views', () => {
  const start = editors();

  async function doors(options = {}, more = {}) {
    const project = new Project(
      tree({
        'sand-door': { body: '# Sand the door\n\n- [x] front\n- [ ] back\n' },
        'hang-door': { deps: ['sand-door'] },
        'old-door': { archived: true },
        ...more,
      }),
    );
    const editor = await start(project, { views: true, ...options });
    const board = project.path('.tasks');
    await eventually(() => assert.deepEqual(editor.listed, [board]));
    const run = (verb, input, extra) => editor.request('plainboard/run', { verb, input, board, ...extra });
    return { project, editor, board, run, copy: () => editor.boards.get(board) };
  }

  it("ranks as `next` does, within a submodule's scope, and beyond it only when nothing there is ready", async () => {
    const tasks = [
      'T1 [todo] Elsewhere\npriority: p0',
      'T2 [todo] Here\npath: api',
      'T3 [todo] Soon\npath: api\npriority: p0',
    ];
    const top = new Project({
      '.git/': '',
      '.gitmodules': '[submodule "api"]\n\tpath = api\n',
      '.claude/TASKS.md': tasks.map((task) => `## ${task}\n`).join('\n'),
      'api/.git': 'gitdir: ../.git/modules/api\n',
    });
    const api = new Project({}, top.path('api'));
    const editor = await start(api);
    const next = () => editor.request('plainboard/next', { board: top.path('.claude/TASKS.md'), most: 9 });
    assert.deepEqual(ids(api.ok('next')), ['T3', 'T2']);
    assert.deepEqual(await next(), { keys: ['T3', 'T2'], isOutOfScope: false });
    for (const id of ['T2', 'T3']) await api.run('claim', { id });
    await eventually(async () => assert.deepEqual(await next(), { keys: ['T1'], isOutOfScope: true }));
  });

  it('stops the program that a cancelled write was waiting for, and writes nothing', async () => {
    const verify = 'touch started && sleep 600';
    const project = new Project({ '.claude/TASKS.md': `## T1 [doing] Hang the door\nverify: ${verify}\n` });
    const editor = await start(project);
    const cancelling = new CancellationTokenSource();
    const params = { verb: 'status', input: { id: 'T1', status: 'done' }, allow: [verify] };
    const answer = editor.request('plainboard/run', params, cancelling.token);
    await eventually(() => assert.ok(project.exists('started')));
    cancelling.cancel();
    assert.deepEqual((await answer).error.details, { cancelled: true });
    assert.equal(project.ok('show', 'T1').status, 'doing');
  });

  it('sends each board whole, and then only what a verb changed, before the answer', async () => {
    const { editor, project, run, copy } = await doors();
    assert.deepEqual(copy().order, ['hang-door', 'sand-door']);
    assert.equal(copy().view.me, 'tester');
    assert.deepEqual(copy().tasks.get('sand-door').checklist, { done: 1, total: 2 });
    assert.deepEqual(copy().tasks.get('hang-door').dependencies, [
      { ref: 'sand-door', reason: 'not-done', id: 'sand-door' },
    ]);
    // An open buffer that has not been reloaded yet must not hide the write.
    await editor.open(SAND);
    assert.equal((await run('claim', {})).result.id, 'sand-door');
    const { changed, order } = editor.all('plainboard/changed').at(-1);
    assert.deepEqual(
      [changed.map(({ key, state }) => `${key} ${state}`), order],
      [['sand-door active'], undefined],
    );
    assert.match(project.read(SAND), /claimed_by: tester/);
  });

  it('answers a refusal with its code and details', async () => {
    const { run } = await doors({}, { held: { status: 'IN_PROGRESS', by: 'ana' } });
    const { error } = await run('claim', { id: 'held' });
    assert.deepEqual([error.code, error.details.claimed_by], ['CONFLICT', 'ana']);
    assert.equal((await run('fly', {})).error.code, 'USAGE');
    assert.equal((await run('claim', { id: 7 })).error.code, 'USAGE');
    assert.equal((await run('list', {}, { board: '/no/such/board' })).error.code, 'NOT_FOUND');
  });

  it('plans again if its watcher took in a change while it waited for a lock', async () => {
    const { project, run, copy } = await doors();
    const lock = '.tasks/.locks/sand-door.lock';
    project.write({ [lock]: '' });
    const claiming = run('claim', { id: 'sand-door' });
    // Answered only once the claim has been planned and is waiting.
    await run('list', {});
    project.write(tree({ 'sand-door': { status: 'IN_PROGRESS', by: 'ana' } }));
    const theirs = project.read(SAND);
    await eventually(() => assert.equal(copy().tasks.get('sand-door').claim?.by, 'ana'));
    fs.rmSync(project.path(lock));
    assert.match((await claiming).error.message, /claimed by ana/);
    assert.equal(project.read(SAND), theirs);
  });

  it('refuses to write over unsaved edits', async () => {
    const { project, run } = await doors();
    const before = project.snapshot();
    const unsaved = [project.path(SAND), project.path('.tasks/build/hang-door.md')];
    assert.deepEqual((await run('claim', {}, { unsaved })).error.details, { unsaved: [unsaved[0]] });
    assert.deepEqual(project.snapshot(), before);
  });

  it('reads but never writes in Restricted Mode', async () => {
    const { project, editor, run } = await doors({ trusted: false });
    const before = project.snapshot();
    assert.match((await run('claim', {})).error.message, /Restricted Mode/);
    assert.equal((await run('list', {})).result.count, 2);
    assert.deepEqual(await editor.actions(SAND, 'PENDING'), []);
    assert.deepEqual(project.snapshot(), before);
  });

  it('locates tasks in unsaved text, tells twins apart, and lists moves, actions and the archive', async () => {
    const { project, editor, board, copy } = await doors();
    await editor.type(SAND, 'id: sand-door', '\n\nid: sand-door');
    const place = await editor.request('plainboard/locate', { board, key: 'sand-door' });
    assert.deepEqual(place, { file: project.path(SAND), line: 3, character: 4 });
    assert.deepEqual(await editor.request('plainboard/taskAt', place), { board, key: 'sand-door' });
    assert.equal(await editor.request('plainboard/locate', { board, key: 'none' }), null);

    const moves = await editor.request('plainboard/moves', { board, key: 'sand-door' });
    assert.equal(moves.IN_PROGRESS, null);
    assert.match(moves.DONE, /DONE/);
    const actions = await editor.request('plainboard/actions', { board, key: 'sand-door' });
    assert.deepEqual(
      actions.map(({ verb, prompts }) => [verb, prompts[0].name]),
      [['dottasks.move', 'phase']],
    );
    const shelved = await editor.request('plainboard/shelved', { board });
    assert.deepEqual(
      shelved.map(({ key, shelf }) => [key, shelf]),
      [['old-door', 'archived']],
    );

    project.write({ '.tasks/later/hang-door.md': taskFile('hang-door', { phase: 'later' }) });
    await eventually(() => assert.deepEqual(copy().order, ['hang-door', 'sand-door', 'hang-door#2']));
    const twin = await editor.request('plainboard/locate', { board, key: 'hang-door#2' });
    assert.equal(twin.file, project.path('.tasks/later/hang-door.md'));
  });

  it('keeps the last good tasks while a board does not load', async () => {
    const { project, copy } = await doors();
    project.write({ '.tasks/config.yml': 'version: 2\n' });
    await eventually(() => assert.match(copy().view.loadError, /version/));
    assert.equal(copy().tasks.size, 2);
    fs.rmSync(project.path('.tasks/config.yml'));
    await eventually(() => assert.equal(copy().view.loadError, undefined));
  });

  it('follows boards and folders as they come and go', async () => {
    const { project, editor, board } = await doors();
    const other = new Project();
    const folder = { name: 'other', uri: pathToFileURL(other.root).href };
    await editor.notify('workspace/didChangeWorkspaceFolders', { event: { added: [folder], removed: [] } });
    await editor.request('plainboard/run', {
      verb: 'init',
      input: { format: 'dottasks' },
      folder: other.root,
    });
    assert.deepEqual(editor.listed, [board, other.path('.tasks')]);
    project.write({ 'packages/api/.tasks/build/deep.md': taskFile('deep') });
    fs.rmSync(board, { recursive: true });
    await editor.notify('workspace/didChangeWorkspaceFolders', { event: { added: [], removed: [folder] } });
    await eventually(() => assert.deepEqual(editor.listed, [project.path('packages/api/.tasks')]));
  });

  it('sends a large board in parts', async () => {
    const many = Object.fromEntries(Array.from({ length: 600 }, (_, i) => [`task-${i}`, {}]));
    const { editor, copy } = await doors({}, many);
    const parts = editor
      .all('plainboard/changed')
      .map(({ isLastPart, order }) => [isLastPart, order?.length]);
    assert.deepEqual(parts, [
      [false, undefined],
      [true, 602],
    ]);
    assert.equal(copy().tasks.size, 602);
  });

  it('follows every card of a board that was read ahead of its watches', async () => {
    const tasks = seedTasks(800);
    const project = new Project(kanban.files(tasks));
    const editor = await start(project, { views: true });
    const cards = () => [...(editor.boards.get(project.path(kanban.path))?.tasks.values() ?? [])];
    await eventually(() => assert.equal(cards().length, tasks.length));
    for (const word of ['Early', 'Late']) {
      project.write(kanban.files(tasks.map((task) => ({ ...task, title: word }))));
      await eventually(() => assert.deepEqual([...new Set(cards().map(({ title }) => title))], [word]));
    }
  });
});

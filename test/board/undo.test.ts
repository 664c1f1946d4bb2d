import assert from 'node:assert/strict';
import { eventually } from '../server/support/client';
import { tree } from '../support/dottasks';
import { Project } from '../support/project';
import { everyFormat, TestBoard } from './support/boards';
import { BoardHost } from './support/host';

describe('undo on the board', () => {
  let host, boards, other, project;
  const pageOf = ({ path }) => host.connect({ board: path });
  const seen = async (board, adding) => {
    const id = await adding;
    await eventually(() => assert.ok(host.boardAt(board.path).task(id)));
    return id;
  };
  /** Runs one of the format's own actions, as its command does. */
  const act = async ({ path }, verb, input = {}) =>
    assert.equal((await host.desk.backend.attempt(verb, input, { board: path })).error, undefined);
  /** Every file that holds anything. */
  const files = () => Object.fromEntries(Object.entries(project.snapshot()).filter(([, text]) => text));

  before(async () => {
    ({ boards, project } = await everyFormat());
    other = await TestBoard.create('kanban', project, 'Other');
    host = await BoardHost.start(project.root);
  });
  after(() => host.stop());
  afterEach(() => (host.beforeRun = undefined));

  it("brings a manifest's archived task back to its place", async () => {
    const board = boards.manifest;
    const page = await pageOf(board);
    const id = await board.add('Sweep up', { status: 'done' });
    await seen(board, board.add('Mop'));
    const before = await board.tasks();
    await page.perform({ kind: 'remove', id });
    assert.equal((await board.show(id)).shelf, 'archived');
    await page.ok('undo');
    assert.deepEqual(await board.tasks(), before);
  });

  it("puts back every file that a format's own action changed, and changes them again", async () => {
    const { manifest, dottasks, kanban } = boards;
    const [task, dot] = [await manifest.add('Dust'), await dottasks.add('Dust')];
    const actions = [
      [manifest, 'manifest.block', { id: task, reason: 'no cloth' }],
      [manifest, 'manifest.writeBrief', { id: task }],
      [manifest, 'manifest.forbid', { id: await manifest.add('Hose down'), reason: 'too wet' }],
      [manifest, 'manifest.finish', { id: await manifest.add('Air'), evidence: 'it smells fresh' }],
      [manifest, 'manifest.reconcile'],
      [manifest, 'manifest.archive'],
      [dottasks, 'dottasks.move', { id: dot, phase: 'later' }],
      [dottasks, 'dottasks.reindex'],
      [kanban, 'kanban.renameBoard', { title: 'Demo two' }],
      [kanban, 'kanban.saveTemplate', { name: 'Usual' }],
      [kanban, 'kanban.addLane', { title: 'Someday' }],
    ];
    for (const [board, verb, input] of actions) {
      const page = await pageOf(board);
      const hasOwnUndo = verb === 'kanban.addLane';
      const state = hasOwnUndo ? () => board.statuses.map(({ name }) => name) : files;
      const before = state();
      await act(board, verb, input);
      const after = state();
      assert.notDeepEqual(after, before, verb);
      for (const [direction, expected] of Object.entries({ undo: before, redo: after })) {
        await page.ok(direction);
        assert.deepEqual(state(), expected, `${direction} ${verb}`);
      }
    }
  });

  it('leaves the files of an action alone once someone else has written to one', async () => {
    const board = boards.manifest;
    const [page, id] = [await pageOf(board), await board.add('Polish')];
    await act(board, 'manifest.block', { id, reason: 'no wax' });
    await board.run('set', { id, fields: { title: 'Polish twice' } }, 'robo');
    const before = project.snapshot();
    assert.match((await page.send('undo')).error.message, /^Cannot undo: Block Task\. TASKS\.md has changed/);
    assert.deepEqual(project.snapshot(), before);
  });

  it('never cuts a log short, and does not take back an earlier gesture in place of a note', async () => {
    const board = boards.worklog;
    const [page, id] = [await pageOf(board), await seen(board, board.add('Rake'))];
    await page.perform({ kind: 'set', id, field: 'title', value: 'Rake twice' });
    await page.perform({ kind: 'note', id, text: 'Half done' });
    const log = project.read('.work/todo.jsonl');
    assert.match((await page.send('undo')).error.message, /written for good/);
    assert.equal(project.read('.work/todo.jsonl'), log);
    await page.ok('undo');
    assert.equal((await board.show(id)).title, 'Rake');
    assert.ok(project.read('.work/todo.jsonl').startsWith(log));
  });

  it("reverses a Worklog action by the action's own inverse", async () => {
    const board = boards.worklog;
    const [page, id] = [await pageOf(board), await board.add('Weed')];
    await act(board, 'worklog.link', { id, system: 'github', key: '7' });
    const isLinked = async () => Boolean((await board.show(id)).external?.key);
    for (const [direction, expected] of Object.entries({ undo: false, redo: true })) {
      await page.ok(direction);
      assert.equal(await isLinked(), expected, direction);
    }
  });

  describe('of a lane or a paste, when someone else gets in just before the write', () => {
    const refusedAfter = async (page, verb, change) => {
      let before;
      host.beforeRun = async (next) => {
        if (next !== verb) return;
        await change();
        before = project.snapshot();
      };
      const { error, result } = await page.send('undo');
      assert.match(error?.message ?? JSON.stringify(result), /Someone else has changed/);
      assert.deepEqual(project.snapshot(), before);
      host.beforeRun = undefined;
    };

    it('keeps their card in a new lane, and their title and place for a lane', async () => {
      const board = boards.kanban;
      const page = await pageOf(board);
      const theirs = (verb, input) => () => board.run(verb, input, 'robo');
      await page.perform({ kind: 'addLane', title: 'Drying' });
      await refusedAfter(page, 'removeLane', theirs('add', { title: 'Varnish', status: 'Drying' }));
      await page.perform({ kind: 'setLane', lane: 'Drying', fields: { title: 'Dry' } });
      await refusedAfter(page, 'setLane', theirs('setLane', { lane: 'Dry', fields: { title: 'Cured' } }));
      const [first, second, third] = board.statuses.map(({ id }) => id);
      await page.perform({ kind: 'reorderLane', lane: 'Cured', before: first });
      await refusedAfter(
        page,
        'reorderLane',
        theirs('reorderLane', { lane: 'Cured', before: third ?? second }),
      );
    });

    for (const cut of [false, true]) {
      it(`keeps their edit of a card that was ${cut ? 'moved' : 'copied'} from another board`, async () => {
        const [source, target] = [await pageOf(boards.kanban), await pageOf(other)];
        await source.ok('clip', { of: 'card', ids: [await boards.kanban.add('Wax')], cut });
        await target.ok('paste', { status: other.statuses[0].name });
        const { id } = (await other.tasks()).at(-1);
        await refusedAfter(target, cut ? 'transfer' : 'remove', () =>
          other.run('set', { id, fields: { title: 'Wax twice' } }, 'robo'),
        );
      });
    }
  });

  it('takes back cards that depend on each other, and brings back the same copies', async () => {
    const board = boards.kanban;
    const [source, target] = [await pageOf(board), await pageOf(other)];
    const needed = await board.add('Buy');
    const ids = [needed, await board.add('Fit', { depends_on: [needed] })].reverse();
    const state = async () =>
      [...(await board.tasks()), '|', ...(await other.tasks())].map(({ id, depends_on }) => [id, depends_on]);
    for (const cut of [false, true]) {
      const before = await state();
      await source.ok('clip', { of: 'card', ids, cut });
      await target.ok('paste', { status: other.statuses[1].name });
      const after = await state();
      for (const [direction, expected] of [
        ['undo', before],
        ['redo', after],
        ['undo', before],
      ]) {
        assert.deepEqual((await target.ok(direction)).refusals, []);
        assert.deepEqual(await state(), expected, `${direction}, cut: ${cut}`);
      }
    }
  });

  it('stops a gesture on many cards, and can undo what it had done', async () => {
    const board = boards.dottasks;
    const page = await pageOf(board);
    const ids = [await board.add('One'), await board.add('Two'), await seen(board, board.add('Three'))];
    const states = () => Promise.all(ids.map(async (id) => (await board.show(id)).state));
    let moves = 0;
    host.beforeRun = (verb) => verb === 'move' && ++moves === 2 && page.ok('stop');
    const { notes } = await page.perform(...ids.map((id) => ({ kind: 'claim', id })));
    assert.deepEqual([notes, await states()], [['Stopped after 2 of 3.'], ['active', 'active', 'ready']]);
    assert.ok(page.received.some(({ state }) => state?.progress?.total === 3));
    assert.equal(page.received.findLast(({ state }) => state).state.progress, undefined);
    await page.ok('undo');
    assert.deepEqual(await states(), ['ready', 'ready', 'ready']);
  });
});

describe("undo under a board's own transitions", () => {
  it('goes round by the way that they allow, and knows beforehand where there is none', async () => {
    const config = `version: 1
statuses: [PENDING, IN_PROGRESS, REVIEW, DONE]
transitions: [[PENDING, IN_PROGRESS], [IN_PROGRESS, REVIEW], [REVIEW, PENDING], [REVIEW, DONE]]
`;
    const project = new Project({ '.tasks/config.yml': config, ...tree({ sand: {} }) });
    const board = new TestBoard(project, project.path('.tasks'));
    const host = await BoardHost.start(project.root);
    try {
      const page = await host.connect();
      assert.deepEqual(host.boardAt().view.oneWay, [['REVIEW', 'DONE']]);
      const moveTo = (status) => page.perform({ kind: 'move', id: 'sand', status });
      const standing = () => board.show('sand').then(({ status, claimed_by }) => [status, claimed_by]);
      await moveTo('IN_PROGRESS');
      await moveTo('REVIEW');
      await page.ok('undo');
      assert.deepEqual(await standing(), ['IN_PROGRESS', 'tester']);
      await page.ok('undo');
      assert.deepEqual(await standing(), ['PENDING', null]);
      for (const status of ['IN_PROGRESS', 'REVIEW', 'DONE']) await moveTo(status);
      assert.match((await page.send('undo')).error.message, /^Cannot undo.*DONE.*REVIEW/);
    } finally {
      await host.stop();
    }
  });
});

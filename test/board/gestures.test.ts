import assert from 'node:assert/strict';
import fc from 'fast-check';
import { eventually } from '../server/support/client';
import { everyFormat, FORMATS } from './support/boards';
import { BoardHost } from './support/host';

/** What a person would call the state of a board: no stamps, and no place in a file. */
async function stateOf(board, page) {
  const tasks = (await board.tasks()).filter(({ status }) => status !== 'cancelled');
  const cards = await Promise.all(tasks.map(({ id }) => page.ok('card', { id })));
  return cards.map(
    ({ id, status, holder, labels, refs, values: { title, body, priority, phase, assignee } }) => ({
      ...{ id, status, holder, title, body: body.trim(), priority, phase, assignee },
      labels: labels.toSorted(),
      refs: refs.toSorted(),
    }),
  );
}

describe('gestures on the board', () => {
  let host, boards;

  before(async () => {
    const made = await everyFormat();
    boards = made.boards;
    const optional = ['value', 'confidence', 'due_date', 'severity'].map((name) => `  ${name}: true\n`);
    made.project.write({ '.work/config.yml': `work_item_fields:\n${optional.join('')}` });
    host = await BoardHost.start(made.project.root);
  });
  after(() => host.stop());

  for (const format of FORMATS) {
    describe(format, () => {
      let board, page;
      const seen = (id) => eventually(() => assert.ok(host.boardAt(board.path).task(id))).then(() => id);
      const fresh = async (title, more) => seen(await board.addReady(title, more));
      const move = (id, state) => ({ kind: 'move', id, status: board.status(state) });
      const standing = async (id) => {
        const { state, claimed_by } = await board.show(id);
        return state === 'active' ? `active ${claimed_by}` : state;
      };

      before(async () => {
        board = boards[format];
        page = await host.connect({ board: board.path });
      });

      it('claims on entering active work, and undoes and redoes each move', async () => {
        const id = await fresh('Sand the door');
        const mine = `active ${host.boardAt(board.path).view.me}`;
        await page.perform(move(id, 'active'));
        assert.equal(await standing(id), mine);
        await page.perform(move(id, 'done'));
        assert.equal(await standing(id), 'done');
        for (const [direction, expected] of [
          ['undo', mine],
          ['undo', 'ready'],
          ['redo', mine],
          ['redo', 'done'],
        ]) {
          await page.ok(direction);
          assert.equal(await standing(id), expected, direction);
        }
      });

      it('starts a finished task again', async () => {
        const id = await fresh('Rehang the door', { status: board.status('done') });
        assert.equal(new Map(await page.ok('moves', { keys: [id] })).get(board.status('active')), undefined);
        await page.perform(move(id, 'active'));
        assert.match(await standing(id), /^active \S*tester/);
        await page.ok('undo');
        assert.equal(await standing(id), 'done');
      });

      it('undoes the move of a task that has a dependency', async () => {
        const needed = await fresh('Buy the paint', { status: board.status('done') });
        const id = await fresh('Paint the door', { depends_on: [needed] });
        await page.perform(move(id, 'active'));
        await page.ok('undo');
        assert.equal(await standing(id), 'ready');
      });

      it('undoes none of a gesture once someone else has changed one of its tasks', async () => {
        const [first, second] = [await fresh('Oil the hinge'), await fresh('Fit the latch')];
        await page.perform(move(first, 'active'), move(second, 'active'));
        await board.run('set', { id: first, fields: { title: 'Oil both hinges' } }, 'robo');
        const before = board.project.snapshot();
        const { error } = await page.send('undo');
        assert.match(error.message, /^Cannot undo.*Someone else has changed "Oil both hinges" since/);
        assert.deepEqual(board.project.snapshot(), before);
      });

      it('still undoes a claim that has been renewed, or after a change to another task', async () => {
        const [id, other] = [await fresh('Prime the wall'), await fresh('Mix the paint')];
        await page.perform(move(id, 'active'));
        await board.run('renew', { id });
        await board.run('claim', { id: other }, 'robo');
        await page.ok('undo');
        assert.equal(await standing(id), 'ready');
      });

      it("moves the cards that it can, and says why it left another's", async () => {
        const [free, held] = [await fresh('Lay the tiles'), await fresh('Grout the tiles')];
        await board.run('claim', { id: held }, 'robo');
        const { ids, refusals } = await page.perform(move(held, 'done'), move(free, 'active'));
        assert.deepEqual(ids, [free]);
        assert.match(refusals.join(), /claimed by robo/);
        assert.match(await standing(held), /^active robo/);
      });

      it('refuses an edit of a field that has changed since the person saw it', async () => {
        const id = await fresh('Hang the gate');
        await board.run('set', { id, fields: { title: 'Hang the new gate' } }, 'robo');
        const step = { kind: 'set', id, field: 'title', value: 'Mine', base: 'Hang the gate' };
        const { error } = await page.send('gesture', { label: 'Edit', steps: [step] });
        assert.equal(error.code, 'CONFLICT');
        assert.equal((await board.show(id)).title, 'Hang the new gate');
      });

      it('checks the expected revision as part of the write', async () => {
        const id = await fresh('Level the step');
        const { revision } = await page.ok('card', { id });
        await board.run('set', { id, fields: { body: 'Bring a spirit level.' } }, 'robo');
        const input = { id, fields: { body: 'Mine' } };
        const answer = await host.desk.backend.attempt('set', input, {
          board: board.path,
          expect: { id, revision },
        });
        assert.equal(answer.error.details.changed, true);
        assert.equal((await board.show(id)).body.trim(), 'Bring a spirit level.');
      });

      it('shows every settable field as it was set, so that undo can put it back', async () => {
        const [id, other] = [
          await fresh('Fell the ash'),
          await fresh('Split the logs', format === 'worklog' ? { fields: { level: 'epic' } } : {}),
        ];
        const samples = {
          parent: other,
          discovered_during: other,
          'waits-on': 'user',
          source: 'user',
          level: 'story',
          unplanned: 'false',
        };
        const byType = { date: '2031-05-06', color: 'fern', icon: 'flag' };
        for (const { name, type, values, settable } of host.boardAt(board.path).view.fields) {
          if (!settable || type === 'ids') continue;
          const old = (await page.ok('card', { id })).values[name];
          const value = samples[name] ?? byType[type] ?? values?.find((each) => each !== old) ?? 'garden';
          await page.perform({ kind: 'set', id, field: name, value });
          assert.equal((await page.ok('card', { id })).values[name], value, name);
          await page.ok('undo');
          assert.equal((await page.ok('card', { id })).values[name], old, name);
        }
      });

      it('adds to any column, takes the card back, and adds it again', async () => {
        for (const state of ['ready', 'active', 'done']) {
          const before = await stateOf(board, page);
          const { ids } = await page.perform({
            kind: 'add',
            title: `Quick ${state}`,
            status: board.status(state),
          });
          assert.equal((await board.show(ids[0])).status, board.status(state));
          const added = await stateOf(board, page);
          await page.ok('undo');
          assert.deepEqual(await stateOf(board, page), before);
          await page.ok('redo');
          assert.deepEqual(await stateOf(board, page), added);
        }
      });

      it('returns to the start when any run of gestures is undone, and to the end when it is redone', async () => {
        const ids = [await fresh('Dig the bed'), await fresh('Sow the beans'), await fresh('Net the beans')];
        const id = fc.constantFrom(...ids);
        const word = fc.constantFrom('north', 'south');
        const kind = (name, fields = {}) =>
          fc.record({ kind: fc.constant(name), id, ...fields }, { noNullPrototype: true });
        const status = fc.constantFrom(...board.statuses.map(({ name }) => name));
        const step = fc.oneof(
          { weight: 4, arbitrary: kind('move', { status, before: fc.constantFrom(null, ...ids) }) },
          kind('set', { field: fc.constantFrom('title', 'body'), value: word }),
          kind('label', { add: word }),
          kind('depend', { add: id }),
          kind('claim'),
          kind('release'),
          kind('remove'),
        );
        const history = host.desk.historyOf(board.path);
        const property = fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 8 }), async (steps) => {
          const start = await stateOf(board, page);
          let done = 0;
          for (const [index, each] of steps.entries()) {
            await page.send('gesture', { label: `Step ${index}`, steps: [each] });
            done += Number(history.state.undo === `Step ${index}`);
          }
          const end = await stateOf(board, page);
          for (const [direction, expected] of [
            ['undo', start],
            ['redo', end],
            ['undo', start],
          ]) {
            for (let count = 0; count < done; count++) await page.ok(direction);
            assert.deepEqual(await stateOf(board, page), expected);
          }
        });
        await fc.assert(property, {
          seed: 7,
          numRuns: Number(process.env.PLAINBOARD_RUNS ?? 3),
          endOnFailure: true,
        });
      });
    });
  }

  it('adds a .tasks card whose title yields no id', async () => {
    const page = await host.connect({ board: boards.dottasks.path });
    const { ids } = await page.perform({ kind: 'add', title: 'Покрасить дверь', status: 'PENDING' });
    assert.equal((await boards.dottasks.show(ids[0])).title, 'Покрасить дверь');
  });

  it('starts a Worklog item straight from the blocked column, and returns it there', async () => {
    const page = await host.connect({ board: boards.worklog.path });
    const id = await boards.worklog.add('Mend the fence', { status: 'blocked' });
    await page.perform({ kind: 'move', id, status: 'in_progress' });
    assert.equal((await boards.worklog.show(id)).claimed_by, 'tester');
    await page.ok('undo');
    assert.equal((await boards.worklog.show(id)).status, 'blocked');
  });

  it("gives a Worklog item back to its assignee when a person's claim is undone", async () => {
    const board = boards.worklog;
    const page = await host.connect({ board: board.path });
    const id = await board.add('Clear the gutter', { fields: { assignee: 'robo' } });
    await page.perform({ kind: 'move', id, status: 'in_progress' });
    assert.equal((await board.show(id)).assignee, 'tester');
    await page.ok('undo');
    assert.equal((await board.show(id)).assignee, 'robo');
  });
});

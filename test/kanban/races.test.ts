import assert from 'node:assert/strict';
import { renameSync } from 'node:fs';
import { formats } from '../../src/formats/registry';
import { allVerbs, runVerb } from '../../src/operations/catalogue';
import { Session } from '../../src/operations/session';
import { DiskStore } from '../../src/store/disk-store';
import { A, B, BOARD, card, DOING, DONE, Kanban, TODO } from './support';

const two = () => new Kanban({ [`${TODO}/${A}`]: card('A'), [`${TODO}/${B}`]: card('B', 2048) });
const codes = (results) => results.map(({ code }) => code).sort();

describe('Lanework: several writers', function () {
  this.timeout(60_000);

  it('keeps every card that twenty processes add at once, each with a rank of its own', async () => {
    const project = new Kanban();
    const results = await Promise.all(
      Array.from({ length: 20 }, (_, n) => project.start('add', `Card ${n}`)),
    );
    assert.deepEqual(codes(results), Array(20).fill(0));
    assert.equal(new Set(project.ok('list').tasks.map(({ order }) => order)).size, 20);
    assert.deepEqual(await project.findings(), []);
    assert.equal(project.names().length, 4);
  });

  it('keeps each change that several processes make to one card', async () => {
    const project = two();
    const commands = [
      ['set', A, 'title=New'],
      ['set', A, 'due=2027-03-01'],
      ['status', A, 'Done'],
      ['note', A, 'Hi'],
      ['dep', 'add', A, B],
    ];
    assert.deepEqual(
      codes(await Promise.all(commands.map((args) => project.start(...args)))),
      [0, 0, 0, 0, 0],
    );
    const { title, due, status, comments, depends_on } = await project.do('show', { id: A });
    assert.deepEqual(
      [title, due, status, comments.length, depends_on],
      ['New', '2027-03-01', 'Done', 1, [B]],
    );
    assert.equal(project.has(TODO, A), false);
  });

  it('says that it could not get the lock, and fails, while its holder lives', async () => {
    const project = two();
    const session = project.session();
    const blocked = await session.write(session.location(), () => {
      return { changes: [], refusal: project.cli('--json', 'add', 'Late') };
    });
    assert.match(blocked.plan.refusal.error.message, /holds the lock/);
    assert.deepEqual([blocked.plan.refusal.code, project.titles()], [4, ['A', 'B']]);
  });

  it('gives a card to one of eight claimants', async () => {
    const project = two();
    const results = await Promise.all(
      Array.from({ length: 8 }, (_, n) => project.start('--json', 'claim', A, '--as', `agent${n}`)),
    );
    assert.deepEqual(codes(results), [0, 4, 4, 4, 4, 4, 4, 4]);
    assert.equal(project.keys(DOING, A).claimed.by, results.find(({ code }) => code === 0).json.claimed_by);
  });

  it('writes in its own worktree, and skips a card that a sibling holds', () => {
    const project = two().commit();
    const sibling = project.worktree('side');
    assert.equal(sibling.ok('claim').id, A);
    assert.equal(project.git('status', '--porcelain'), '');
    assert.equal(project.ok('claim').id, B);
  });

  /** Runs a verb, and has an outside writer move a folder at the last moment before the first write. */
  async function interrupted(project, from, to, verb, input) {
    let hasMoved = false;
    const beforeCommit = () => {
      if (!hasMoved) renameSync(project.path(project.at(from)), project.path(project.at(to)));
      hasMoved = true;
    };
    const session = new Session(new DiskStore(project.root, { beforeCommit }), formats);
    return runVerb((await allVerbs(formats)).get(verb), input, session);
  }

  const writes = {
    set: [{ fields: { title: 'New' } }, ({ title }) => title === 'New'],
    status: [{ status: 'Doing' }, ({ status }) => status === 'Doing'],
    note: [{ text: 'Hi' }, ({ comments }) => comments.length === 1],
    dependencies: [{ add: [B] }, ({ depends_on }) => depends_on.length === 1],
    attach: [{ file: 'shot.png' }, ({ attachments }) => attachments.length === 1],
  };
  for (const [verb, [input, isWritten]] of Object.entries(writes)) {
    it(`follows a card that was moved meanwhile, and leaves no ghost (${verb})`, async () => {
      const project = two().write({ 'shot.png': 'x' });
      await interrupted(project, `${TODO}/${A}`, `${DONE}/${A}`, verb, { id: A, ...input });
      assert.ok(isWritten(await project.do('show', { id: A })));
      assert.deepEqual([project.has(TODO, A), await project.findings()], [false, []]);
    });
  }

  it('keeps an edit that an outside writer made after the board was read', async () => {
    const claimed = 'claimed: {by: tester, until: 2999-01-01T00:00:00Z}';
    const project = new Kanban({ [`${DOING}/${A}`]: card('A', 1, claimed) });
    const session = project.session();
    await session.write(session.location(), ({ board, planner }) => {
      project.write({ [project.at(DOING, A, 'index.md')]: card('By hand', 1, claimed) });
      return planner.status(board.find(A), 'Done', {});
    });
    assert.deepEqual([project.keys(DONE, A).title, project.keys(DONE, A).claimed], ['By hand', undefined]);
  });

  it('never makes again a lane that was trashed meanwhile', async () => {
    for (const [verb, input] of [
      ['add', { title: 'New' }],
      ['status', { id: A }],
    ]) {
      const project = two().write({ [`${BOARD}/.trash/`]: '' });
      await assert.rejects(
        interrupted(project, DONE, `.trash/${DONE}`, verb, { ...input, status: 'Done' }),
        /no lane "Done"/,
      );
      assert.deepEqual([project.has(DONE), project.text(TODO, A)], [false, card('A')]);
    }
  });
});

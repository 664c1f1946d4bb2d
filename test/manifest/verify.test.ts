import assert from 'node:assert/strict';
import { formats } from '../../src/formats/registry';
import { Session } from '../../src/operations/session';
import { status } from '../../src/operations/verbs/edits';
import { Board, FLIPS, LOCK, MANIFEST } from './support/board';

const COMMAND = 'echo ran >> ran.txt';
const withVerify = (command = COMMAND, more = '') =>
  new Board(`## T1 [doing] a\n${more}verify: ${command}\n`);
const DONE = { id: 'T1', status: 'done' };

describe('manifest: verify', () => {
  it('runs nothing without consent, by any verb that reaches done', async () => {
    const board = withVerify();
    const routes = [
      ['status', DONE],
      ['manifest.finish', { id: 'T1', evidence: 'x' }],
      ['manifest.flip', { status: 'done', ids: [] }],
    ];
    for (const [verb, input] of routes)
      await board.refuses(({ details }) => details.consent.command === COMMAND, verb, input, {
        allow: ['echo ran'],
      });
    await board.refuses(/cannot start out done/, 'add', {
      title: 'b',
      status: 'done',
      fields: { verify: COMMAND },
    });
    assert.match(
      board.refused(2, 'manifest', 'status', 'done', 'T1').message,
      /--allow 'echo ran >> ran\.txt'/,
    );
  });

  it('runs nothing in a dry run, or where the store may not', async () => {
    const board = withVerify();
    await board.run('status', DONE, { allow: [COMMAND], dryRun: true });
    const { host } = board.session();
    const restricted = { host, transact: async ({ plan }) => plan(new Set()) };
    await assert.rejects(
      status.run(DONE, new Session(restricted, formats, { allow: [COMMAND] })),
      /Restricted Mode/,
    );
    assert.deepEqual([board.exists('ran.txt'), board.list(FLIPS)], [false, []]);
  });

  it("runs once, in the task's folder and with no lock held, when a flag or the environment names it", () => {
    const command = `test ! -e ../${LOCK} && ${COMMAND}`;
    const board = withVerify(command, 'path: roof\n').write({ 'roof/': '' });
    assert.equal(board.ok('status', 'T1', 'done', '--allow', command).evidence, `verify passed: ${command}`);
    board.env = { PLAINBOARD_ALLOW: `other\n${command}` };
    board.exits(0, 'status', 'done', 'T1');
    assert.equal(board.read('roof/ran.txt'), 'ran\nran\n');
  });

  it('remembers an approval outside the project, for that command in that project only', async () => {
    const [board, clone] = [withVerify(), withVerify()];
    const before = board.snapshot();
    assert.deepEqual(board.ok('approve', COMMAND).approved, [COMMAND]);
    assert.deepEqual(board.snapshot(), before);
    assert.equal((await board.run('status', DONE)).status, 'done');
    await clone.refuses(/not approved/, 'status', DONE);
    await board.run('approve', { command: COMMAND, revoke: true });
    await board.refuses(/not approved/, 'status', DONE);
  });

  it('leaves the task open when the command fails or takes too long, and says what it printed', async () => {
    const failing = 'echo 3 tests failed >&2; exit 3';
    await withVerify(failing).refuses(/exited with 3.*\n3 tests failed$/, 'status', DONE, {
      allow: [failing],
    });
    const slow = withVerify('sleep 600; true');
    slow.env = { CYBERINE_TASKS_VERIFY_TIMEOUT_MS: '50' };
    assert.match(
      slow.refused(4, 'status', 'T1', 'done', '--allow', 'sleep 600; true').message,
      /was stopped/,
    );
  });

  it('asks again if the command is changed while it runs', async () => {
    const command = `cp changed.md ${MANIFEST}`;
    const board = withVerify(command).write({ 'changed.md': `## T1 [doing] a\nverify: ${COMMAND}\n` });
    await assert.rejects(board.run('status', DONE, { allow: [command] }), /not approved/);
    assert.equal(board.exists('ran.txt'), false);
  });

  it('refuses a command that hides characters from whoever approves it', async () => {
    const command = 'true \u202e# eurt';
    await withVerify(command).refuses(/invisible characters/, 'status', DONE, { allow: [command] });
  });

  it("checks the caller's own worktree", () => {
    const board = withVerify().commit();
    const linked = board.worktree('topic');
    linked.ok('status', 'T1', 'done', '--allow', COMMAND);
    assert.deepEqual(
      [linked.exists('ran.txt'), board.exists('ran.txt'), board.list(FLIPS).length],
      [true, false, 1],
    );
  });
});

import assert from 'node:assert/strict';
import { ARCHIVE, Board } from './support/board';

const TEXT =
  '# Tasks: shed\n\n## T1 [done] Roof\nx-team: red\n\nProse.  \n\n## T2 [todo] Walls\ndeps: T1\n\n## R01 [recurring] Sweep\nevery: 7d\ndo: Sweep.\n';
const TITLE = '# Tasks Archive: shed\n\n';

describe('manifest: restore', () => {
  for (const eol of ['\n', '\r\n']) {
    it(`undoes a removal byte for byte, with ${JSON.stringify(eol)}`, async () => {
      const board = new Board(TEXT.replaceAll('\n', eol), {
        [ARCHIVE]: `${TITLE}## T0 [done] Floor\n\n`.replaceAll('\n', eol),
        '.claude/tasks/T1.md': 'Brief',
        '.claude/tasks/archive/': '',
        '.local/tasks/': '',
      });
      const before = board.snapshot();
      await board.run('remove', { id: 'T1' });
      const restored = await board.run('restore', { id: 'T1', before: 'T2' });
      assert.deepEqual([restored.status, restored.line], ['done', 3]);
      assert.deepEqual(board.snapshot(), before);
    });
  }

  it('goes before the chores, in the endings of the manifest, and keeps dependants ready', async () => {
    const board = new Board('## T2 [todo] b\ndeps: T1\n\n## R01 [recurring] c\nevery: 7d\ndo: c\n', {
      [ARCHIVE]: `${TITLE}## T1 [] a\r\ndo: x`,
    });
    assert.equal(board.ok('restore', 'T1').status, 'done');
    assert.match(board.text, /deps: T1\n\n## T1 \[done\] a\ndo: x\n\n## R01/);
    assert.equal(board.read(ARCHIVE), TITLE);
    assert.equal((await board.run('show', { id: 'T2' })).state, 'ready');
  });

  it('reopens a task that is given a status', async () => {
    const board = new Board('## T2 [todo] b\ndeps: T1\n', { [ARCHIVE]: `${TITLE}## T1 [done] a\n` });
    assert.equal((await board.run('restore', { id: 'T1', status: 'todo' })).state, 'ready');
    assert.equal((await board.run('show', { id: 'T2' })).state, 'blocked');
  });

  it('finishes an interrupted run, and never erases a block that says something else', async () => {
    const archive = { [ARCHIVE]: `${TITLE}## T1 [done] a\ndo: x\n` };
    const interrupted = new Board('## T1 [done] a\ndo: x\n', archive);
    await interrupted.run('restore', { id: 'T1' });
    assert.deepEqual([interrupted.text, interrupted.read(ARCHIVE)], ['## T1 [done] a\ndo: x\n', TITLE]);

    await new Board('## T1 [todo] other\n', archive).refuses(/another block/, 'restore', { id: 'T1' });
    const twice = new Board('## T2 [todo] b\n', { [ARCHIVE]: `${TITLE}## T1 [done] a\n\n## T1 [done] z\n` });
    await twice.refuses(/lines 3, 5/, 'restore', { id: 'T1' });
    const open = new Board('## T2 [todo] b\n', {
      [ARCHIVE]: `${TITLE}## T1 [done] a\n~~~\n## T3 [done] c\n`,
    });
    await open.refuses(/never closed/, 'restore', { id: 'T1' });
  });
});

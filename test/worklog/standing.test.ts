import assert from 'node:assert/strict';
import { newBoard } from '../support/every-format';

describe('worklog: how an item stands', () => {
  it('keeps why it waits and when it was claimed through compactions, until its status changes', async () => {
    const { project, ids } = await newBoard('worklog', ['Order glass', 'Sand']);
    const [waiting, held] = ids;
    await project.run('status', { id: waiting, status: 'blocked', reason: 'The vendor is shut' });
    await project.run('claim', { id: held });
    const standing = () => {
      const session = project.session();
      return session.read(session.location()).tasks.map(({ waitingOn, claim }) => [waitingOn, claim?.since]);
    };
    const before = standing();
    assert.equal(before[0][0], 'The vendor is shut');
    assert.equal(typeof before[1][1], 'number');
    for (const round of [1, 2]) {
      for (const id of ids) await project.run('note', { id, text: `Round ${round}` });
      assert.equal((await project.run('worklog.compact')).snapshots, 2);
      assert.deepEqual(standing(), before);
    }
    await project.run('status', { id: waiting, status: 'todo' });
    await project.run('status', { id: waiting, status: 'blocked' });
    assert.equal(standing()[0][0], 'marked as blocked');
  });

  it('is not cancelled for the reason that it was done', async () => {
    const { project, ids } = await newBoard('worklog', ['Sand']);
    const close = async (status, more = {}) =>
      (await project.run('status', { id: ids[0], status, ...more })).resolution;
    assert.equal(await close('done', { evidence: 'It is smooth' }), 'It is smooth');
    assert.equal(await close('done'), 'It is smooth');
    assert.equal(await close('cancelled'), null);
  });
});

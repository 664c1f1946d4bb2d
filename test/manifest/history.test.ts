import assert from 'node:assert/strict';
import { newBoard } from '../support/every-format';

describe("manifest: a task's history", () => {
  const realNow = Date.now;
  afterEach(() => (Date.now = realNow));

  it('keeps the order of what happened within one second', async () => {
    const { project, ids } = await newBoard('manifest', ['Sand']);
    const [id] = ids;
    let now = Math.ceil(realNow() / 1000) * 1000;
    Date.now = () => now;
    const steps = ['doing', 'first', 'second', 'backlog', 'third', 'done'];
    for (const step of steps) {
      now += 100;
      if (['doing', 'backlog', 'done'].includes(step)) await project.run('status', { id, status: step });
      else await project.run('note', { id, text: step });
    }
    const { history } = await project.run('show', { id });
    assert.deepEqual(
      history.map(({ text }) => text.split(' ').at(-1)),
      steps,
    );
  });
});

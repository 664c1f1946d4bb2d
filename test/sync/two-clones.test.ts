import assert from 'node:assert/strict';
import { A, create } from '../worklog/support/log';
import { Clone, killedSync, manyItems, tally, useTracker } from './support/clone';
import { isCreate } from './support/loopback';
import { gitea, github } from './support/trackers';

describe('two clones and a real Gitea', () => {
  const current = useTracker(gitea);

  it('make 200 tickets of 200 items though the first sync is killed, and then stay in step', async function () {
    this.timeout(240_000);
    const { tracker } = current;
    const items = manyItems(200);
    const first = await Clone.of(tracker, items);
    const second = first.fork();
    let creates = 0;
    assert.ok(await killedSync(first, (request) => isCreate(request) && ++creates === 100));
    assert.equal((await tracker.tickets()).length, 100);

    assert.deepEqual(tally(await first.sync()), { linked: 100, created: 100 });
    assert.deepEqual(tally(await second.sync()), { linked: 200 });
    const tickets = await tracker.tickets();
    assert.deepEqual(
      tickets.map(({ id }) => id),
      items.map(({ item }) => item),
    );
    for (const clone of [first, second]) {
      tracker.server.requests.length = 0;
      await clone.assertSettled();
      assert.equal(tracker.server.requests.length, 1);
    }

    const [edited, disputed] = tickets;
    await tracker.edit(edited.key, { priority: 'P0' });
    await tracker.edit(disputed.key, { title: 'Theirs' });
    await first.set(disputed.id, { title: 'Ours' });
    assert.deepEqual(tally(await first.sync()), { pulled: 1, conflicted: 1 });
    assert.deepEqual(tally(await second.sync()), { pulled: 2 });
    first.merge(second);
    const ingests = first.ingested().filter(({ item }) => item === edited.id);
    assert.equal(new Set(ingests.map((event) => JSON.stringify(event))).size, 1);
    await first.sync();
    const [{ local, remote }] = first.item(disputed.id)._conflicts;
    assert.deepEqual([first.item(edited.id).priority, local, remote], ['P0', 'Ours', 'Theirs']);
  });
});

describe('a sync that is killed', () => {
  const current = useTracker(github);

  it('is finished by the next, whichever write was its last', async () => {
    const { tracker } = current;
    const clone = await Clone.of(tracker, [create(0, A, 'Start')]);
    await clone.sync();
    let wasKilled = true;
    for (let step = 1; wasKilled; step++) {
      const { id } = await clone.run('add', { title: `Closing ${step}` });
      await clone.sync();
      await clone.run('status', { id, status: 'cancelled' });
      await clone.run('add', { title: `New ${step}` });
      await clone.set(A, { title: `Ours ${step}` });
      await tracker.edit('1', { body: `Theirs ${step}` });
      let writes = 0;
      wasKilled = await killedSync(clone, ({ method }) => method !== 'GET' && ++writes === step);
      assert.ok(wasKilled || step > 4);
      assert.equal((await clone.sync()).counts.conflicted, 0);
      const tickets = await tracker.tickets();
      assert.equal(tickets.length, 1 + 2 * step);
      assert.deepEqual(
        tickets.map(({ key, title, body, closed }) => [key, title, body, closed]),
        tickets
          .map(({ id }) => clone.item(id))
          .map(({ external, title, body = '', status }) => [
            external.key,
            title,
            body,
            status === 'cancelled',
          ]),
      );
      assert.deepEqual([tickets[0].title, tickets[0].body], [`Ours ${step}`, `Theirs ${step}`]);
      await clone.assertSettled();
    }
  });
});

import assert from 'node:assert/strict';
import { setTimeout as pause } from 'node:timers/promises';
import { A, B, create } from '../worklog/support/log';
import { Clone, details, killedSync, tally, useTracker } from './support/clone';
import { isCreate, once } from './support/loopback';
import { gitea, github } from './support/trackers';

const ONE = [create(0, A, 'Sand the door')];
const isWrite = ({ method }) => method !== 'GET';
const isPatch = ({ method }) => method === 'PATCH';

for (const make of [github, gitea])
  describe(`someone else writing to ${make.name} during a sync`, () => {
    const current = useTracker(make);

    async function synced() {
      const clone = await Clone.of(current.tracker, ONE);
      await clone.sync();
      return { clone, ...current.tracker };
    }

    it('keeps a title that was edited while the write waited for a rate limit', async () => {
      const { clone, server, edit, tickets } = await synced();
      await clone.set(A, { title: 'Ours' });
      const limit = { status: 429, json: {}, headers: { 'retry-after': '0' } };
      once(server, isPatch, () => edit('1', { title: 'Theirs' }).then(() => limit));
      assert.deepEqual(tally(await clone.sync()), { conflicted: 1 });
      assert.equal((await tickets())[0].title, 'Theirs');
    });

    it('keeps a body that was edited after the ticket was read', async () => {
      const { clone, server, edit, tickets } = await synced();
      await clone.set(A, { body: 'Ours', priority: 'P0' });
      once(server, isWrite, (proceed) => edit('1', { body: 'Theirs' }).then(proceed));
      assert.equal((await clone.sync()).counts.conflicted, 1);
      assert.equal((await tickets())[0].body, 'Theirs');
    });

    it('keeps a label that was added at the very moment of the write', async () => {
      const { clone, server, edit, tickets } = await synced();
      await clone.set(A, { labels: 'ours', priority: 'P0' });
      const isLabelling = (request) => isWrite(request) && request.url.pathname.includes('/issues/1');
      once(server, isLabelling, (proceed) => edit('1', { labels: ['theirs'] }).then(proceed));
      await clone.sync();
      const [{ labels, priority }] = await tickets();
      assert.deepEqual([labels, priority, clone.item(A).labels], [['ours', 'theirs'], 'P0', labels]);
    });

    it('links to a ticket that another clone made since the pull, and makes no twin', async () => {
      const { server, tickets } = current.tracker;
      const clone = await Clone.of(current.tracker, [...ONE, create(1, B, 'Oil the hinge')]);
      const other = clone.fork();
      once(server, isCreate, async (proceed) => {
        const answer = await proceed();
        await Promise.all([other.sync(), pause(300)]);
        return answer;
      });
      assert.deepEqual(tally(await clone.sync()), { created: 1, linked: 1 });
      assert.equal((await tickets()).length, 2);
    });

    it('closes its twin in the next sync, if this one was killed before it could', async () => {
      const { tickets } = current.tracker;
      const clone = await Clone.of(current.tracker, ONE);
      const other = clone.fork();
      let creates = 0;
      const race = async (request) => void (isCreate(request) && ++creates === 1 && (await other.sync()));
      const isReadingBack = ({ method }) =>
        method === 'GET' &&
        clone.project.exists('.work/results/ticket.jsonl') &&
        /last_pushed_key/.test(clone.project.read('.work/results/ticket.jsonl'));
      assert.ok(await killedSync(clone, isReadingBack, race));
      assert.match(details(await clone.sync(), 'drift'), /another clone made 1/);
      assert.deepEqual(
        [(await tickets()).map(({ closed }) => closed), clone.item(A).external.key],
        [[false, true], '1'],
      );
    });
  });

describe('a server that versions the body of an issue', () => {
  const current = useTracker(github);

  it('is told which version a write replaces, and its refusal loses nothing', async () => {
    const { server, edit, tickets } = current.tracker;
    const clone = await Clone.of(current.tracker, ONE);
    await clone.sync();
    server.repo.issues[0].content_version = 4;
    await clone.set(A, { body: 'Ours' });
    const namesVersion = (request) => isPatch(request) && JSON.parse(request.body).content_version === 4;
    once(server, namesVersion, () => edit('1', { body: 'Theirs' }).then(() => ({ status: 409, json: {} })));
    assert.deepEqual(tally(await clone.sync()), { conflicted: 1 });
    assert.equal((await tickets())[0].body, 'Theirs');
  });
});

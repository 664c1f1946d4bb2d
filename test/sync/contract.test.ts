import assert from 'node:assert/strict';
import { A, B, C, close, create, lines, TODO, update } from '../worklog/support/log';
import { Clone, details, tally, useTracker } from './support/clone';
import { fake, gitea, github } from './support/trackers';

const TRACKERS = { 'the fake': fake, 'the GitHub mock': github, 'a real Gitea': gitea };

for (const [name, make] of Object.entries(TRACKERS)) {
  describe(`sync with ${name}`, () => {
    const current = useTracker(make);

    /** A project whose one item has a ticket. */
    async function synced(fields = {}, settings = '') {
      const { tracker } = current;
      const clone = await Clone.of(tracker, [create(0, A, 'Sand the door', fields)], settings);
      await clone.sync();
      const ticket = async () => (await tracker.tickets())[0];
      const { key } = await ticket();
      return { clone, tracker, ticket, key, edit: (changes) => tracker.edit(key, changes) };
    }

    it('makes one ticket for each open item, with every field, and then writes nothing', async () => {
      const { tracker } = current;
      const fields = { body: 'Use "fine" grit.\n\n- é', priority: 'P1', labels: ['wood'], milestone: 'v1' };
      const clone = await Clone.of(tracker, [
        create(0, A, 'Doors', { level: 'epic', assignee: 'dev' }),
        create(1, B, 'Sand <it> & $&', { ...fields, parent: A, depends_on: [A], estimate: 'M', kind: 'bug' }),
        update(2, B, { status: 'in_progress', assignee: 'agent-7' }),
        create(3, C, 'Long finished'),
        close(4, C),
        update(5, 'ORPHAN', { title: 'No create' }),
      ]);
      const before = [A, B].map(clone.item);
      const result = await clone.sync();
      assert.deepEqual(tally(result), { created: 2, drifted: 1 });
      assert.match(details(result, 'drift'), /orphan/);
      const [epic, task] = await tracker.tickets();
      assert.deepEqual([epic.id, task.id, task.title, task.body], [A, B, 'Sand <it> & $&', fields.body]);
      assert.deepEqual([task.priority, task.milestone, task.labels.includes('wood')], ['P1', 'v1', true]);
      assert.equal(clone.item(B).external.key, task.key);
      assert.deepEqual(
        [A, B].map((id) => ({ ...clone.item(id), external: 0 })),
        before.map((item) => ({ ...item, external: 0 })),
      );
      const changeset = JSON.parse(clone.project.read('.work/changeset.json'));
      assert.deepEqual(
        changeset.items.map(({ id, action }) => [id, action]),
        [
          [A, 'create'],
          [B, 'create'],
        ],
      );
      assert.deepEqual(clone.project.list('.work/results'), ['ticket.json']);
      await clone.assertSettled();

      const fresh = clone.fork();
      assert.deepEqual(tally(await fresh.sync()), { drifted: 1 });
      assert.equal(fresh.project.git('status', '--porcelain'), '');
    });

    it("pushes our changes and takes the tracker's, field by field, with no echo", async () => {
      const { clone, edit, ticket } = await synced({ labels: ['old', 'stale', 'kept'], milestone: 'v1' });
      await clone.set(A, { title: 'Plane the door', labels: 'stale,kept,ours', milestone: 'v2' });
      await edit({ body: 'Two\nlines', priority: 'P0', labels: ['old', 'kept', 'theirs'] });
      assert.deepEqual(tally(await clone.sync()), { pulled: 1, pushed: 1 });
      for (const { title, body, priority, labels, milestone } of [clone.item(A), await ticket()]) {
        assert.deepEqual(
          [title, body, priority, labels.toSorted(), milestone],
          ['Plane the door', 'Two\nlines', 'P0', ['kept', 'ours', 'theirs'], 'v2'],
        );
      }
      assert.equal(clone.ingested().length, 1);
      await clone.assertSettled();
    });

    it('takes edits that fall within one second, each with effect', async () => {
      const { clone, edit } = await synced();
      await clone.set(A, { title: 'Ours' });
      await clone.sync();
      for (const title of ['First', 'Second', 'First']) {
        await edit({ title });
        await clone.sync();
        assert.equal(clone.item(A).title, title);
      }
      await clone.assertSettled();
    });

    it('pulls first, and keeps both values of a field that changed on both sides (fault 9)', async () => {
      const { clone, edit, ticket } = await synced();
      await clone.set(A, { title: 'Ours', priority: 'P0' });
      await edit({ title: 'Theirs' });
      assert.deepEqual(tally(await clone.sync()), { conflicted: 1, pushed: 1 });
      const [{ field, local, remote }, ...others] = clone.item(A)._conflicts;
      assert.deepEqual([field, local, remote, others], ['title', 'Ours', 'Theirs', []]);
      assert.deepEqual(
        [clone.item(A).title, (await ticket()).title, (await ticket()).priority],
        ['Ours', 'Theirs', 'P0'],
      );
      assert.deepEqual(tally(await clone.assertSettled()), { conflicted: 1 });

      await clone.run('worklog.resolve', { id: A, field: 'title', take: 'local' });
      assert.deepEqual(tally(await clone.sync()), { pushed: 1 });
      assert.equal((await ticket()).title, 'Ours');
    });

    it('applies local-wins and remote-wins without a conflict, and says what was set aside', async () => {
      const { clone, edit, ticket } = await synced({}, 'sync:\n  conflict_policy: local-wins\n');
      for (const [policy, winner, loser] of [
        [undefined, 'Ours', 'Theirs'],
        ['remote-wins', 'Theirs', 'Ours'],
      ]) {
        await clone.set(A, { title: `Ours ${policy}` });
        await edit({ title: `Theirs ${policy}` });
        assert.match(details(await clone.sync({ policy }), 'drift'), new RegExp(loser));
        assert.deepEqual([clone.item(A).title, (await ticket()).title], Array(2).fill(`${winner} ${policy}`));
      }
      assert.equal(clone.events().filter(({ op }) => op === 'conflict').length, 0);
    });

    it('closes with the resolution, and leaves a cancelled item cancelled (fault 10)', async () => {
      const { clone, tracker, ticket, key, edit } = await synced();
      await clone.run('status', { id: A, status: 'cancelled', reason: 'No door' });
      assert.deepEqual(tally(await clone.sync()), { closed: 1 });
      assert.equal((await ticket()).closed, true);
      assert.match((await tracker.closingWords(key)).join('|'), /^[^|]*No door$/);
      await clone.assertSettled();
      clone.forget();
      await clone.sync();
      assert.equal(clone.item(A).status, 'cancelled');
      assert.equal(clone.events().filter(({ op }) => op === 'link').length, 1);

      for (const [closed, status] of [
        [false, /todo/],
        [true, /done|cancelled/],
      ]) {
        await edit({ closed });
        await clone.sync();
        assert.match(clone.item(A).status, status);
      }
      await clone.run('status', { id: A, status: 'blocked' });
      await clone.sync();
      assert.equal((await ticket()).closed, false);
      await clone.assertSettled();
    });

    it('finds the marker of a ticket whose link was never recorded (fault 11)', async () => {
      const { clone, tracker, key } = await synced();
      clone.forget();
      clone.project.write({ [TODO]: lines(create(0, A, 'Sand the door'), update(1, A, { title: 'Later' })) });
      assert.deepEqual(tally(await clone.sync()), { linked: 1, pushed: 1 });
      assert.deepEqual(
        (await tracker.tickets()).map(({ title }) => title),
        ['Later'],
      );
      assert.equal(clone.item(A).external.key, key);
    });

    it('compares before it pushes when it has no state, and stores a cleared value as null (faults 12, 13)', async () => {
      const { clone, edit, ticket } = await synced({ milestone: 'v1' });
      clone.forget();
      await edit({ title: 'Theirs', milestone: null });
      assert.match(details(await clone.sync(), 'pull'), /Theirs/);
      assert.deepEqual(
        [clone.item(A).title, clone.item(A).milestone, (await ticket()).title],
        ['Theirs', null, 'Theirs'],
      );
    });

    it('makes one event of an edit that two clones take in', async () => {
      const { clone, edit } = await synced();
      const other = clone.fork();
      await edit({ title: 'Theirs', labels: ['b', 'a'] });
      await clone.sync();
      await other.sync();
      assert.equal(clone.ingested().length, 1);
      assert.equal(other.project.read(TODO), clone.project.read(TODO));
    });

    it('reports a body too long for an event, and never writes over it', async () => {
      const { clone, edit, ticket } = await synced({ body: 'Short' });
      const body = 'é'.repeat(900);
      await edit({ body });
      assert.match(details(await clone.sync(), 'drift'), /body is too long/);
      await clone.set(A, { body: 'Edited', title: 'New', assignee: 'agent-1' });
      assert.deepEqual(tally(await clone.sync()), { pushed: 1, drifted: 1 });
      assert.deepEqual(
        [clone.item(A).body, (await ticket()).body, (await ticket()).title],
        ['Edited', body, 'New'],
      );
      assert.deepEqual(tally(await clone.assertSettled()), { drifted: 1 });
    });

    it("reports a change of the ticket's level, and does not take it", async () => {
      const { clone, edit } = await synced();
      await edit({ level: 'story' });
      assert.match(details(await clone.sync(), 'drift'), /level is "task" here and "story" on the tracker/);
      assert.equal(clone.item(A).level, 'task');
    });

    it('writes nothing anywhere in a dry run, and lists the events', async () => {
      const { clone, edit } = await synced();
      await edit({ priority: 'P0' });
      await clone.run('add', { title: 'Oil the hinge' });
      const preview = await clone.assertSettled({}, { dryRun: true });
      assert.deepEqual(tally(preview), { pulled: 1, created: 1 });
      await clone.sync();
      assert.deepEqual(preview.events, clone.ingested());
    });

    it('reports a ticket with no marker until it is adopted', async () => {
      const { clone, tracker } = await synced();
      const key = await tracker.open('From a customer', 'It squeaks');
      assert.deepEqual(
        (await clone.sync()).entries.map((entry) => [entry.sort, entry.key]),
        [['unmarked', key]],
      );
      const preview = await clone.run('worklog.adopt', { keys: key }, { dryRun: true });
      assert.deepEqual(tally(preview), { linked: 1, pulled: 1, pushed: 1 });
      const {
        ids: [id],
      } = await clone.run('worklog.adopt', { keys: key });
      const { title, body, external } = clone.item(id);
      assert.deepEqual([title, body, external.key], ['From a customer', 'It squeaks', key]);
      assert.deepEqual(
        (await tracker.tickets()).map((ticket) => [ticket.id, ticket.body]),
        [
          [A, ''],
          [id, 'It squeaks'],
        ],
      );
      assert.deepEqual(tally(await clone.assertSettled()), {});
    });

    it('reports a deleted ticket, and makes another only once the item is unlinked', async () => {
      const { clone, tracker, key } = await synced();
      await tracker.remove(key);
      assert.match(details(await clone.sync({ scope: 'all' }), 'drift'), /Unlink the item/);
      await clone.set(A, { title: 'Still wanted' });
      assert.deepEqual(tally(await clone.assertSettled()), { drifted: 1 });
      await clone.run('worklog.unlink', { id: A });
      assert.deepEqual(tally(await clone.sync()), { created: 1 });
      assert.deepEqual(
        (await tracker.tickets()).map(({ title }) => title),
        ['Still wanted'],
      );
    });
  });
}

import assert from 'node:assert/strict';
import fc from 'fast-check';
import { syncHash } from '../../src/formats/worklog/tracker-events';
import { nodeHost } from '../../src/store/node-host';
import { A, append, B, close, create, event, update } from '../worklog/support/log';
import { Clone, details, setEnvironment, tally, useTracker } from './support/clone';
import { fake } from './support/trackers';

const KEY = 'FAKE-1';

describe('the dispatcher', () => {
  const current = useTracker(fake);
  const edit = (changes) => current.tracker.edit(KEY, changes);
  const ticket = async () => (await current.tracker.tickets())[0];

  async function synced(fields = {}, settings = '') {
    const clone = await Clone.of(current.tracker, [create(0, A, 'Sand the door', fields)], settings);
    await clone.sync();
    return clone;
  }

  it("does not undo the tracker's change from a branch that lacks its event", async () => {
    const clone = await synced();
    clone.project.commit().git('checkout', '-qb', 'topic');
    await edit({ title: 'Theirs' });
    await clone.sync();
    const [onTopic] = clone.ingested();
    clone.project.commit().git('checkout', '-q', 'main');
    assert.deepEqual(tally(await clone.sync()), { pulled: 1 });
    assert.deepEqual([(await ticket()).title, clone.ingested()], ['Theirs', [onTopic]]);
  });

  it("knows another clone's push from an edit on the tracker", async () => {
    const clone = await synced();
    const other = clone.fork();
    await other.sync();
    await clone.set(A, { title: 'Second' });
    await clone.sync();
    other.merge(clone);
    await other.set(A, { title: 'Third' });
    assert.deepEqual(tally(await other.sync()), { pushed: 1 });
  });

  it('takes a reopening that follows a closure by another clone', async () => {
    const clone = await synced();
    const other = clone.fork();
    await other.sync();
    await clone.run('status', { id: A, status: 'done' });
    await clone.sync();
    await edit({ closed: false });
    other.merge(clone);
    assert.deepEqual(tally(await other.sync()), { pulled: 1 });
    assert.equal(other.item(A).status, 'todo');
  });

  it('carries on across a compaction, with or without its state', async () => {
    const clone = await synced();
    await clone.set(A, { priority: 'P0' });
    await edit({ title: 'Theirs' });
    await clone.run('worklog.compact', { force: true });
    const fresh = clone.fork();
    assert.deepEqual(tally(await fresh.sync({}, { dryRun: true })), { pulled: 1, pushed: 1 });
    assert.deepEqual(tally(await clone.sync()), { pulled: 1, pushed: 1 });
    assert.deepEqual([clone.item(A).title, (await ticket()).priority], ['Theirs', 'P0']);
  });

  it("uses the hash in another tool's link, and with none keeps both values", async () => {
    await synced();
    await edit({ title: 'Theirs' });
    const made = create(0, A, 'Sand the door', { assignee: 'never pushed' });
    const hash = syncHash(nodeHost(undefined, '.'), made.set);
    const linked = (external) =>
      Clone.of(current.tracker, [
        made,
        event(1, A, 'link', { set: { external: { system: 'fake', key: KEY, ...external } } }),
      ]);
    const hashed = await linked({ hash });
    assert.deepEqual(tally(await hashed.sync()), { pulled: 1, drifted: 1 });
    assert.deepEqual([hashed.item(A).title, hashed.item(A).assignee], ['Theirs', 'never pushed']);
    const bare = await linked({});
    assert.equal((await bare.sync()).counts.conflicted, 1);
    assert.deepEqual([bare.item(A).title, (await ticket()).title], ['Sand the door', 'Theirs']);
  });

  it('follows a conflict as the tracker changes again, and clears it when the two agree', async () => {
    const clone = await synced();
    await clone.set(A, { title: 'Ours' });
    for (const title of ['Theirs', 'Theirs again']) {
      await edit({ title });
      assert.deepEqual(tally(await clone.sync()), { conflicted: 1 });
      assert.equal(clone.item(A)._conflicts.at(-1).remote, title);
    }
    await edit({ title: 'Ours' });
    assert.deepEqual(tally(await clone.sync()), { pulled: 1 });
    assert.equal(clone.item(A)._conflicts, undefined);
  });

  it('takes no value that the log would not allow', async () => {
    const clone = await synced();
    await edit({ priority: 'Highest', parent: A, title: '', assignee: { name: 'ana' } });
    assert.deepEqual(tally(await clone.sync()), { drifted: 4 });
    assert.deepEqual(clone.ingested(), []);
  });

  it('leaves an item that was closed long ago alone, unless it is named', async () => {
    const clone = await synced({}, 'sync:\n  active_window_days: 0\n');
    await clone.run('status', { id: A, status: 'done' });
    assert.deepEqual(tally(await clone.sync()), { closed: 1 });
    await edit({ closed: false });
    assert.match(details(await clone.sync(), 'drift'), /--keys FAKE-1/);
    assert.equal(clone.item(A).status, 'done');
    assert.equal((await clone.cli('sync', '--keys', KEY)).code, 0);
    assert.equal(clone.item(A).status, 'todo');
  });

  it('says so when a named ticket does not exist', async () => {
    assert.match(details(await (await synced()).sync({ keys: ['FAKE-9'] }), 'failed'), /no ticket FAKE-9/);
  });

  it('reads its files as people save them', async () => {
    const clone = await synced();
    const saved = (name) => [name, `\uFEFF${clone.project.read(name).trimEnd().replaceAll('\n', '\r\n')}`];
    clone.project.write(
      Object.fromEntries(
        ['config.yml', 'sync-state.json', 'todo.jsonl'].map((name) => saved(`.work/${name}`)),
      ),
    );
    assert.deepEqual((await clone.assertSettled()).warnings, []);
  });

  it('goes one way only when asked, and loses nothing by it', async () => {
    const clone = await synced();
    await clone.set(A, { priority: 'P0' });
    await edit({ title: 'Theirs' });
    assert.deepEqual(tally(await clone.assertSettled({ direction: 'push' })), { deferred: 1 });
    assert.deepEqual(tally(await clone.sync({ direction: 'pull' })), { pulled: 1 });
    assert.deepEqual(tally(await clone.sync({ direction: 'push' })), { pushed: 1 });
  });

  it('pushes neither of two items that share a ticket', async () => {
    const clone = await synced();
    append(clone.project, create(5, B, 'Twin', { external: { system: 'fake', key: KEY } }));
    assert.deepEqual(tally(await clone.assertSettled()), { drifted: 2 });
  });

  it('does not link an unlinked item to its old ticket again', async () => {
    const clone = await synced();
    await clone.run('worklog.unlink', { id: A });
    assert.deepEqual(tally(await clone.sync()), { created: 1 });
    assert.equal(clone.item(A).external.key, 'FAKE-2');
    assert.deepEqual(tally(await clone.assertSettled()), {});
  });

  it('makes its state anew when the file is damaged', async () => {
    const clone = await synced();
    clone.project.write({ '.work/sync-state.json': '{"items": {' });
    assert.match((await clone.sync()).warnings.join(), /not valid JSON/);
    assert.deepEqual((await clone.assertSettled()).warnings, []);
  });

  it('writes nothing for --report, prints events for --dry-run, and refuses bad flags', async () => {
    const clone = await synced();
    await edit({ title: 'Theirs \u001b[2J' });
    append(clone.project, create(5, B, 'New'), update(6, B, { priority: 'P1' }), close(7, 'ORPHAN'));
    const before = [clone.project.snapshot(), current.tracker.writes()];
    const { stdout } = await clone.cli('sync', '--report');
    assert.match(stdout, /## Tickets to create\n\n- New\n/);
    assert.ok(stdout.includes('Theirs') && !stdout.includes('\u001b'));
    assert.match((await clone.cli('sync', '--dry-run')).stdout, /^\{"actor":"fake",.*"src":/m);
    assert.equal((await clone.cli('sync', '--push-only', '--pull-only')).code, 2);
    assert.deepEqual([clone.project.snapshot(), current.tracker.writes()], before);
  });

  it("pushes a captured plan's items, and no others, when push_on_capture is on", async () => {
    const clone = await Clone.of(
      current.tracker,
      [create(0, A, 'Older')],
      'sync:\n  push_on_capture: true\n',
    );
    const { notes } = await clone.run('worklog.capturePlan', {
      draft: '# Doors\n\n## Tasks\n\n- [ ] Sand\n',
    });
    assert.match(notes.join(), /2 created/);
    assert.deepEqual(
      (await current.tracker.tickets()).map(({ title }) => title),
      ['Doors', 'Sand'],
    );
  });

  it('never loses an edit on either side, whatever their order', async () => {
    const step = fc.record({
      action: fc.constantFrom('here', 'there', 'here', 'there', 'sync', 'sync', 'forget'),
      field: fc.constantFrom('title', 'body', 'milestone'),
    });
    const property = fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 10 }), async (steps) => {
      setEnvironment((current.tracker = fake()).env);
      const clone = await synced();
      let unsynced = {};
      for (const [index, { action, field }] of [...steps, { action: 'sync' }].entries()) {
        const value = `${action} ${index}`;
        if (action === 'here') await clone.set(A, { [field]: value });
        if (action === 'there') await edit({ [field]: value });
        if (action === 'here' || action === 'there')
          unsynced[field] = { ...unsynced[field], [action]: value };
        if (action === 'forget') clone.project.write({ '.work/sync-state.json': '' });
        if (action !== 'sync') continue;
        await clone.sync();
        const [item, remote, earlier] = [clone.item(A), await ticket(), unsynced];
        unsynced = {};
        for (const [name, { here, there }] of Object.entries(earlier)) {
          assert.deepEqual([item[name], remote[name]], [here ?? there, there ?? here]);
          const open = item._conflicts?.some((conflict) => conflict.field === name) ?? false;
          assert.equal(open, Boolean(here && there));
          // Keeping ours is an edit that the next sync must push.
          if (open) await clone.run('worklog.resolve', { id: A, field: name, take: 'local' });
          if (open) unsynced[name] = { here };
        }
      }
    });
    await fc.assert(property, { numRuns: 25, seed: 8 });
  });
});

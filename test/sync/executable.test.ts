import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '../support/project';
import { A, B, C, create, D } from '../worklog/support/log';
import { Clone, details, setEnvironment, tally } from './support/clone';

const STATE = '.work/sync-state.json';

/** An adapter as plain as the contract allows. It knows only open and closed, and has no place for assignees. */
function plainAdapter(behaviour = {}) {
  const folder = temporaryFolder();
  const [path, file] = [join(folder, 'adapter'), join(folder, 'state.json')];
  fs.copyFileSync(join(__dirname, 'support/plain-adapter.cjs'), path);
  fs.chmodSync(path, 0o755);
  const load = () => JSON.parse(fs.readFileSync(file, 'utf8'));
  const change = (edit) => {
    const state = load();
    edit(state);
    fs.writeFileSync(file, JSON.stringify(state));
  };
  fs.writeFileSync(file, JSON.stringify({ tickets: {}, calls: [], exits: {}, ...behaviour }));
  return {
    ...{ path, load, change, settings: 'ticketing:\n  system: jira\n', allow: [] },
    writes: () => JSON.stringify(load().tickets),
    verbs: () => load().calls.map(([verb]) => verb),
  };
}

async function cloneWith(adapter, ...events) {
  setEnvironment({ WORKLOG_TICKET_ADAPTER: adapter.path });
  return Clone.of(adapter, events.length > 0 ? events : [create(0, A, 'Sand the door')]);
}

describe('an adapter program', () => {
  afterEach(() => setEnvironment({}));

  it('is called as the contract says, and what it cannot hold is drift, not a loss', async () => {
    const adapter = plainAdapter();
    const fields = { level: 'epic', assignee: 'ana', status: 'in_progress', estimate: 'M', depends_on: [B] };
    const clone = await cloneWith(adapter, create(0, A, 'A title of more than thirty characters', fields));
    const drift = details(await clone.sync(), 'drift');
    assert.match(drift, /assignee is "ana" here and nothing on the tracker/);
    assert.match(drift, /does not support depends_on/);
    const { calls } = adapter.load();
    assert.deepEqual(calls.slice(0, 2), [['capabilities'], ['pull', '--since', '2026-03-02T09:00:00Z']]);
    assert.deepEqual(calls.find(([verb]) => verb === 'push')[1], {
      op: 'create',
      key: null,
      marker: `<!-- worklog:${A} -->`,
      item: {
        ...{ id: A, type: 'story', level: 'epic', kind: 'feature', priority: 'P2', assignee: 'ana' },
        ...{ status: 'in_progress', title: 'A title of more than thirty ch' },
      },
    });

    adapter.change((state) => (state.calls = []));
    await clone.assertSettled();
    const { rev } = adapter.load().tickets['T-1'];
    assert.deepEqual(adapter.load().calls, [['capabilities'], ['pull', '--since', rev]]);
    const fresh = clone.fork();
    await fresh.sync();
    assert.deepEqual([fresh.ingested(), fresh.item(A).assignee], [[], 'ana']);

    await clone.run('status', { id: A, status: 'cancelled' }, { as: 'ana' });
    await clone.sync();
    assert.deepEqual(
      adapter.load().calls.filter(([verb]) => verb === 'close'),
      [['close', 'T-1', 'cancelled']],
    );
    await clone.assertSettled();
    assert.equal(clone.item(A).status, 'cancelled');
  });

  it('runs from the state file only once approved, even in a dry run (fault 14)', async () => {
    const adapter = plainAdapter();
    const { project } = await Clone.of(adapter, [create(0, A, 'Sand the door')]);
    project.write({ [STATE]: JSON.stringify({ adapter_path: adapter.path }) });
    for (const command of [['sync', '--dry-run'], ['sync'], ['adapter', 'check']])
      assert.ok(project.refused(1, 'worklog', ...command).message.includes(`'${adapter.path}'`));
    assert.deepEqual(adapter.verbs(), []);
    project.ok('approve', adapter.path);
    assert.equal(project.ok('worklog', 'sync').counts.created, 1);
    assert.equal(JSON.parse(project.read(STATE)).adapter_path, adapter.path);
  });

  it('is stopped at the gate when its capabilities are wrong', async () => {
    const adapter = plainAdapter({
      capabilities: { marker: { style: 'text', template: 'none' }, max_title: '30' },
    });
    await assert.rejects((await cloneWith(adapter)).sync(), /must contain \{ulid\}; "max_title"/);
    assert.deepEqual(adapter.verbs(), ['capabilities']);
  });

  it('is retried on exit 4, after a search, and then deferred', async () => {
    const adapter = plainAdapter({ exits: { push: [4, 4, 4, 4, 'after:4'] } });
    const clone = await cloneWith(adapter);
    assert.deepEqual(tally(await clone.sync()), { deferred: 1 });
    assert.equal(adapter.verbs().filter((verb) => verb === 'push').length, 4);
    assert.match((await clone.run('worklog.report', { save: 'preview' })).text, /Sand the door.* deferred/);
    assert.deepEqual(tally(await clone.sync()), { created: 1 });
    assert.deepEqual(Object.keys(adapter.load().tickets), ['T-1']);
  });

  it('stops the run on exit 2 without repeating a secret, and carries on after any other failure', async () => {
    const adapter = plainAdapter({ exits: { push: [2, 9] } });
    const clone = await cloneWith(adapter, create(0, A, 'One'), create(1, B, 'Two'));
    process.env.WORKLOG_JIRA_TOKEN = 'not-for-showing';
    await assert.rejects(clone.sync(), /exited with 2: refused \*\*\* Synced: 2 deferred/);
    assert.deepEqual(tally(await clone.sync()), { failed: 1, created: 1 });
  });

  it('has a conflict recorded on exit 5', async () => {
    const adapter = plainAdapter();
    const clone = await cloneWith(adapter);
    await clone.sync();
    await clone.set(A, { title: 'Ours' });
    adapter.change((state) => (state.exits.push = [5]));
    assert.deepEqual(tally(await clone.sync()), { conflicted: 1 });
    assert.equal(clone.item(A)._conflicts[0].remote, 'Sand the door');
  });

  it('stops after three missing tickets and no success', async () => {
    const adapter = plainAdapter();
    const linked = [A, B, C, D].map((id, index) =>
      create(index, id, id, { external: { system: 'plain', key: `T-${index}` } }),
    );
    const clone = await cloneWith(adapter, ...linked);
    await assert.rejects(clone.sync(), /Three tickets are missing/);
    const { items } = JSON.parse(clone.project.read(STATE));
    assert.deepEqual(
      Object.values(items).map(({ gone_key }) => gone_key),
      ['T-0', 'T-1', 'T-2'],
    );
    assert.equal(clone.item(A).external.key, 'T-0');
  });

  it('waits for a lagging search after being killed between a create and its answer', async () => {
    const adapter = plainAdapter({
      capabilities: { lag_seconds: 2 },
      lagMs: 1500,
      exits: { push: ['after:kill'] },
    });
    const clone = await cloneWith(adapter);
    await clone.cli('sync');
    assert.equal(clone.item(A).external, undefined);
    await clone.sync();
    assert.deepEqual([Object.keys(adapter.load().tickets), clone.item(A).external.key], [['T-1'], 'T-1']);
  });

  it('closes the ticket after being killed between a push and its close', async () => {
    const adapter = plainAdapter();
    const clone = await cloneWith(adapter);
    await clone.sync();
    await clone.run('status', { id: A, status: 'done' });
    adapter.change((state) => (state.exits.push = ['after:kill']));
    await clone.cli('sync');
    assert.deepEqual(tally(await clone.sync()), { closed: 1 });
    assert.equal(adapter.load().tickets['T-1'].closed, true);
  });

  it('pushes nothing, with a warning, when its pull fails', async () => {
    const adapter = plainAdapter({ exits: { pull: [1] } });
    const { warnings } = await (await cloneWith(adapter)).assertSettled();
    assert.match(warnings.join(), /"pull" exited with 1.*local-only/);
  });

  it('is asked for the ticket itself before a push, since its pull may trail', async () => {
    const adapter = plainAdapter({ lagMs: 60_000 });
    const clone = await cloneWith(adapter);
    await clone.sync();
    await clone.set(A, { title: 'Ours' });
    adapter.change(({ tickets }) =>
      Object.assign(tickets['T-1'], { item: { title: 'Theirs' }, rev: new Date().toISOString() }),
    );
    assert.deepEqual(tally(await clone.sync()), { conflicted: 1 });
  });

  it('degrades to local-only when it is missing, or when there is none', async () => {
    const clone = await Clone.of(plainAdapter(), [create(0, A, 'Sand the door')]);
    for (const [env, warning] of [
      [{}, /no adapter for jira/],
      [{ WORKLOG_TICKET_ADAPTER: './absent' }, /could not be started/],
    ]) {
      setEnvironment(env);
      const before = clone.project.snapshot();
      const { code, stderr } = await clone.cli('sync');
      assert.deepEqual([code, clone.project.snapshot()], [0, before]);
      assert.match(stderr, warning);
    }
  });

  it('can be started with "adapter init", checked, and then synced with', async () => {
    const { project } = await Clone.of(plainAdapter(), [create(0, A, 'Sand the door')]);
    project.write({ 'package.json': '{"type":"module"}' });
    project.ok('worklog', 'adapter', 'init');
    project.refused(1, 'worklog', 'adapter', 'init');
    const { breaches, passed } = project.ok('worklog', 'adapter', 'check', '--write', '.work/adapter');
    assert.deepEqual([breaches, passed.includes('close')], [[], true]);
    assert.deepEqual(tally(project.ok('worklog', 'sync')), { created: 1 });
  });

  it('has each of its breaches named by "adapter check"', async () => {
    const adapter = plainAdapter({ forgetsMarker: true, exits: { get: [1], close: ['after:noise'] } });
    const { project } = await Clone.of(adapter, []);
    const { code, stdout } = project.cli('worklog', 'adapter', 'check', '--write', adapter.path);
    assert.equal(code, 1);
    for (const breach of [
      /does not exist must exit 3/,
      /get must return the id in the marker/,
      /close.*only JSON/,
    ])
      assert.match(
        stdout
          .split('\n')
          .filter((line) => line.startsWith('BREACH'))
          .join('\n'),
        breach,
      );
    assert.equal(project.exists(STATE), false);
  });
});

import assert from 'node:assert/strict';
import { Session } from '../../src/operations/session';
import { formats } from '../../src/formats/registry';
import { sync } from '../../src/formats/worklog/sync/verbs';
import { DiskStore } from '../../src/store/disk-store';
import { A, B, create } from '../worklog/support/log';
import { Clone, details, manyItems, setEnvironment, tally, useTracker } from './support/clone';
import { deadOrigin, isCreate, once, serve } from './support/loopback';
import { github, MOCK_TOKEN } from './support/trackers';

const ONE = [create(0, A, 'Sand the door')];

describe('the GitHub adapter, against the mock', () => {
  const current = useTracker(github);

  it('pages, passes over pull requests, and asks once when nothing has changed', async () => {
    const { tracker } = current;
    const { server } = tracker;
    server.addIssue({ title: 'A pull request', body: `<!-- worklog:${A} -->`, pull_request: { url: '' } });
    const clone = await Clone.of(tracker, [...ONE, ...manyItems(230)]);
    assert.deepEqual(tally(await clone.sync()), { created: 231 });
    server.requests.length = 0;
    await clone.assertSettled();
    assert.equal(server.requests.length, 1);
    const fresh = clone.fork();
    assert.deepEqual(tally(await fresh.sync()), {});
    assert.equal(server.requests.length, 1 + 3);
  });

  it('waits as long as Retry-After or x-ratelimit-reset says', async () => {
    const { server } = current.tracker;
    const clone = await Clone.of(current.tracker, ONE);
    const limits = [
      () => ({ 'retry-after': '1' }),
      () => ({ 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(Math.ceil(Date.now() / 1000) + 1) }),
    ];
    const times = [];
    server.intercept = (request, proceed) => {
      if (!isCreate(request)) return proceed();
      times.push(Date.now());
      return limits.length > 0 ? { status: 403, json: {}, headers: limits.shift()() } : proceed();
    };
    assert.deepEqual(tally(await clone.sync()), { created: 1 });
    assert.deepEqual([times[1] - times[0] >= 990, times[2] - times[1] >= 990], [true, true]);
  });

  it('defers the rest when a limit would last too long', async () => {
    const clone = await Clone.of(current.tracker, [...ONE, create(1, B, 'Oil')]);
    once(current.tracker.server, isCreate, () => ({
      status: 429,
      json: {},
      headers: { 'retry-after': '3600' },
    }));
    const result = await clone.sync();
    assert.deepEqual(tally(result), { deferred: 2 });
    assert.match(result.warnings.join(), /limiting requests for 60 min/);
    assert.ok(isCreate(current.tracker.server.requests.at(-1)));
  });

  it('makes no second ticket when the answer to a create is lost', async () => {
    const clone = await Clone.of(current.tracker, ONE);
    once(current.tracker.server, isCreate, (proceed) => proceed() && 'drop');
    assert.deepEqual(tally(await clone.sync()), { created: 1 });
    assert.equal((await current.tracker.tickets()).length, 1);
  });

  it('leaves one open ticket when two clones create at the same moment', async () => {
    const clone = await Clone.of(current.tracker, ONE);
    const other = clone.fork();
    once(current.tracker.server, isCreate, (proceed) => other.sync().then(proceed));
    await clone.sync();
    assert.deepEqual(
      (await current.tracker.tickets()).map(({ closed }) => closed),
      [false, true],
    );
    assert.deepEqual(
      [clone, other].map(({ item }) => item(A).external.key),
      ['1', '1'],
    );
    assert.deepEqual(tally(await clone.assertSettled()), {});
  });

  it('does not write over an edit made during a long sync', async () => {
    const { tracker } = current;
    const clone = await Clone.of(tracker, [...ONE, create(1, B, 'Oil')]);
    await clone.sync();
    for (const id of [A, B]) await clone.set(id, { title: 'Ours' });
    once(
      tracker.server,
      ({ method }) => method === 'PATCH',
      async () => {
        await tracker.edit('2', { title: 'Theirs' });
        return { status: 429, json: {}, headers: { 'retry-after': '2' } };
      },
    );
    assert.deepEqual(tally(await clone.sync()), { pushed: 1, conflicted: 1 });
    assert.deepEqual(
      (await tracker.tickets()).map(({ title }) => title),
      ['Ours', 'Theirs'],
    );
  });

  it('keeps what a token without push access could not set', async () => {
    current.tracker.server.repo.canPush = false;
    const clone = await Clone.of(current.tracker, [
      create(0, A, 'Sand', { labels: ['wood'], milestone: 'v1', status: 'blocked' }),
    ]);
    assert.match(details(await clone.sync(), 'drift'), /lacks the labels "wood"/);
    await clone.assertSettled();
    assert.deepEqual(clone.ingested(), []);
  });

  it("does not take a stranger's text from an issue that only copies a marker", async () => {
    const clone = await Clone.of(current.tracker, ONE);
    await current.tracker.open('Something else', `<!-- worklog:${A} -->`);
    assert.equal((await clone.sync()).counts.conflicted, 1);
    assert.equal(clone.item(A).title, 'Sand the door');
  });

  it('refuses a second sync in the same checkout while one runs', async () => {
    const clone = await Clone.of(current.tracker, ONE);
    let second;
    once(current.tracker.server, isCreate, async (proceed) => {
      second = await clone.cli('sync');
      return proceed();
    });
    assert.deepEqual(tally(await clone.sync()), { created: 1 });
    assert.deepEqual([second.code, /Another sync is running/.test(second.stderr)], [1, true]);
  });

  it('stops when cancelled, and the next sync does the rest', async () => {
    const { tracker } = current;
    const clone = await Clone.of(tracker, manyItems(5));
    const cancellation = new AbortController();
    const progress = ({ done }) => done === 2 && cancellation.abort();
    const attendant = { signal: cancellation.signal, progress, tokenFor: async () => MOCK_TOKEN };
    const session = new Session(new DiskStore(clone.project.root, { attendant }), formats);
    assert.deepEqual(tally(await sync.run({}, session)), { created: 2, deferred: 3 });
    assert.deepEqual(tally(await clone.sync()), { created: 3 });
  });

  it('reaches nothing from a store that may not, as in Restricted Mode', async () => {
    const { host } = new DiskStore((await Clone.of(current.tracker, ONE)).project.root);
    await assert.rejects(sync.run({}, new Session({ host }, formats, { dryRun: true })), /Restricted Mode/);
    assert.deepEqual(current.tracker.server.requests, []);
  });
});

describe('a token', () => {
  const current = useTracker(github);
  let elsewhere;
  beforeEach(async () => (elsewhere = await serve(() => ({ json: [] }))));
  afterEach(() => elsewhere.close());

  it('goes only to the host that the user tied it to, whatever the settings say', async () => {
    const { tracker } = current;
    const clone = await Clone.of(tracker, ONE, 'sync:\n  push_on_capture: true\n');
    const { project } = clone;
    const [approval] = tracker.allow;
    const refusal = await project.start('worklog', 'sync', '--report');
    assert.ok(refusal.code === 1 && refusal.stderr.includes(`plainboard approve '${approval}'`));
    assert.deepEqual(tracker.server.requests, []);
    project.ok('approve', approval);
    assert.equal((await project.start('worklog', 'sync', '--json')).json.counts.created, 1);

    project.write({
      '.work/config.yml': project.read('.work/config.yml').replace(tracker.server.origin, elsewhere.origin),
    });
    assert.equal((await project.start('worklog', 'sync')).code, 1);
    const captured = await project.run('worklog.capturePlan', {
      draft: '# Doors\n\n## Tasks\n\n- [ ] Sand\n',
    });
    assert.match(captured.notes.join(), /have not let GH_ENTERPRISE_TOKEN go there/);
    assert.deepEqual(elsewhere.requests, []);
  });

  it("is not another variable's token", async () => {
    setEnvironment({ GITHUB_TOKEN: 'for-another-host' });
    await assert.rejects((await Clone.of(current.tracker, ONE)).sync(), /have not let GITHUB_TOKEN/);
    assert.deepEqual(current.tracker.server.requests, []);
  });

  it('follows neither a transferred issue nor a link to the next page to another host', async () => {
    const { server } = current.tracker;
    const clone = await Clone.of(current.tracker, ONE);
    await clone.sync();
    server.repo.issues[0].fate = `${elsewhere.origin}/api/v3/repositories/2/issues/1`;
    const link = `<${elsewhere.origin}/api/v3/repositories/1/issues?page=2>; rel="next"`;
    once(
      server,
      () => true,
      () => ({ json: [], headers: { link } }),
    );
    assert.match(details(await clone.sync({ scope: 'all' }), 'drift'), /was transferred/);
    assert.deepEqual(elsewhere.requests, []);
  });

  it('is in no file and no message, even when the server repeats it', async () => {
    const clone = await Clone.of(current.tracker, [...ONE, create(1, B, 'Oil')]);
    once(current.tracker.server, isCreate, () => ({ status: 422, json: { message: `Bad ${MOCK_TOKEN}` } }));
    const { stdout, stderr } = await clone.cli('sync', '--json');
    assert.match(stdout, /Bad \*\*\*/);
    assert.ok(!JSON.stringify([stdout, stderr, clone.project.snapshot()]).includes(MOCK_TOKEN));
  });

  it('fails the sync when refused, and leaves it local-only when missing or when the server is down', async () => {
    const clone = await Clone.of(current.tracker, ONE);
    setEnvironment({ GH_ENTERPRISE_TOKEN: 'wrong-token' });
    await assert.rejects(clone.sync(), /401.*Bad credentials/);
    setEnvironment({});
    assert.match((await clone.assertSettled()).warnings.join(), /no token.*local-only/);
    setEnvironment(current.tracker.env);
    const dead = await deadOrigin();
    clone.project.write({
      '.work/config.yml': current.tracker.settings.replace(current.tracker.server.origin, dead),
    });
    const { warnings } = await clone.assertSettled({}, { allow: [`send GH_ENTERPRISE_TOKEN to ${dead}`] });
    assert.match(warnings.join(), /cannot be reached \(ECONNREFUSED\).*local-only/);
  });
});

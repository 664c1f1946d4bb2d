import assert from 'node:assert/strict';
import { HASHED_FIELDS_1_6, ingestId, syncHash } from '../../src/formats/worklog/tracker-events';
import { ulidOf } from '../../src/formats/worklog/log/ulid';
import { ids, Project, referenceProject } from '../support/project';
import {
  A,
  B,
  boardOf,
  C,
  close,
  create,
  D,
  dispute,
  eventsIn,
  fold,
  initialised,
  itemOf,
  lines,
  TODO,
  update,
  worklog,
} from './support/log';

/** The last event, without what changes from run to run. */
function lastEvent(project) {
  const { ev, ts, ...rest } = eventsIn(project).at(-1);
  assert.match(`${ev} ${ts}`, /^[0-7][0-9A-HJKMNP-TV-Z]{25} \d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/);
  return rest;
}

describe('worklog undo', () => {
  it('gives an item back the ticket that it had, or none, and cancels unplanned work', async () => {
    const project = worklog(create(1, A, 'One'));
    const undo = async ({ undo: [{ verb, input }] }) => project.run(verb, input);
    const link = (key) => project.run('worklog.link', { id: A, system: 'github', key, rev: `r${key}` });
    const ticket = () => ['key', 'rev'].map((name) => itemOf(project, A).external[name]);
    const first = await link('1');
    await undo(await link('2'));
    await undo(await project.run('worklog.unlink', { id: A }));
    assert.deepEqual(ticket(), ['1', 'r1']);
    await undo(first);
    assert.deepEqual(itemOf(project, A).external, {});
    const unplanned = await project.run('worklog.addUnplanned', { id: A, title: 'Two' });
    assert.equal((await undo(unplanned)).status, 'cancelled');
  });
});

describe('worklog writes', () => {
  it('creates the layout beside what a project has, and lints clean', async () => {
    const project = new Project({ '.gitignore': 'dist', '.gitattributes': '*.png binary\r\n' }).commit();
    project.ok('init', 'worklog');
    assert.deepEqual(project.list('.work'), ['config.yml', 'done.jsonl', 'schema', 'todo.jsonl']);
    assert.equal(
      project.read('.gitignore'),
      'dist\n.work/sync-state.json\n.work/changeset.json\n.work/results/\n',
    );
    assert.equal(
      project.read('.gitattributes'),
      '*.png binary\r\n.work/todo.jsonl merge=union\r\n.work/done.jsonl merge=union\r\n',
    );
    assert.deepEqual(JSON.parse(project.read('.work/schema/event.schema.json')).required, [
      'ev',
      'ts',
      'actor',
      'op',
    ]);
    await project.run('add', { title: 'One' });
    assert.deepEqual(project.ok('lint').findings, []);
    project.refused(4, 'init', 'worklog');
  });

  it('writes sorted, ASCII lines that both generations read', async () => {
    const project = await initialised();
    const { id } = await project.run('add', {
      title: 'Café "$&" 🚀',
      labels: ['api'],
      fields: { kind: 'bug' },
    });
    const [{ ev, ts }] = eventsIn(project);
    assert.equal(
      project.read(TODO),
      `{"actor":"tester","ev":"${ev}","item":"${id}","op":"create","set":{"kind":"bug","labels":["api"],"level":"task","priority":"P2","status":"todo","title":"Caf\\u00e9 \\"$&\\" \\ud83d\\ude80","type":"bug"},"ts":"${ts}"}\n`,
    );
    await project.run('set', { id, fields: { type: 'story', labels: 'db, ui' } });
    assert.deepEqual(lastEvent(project), {
      actor: 'tester',
      item: id,
      op: 'update',
      set: { kind: 'feature', level: 'story' },
      add: { labels: ['db', 'ui'] },
      del: { labels: ['api'] },
    });
    assert.equal((await project.run('add', { title: 'Big', fields: { level: 'epic' } })).kind, 'feature');
  });

  it('only ever appends, ends in a newline, and heals a missing one (invariants 1 and 2)', async () => {
    for (const eol of ['\n', '\r\n']) {
      const project = new Project({
        [TODO]: [create(1, A, 'One'), create(2, B, 'Two')].map((line) => JSON.stringify(line)).join(eol),
      });
      const steps = [
        ['set', { id: A, fields: { title: 'Uno' } }],
        ['claim', { id: A }],
        ['renew', { id: A }],
        ['release', { id: A }],
        ['dependencies', { id: A, add: [B] }],
        ['note', { id: A, text: 'Two\nlines' }],
        ['remove', { id: B }],
        ['status', { id: B, status: 'blocked' }],
      ];
      for (const [verb, input] of steps) {
        const before = project.read(TODO);
        await project.run(verb, input);
        const after = project.read(TODO);
        assert.ok(after.startsWith(before) && after.length > before.length && after.endsWith(eol), verb);
      }
      assert.equal(project.read(TODO).split(eol).length, eventsIn(project).length + 1);
      assert.deepEqual(project.list('.work'), ['todo.jsonl']);
    }
  });

  it('closes, reopens and cancels with the operations of the format', async () => {
    const project = worklog(create(1, A, 'One'));
    await project.run('status', { id: A, status: 'done', evidence: 'Tests pass' });
    assert.deepEqual(lastEvent(project).set, { resolution: 'Tests pass', status: 'done' });
    await project.run('remove', { id: A });
    const waiting = await project.run('status', { id: A, status: 'blocked', reason: 'No keys yet' });
    assert.deepEqual(
      [waiting.state, waiting.waiting_on, waiting.resolution],
      ['waiting', 'No keys yet', undefined],
    );
    assert.equal((await project.run('remove', { id: A })).state, 'dropped');
    assert.deepEqual(
      eventsIn(project).map(({ op }) => op),
      ['create', 'close', 'reopen', 'update', 'close'],
    );
  });

  it('wins over an event dated ahead (upstream fault 15)', async () => {
    const ahead = ulidOf(Date.now() + 3_600_000, 'f'.repeat(20));
    const project = worklog(create(1, A, 'One'), update(2, A, { priority: 'P3' }, { ev: ahead }));
    assert.equal((await project.run('set', { id: A, fields: { priority: 'P0' } })).priority, 'P0');
    await project.run('worklog.compact');
    assert.equal((await project.run('set', { id: A, fields: { priority: 'P1' } })).priority, 'P1');
  });

  it('refuses what the log must not hold, and writes nothing (upstream fault 18)', async () => {
    const project = worklog(create(1, A, 'One'), create(2, B, 'Two', { parent: A, depends_on: [A] }));
    const before = project.snapshot();
    const refusals = [
      ['add', { title: 'x', body: 'é'.repeat(2048) }, /2048 bytes/],
      ['add', { title: 'x', body: 'é'.repeat(1000) }, /allows 4096/],
      ['note', { id: A, text: 'x'.repeat(4096) }, /allows 4096/],
      ['add', { title: 'x'.repeat(121) }, /120 characters/],
      ['add', { title: 'a\nb' }, /one line/],
      ['add', { title: 'x', id: A }, /already exists/],
      ['add', { title: 'x', phase: 'build' }, /no settable field "phase"/],
      ['add', { title: 'x', fields: { unplanned: 'true' } }, /discovered_during/],
      ['add', { title: 'x', fields: { level: 'epic', kind: 'bug' } }, /epic's kind/],
      ['set', { id: A, fields: { severity: 'sev1' } }, /is off/],
      ['set', { id: A, fields: { priority: '' } }, /not a valid priority/],
      ['set', { id: A, fields: { parent: B } }, /cycle of parents/],
      ['dependencies', { id: A, add: [B] }, /cycle/],
      ['claim', { id: B }, /blocked by/],
      ['claim', { id: A, lease: '5m' }, /no leases/],
    ];
    for (const [verb, input, message] of refusals) await assert.rejects(project.run(verb, input), message);
    assert.deepEqual(project.snapshot(), before);
  });

  it('reads a newer version, and refuses to write it', async () => {
    const project = worklog(create(1, A, 'One')).write({ '.work/config.yml': 'version: 2\n' });
    assert.deepEqual(ids(await project.run('list')), [A]);
    await assert.rejects(project.run('add', { title: 'Two' }), /version 2/);
  });

  it('offers work by priority and then epic order, and takes a cancelled dependency as closed', async () => {
    const project = worklog(
      create(1, A, 'Alone', { depends_on: [D] }),
      create(2, B, 'Epic', { level: 'epic', priority: 'P0' }),
      create(3, C, 'Within', { parent: B }),
      create(4, D, 'Dropped'),
      close(5, D, 'cancelled'),
    );
    assert.deepEqual(ids(await project.run('next')), [C, A, B]);
    const { tasks } = await project.run('worklog.planNext');
    assert.deepEqual(
      tasks.map(({ reasons }) => reasons),
      [
        ['priority P2', 'part of "Epic" (P0)', 'nothing blocks it'],
        ['priority P2', 'everything that it depends on is closed'],
      ],
    );
  });

  it('lets one of several processes win a claim, and keeps all their adds', async () => {
    const project = worklog(create(1, A, 'One'));
    const names = ['ana', 'bo', 'cy', 'di', 'ed', 'flo'];
    const [claims, adds] = await Promise.all([
      Promise.all(names.map((name) => project.start('--json', 'claim', A, '--as', name))),
      Promise.all(names.map((name) => project.start('add', name))),
    ]);
    const winner = names[claims.findIndex(({ code }) => code === 0)];
    assert.deepEqual(
      claims.filter(({ code }) => code !== 0).map(({ error }) => error.details.claimed_by),
      Array(5).fill(winner),
    );
    assert.deepEqual([itemOf(project, A).assignee, itemOf(project, A).status], [winner, 'in_progress']);
    assert.deepEqual([adds.map(({ code }) => code), eventsIn(project).length], [Array(6).fill(0), 8]);
  });

  it("writes only its own worktree, and skips a sibling's claim", async () => {
    const project = (await initialised(create(1, A, 'One'), create(2, B, 'Two'))).commit();
    const sibling = project.worktree('side');
    assert.equal((await sibling.run('claim')).id, A);
    assert.equal(project.git('status', '--porcelain'), '');
    assert.equal((await project.run('claim')).id, B);
  });
});

describe('worklog tracker events', () => {
  const revision = { system: 'jira', key: 'PAY-7', rev: '2026-03-02T09:05:00Z' };

  it('matches the reference vectors', function () {
    const project = referenceProject(this, 'worklog').write({ [TODO]: '' });
    const { hash, ingest_ev, ingest_line } = JSON.parse(project.read('vectors.json'));
    const { host } = project.session();
    for (const { name, item, current, spec_1_6 } of hash)
      assert.deepEqual(
        [syncHash(host, item), syncHash(host, item, HASHED_FIELDS_1_6)],
        [current.hash, spec_1_6.hash],
        name,
      );
    for (const { rev_ms, ev, ts, ...ticket } of ingest_ev) {
      assert.equal(ingestId(host, { ...ticket, revMs: rev_ms }), ev);
      project.ok(
        'worklog',
        'ingest',
        A,
        ...Object.entries(ticket).flatMap(([flag, value]) => [`--${flag}`, value]),
        '--set',
        'title=T',
      );
      assert.deepEqual([eventsIn(project).at(-1).ev, eventsIn(project).at(-1).ts], [ev, ts]);
    }
    project.write({ [TODO]: '' }).ok('worklog', ...ingest_line.args);
    assert.equal(project.read(TODO), `${ingest_line.line}\n`);
  });

  it('hashes the synced fields only, whatever the order of labels', () => {
    const { host } = worklog().session();
    const canonical =
      '{"assignee":null,"body":null,"kind":null,"labels":["\\uff21","\\ud83d\\ude80"],"level":null,"milestone":null,"parent":null,"priority":null,"status":null,"title":"T"}';
    assert.equal(
      syncHash(host, { title: 'T', labels: ['🚀', 'Ａ'], estimate: 'M' }),
      host.sha256(canonical).slice(0, 16),
    );
  });

  it('ingests one remote change as one event, in two clones and after compaction (invariant 11)', async () => {
    const [one, two] = [0, 1].map(() => worklog(create(1, A, 'One')));
    const input = { id: A, ...revision, fields: { priority: 'P0', milestone: '' } };
    await one.run('worklog.ingest', input);
    await two.run('worklog.ingest', input, { as: 'bo' });
    assert.equal(one.read(TODO), two.read(TODO));
    await one.run('set', { id: A, fields: { priority: 'P3' } });
    await one.run('worklog.compact');
    assert.match((await one.run('worklog.ingest', input)).message, /already/);
    one.write({ [TODO]: one.read(TODO) + two.read(TODO) });
    assert.deepEqual([itemOf(one, A).priority, itemOf(one, A).milestone], ['P3', null]);
  });

  it('links a ticket to one item only, and unlinks it', async () => {
    const project = worklog(create(1, A, 'One'), create(2, B, 'Two'));
    const { external } = await project.run('worklog.link', { id: A, ...revision });
    assert.deepEqual(Object.keys(external), ['key', 'rev', 'synced_at', 'system']);
    await assert.rejects(project.run('worklog.link', { id: B, ...revision }), /already belongs to/);
    await project.run('worklog.link', { id: B, ...revision, force: true });
    assert.deepEqual(
      (await project.run('lint')).findings.map(({ kind }) => kind),
      ['shared-ticket'],
    );
    await project.run('worklog.unlink', { id: A });
    assert.deepEqual(lastEvent(project), { actor: 'tester', item: A, op: 'link', set: { external: {} } });
  });

  it('resolves a conflict either way, whatever the field holds', async () => {
    const cases = [
      ['priority', 'P2', 'P0', 'local', 'P2'],
      ['priority', 'P2', 'P0', 'remote', 'P0'],
      ['labels', 'api', 'db, ui', 'local', ['api']],
      ['labels', 'api', 'db, ui', 'remote', ['db', 'ui']],
      ['assignee', 'None', 'bo', 'local', null],
      ['milestone', 'v1', '', 'remote', null],
    ];
    for (const [field, local, remote, take, expected] of cases) {
      const project = worklog(create(1, A, 'One', { labels: ['api'], milestone: 'v1' }));
      const [before] = fold(project);
      await project.run('worklog.conflict', { id: A, field, local, remote, remote_rev: 'r1' });
      assert.deepEqual(fold(project), [
        { ...before, _conflicts: [{ field, local, remote, remote_rev: 'r1' }] },
      ]);
      await project.run('worklog.resolve', { id: A, field, take });
      assert.deepEqual(fold(project), [{ ...before, [field]: expected }]);
      await assert.rejects(project.run('worklog.resolve', { id: A, field, take }), /no open conflict/);
    }
  });

  it('lists conflicts and unplanned work for the tree, with offers that resolve', async () => {
    const project = new Project({
      [TODO]: lines(
        create(1, A, 'One'),
        dispute(2, A, 'title', 'One', 'Uno'),
        create(3, B, 'Leak', { unplanned: true, discovered_during: A }),
      ),
    });
    const [conflicts, unplanned] = boardOf(project).sections();
    assert.deepEqual(unplanned, {
      title: 'Unplanned work',
      items: [{ label: 'Leak', detail: 'during One', task: B }],
    });
    const { verb, input } = conflicts.items[0].offers[1];
    assert.equal((await project.run(verb, input)).title, 'Uno');
    assert.deepEqual(
      boardOf(project)
        .sections()
        .map(({ title }) => title),
      ['Unplanned work'],
    );
  });
});

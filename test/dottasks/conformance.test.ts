import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { STAMP, taskFile, tree } from '../support/dottasks';
import { ids, Project } from '../support/project';

const CUSTOM =
  'statuses: [Idea, Open, Busy, Review, Shipped, Gone]\nroles: {ready: Open, claimed: Busy, done: Shipped}\n';
const kinds = async (project) =>
  (await project.run('lint')).findings.map(({ severity, kind }) => `${severity} ${kind}`);
const reasons = (project, id) => project.ok('show', id).dependencies.map(({ reason }) => reason);

describe('.tasks conformance: a Reader', () => {
  it('MUST discover the project by walking upward, nearest first, without merging', () => {
    const project = new Project({
      ...tree({ outer: {} }),
      'app/.tasks/build/inner.md': taskFile('inner'),
      'app/src/': '',
      'docs/': '',
    });
    assert.deepEqual(ids(project.ok('-C', 'app/src', 'list')), ['inner']);
    assert.deepEqual(ids(project.ok('-C', 'docs', 'list')), ['outer']);
  });

  it('MUST enumerate <phase>/<id>.md one folder deep, and nothing else', () => {
    const others = [
      '.tasks/root.md',
      '.tasks/build/deep/nested.md',
      '.tasks/build/text.txt',
      '.tasks/.locks/lock.md',
      '.tasks/.archive/old.md',
    ];
    const project = new Project({
      ...tree({ one: {} }),
      ...Object.fromEntries(others.map((name, n) => [name, taskFile(`other-${n}`)])),
    });
    assert.deepEqual(ids(project.ok('list', '--all')), ['one']);
  });

  it('MUST NOT coerce timestamps, and MUST default the optional fields', () => {
    const text = `---\nid: one\nphase: build\nstatus: PENDING\ncreated: ${STAMP}\nupdated: !!timestamp ${STAMP}\n---\n`;
    const { created, updated, depends_on, claimed_by, claimed_at, title } = new Project({
      '.tasks/build/one.md': text,
    }).ok('show', 'one');
    assert.deepEqual(
      [created, updated, depends_on, claimed_by, claimed_at, title],
      [STAMP, STAMP, [], null, null, 'one'],
    );
  });

  it('MUST tolerate unknown keys', () => {
    assert.deepEqual(ids(new Project(tree({ one: { extra: 'owner:\n  team: red\n' } })).ok('next')), ['one']);
  });

  it("MUST take a live task's phase from its folder, and an archived one's from its frontmatter", () => {
    const project = new Project({
      '.tasks/build/one.md': taskFile('one', { phase: 'plan' }),
      ...tree({ old: { phase: 'plan', archived: true } }),
    });
    assert.deepEqual(
      [project.ok('show', 'one').phase, project.ok('show', 'old', '--archived').phase],
      ['build', 'plan'],
    );
    project.refused(3, 'show', 'old');
  });

  it('MUST load config.yml, apply its defaults, and reject what it does not allow', () => {
    for (const config of ['', '# nothing\n', 'version: 1\nactive_phase:\n']) {
      assert.deepEqual(new Project({ '.tasks/config.yml': config }).ok('dottasks', 'config').roles, {
        ready: 'PENDING',
        claimed: 'IN_PROGRESS',
        done: 'DONE',
      });
    }
    const bad = [
      'colour: red',
      'statuses: [A',
      '- a list',
      'statuses: [A]',
      'statuses: [A, A]',
      'roles: {done: NOPE}',
      'roles: {boss: DONE}',
      'transitions: [[PENDING]]',
      'transitions: [[PENDING, NOPE]]',
      'transitions: [[IN_PROGRESS, DONE]]',
      'roles: {claimed: DONE}',
    ];
    for (const config of bad) {
      const project = new Project({ ...tree({ one: {} }), '.tasks/config.yml': `${config}\n` });
      assert.match(project.refused(2, 'list').message, /config\.yml/, config);
    }
    assert.equal(new Project({ ...tree({ one: {} }), '.tasks/config.yml': bad[0] }).cli('lint').code, 4);
  });

  it('MUST resolve roles through the configuration', () => {
    const project = new Project({
      '.tasks/config.yml': CUSTOM,
      ...tree({ a: { status: 'Shipped' }, b: { status: 'Open', deps: ['a'] }, c: { status: 'Idea' } }),
    });
    assert.deepEqual(
      project.ok('list', '--all').tasks.map(({ state }) => state),
      ['done', 'ready', null],
    );
    assert.equal(project.ok('claim').status, 'Busy');
    assert.equal(project.ok('add', 'New').status, 'Open');
  });

  it("MUST judge an external reference by that project's done role, and MUST NOT write there", () => {
    const project = new Project({
      'api/.tasks/config.yml': CUSTOM,
      'api/.tasks/build/login.md': taskFile('login', { status: 'Shipped' }),
      'api/.tasks/build/logout.md': taskFile('logout', { status: 'Gone' }),
      'web/.tasks/build/page.md': taskFile('page', {
        deps: ['"../api:login"', '"../api/src:logout"', '"../api:none"'],
      }),
      'web/src/': '',
    });
    const [web, api] = [new Project({}, project.path('web/src')), new Project({}, project.path('api'))];
    const before = api.snapshot();
    web.ok('dep', 'add', 'page', '../later:thing');
    assert.deepEqual(reasons(web, 'page'), [null, 'not-done', 'missing', 'unresolved-project']);
    assert.deepEqual(api.snapshot(), before);
    for (const ref of ['/abs:thing', ':thing', 'C:\\x:thing', '../api:Bad'])
      web.refused(2, 'dep', 'add', 'page', ref);
  });

  it('MUST treat every unsatisfied state as blocking, and MUST NOT count an archived task', () => {
    const project = new Project(
      tree({
        old: { status: 'DONE', archived: true },
        a: { deps: ['old'] },
        b: { deps: ['gone'] },
        c: { deps: ['"Not An Id"'] },
      }),
    );
    assert.deepEqual(project.ok('next').tasks, []);
    assert.deepEqual(
      ['a', 'b', 'c'].flatMap((id) => reasons(project, id)),
      ['archived', 'missing', 'missing'],
    );
  });

  it('MUST compute readiness from current state, and MUST NOT answer from _index.md', () => {
    const project = new Project(tree({ a: {}, b: { deps: ['a'], extra: 'ready: true\n' } }));
    project.ok('dottasks', 'reindex');
    assert.deepEqual(ids(project.ok('next')), ['a']);
    assert.deepEqual(ids(project.write(tree({ a: { status: 'DONE' } })).ok('next')), ['b']);
  });

  it('MUST report a malformed file, and never writes over it', () => {
    const broken = taskFile('hang-door').replace('depends_on: []', 'depends_on: [oil-hinge');
    const project = new Project({
      ...tree({ 'oil-hinge': {}, 'sand-door': {} }),
      '.tasks/build/hang-door.md': broken,
    });
    const { count, problems } = project.ok('list');
    assert.deepEqual(
      [count, problems.map(({ kind, file, line }) => [kind, file, line])],
      [2, [['malformed', project.path('.tasks/build/hang-door.md'), 5]]],
    );
    assert.match(project.cli('list').stderr, /hang-door\.md:5/);
    project.refused(4, 'add', 'Hang door', '--id', 'hang-door', '--phase', 'other');
    assert.equal(project.ok('add', 'Hang door').id, 'hang-door-2');
    assert.equal(project.read('.tasks/build/hang-door.md'), broken);
  });

  it('MUST refuse a version that it does not support', () => {
    const project = new Project({
      '.tasks/config.yml': 'scope: all\nversion: 2\n',
      '.tasks/a/task.md': '# A\n',
    });
    for (const args of [['list'], ['add', 'New']])
      assert.match(project.refused(2, ...args).message, /Version 2 .* not supported/);
  });

  it("leaves another tool's .tasks folder alone", () => {
    const project = new Project({
      '.tasks/config.yml': 'theme: dark\n',
      '.tasks/todo/one.md': '---\ntitle: One\n---\n',
    });
    assert.deepEqual(project.ok('boards').boards, []);
    project.refused(3, 'add', 'New');
    project.refused(4, 'init', 'dottasks');
  });

  it('knows an empty tree while another writer is half way through its first task', () => {
    assert.equal(
      new Project({ '.tasks/inbox/.tmp.one.md.0123456789ab.tmp': '---' }).ok('add', 'Two').phase,
      'inbox',
    );
  });

  it('takes the title from the first level-one heading outside a fence', () => {
    const body = 'Intro\n\n```sh\n# a comment\n```\n\n## Second level\n\n#\u00a0The title ##\n';
    assert.equal(new Project(tree({ one: { body } })).ok('show', 'one').title, 'The title');
  });
});

describe('.tasks conformance: a Writer', () => {
  it('MUST write through a temporary file and a rename', () => {
    const project = new Project(tree({ one: {} }));
    const inode = () => statSync(project.path('.tasks/build/one.md')).ino;
    const before = inode();
    project.ok('claim');
    assert.notEqual(inode(), before);
    assert.deepEqual(Object.keys(project.snapshot()).sort(), [
      '.tasks',
      '.tasks/build',
      '.tasks/build/one.md',
    ]);
  });

  it('MUST emit canonical frontmatter, MUST NOT store derived state, and sets aside what that drops', () => {
    const project = new Project({
      '.tasks/build/2048.md': `---\n# ask first\nstatus: 'PENDING' # for now\nowner:\n  team: red\nid: "2048"\nphase: build\ndepends_on:\n  - ../api:login\nupdated: ${STAMP}\ncreated: ${STAMP}\n---\n# Title\n`,
    });
    const { updated, notes } = project.ok('claim', '2048', '--force', '--as', 'a@b.c');
    assert.equal(
      project.read('.tasks/build/2048.md'),
      `---\nid: "2048"\nphase: build\nstatus: IN_PROGRESS\ndepends_on: ["../api:login"]\ncreated: "${STAMP}"\nupdated: "${updated}"\nclaimed_by: "a@b.c"\nclaimed_at: "${updated}"\n---\n\n# Title\n`,
    );
    assert.equal(
      project.read('.tasks/.set-aside/2048.yml'),
      `--- # set aside ${updated}\n# ask first\nstatus: 'PENDING' # for now\nowner:\n  team: red\n`,
    );
    assert.match(notes[0], /Set aside 4 frontmatter lines/);
  });

  it('MUST set created once, and updated on every mutation', async () => {
    for (const [verb, input] of [
      ['claim', {}],
      ['set', { fields: { title: 'New' } }],
      ['dependencies', { add: ['two'] }],
      ['note', { text: 'Hello' }],
    ]) {
      const { created, updated } = await new Project(tree({ one: {}, two: {} })).run(verb, {
        id: 'one',
        ...input,
      });
      assert.equal(created, STAMP);
      assert.ok(/^[\d-]{10}T[\d:]{8}Z$/.test(updated) && updated > STAMP);
    }
  });

  it('MUST keep ids unique across live and archived tasks', () => {
    const project = new Project(tree({ 'oil-hinge': { archived: true }, live: {} }));
    const archived = project.read('.tasks/.archive/oil-hinge.md');
    for (const id of ['oil-hinge', 'live']) project.refused(4, 'add', 'New', '--id', id, '--phase', 'other');
    project.refused(4, 'rename', 'live', 'oil-hinge');
    assert.equal(project.ok('add', 'Oil hinge').id, 'oil-hinge-2');
    assert.equal(project.read('.tasks/.archive/oil-hinge.md'), archived);
  });

  it('MUST fail rather than invent an id', () => {
    const project = new Project({ '.tasks/': '' });
    assert.equal(project.ok('add', ' Crème brûlée: ﬁnal!').id, 'creme-brulee-final');
    project.refused(2, 'add', '日本語');
  });

  it('MUST keep the file name in step with the id, and strands no reference', () => {
    const project = new Project(
      tree({
        'sand-door': {},
        'sand-door-frame': {},
        'hang-door': { deps: ['sand-door', 'sand-door-frame'] },
        old: { archived: true, deps: ['sand-door'] },
      }),
    );
    project.ok('dottasks', 'move', 'sand-door', 'prepare');
    const { path, notes } = project.ok('rename', 'sand-door', 'plane-door');
    assert.deepEqual(
      [path, project.list('.tasks/prepare')],
      [project.path('.tasks/prepare/plane-door.md'), ['plane-door.md']],
    );
    assert.match(notes[0], /reference to sand-door in .*old\.md/);
    assert.deepEqual(project.ok('show', 'hang-door').depends_on, ['plane-door', 'sand-door-frame']);
    assert.equal(project.read('.tasks/build/sand-door-frame.md'), taskFile('sand-door-frame'));
    assert.deepEqual(project.ok('lint').findings, []);
  });

  it('MUST create a phase folder on demand', () => {
    const project = new Project(tree({ one: {} }));
    assert.deepEqual(
      [
        project.ok('add', 'Two').phase,
        project.ok('add', 'Three', '--phase', 'v1.2').phase,
        project.ok('add', 'Four').phase,
      ],
      ['build', 'v1.2', 'inbox'],
    );
    assert.deepEqual(project.list('.tasks'), ['build', 'inbox', 'v1.2']);
  });

  it('MUST validate a transition before applying it', () => {
    const project = new Project(tree({ one: {} }));
    assert.deepEqual(project.refused(4, 'status', 'one', 'DONE').details, {
      from: 'PENDING',
      to: 'DONE',
      allowed: ['IN_PROGRESS'],
    });
    project.refused(4, 'status', 'one', 'PENDING');
    project.refused(2, 'status', 'one', 'IN_PROGRESS');
    assert.deepEqual(project.refused(2, 'status', 'one', 'done').details.statuses, [
      'PENDING',
      'IN_PROGRESS',
      'DONE',
    ]);
    project
      .write({ '.tasks/config.yml': 'transitions:\n  - [PENDING, IN_PROGRESS]\n  - [PENDING, DONE]\n' })
      .ok('status', 'one', 'DONE');
    project.refused(4, 'claim', 'one');
  });

  it('MUST set and clear claimed_by and claimed_at together, by every route', async () => {
    for (const [verb, input] of [
      ['release', {}],
      ['status', { status: 'PENDING' }],
      ['status', { status: 'DONE' }],
    ]) {
      const project = new Project(tree({ one: { status: 'IN_PROGRESS', by: 'tester' } }));
      await project.run(verb, { id: 'one', ...input });
      assert.match(project.read('.tasks/build/one.md'), /claimed_by: null\nclaimed_at: null/);
    }
  });

  it('MUST change phase by writing the destination and then removing the source', () => {
    const project = new Project(tree({ one: {} }));
    project.refused(4, 'set', 'one', 'phase=build');
    const { changes } = project.ok('set', 'one', 'phase=ship', '--dry-run');
    assert.deepEqual(
      changes.filter((change) => !JSON.stringify(change).includes('.locks')).map(({ kind }) => kind),
      ['create', 'delete', 'prune'],
    );
    project.ok('set', 'one', 'phase=ship');
    assert.deepEqual(project.list('.tasks'), ['ship']);
  });

  it('finishes a move or a rename that was interrupted', () => {
    const moved = new Project({
      ...tree({ one: {} }),
      '.tasks/ship/one.md': taskFile('one', { phase: 'ship' }),
    });
    moved.refused(4, 'claim', 'one');
    moved.ok('set', 'one', 'phase=ship');
    assert.deepEqual(moved.list('.tasks'), ['ship']);
    const renamed = new Project({
      ...tree({ user: { deps: ['old'] }, ahead: { deps: ['new'] } }),
      '.tasks/build/new.md': taskFile('old'),
    });
    renamed.ok('rename', 'old', 'new');
    assert.deepEqual(
      [renamed.list('.tasks/build'), renamed.ok('show', 'user').depends_on],
      [['ahead.md', 'new.md', 'user.md'], ['new']],
    );
    assert.deepEqual(renamed.ok('lint').findings, []);
  });

  it('MUST refuse a dependency on itself, on nothing, or that closes a cycle', () => {
    const project = new Project(tree({ a: {}, b: { deps: ['a'] }, old: { archived: true } }));
    for (const [code, other] of [
      [2, 'a'],
      [3, 'gone'],
      [3, 'old'],
      [4, 'b'],
    ])
      project.refused(code, 'dep', 'add', 'a', other);
  });

  it('MUST leave the body untouched apart from the white space around it', () => {
    const body = '    indented first\n# Title  \n\n\n*  odd   spacing\t\n---\n```\n$& \r\n```';
    const project = new Project(tree({ one: { body: `\n\n${body}\n\n  \n` } }));
    project.ok('claim');
    assert.ok(project.read('.tasks/build/one.md').endsWith(`"\n---\n\n${body}\n`));
  });

  it('MUST NOT repair drift as a side effect', async () => {
    const project = new Project({ '.tasks/build/wrong.md': taskFile('one', { phase: 'plan' }) });
    project.ok('claim');
    assert.deepEqual(await kinds(project), ['error filename-mismatch', 'error phase-drift']);
  });

  it('adds a dated note under Notes, and nothing else', async () => {
    const project = new Project(
      tree({ one: { body: '# One\n\n## Notes\n\n## Later\ntext\n' }, two: { body: '# Two\n```\nopen' } }),
    );
    for (const [id, text] of [
      ['one', 'first'],
      ['one', 'second\n# no title'],
      ['two', 'third'],
    ])
      await project.run('note', { id, text });
    const body = (id) => project.ok('show', id).body.replace(/\d{4}-\d\d-\d\d/g, 'DAY');
    assert.equal(body('one'), '## Notes\n\n- DAY: first\n- DAY: second\n    # no title\n\n## Later\ntext');
    assert.equal(body('two'), '```\nopen\n```\n\n## Notes\n\n- DAY: third');
  });
});

describe('.tasks conformance: a Manager', () => {
  it('MUST decide under a per-task lock in .locks/', async () => {
    const project = new Project(tree({ one: {} }));
    const session = project.session();
    let lock;
    await session.write(session.location(), ({ board, planner }) => planner.claim(board.tasks[0], {}), {
      check: () => (lock = JSON.parse(project.read('.tasks/.locks/one.lock'))),
    });
    assert.deepEqual(
      [Object.keys(lock), lock.pid, project.exists('.tasks/.locks')],
      [['pid', 'hostname', 'timestamp', 'tool'], process.pid, false],
    );
  });

  it('MUST claim in one operation that checks the transition and the dependencies', () => {
    const project = new Project({
      '.tasks/config.yml': CUSTOM,
      ...tree({ a: { status: 'Idea', deps: ['b'] }, b: { status: 'Open', deps: ['gone'] } }),
    });
    assert.equal(project.refused(4, 'claim', 'a', '--force').details.from, 'Idea');
    assert.deepEqual(project.refused(4, 'claim', 'b').details.blocked_by, ['gone']);
    project.env = { TASKS_ACTOR: 'agent-7' };
    const { claimed_by, claimed_at, updated } = project.ok('claim', 'b', '--force');
    assert.deepEqual([claimed_by, claimed_at], ['agent-7', updated]);
    project.refused(4, 'claim', 'b', '--force', '--as', 'other');
  });

  it('MUST reopen finished work by a claim', () => {
    assert.equal(new Project(tree({ one: { status: 'DONE' } })).ok('claim', 'one').status, 'IN_PROGRESS');
  });

  const faulty = () =>
    new Project({
      ...tree({
        a: { deps: ['b'] },
        b: { deps: ['a'] },
        c: { status: 'WIP' },
        old: { archived: true },
        d: { deps: ['"/abs:x"', 'gone', 'old', '"../nowhere:x"'] },
        twin: {},
      }),
      '.tasks/_index.md': 'old\n',
      '.tasks/build/e.md': 'no frontmatter\n',
      '.tasks/build/misnamed.md': taskFile('f', { phase: 'plan', extra: '# keep me\n' }),
      '.tasks/ship/twin.md': taskFile('twin', { phase: 'ship' }),
    });
  const NEED_INTENT = [
    'error cycle',
    'error cycle',
    'error unknown-status',
    'error malformed-ref',
    'warning dependency-missing',
    'warning dependency-archived',
    'warning dependency-unresolved-project',
    'error malformed',
    'error duplicate-id',
    'error duplicate-id',
  ];

  it('MUST detect every condition of the validation table, at its severity', async () => {
    const repairable = [
      'warning stale-index',
      'error filename-mismatch',
      'error phase-drift',
      'warning unknown-field',
    ];
    assert.deepEqual((await kinds(faulty())).sort(), [...NEED_INTENT, ...repairable].sort());
    const { code, json, stderr } = faulty().cli('lint', '--json');
    assert.deepEqual([code, json.ok, json.checked, stderr], [4, false, 7, '']);
  });

  it('MUST confine automatic repair to file names, phase drift and _index.md', async () => {
    const project = faulty();
    const before = project.snapshot();
    assert.equal(project.cli('lint', '--fix', '--json').json.fixed, 3);
    assert.deepEqual(await kinds(project), NEED_INTENT);
    const after = project.snapshot();
    const changed = Object.keys({ ...before, ...after }).filter((name) => before[name] !== after[name]);
    assert.deepEqual(
      changed.sort(),
      ['.set-aside', '.set-aside/f.yml', '_index.md', 'build/f.md', 'build/misnamed.md'].map(
        (name) => `.tasks/${name}`,
      ),
    );
  });

  it('MUST archive by default, keep the phase, and refuse while live tasks depend on it', () => {
    const project = new Project({
      ...tree({ base: { phase: 'plan' }, user: { deps: ['base'] } }),
      '.tasks/build/drifted.md': taskFile('drifted', { phase: 'plan' }),
    });
    assert.deepEqual(project.refused(4, 'remove', 'base').details.dependents, ['user']);
    assert.deepEqual(project.ok('remove', 'base', '--force').notes, ['Now blocked: user']);
    assert.deepEqual(
      [project.read('.tasks/.archive/base.md'), project.exists('.tasks/plan')],
      [taskFile('base', { phase: 'plan' }), false],
    );
    assert.equal(project.ok('remove', 'drifted').phase, 'build');
    assert.deepEqual(ids(project.ok('list', '--archived')), ['base', 'drifted']);
    assert.equal(project.ok('restore', 'base').path, project.path('.tasks/plan/base.md'));
    assert.deepEqual(project.ok('lint').findings, []);
  });

  it('refuses to restore a task into a cycle', () => {
    new Project(tree({ old: { archived: true, deps: ['live'] }, live: { deps: ['old'] } })).refused(
      4,
      'restore',
      'old',
    );
  });

  it('MUST narrow only lists by active_phase, and show the scope', () => {
    const project = new Project({
      '.tasks/config.yml': '# mine\nversion: 1',
      ...tree({ a: {}, b: { phase: 'ship' } }),
    });
    project.ok('dottasks', 'active-phase', 'ship');
    assert.equal(project.read('.tasks/config.yml'), '# mine\nversion: 1\nactive_phase: ship\n');
    const scoped = (...args) => [project.ok(...args)].map((result) => [result.phase, ...ids(result)])[0];
    assert.deepEqual(
      [scoped('list'), scoped('next'), scoped('list', '--all'), scoped('list', '--all', '--phase', 'build')],
      [
        ['ship', 'b'],
        ['ship', 'b'],
        [null, 'a', 'b'],
        ['build', 'a'],
      ],
    );
    assert.deepEqual(
      [project.ok('show', 'a').id, project.ok('claim').id, project.ok('add', 'C').phase],
      ['a', 'b', 'ship'],
    );
    project.ok('dottasks', 'active-phase');
    assert.equal(project.read('.tasks/config.yml'), '# mine\nversion: 1\n');
  });

  it('writes _index.md in the upstream layout, on request only', async () => {
    const project = new Project({ '.tasks/': '' });
    const head = '<!-- Generated by `tasks reindex`. Do not edit by hand. -->\n\n# Task index\n\n';
    project.ok('dottasks', 'reindex');
    assert.equal(project.read('.tasks/_index.md'), `${head}_No tasks yet._\n`);
    project.write(tree({ b: { body: '# A | B\n' }, a: { phase: 'ship', deps: ['b'] } }));
    assert.deepEqual(await kinds(project), ['warning stale-index']);
    project.ok('dottasks', 'reindex');
    const columns = '| Task | Status | Title | Depends on |\n| --- | --- | --- | --- |\n';
    const index = `${head}## build\n\n${columns}| [b](build/b.md) | PENDING | A \\| B | — |\n\n## ship\n\n${columns}| [a](ship/a.md) | PENDING | Title of a | b |\n`;
    assert.equal(project.read('.tasks/_index.md'), index);
    assert.deepEqual(await kinds(project.write({ '.tasks/_index.md': index.replaceAll('\n', '\r\n') })), []);
  });

  it('skips a task that a sibling worktree has newly finished, but not one reopened here since', () => {
    const main = new Project(tree({ a: {}, b: { status: 'DONE' } })).commit();
    const side = main.worktree('side');
    side.ok('claim', 'a');
    assert.match(main.refused(4, 'claim', 'a').message, /tester\+side in the worktree .*\(side\)/);
    side.ok('status', 'a', 'DONE');
    main.refused(3, 'claim');
    main.ok('claim', 'b');
    main.ok('release', 'b');
    assert.equal(main.ok('claim').id, 'b');
  });
});

import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { Project } from '../support/project';
import { until } from '../vscode/support/until';
import { ARCHIVE, Board, entry, flips, LOCK, MANIFEST } from './support/board';

const ids = (tasks) => tasks.map(({ id }) => id);
const MIXED = `## T1 [todo] Ready
## T2 [todo] Needs one
deps: T1
## T3 [todo] Needs a key
blocker: no key
waits-on: user
## T4 [todo] Twin
duplicate-of: T1
## T5 [todo] Needs a word
deps: PENDING
## T6 [backlog] Later
## R01 [recurring] Sweep
every: 7d
do: Sweep.
`;

describe('plainboard manifest', () => {
  it('runs a board from its first task to its archive', () => {
    const project = new Project();
    const run = (...args) => project.ok('manifest', ...args);
    project.refused(2, 'manifest', 'status');
    run('init', '--sync');
    assert.equal(project.cli('manifest', 'next').code, 1);
    project.refused(2, 'manifest', 'add', '--title', 'Roof');
    const needed = ['--do', 'Mend it.', '--done-when', 'Dry.', '--effort', 'S'];
    const { id } = run(
      'add',
      '--title',
      'Roof',
      ...needed,
      '--brief',
      'Felt.',
      '--source',
      'peer:ana',
      '--unverified',
    );
    const batch = JSON.stringify({ tasks: [entry('a')] });
    const [{ id: second }] = project.piped(batch, 'manifest', 'save', '--json').json.tasks;
    run('deps', 'set', second, id);
    assert.match(
      project.cli('manifest', 'deps', 'show', second).stdout,
      new RegExp(`^${id}  not-done  Roof`),
    );
    assert.equal(run('set', id, '--model', 'opus', '--why', 'It leaks.').model, 'opus');
    assert.deepEqual(ids(run('--as', 'ana', 'run', '--take', '5').tasks), [id]);
    run('brief', 'note', id, 'Bought', 'felt', '--source', 'user');
    run('status', 'done', '--evidence', 'dry', '--as', 'ana');
    assert.deepEqual(run('end').archived, [id]);
    assert.match(
      project.read(ARCHIVE),
      /source: peer:ana\nverified: no\n.*completed: \S+\nevidence: dry\n\n$/s,
    );
    assert.match(
      project.read(`.claude/tasks/archive/${id}.md`),
      /^Felt\.\n.*Bought felt \(source: user\)\n$/s,
    );
    const corpus = project.cli('manifest', 'corpus').stdout.trim().split('\n');
    assert.deepEqual(
      corpus.map((row) => JSON.parse(row).archived),
      [false, true],
    );
  });

  it("lists by default, counting no duplicate, with the format's own words in its JSON", () => {
    const board = new Board(MIXED);
    assert.match(
      board.exits(0, '--summary').stdout,
      /0 doing, 1 ready, 2 blocked, 1 waiting, 1 backlog.*chores due: 1\n$/,
    );
    const { schema, counts } = board.ok('manifest', 'status');
    assert.deepEqual([schema, counts.todo, counts.waiting, counts.blocked], ['board-status/1', 1, 2, 1]);
    const next = board.ok('manifest', 'next', '--groups');
    assert.deepEqual([next.runnable, next.waiting, next.blocked, next.groups.ownerResource].map(ids), [
      ['T1'],
      ['T2', 'T5'],
      ['T3'],
      ['T3'],
    ]);
    assert.equal(board.exits(0, 'recurring', 'due-count').stdout, '1\n');
    assert.equal(board.ok('manifest', 'suggest').command, 'plainboard manifest run --take 1');
  });

  it('exits 2 on a refusal, and 1 where the format says so', async () => {
    const board = new Board(MIXED, { '.local/tasks/drafts/draft-a.md': '# A\n' });
    const before = board.snapshot();
    const expected = {
      'status done T': 2,
      'status todo T1 --evidence x': 2,
      'status unblock T1': 2,
      'deps set T1 T2': 2,
      autopilot: 2,
      end: 2,
      'status did R07': 1,
      'timeline 2020-01-01': 1,
      unlogged: 1,
    };
    const results = await Promise.all(
      Object.keys(expected).map((typed) => board.start('manifest', ...typed.split(' '))),
    );
    assert.deepEqual(
      results.map(({ code }) => code),
      Object.values(expected),
    );
    assert.deepEqual(board.snapshot(), before);
    assert.match(board.exits(0, 'gather').stdout, /=== draft-a\.md\n\n# A/);
    board.exits(0, 'inbox', 'reject', 'draft-a.md');
    board.exits(1, 'inbox');
  });

  it('exits 1 on a busy lock, but 2 from move and tidy, and still flips', async () => {
    const board = new Board(MIXED, { [`${LOCK}/owner`]: `${process.pid}\t1`, ...flips(['T1', 'backlog']) });
    const typed = ['reconcile', 'move T2 --before T1', 'tidy', 'status doing T6'];
    const results = await Promise.all(typed.map((words) => board.start('manifest', ...words.split(' '))));
    assert.deepEqual(
      results.map(({ code }) => code),
      [1, 2, 2, 0],
    );
  });

  it('refuses every write to a newer format', async () => {
    const board = new Board(`<!-- board-format: 2 -->\n${MIXED}`, flips(['T1', 'done']));
    const inputs = {
      ...{
        reconcile: {},
        archive: {},
        tidy: {},
        run: {},
        migrate: {},
        hygiene: { apply: true },
        did: { chore: 'R01' },
      },
      ...{
        draft: { title: 'x' },
        journal: { title: 'x' },
        log: { title: 'x' },
        relocate: { to: 'local' },
        drop: { id: 'T6' },
      },
    };
    for (const [verb, input] of Object.entries(inputs))
      await board.refuses(/Update Plainboard/, `manifest.${verb}`, input);
  });

  it("writes nothing to, or over, another tool's TASKS.md", async () => {
    const foreign = new Board('# Tasks\n\n- [ ] Paint\n- [done] T9 — Sweep\n');
    await foreign.refuses(/no board/, 'add', { title: 'Roof' });
    await foreign.refuses(/another tool/, 'init', { format: 'manifest' });
  });

  it('has a doctor that fails for ghosts, legacy tasks and a second manifest, with the findings of lint', async () => {
    const legacy = '- [todo] T1 — a\n- [wip] T2 — b\n- [done] T3 — c\n';
    const boards = [
      new Board(`${MIXED}## k1l0o [todo] x\n`),
      new Board(legacy),
      new Board(MIXED, { '.codex/TASKS.md': MIXED }),
    ];
    for (const board of boards) assert.equal((await board.do('doctor')).ok, false);
    boards[0].exits(1, 'doctor');
    const well = new Board(MIXED, { [ARCHIVE]: '## k1l0o [done] x\n' });
    assert.deepEqual(well.ok('manifest', 'doctor').findings, well.ok('lint').findings);

    assert.deepEqual(boards[1].ok('manifest', 'migrate', '--dry').converted, ['T1', 'T2', 'T3']);
    assert.equal(boards[1].text, legacy);
    const { backup } = await boards[1].do('migrate');
    assert.equal(boards[1].read(backup.slice(boards[1].root.length)), legacy);
    assert.equal((await boards[1].do('doctor')).ok, true);
  });

  it('finds and fixes stale headers, cut-off ids and exact duplicates, and exits 1 if a fix is refused', async () => {
    const twins = '## k7m2q [todo] a\ndo: it\n## T2 [todo] a\ndo: it\n';
    const board = new Board(`${twins}## T3 [todo] c\ndeps: k7m, T99\n`, flips(['T3', 'backlog']));
    const found = await board.do('hygiene');
    assert.deepEqual(
      [found.stale_headers.length, found.dead_deps.length, found.duplicates.length, found.fixed],
      [1, 2, 1, 0],
    );
    assert.equal((await board.do('hygiene', { apply: true })).fixed, 3);
    assert.match(board.text, /T2 \[todo\] a\nduplicate-of: k7m2q\n.*T3 \[backlog\] c\ndeps: T99, k7m2q\n/s);
    new Board(`${twins.replace('T2 [todo]', 'T2 [doing]')}lease: ben@far 99999999999999\n`).exits(
      1,
      'hygiene',
      '--apply',
    );
  });

  it('merges every duplicate in one write, but for those that would together close a cycle', async () => {
    const task = (id, title, deps = '-') => `## ${id} [todo] ${title}\ndeps: ${deps}\ndo: x\n`;
    const board = new Board(
      [task('T1', 'a', 'T4'), task('T2', 'b', 'T3'), task('T3', 'a'), task('T4', 'b'), task('T5', 'a')].join(
        '',
      ),
    );
    const { fixed, refused } = await board.do('hygiene', { apply: true });
    assert.deepEqual([fixed, refused], [2, ['That would close a cycle: T4 → T2 → T3 → T1 → T4']]);
    assert.deepEqual(board.text.match(/T\d(?=.*\nduplicate-of: T1)/g), ['T3', 'T5']);
    assert.equal(board.read('.claude/TASKS_DEDUPE_LEDGER.jsonl').match(/merged/g).length, 2);
  });

  it("relocates a board and its side files both ways, but not with flips pending, and leaves others' files", async () => {
    const sideFiles = {
      [ARCHIVE]: '## T9 [done] z\n',
      '.claude/tasks/archive/T9.md': 'z',
      '.claude/tasks/plan.md': 'Not a brief',
    };
    const board = new Board(MIXED, { ...sideFiles, ...flips(['T1', 'done']) });
    board.refused(2, 'manifest', 'relocate', '--to', 'local');
    await board.do('reconcile');
    const shared = board.list('.claude');
    await board.do('relocate', { to: 'local' });
    assert.deepEqual([board.list('.claude'), board.list('.claude/tasks')], [['tasks'], ['plan.md']]);
    assert.equal(
      (await board.run('show', { id: 'T9', archived: true })).brief,
      board.path('.local/tasks/tasks/archive/T9.md'),
    );
    await board.do('relocate', { to: 'sync' });
    assert.deepEqual(
      [board.list('.claude'), board.read('.gitattributes')],
      [shared, '.claude/journal/*.jsonl merge=union\n'],
    );
  });

  it('keeps to a submodule unless told otherwise, and infers and stamps paths', async () => {
    const board = new Board('## T1 [done] a\narea: web\n## T2 [done] b\narea: web api\n## T3 [todo] c\n', {
      '.gitmodules': '[submodule "web"]\npath = apps/web\n[submodule "api"]\npath = api\n',
      'apps/web/src/': '',
    }).commit();
    assert.deepEqual((await board.do('backfillPath')).ambiguous, ['T2']);
    assert.doesNotMatch(board.text, /path:/);
    await board.do('backfillPath', { apply: true });
    const inside = (...args) => board.ok('-C', 'apps/web/src', 'manifest', ...args);
    inside('status', 'doing', 'T3', '--path');
    const { scope, hidden, tasks } = inside('status');
    assert.deepEqual(
      [scope, hidden, tasks.map(({ path }) => path)],
      ['apps/web', 1, ['apps/web', 'apps/web/src']],
    );
    assert.deepEqual(
      [inside('archive').archived, inside('archive', '--board-wide').archived],
      [['T1'], ['T2']],
    );
  });

  it('groups a chain in order, and tasks of one area together', () => {
    const board =
      new Board(`## T1 [todo] Hang door\ndeps: T2\nreasoning: max\n## T2 [todo] Plane it\nreasoning: low
## T3 [todo] Felt\narea: roof\n## T4 [todo] Gutter\narea: roof\npriority: p0\n## T5 [todo] Held\nblocker: x\n## T6 [todo] Behind it\ndeps: T5, T2\n`);
    const { groups } = board.ok('manifest', 'group', '--workers', '2');
    assert.deepEqual(
      groups.map(({ tasks, reasoning }) => [ids(tasks), reasoning]),
      [
        [['T4', 'T3'], undefined],
        [['T2', 'T1'], 'max'],
      ],
    );
  });

  it('lists and drops comments outside blocks only', async () => {
    const board = new Board(
      '<!-- board-format: 1 -->\n## T1 [todo] a\n<!-- mine -->\ndo: it\n\n<!-- after T7 -->\n',
    );
    const { comments } = board.ok('manifest', 'comments');
    assert.deepEqual(
      comments.map(({ line, stale_ids }) => [line, stale_ids]),
      [
        [1, false],
        [6, true],
      ],
    );
    for (const line of [1, 3])
      await board.refuses(new RegExp(`Line ${line}`), 'manifest.dropComments', { lines: [6, line] });
    board.exits(0, 'comments', 'drop', '6');
    assert.doesNotMatch(board.text, /T7/);
  });

  it('lists the commits that name no task', () => {
    const board = new Board(MIXED).commit('Start').commit('Mend it\n\nFor T1.').commit('Fiddle with T77');
    assert.deepEqual(
      board.ok('manifest', 'unlogged', '--since', 'HEAD~2').commits.map(({ subject }) => subject),
      ['Fiddle with T77'],
    );
  });

  it('writes the board as a page with the recent archive, and opens it when asked', async () => {
    const board = new Board(MIXED, {
      [ARCHIVE]: '## T8 [done] Long ago\n## T9 [done] Just now\n',
      '.claude/journal/2020-01-01.jsonl':
        '{"ts":"2020-01-01T09:00:00+00:00","kind":"note","id":"T1","title":"An old note"}\n',
      browser: '#!/bin/sh\necho "$1" > opened.txt\n',
    });
    chmodSync(board.path('browser'), 0o755);
    board.env = { BROWSER: board.path('browser') };
    board.exits(0, 'board', '--archive-recent', '1', '--open');
    const page = board.read('.local/tasks/board.html');
    assert.deepEqual(
      ['Needs a key', 'Just now', 'Long ago', 'An old note'].map((text) => page.includes(text)),
      [true, true, false, false],
    );
    await until(() => assert.equal(board.read('opened.txt'), `${board.path('.local/tasks/board.html')}\n`));
    assert.equal(board.read(MANIFEST), MIXED);
  });
});

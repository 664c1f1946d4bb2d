import assert from 'node:assert/strict';
import MarkdownIt from 'markdown-it';
import { parse } from 'yaml';
import { ulidOf } from '../../src/formats/worklog/log/ulid';
import {
  A,
  append,
  B,
  boardOf,
  C,
  close,
  create,
  D,
  dispute,
  E,
  evAt,
  event,
  eventsIn,
  findingsOf,
  fold,
  initialised,
  snapshot,
  TODO,
  update,
  worklog,
} from './support/log';

const ROADMAP = 'docs/roadmap.md';
const DAY = 24 * 60;
const frontmatterOf = (text) => parse(text.split('---\n')[1]);
const titles = (items) => items.map(({ title }) => title);
const sectionOf = (text, title) =>
  text
    .split(/^## /m)
    .find((part) => part.startsWith(`${title}\n`))
    .slice(title.length)
    .trim();

const DRAFT = `# Auth: phase 2

- [ ] Not a task: it is outside the section

### TASKS
- [ ] (P0) Extract the middleware
  It must keep the old cookie.
  \`\`\`
  # no heading
  - [ ] no task
  \`\`\`
  - [ ] Write tests
- [ ] Migrate the store
- [x] Spike

## Risks
- [ ] Nor is this
`;

describe('worklog plans', () => {
  it('finishes a capture that stopped before its events, under the ids that the plan gives', async () => {
    const project = await initialised();
    const capture = (draft) => project.run('worklog.capturePlan', { draft, slug: 'auth', title: 'Auth' });
    const { epic, items } = await capture(DRAFT);
    project.write({ '.work/todo.jsonl': '' });
    await assert.rejects(capture(DRAFT.replace('Spike', 'Other')), /has that slug/);
    await capture(DRAFT);
    assert.deepEqual(
      fold(project).map(({ id }) => id),
      [epic, ...items],
    );
    await assert.rejects(capture(DRAFT), /has that slug/);
  });

  it('captures an epic, its tasks and subtasks in order, and the draft verbatim (upstream faults 19 and 20)', async () => {
    const project = await initialised();
    const { path, epic, items } = project.piped(
      DRAFT,
      '--json',
      'worklog',
      'plan-capture',
      '--slug',
      'auth',
      '--title',
      'Auth: phase 2',
    ).json;
    const plan = path.slice(project.root.length + 1);
    const date = eventsIn(project)[0].ts.slice(0, 10);
    assert.equal(plan, `docs/plans/${date}-auth.md`);
    assert.deepEqual(frontmatterOf(project.read(plan)), {
      date,
      slug: 'auth',
      title: 'Auth: phase 2',
      epic,
      items,
    });
    assert.ok(project.read(plan).endsWith(`---\n\n${DRAFT}`));
    assert.deepEqual(
      fold(project).map(({ title, level, priority, parent, status }) => [
        title,
        level,
        priority,
        parent,
        status,
      ]),
      [
        ['Auth: phase 2', 'epic', 'P1', undefined, 'todo'],
        ['Extract the middleware', 'task', 'P0', epic, 'todo'],
        ['Write tests', 'subtask', 'P2', items[0], 'todo'],
        ['Migrate the store', 'task', 'P2', epic, 'todo'],
        ['Spike', 'task', 'P2', epic, 'done'],
      ],
    );
    assert.equal(
      fold(project)[1].body,
      'It must keep the old cookie.\n```\n# no heading\n- [ ] no task\n```',
    );
    assert.ok(fold(project).every((item) => item.plan === plan && item.kind === 'feature'));
    const prefixes = project.cli('worklog', 'list', '--all').stdout.match(/^\w+/gm);
    const shown = await Promise.all(prefixes.map((id) => project.run('show', { id })));
    assert.deepEqual(shown.map(({ id }) => id).sort(), [epic, ...items]);
  });

  it('reads a draft with CRLF alike, and cuts what an event cannot hold', async () => {
    const project = await initialised();
    const draft = `# Plan\n## Tasks\n- [ ] ${'long '.repeat(40)}\n  ${'é'.repeat(3000)}\n`.replaceAll(
      '\n',
      '\r\n',
    );
    await project.run('worklog.capturePlan', { draft });
    const [, { title, body, plan }] = fold(project);
    assert.deepEqual(
      [title.length, body.endsWith(`The rest is in ${plan}.`), body.includes('\r')],
      [120, true, false],
    );
    assert.doesNotMatch(project.read(plan), /[^\r]\n/);
  });

  it('never rewrites a plan, but supersedes it (invariant 8)', async () => {
    const old = 'docs/plans/2026-01-05-auth.md';
    const project = (await initialised()).write({ [old]: '---\nslug: auth\n---\nWhy.\n' });
    const before = project.snapshot();
    const refusals = [
      [{ slug: 'auth' }, /never rewritten/],
      [{ slug: '../x' }, /cannot be a slug/],
      [{ supersedes: 'nope' }, /no plan "nope"/],
      [{ draft: '# Empty' }, /no tasks/],
    ];
    for (const [input, message] of refusals)
      await assert.rejects(project.run('worklog.capturePlan', { draft: DRAFT, ...input }), message);
    assert.deepEqual(project.snapshot(), before);

    const { path } = await project.run('worklog.capturePlan', { draft: DRAFT, supersedes: 'auth' });
    const name = path.match(/([^/]+)\.md$/)[1];
    assert.equal(project.read(old), `---\nslug: auth\nsuperseded_by: ${name}\n---\nWhy.\n`);
    assert.equal(frontmatterOf(project.read(`docs/plans/${name}.md`)).supersedes, '2026-01-05-auth');
    await assert.rejects(
      project.run('worklog.capturePlan', { draft: DRAFT, slug: 'third', supersedes: 'auth' }),
      /already superseded/,
    );
  });
});

describe('worklog roadmap', () => {
  const EVENTS = [
    create(1, A, 'Billing', { level: 'epic', priority: 'P1', body: 'Get paid.' }),
    create(2, B, 'Split a|b <img src=x>', {
      parent: A,
      status: 'in_progress',
      external: { system: 'jira', key: 'PAY-7', url: 'https://tracker.example/PAY-7' },
    }),
    create(3, C, 'Refunds', { parent: B, depends_on: [B] }),
    create(4, D, 'Receipts', { parent: A }),
    create(5, E, 'Old', { parent: A }),
    close(6, E),
  ];

  it('sorts work into Now, Next and Later under its epic, with titles kept as text (upstream fault 20)', async () => {
    const project = await initialised(...EVENTS);
    await project.run('worklog.renderRoadmap');
    const text = project.read(ROADMAP);
    assert.match(
      text,
      /^<!-- GENERATED by worklog roadmap-render\. DO NOT EDIT\. -->\n<!-- source-hash: [0-9a-f]{8} -->\n<!-- generated-at: 2026-03-02T09:06:00Z -->\n/,
    );
    assert.match(
      text,
      /# Roadmap — Shop\n\n_Generated 2026-03-02\. 1 epic in flight, 3 open items, 1 blocked\._/,
    );
    assert.match(text, /### Billing {2}· {2}P1 {2}· {2}1 of 4 done\nGet paid\./);
    const cells = (title) =>
      [...new MarkdownIt({ html: true }).render(sectionOf(text, title)).matchAll(/<td>(.*)<\/td>/g)].map(
        ([, cell]) => cell,
      );
    const ticket = '<a href="https://tracker.example/PAY-7">PAY-7</a>';
    assert.deepEqual(cells('Now'), [ticket, 'Split a|b &lt;img src=x&gt;', 'task', 'P2', 'in progress', '—']);
    assert.deepEqual(cells('Next'), ['—', 'Receipts', 'task', 'P2', 'todo', '—']);
    assert.deepEqual(cells('Later'), ['—', 'Refunds', 'task', 'P2', 'todo', ticket]);
    assert.doesNotMatch(text, /[0-9A-Z]{26}/);
  });

  it('fails lint after a change or a hand edit, but not after compaction or a CRLF checkout (invariant 7)', async () => {
    const project = await initialised(...EVENTS);
    const isStale = () =>
      findingsOf(project, 'stale-roadmap')
        .map(({ severity }) => severity)
        .join() === 'error';
    project.ok('worklog', 'roadmap-render', '--viz');
    await project.run('worklog.compact');
    project.write({ [ROADMAP]: project.read(ROADMAP).replaceAll('\n', '\r\n') });
    assert.equal(isStale(), false);
    project.write({ [ROADMAP]: project.read(ROADMAP).replace('Receipts', 'Bills') });
    assert.equal(isStale(), true);
    await project.run('lint', { fix: true });
    assert.equal(isStale(), false);
    append(project, dispute(7, D, 'priority', 'P2', 'P0'));
    assert.equal(isStale(), true);
    await project.run('worklog.capturePlan', { draft: DRAFT });
    assert.equal(isStale(), false);
    assert.match(
      project.read(ROADMAP),
      new RegExp(`n0 --> n1[^]*## Needs attention[^]*resolve ${D} --field priority --take remote`),
    );
  });

  it('leaves alone a roadmap that the upstream tool guards, or that a person wrote', async () => {
    const guarded = worklog(...EVENTS).write({
      [ROADMAP]: '<!-- GENERATED by worklog roadmap-render. -->\n',
      'bin/render_roadmap.py': '',
    });
    const handwritten = worklog(...EVENTS).write({ [ROADMAP]: '# Our plans\n' });
    assert.match(
      (await guarded.run('worklog.renderRoadmap', { force: true })).message,
      /Run "worklog roadmap-render"/,
    );
    await assert.rejects(handwritten.run('worklog.renderRoadmap'), /was not generated/);
    for (const project of [guarded, handwritten]) {
      await project.run('worklog.capturePlan', { draft: DRAFT });
      assert.deepEqual((await project.run('lint', { fix: true })).findings, []);
      assert.equal(project.read(ROADMAP).split('\n').length, 2);
    }
  });

  it('freezes a snapshot, and names every generated or frozen file to the editor', async () => {
    const project = await initialised(...EVENTS);
    const frozen = [
      (await project.run('worklog.snapshotRoadmap', { name: 'v1' })).path,
      (await project.run('worklog.renderRoadmap')).path,
      (await project.run('worklog.capturePlan', { draft: DRAFT })).path,
      (await project.run('worklog.report', { save: 'write' })).path,
      (await project.run('worklog.compact')).history,
    ];
    assert.match(frozen[0], /docs\/roadmap\/\d{4}-\d\d-\d\d_v1\.md$/);
    const board = boardOf(project);
    for (const file of frozen) assert.ok(board.owns(file) && board.editWarning(file), file);
    for (const name of [TODO, 'docs/plans/draft.md', 'README.md'])
      assert.equal(board.editWarning(project.path(name)), undefined);
    await assert.rejects(project.run('worklog.snapshotRoadmap', { name: 'v1' }), /frozen/);
  });
});

describe('worklog status reports', () => {
  const WEEK = [
    create(-3 * DAY, A, 'Billing', { level: 'epic' }),
    create(1 - 3 * DAY, B, 'Invoices', { parent: A }),
    update(2 - 3 * DAY, B, { status: 'in_progress', assignee: 'ana' }),
    create(1, C, 'Rounding bug', { unplanned: true, discovered_during: B }),
    create(2, D, 'Receipts', { parent: A }),
    create(3, E, 'Refunds', { depends_on: [B] }),
    close(2 * DAY, C),
    event(2 * DAY + 1, D, 'close', { actor: 'bo', set: { status: 'done', resolution: 'Live' } }),
    update(8 * DAY, D, { status: 'done', milestone: 'v1' }),
    dispute(8 * DAY + 1, E, 'title', 'Refunds', 'Returns'),
  ];
  const week = { week: '2026-W10' };

  it('gathers the same facts before and after compaction', async () => {
    const project = await initialised(...WEEK);
    const facts = project.ok('worklog', 'status', '--kind', 'weekly', '--week', '2026-W10', '--emit-facts');
    assert.deepEqual(
      [facts.window, facts.through],
      [{ from: '2026-03-02T00:00:00Z', to: '2026-03-08T23:59:59Z' }, evAt(8 * DAY + 1)],
    );
    const lists = [
      'closed_in_window',
      'opened_in_window',
      'in_progress',
      'blocked',
      'unplanned_in_window',
      'slipped',
      'conflicts',
    ];
    const summary = (found) => [
      ...lists.map((name) => titles(found[name])),
      found.counts,
      found.in_progress[0].since,
    ];
    assert.deepEqual(summary(facts).slice(0, 7), [
      ['Rounding bug', 'Receipts'],
      ['Rounding bug', 'Receipts', 'Refunds'],
      ['Invoices'],
      ['Refunds'],
      ['Rounding bug'],
      ['Invoices'],
      ['Refunds'],
    ]);
    assert.deepEqual(
      [facts.counts.unplanned_percent, facts.mostly_interrupted.id, facts.in_progress[0].since],
      [50, B, '2026-02-27T09:02:00Z'],
    );
    await project.run('worklog.compact');
    assert.deepEqual(summary(await project.run('worklog.reportFacts', week)), summary(facts));
  });

  it("dates a close that another tool compacted by its snapshot's cutoff", async () => {
    const project = worklog(
      snapshot(20 * DAY, A, DAY, { title: 'In', status: 'done' }),
      snapshot(DAY, B, -2 * DAY, { title: 'Out', status: 'done' }),
    );
    assert.deepEqual(titles((await project.run('worklog.reportFacts', week)).closed_in_window), ['In']);
  });

  it('takes its window from the last daily, the newest event, the last seven days or the configured week', async () => {
    const project = await initialised(...WEEK);
    const from = async (input) => (await project.run('worklog.reportFacts', input)).window.from;
    assert.equal(await from({}), '2026-03-09T09:01:00Z');
    project.write({ 'docs/status/2026-03-03-daily.md': '', 'docs/status/2026-03-06-weekly.md': '' });
    assert.equal(await from({ kind: 'daily' }), '2026-03-03T00:00:00Z');
    project.write({ '.work/config.yml': 'status:\n  week_starts: sunday\n' });
    assert.equal(await from(week), '2026-03-01T00:00:00Z');
    const daysAgo = (days, line) => ({
      ...line,
      ev: ulidOf(Date.now() - days * DAY * 60_000, '0'.repeat(20)),
    });
    const recent = worklog(
      create(1, A, 'Older'),
      create(2, B, 'Newer'),
      daysAgo(8, close(3, A)),
      daysAgo(6, close(4, B)),
    );
    assert.deepEqual(titles((await recent.run('worklog.reportFacts', { kind: 'weekly' })).closed_in_window), [
      'Newer',
    ]);
    for (const input of [
      { week: '2026-W54' },
      { since: '2026-02-30' },
      { since: '2026-03-05', until: '2026-03-04' },
      { kind: 'monthly' },
    ])
      await assert.rejects(from(input), { code: 'USAGE' });
  });

  it('writes a readable weekly from the facts alone', async () => {
    const project = (await initialised(...WEEK)).write({
      '.work/results/ticket.json': '{"attention":["PAY-7 was not pushed"]}',
    });
    const { text } = await project.run('worklog.report', { ...week, save: 'write' });
    assert.equal(project.read('docs/status/2026-03-02-weekly.md'), text);
    assert.deepEqual(Object.keys(frontmatterOf(text)), ['kind', 'date', 'window', 'through', 'generated_at']);
    assert.match(
      sectionOf(text, 'Shipped'),
      /^### Billing\n\n1 item shipped, 1 still open\.[^]*\| Receipts \| P2 \| Live \|/,
    );
    assert.match(sectionOf(text, 'In flight'), /^- Invoices — ana, \d+ days$/);
    assert.match(sectionOf(text, 'Slipped'), /^- Invoices/);
    assert.equal(sectionOf(text, 'Blocked'), '- Refunds — waits for Invoices');
    assert.match(
      sectionOf(text, 'Unplanned work'),
      /^50% of the closed items \(1 of 2\) were unplanned, mostly interrupting Invoices\./,
    );
    assert.match(sectionOf(text, 'Needs attention'), /"Returns" on the tracker.*\n- PAY-7 was not pushed$/);
  });

  it('writes a timecard as one paragraph for each day with work, for the configured actor', async () => {
    const project = (await initialised(...WEEK)).write({
      '.work/config.yml': 'status:\n  timecard:\n    actor: ana\n',
    });
    project.git('init', '-q');
    project.git(
      'commit',
      '-q',
      '--allow-empty',
      '-m',
      'Round half up',
      '--date',
      '2026-03-04T10:00:00Z',
      '--author',
      'Ana <ana@example.test>',
    );
    const input = { kind: 'timecard', since: '2026-03-02', until: '2026-03-04' };
    const { text } = await project.run('worklog.report', { ...input, save: 'preview' });
    assert.equal(
      text.slice(text.indexOf('## ')),
      '## Monday, 2 March\n\nPlanned “Receipts” and “Refunds”. Took on “Rounding bug”, which came up unplanned during “Invoices”.\n\n' +
        '## Wednesday, 4 March\n\nFinished “Rounding bug”. Committed “Round half up”.\n',
    );
    const { days } = await project.run('worklog.reportFacts', { ...input, actor: 'bo' });
    assert.deepEqual(
      days.map(({ date, closed, commits }) => [date, titles(closed), commits]),
      [['2026-03-04', ['Receipts'], []]],
    );
  });

  it('commits that one file unless told not to, and never writes it twice (invariant 9)', async () => {
    const project = (await initialised(...WEEK)).commit().write({ 'notes.txt': 'Staged' });
    project.git('add', 'notes.txt');
    const status = ['worklog', 'status', '--kind', 'daily', '--until', '2026-03-04'];
    const file = 'docs/status/2026-03-04-daily.md';
    assert.match(project.cli(...status, '--dry-run').stdout, /^---\nkind: daily\n[^]*## Shipped/);
    assert.equal(project.exists('docs'), false);

    assert.equal(project.piped('All is well.\n', ...status, '--write').code, 0);
    assert.ok(project.read(file).endsWith('---\n\nAll is well.\n'));
    assert.deepEqual(
      [project.git('show', '--format=', '--name-only'), project.git('status', '--porcelain')],
      [file, 'A  notes.txt'],
    );
    assert.match(project.refused(1, ...status, '--write').message, /frozen/);

    project.ok(...status, '--write', '--force', '--no-commit');
    assert.match(project.read(file), /## In flight/);
    assert.equal(project.git('diff', '--name-only'), file);
  });
});

describe('worklog wiki-add', () => {
  it('registers a file, keeping other pages and a known address', async () => {
    const ledger = '.work/published.json';
    const project = worklog().write({ 'docs/a.md': '', [ledger]: '{"roadmap":{"url":"u","page_id":7}}' });
    project.ok('worklog', 'wiki-add', 'docs/a.md', '--key', 'guide', '--title', 'Guide');
    await project.run('worklog.wikiAdd', { file: 'docs/a.md', key: 'roadmap', title: 'Map' });
    const expected = {
      guide: { rev: null, source: 'docs/a.md', source_hash: null, title: 'Guide', url: null },
      roadmap: { page_id: 7, rev: null, source: 'docs/a.md', source_hash: null, title: 'Map', url: 'u' },
    };
    assert.equal(project.read(ledger), `${JSON.stringify(expected, null, 2)}\n`);
    const outside = worklog().path(TODO);
    await assert.rejects(
      project.run('worklog.wikiAdd', { file: outside, key: 'k', title: 'T' }),
      /outside the project/,
    );
    project.write({ [ledger]: '<<<<<<< HEAD\n{}\n=======\n{"a":1}\n>>>>>>> topic\n' });
    assert.equal(findingsOf(project, 'merge-conflict')[0].file, project.path(ledger));
    await assert.rejects(
      project.run('worklog.wikiAdd', { file: 'docs/a.md', key: 'k', title: 'T' }),
      /published\.json is not valid JSON/,
    );
  });
});

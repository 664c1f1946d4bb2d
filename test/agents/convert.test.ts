import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { installPeer } from '../../bench/peer';
import { convert, importable } from '../../src/agents/convert/verbs';
import { Project, referenceProject } from '../support/project';
import { boardOf, DONE, FORMATS } from './support/boards';

const squeezed = (text) => text.replace(/\s+/g, ' ');

/** Each task in full, by title, with its dependencies as titles. */
async function tasksOf(project) {
  const session = project.session();
  const board = session.read(session.location());
  return board.tasks.map((task) => {
    const page = /The whole text is in (\S+\.md)\.$/.exec(board.body(task))?.[1];
    const { id, title, state, status, labels, phase, priority } = task;
    return {
      ...{ id, title, state, status, labels, phase, priority },
      parent: board.find(task.parent ?? '')?.title,
      body: page ? project.read(page) : board.body(task),
      needs: task.dependencies.flatMap(({ target, local }) => (local ? target.title : [])).sort(),
    };
  });
}

async function converted(source, to, input = {}) {
  const target = new Project();
  const before = source.snapshot();
  const result = await convert.run({ to, folder: target.root, ...input }, source.session());
  assert.deepEqual(source.snapshot(), before);
  const errors = (await target.run('lint')).findings.filter(({ severity }) => severity === 'error');
  assert.deepEqual(errors, []);
  const tasks = await tasksOf(target);
  assert.equal(result.count, tasks.length);
  return { target, result, tasks, task: (title) => tasks.find((task) => task.title === title) };
}

async function assertKept(source, to) {
  const { tasks } = await converted(source, to);
  const originals = await tasksOf(source);
  assert.equal(tasks.length, originals.length);
  const isFor = (title, copy) => copy.title === title || copy.body.includes(`full title: ${title}`);
  for (const { title, body, needs } of originals) {
    const copies = tasks.filter(
      (copy) => isFor(title, copy) && squeezed(copy.body).includes(squeezed(body).trim()),
    );
    assert.ok(
      copies.some((copy) => copy.needs.length === needs.length),
      title,
    );
  }
}

const BODY =
  'Costs $& more.\n\n## k9zzz [done] Not a task\nstatus: done\n\n---\n\n```sh\n## fenced\n```\n\nÉpée 🗡';

describe('convert', () => {
  for (const from of FORMATS) {
    for (const to of FORMATS.filter((format) => format !== from)) {
      it(`keeps titles, bodies, states and dependencies from ${from} to ${to}`, async () => {
        const { project, ids } = await boardOf(from, 'Buy wood', 'Cut: "it" #1 #', '塗装 2');
        await project.run('add', { title: 'Hang --- door', body: BODY, depends_on: ids });
        for (const id of ids.slice(0, 2)) await project.run('claim', { id });
        await project.run('status', { id: ids[0], status: DONE[from] });
        await project.run('note', { id: ids[1], text: 'Mind the grain' });
        const { tasks, task } = await converted(project, to);
        const essence = (all) =>
          all.map(({ title, state, needs }) => JSON.stringify([title, state, needs])).sort();
        assert.deepEqual(essence(tasks), essence(await tasksOf(project)));
        assert.ok(squeezed(task('Hang --- door').body).includes(squeezed(BODY)));
        assert.match(task('Cut: "it" #1 #').body, /Mind the grain/);
      });
    }
  }

  for (const to of FORMATS) {
    it(`makes a sound ${to} board of any titles, bodies, labels and links`, async () => {
      const piece = fc.constantFrom(
        'a',
        'É',
        '😀',
        ' ',
        '\n',
        '\r\n',
        '```',
        '---',
        '## T1 [x]',
        'do: ',
        '#',
        '"',
        '\\',
        ',',
        'priority:',
        '<<<<<<< ',
        '>>>>>>> ',
        '\0',
      );
      const text = (maxLength) => fc.string({ unit: piece, maxLength, size: 'max' });
      const issue = fc.record({
        title: text(70),
        body: text(500),
        labels: fc.array(text(6), { maxLength: 3 }),
        state: fc.constantFrom('OPEN', 'CLOSED'),
        stateReason: fc.constantFrom('', 'NOT_PLANNED'),
        milestone: text(4),
        blockedBy: fc.array(fc.record({ number: fc.nat(6) }), { maxLength: 3 }),
      });
      const property = fc.asyncProperty(fc.array(issue, { maxLength: 6 }), async (issues) => {
        const text = JSON.stringify(issues.map((each, number) => ({ ...each, number })));
        const { tasks } = await converted(new Project(), to, { text });
        assert.equal(tasks.length, issues.length);
        for (const { body } of issues)
          assert.ok(tasks.some((task) => squeezed(task.body).includes(squeezed(body).trim())));
      });
      await fc.assert(property, { seed: 9, numRuns: 15, endOnFailure: true });
    });
  }

  it('puts what the target cannot hold in the text, or in a file, and lists it', async () => {
    const [long, prose] = ['Long '.repeat(30).trim(), 'word '.repeat(600).trim()];
    const source = new Project({
      '.claude/TASKS.md': `## T1 [backlog] ${long}\nx-team: red\n\n${prose}\n\n## T2 [todo] Late\ndeps: T9\n\n## T3 [forbidden] Never\n`,
      '.claude/TASKS_ARCHIVE.md': '# Tasks Archive: x\n\n## T4 [done] Old\n',
    });
    const { tasks, task, result } = await converted(source, 'worklog');
    for (const kept of [prose, `full title: ${long}`, 'x-team: red', 'status: backlog'])
      assert.ok(tasks[0].body.includes(kept), kept);
    assert.equal(task('Late').state, 'waiting');
    assert.match(task('Late').body, /depends on: T9/);
    assert.equal(task('Never').state, 'dropped');
    for (const note of [/x-team/, /full title/, /docs\/imported/, /1 archived/])
      assert.match(result.notes.join('\n'), note);

    const { target } = await converted(source, 'dottasks');
    assert.equal((await target.run('next')).count, 0);
    const back = await converted(target, 'manifest');
    assert.deepEqual(
      back.tasks.map(({ state }) => state),
      ['backlog', 'waiting', 'dropped'],
    );
  });

  it('copies attachments, and keeps a lane that means nothing as a status', async () => {
    const { project, ids } = await boardOf('kanban', 'Sketch');
    project.write({ 'plan.png': Buffer.from([0xff, 0xfe, 0]) });
    await project.run('attach', { id: ids[0], file: 'plan.png' });
    await project.run('addLane', { title: 'Legal check' });
    await project.run('status', { id: ids[0], status: 'Legal check' });
    const { target, tasks } = await converted(project, 'dottasks');
    assert.equal(tasks[0].status, 'LEGAL_CHECK');
    assert.equal(target.snapshot()[/attachment: (\S+)/.exec(tasks[0].body)[1]], '\xff\xfe\0');
  });

  it('never overwrites a board, and writes nothing in a dry run', async () => {
    const { project } = await boardOf('dottasks', 'One');
    for (const to of ['manifest', 'kanban', 'worklog']) {
      const before = project.snapshot();
      assert.equal(
        project.ok('convert', '--to', to, to, '--from', '.tasks', '--dry-run').tasks[0].title,
        'One',
      );
      assert.deepEqual(project.snapshot(), before);
      assert.equal(project.ok('--board', 'dottasks', 'convert', '--to', to, to).count, 1);
      project.refused(4, 'convert', '--to', to, to, '--from', '.tasks');
    }
    project.refused(2, 'convert', '--to', 'dottasks', 'again', '--from', '.tasks');
    project.refused(2, 'convert', '--to', 'kanban', '.tasks/inbox', '--from', '.tasks');
    project.refused(3, 'convert', '--to', 'kanban', 'x', '--from', 'absent.md');
  });

  for (const [from, name] of [
    ['dottasks', 'dottasks/real/speekl-roadmap'],
    ['kanban', 'kanban/real/board-runner-discovery'],
  ])
    it(`keeps the reference board ${name} in each other format`, async function () {
      const source = referenceProject(this, name);
      for (const to of FORMATS.filter((format) => format !== from)) await assertKept(source, to);
    });
});

const TODO = `# Shed

Some words about it.

## Roof work

- [ ] T1: Buy felt
  Two rolls.

  \`\`\`
  - [ ] an example
  \`\`\`
  - [x] Measure
- [~] Nail it down, after T1

<!--
- [ ] a comment
-->

Done
----

* [X] Pour the base
* [-] Add a tower
`;

describe('importing', () => {
  for (const [kind, text] of [
    ['clean', TODO],
    ['pasted', TODO.replace('- [ ] T1', '-\u00a0[\u00a0]\u00a0T1').replace('## Roof', '##\u00a0Roof')],
    ['Windows', `\ufeff${TODO.trimEnd().replaceAll('\n', '\r\n')}`],
  ])
    it(`reads a ${kind} checklist, whose headings become phases or labels`, async () => {
      const source = new Project({ 'TODO.md': text });
      const { tasks, task, result, target } = await converted(source, 'worklog');
      assert.deepEqual(
        tasks.map(({ title, state, labels, parent, needs }) => [title, state, labels, parent, needs]),
        [
          ['Buy felt', 'ready', ['Roof work'], undefined, []],
          ['Measure', 'done', ['Roof work'], 'Buy felt', []],
          ['Nail it down, after T1', 'active', ['Roof work'], undefined, ['Buy felt']],
          ['Pour the base', 'done', [], undefined, []],
          ['Add a tower', 'dropped', [], undefined, []],
        ],
      );
      assert.ok(task('Buy felt').body.startsWith('Two rolls.\n\n```\n- [ ] an example\n```'));
      assert.match(result.notes.join(), /from-checklist\/board\.md: 2 passages/);
      assert.match(target.read('docs/imported/from-checklist/board.md'), /## Shed\n\nSome words about it/);
      assert.equal((await converted(source, 'dottasks')).task('Buy felt').phase, 'roof-work');
    });

  const SHAPES = {
    'numbered headings':
      '# Plan\n## 1. Dig\nStatus: [DONE]\n## 2. Pour\n**Status:** In progress\n- [ ] level\n',
    'headings with ids': '## Done\n### T001 - Dig\n## Doing\n### [BUG-001] Pour\nText\n',
    'a table': '| ID | Task | Status |\n|---|---|---|\n| A-1 | Dig | ✅ |\n| A-2 | Pour | WIP |\n',
    bullets: '## Completed\n- Dig\n  - deep\n## In Progress\n1. Pour\n',
  };
  for (const [shape, text] of Object.entries(SHAPES))
    it(`reads a TASKS.md of ${shape}`, async () => {
      const { tasks } = await converted(new Project({ '.claude/TASKS.md': text }), 'manifest');
      assert.deepEqual(
        tasks.map(({ title, state }) => `${title} ${state}`),
        ['Dig done', 'Pour active'],
      );
    });

  it('reads the JSON of gh issue list from standard input', async () => {
    const issues = [
      {
        number: 7,
        title: 'Paint',
        body: 'Depends on #3 and #99.\r\nBlue',
        state: 'OPEN',
        labels: [{ name: 'good first issue' }],
        milestone: { title: 'v1' },
        assignees: [{ login: 'sam' }],
      },
      {
        number: 3,
        title: 'Sand',
        body: '',
        state: 'CLOSED',
        stateReason: 'COMPLETED',
        labels: [],
        milestone: null,
      },
    ];
    const project = new Project();
    assert.equal(
      project.piped(JSON.stringify(issues), 'convert', '--to', 'manifest', '--from', '-', '.').code,
      0,
    );
    const [sand, paint] = await tasksOf(project);
    assert.deepEqual(
      [sand.state, paint.state, paint.needs, paint.labels],
      ['done', 'ready', ['Sand'], ['good-first-issue', 'v1']],
    );
    assert.match(paint.body, /former id: #7\n- depends on: #99\n- assignees: sam/);
  });

  it('reads issues whose numbers are text, and as the REST API spells them', async () => {
    const issues = [
      { number: '3', title: 'Sand', body: '', state: 'closed', state_reason: 'not_planned' },
      { number: '7', title: 'Paint', body: 'Depends on #3', state: 'open' },
    ];
    const project = new Project({ 'issues.json': JSON.stringify(issues) });
    project.ok('convert', '--to', 'worklog', '.');
    const tasks = await tasksOf(project);
    const named = (wanted) => tasks.find(({ title }) => title === wanted);
    assert.deepEqual([named('Sand').state, named('Paint').needs], ['dropped', ['Sand']]);
  });

  it('names the cause where a file of a Backlog.md project cannot be read', () => {
    const project = new Project({
      'backlog/config.yml': 'project_name: Shed\rstatuses: [Open]\r',
      'backlog/tasks/task-1.md': '---\rid: task-1\r---\r',
    });
    const args = ['convert', '--to', 'dottasks', '--from', 'backlog', '.'];
    assert.match(project.refused(4, ...args).message, /config\.yml: .*carriage return/);
    project.write({ 'backlog/config.yml': 'project_name: Shed\n' });
    assert.match(project.ok(...args).notes.join(), /task-1\.md: its lines end in a carriage return/);
  });

  it('copies nothing that a link in a Backlog.md project leads to elsewhere', () => {
    const elsewhere = new Project({ 'diary.md': '---\nid: task-2\ntitle: Secret\n---\nSecret\n' });
    const project = new Project({
      'backlog/config.yml': 'project_name: Shed\n',
      'backlog/tasks/task-1.md': '---\nid: task-1\ntitle: Sweep\n---\n',
    });
    symlinkSync(elsewhere.path('diary.md'), project.path('backlog/tasks/task-2.md'));
    symlinkSync(elsewhere.root, project.path('backlog/drafts'));
    const { count, notes } = project.ok('convert', '--to', 'dottasks', '--from', 'backlog', '.');
    assert.equal(count, 1);
    assert.match(notes.join(), /task-2\.md: it is a link to a file elsewhere/);
    const written = Object.entries(project.snapshot()).filter(([path]) => !path.startsWith('backlog'));
    assert.doesNotMatch(JSON.stringify(written), /Secret/);
  });

  it('names the file and the cause of bad input, and asks which of several is meant', async () => {
    const project = new Project({
      'bad.json': '[{',
      'other.json': '[{"a":1}]',
      'notes.md': 'Words.',
      'TODO.md': '- a',
      'docs/TASKS.md': '- b',
    });
    const refusal = (...args) => project.refused(2, 'convert', '--to', 'kanban', '.', ...args).message;
    assert.match(refusal('--from', 'bad.json'), /bad\.json is not valid JSON/);
    assert.match(refusal('--from', 'other.json'), /other\.json is not a list of issues/);
    assert.match(refusal('--from', 'notes.md'), /notes\.md has no tasks/);
    assert.match(refusal(), /--from: TODO\.md, docs\/TASKS\.md/);
    assert.equal((await importable.run({}, project.session())).sources.length, 2);
  });

  it('imports the whole of a project made by the backlog program', async function () {
    this.timeout(180_000);
    const [source, program] = [new Project(), installPeer()];
    const backlog = (...args) => execFileSync(program, args, { cwd: source.root, stdio: 'pipe' });
    backlog('init', 'shed', '--defaults', '--integration-mode', 'none', '--no-git');
    backlog('milestone', 'add', 'First release');
    backlog(
      'task',
      'create',
      'Oil: the hinge',
      '-d',
      'It squeaks',
      '--ac',
      'Quiet',
      '-l',
      'metal',
      '--priority',
      'high',
      '-a',
      '@sam',
      '-s',
      'In Progress',
      '--plan',
      'Buy oil',
      '-m',
      'First release',
    );
    backlog('task', 'create', 'Wipe it', '-p', '1', '--dep', '1', '--ref', 'notes.txt');
    backlog('task', 'create', 'Find it', '-s', 'Done');
    backlog('task', 'complete', '2');
    backlog('task', 'create', 'Gild it', '--draft');
    backlog('task', 'create', 'Melt it', '-d', 'A poor idea');
    backlog('task', 'archive', '3');
    backlog('doc', 'create', 'Hinge lore');
    backlog('decision', 'create', 'Brass only');
    for (const to of FORMATS) {
      const { tasks, task, target } = await converted(source, to);
      assert.equal(tasks.length, 4);
      for (const kept of ['A poor idea', 'Hinge lore', 'Brass only'])
        assert.ok(Object.values(target.snapshot()).join().includes(kept), kept);
      assert.deepEqual(
        ['Oil: the hinge', 'Wipe it', 'Find it'].map((title) => task(title).state),
        ['active', 'blocked', 'done'],
      );
      assert.deepEqual(task('Wipe it').needs, ['Oil: the hinge']);
      assert.match(task('Wipe it').body, /references: notes\.txt/);
      for (const kept of [
        /It squeaks/,
        /Quiet/,
        /Buy oil/,
        /metal/,
        /first.release/i,
        /sam/,
        /high|"p[01]"/i,
      ])
        assert.match(JSON.stringify(task('Oil: the hinge')), kept);
    }
  });
});

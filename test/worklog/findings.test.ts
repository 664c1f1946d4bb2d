import assert from 'node:assert/strict';
import { textOf } from '../../src/core/text/edits';
import { Project } from '../support/project';
import {
  A,
  applyFix,
  B,
  boardOf,
  C,
  close,
  create,
  evAt,
  event,
  eventsIn,
  findingsOf,
  fold,
  itemOf,
  lines,
  snapshot,
  TODO,
  update,
  worklog,
} from './support/log';

/** Each finding as its severity, its kind and the text that it marks. */
const marks = (project) =>
  findingsOf(project).map(({ severity, kind, span }) => [severity, kind, textOf(project.read(TODO), span)]);

async function choose(project, kind, title) {
  const fixes = findingsOf(project, kind).flatMap((finding) => finding.choices());
  await applyFix(
    project,
    fixes.find((fix) => title.test(fix.title)),
  );
}

const json = (line) => JSON.stringify(line);

describe('worklog findings', () => {
  it('converts the lines that are Latin-1, and no other, before it offers any other rewrite', async () => {
    const [sound, western] = [
      lines(create(1, A, 'Crème')),
      lines(create(2, B, 'Café \x93noir\x94'), '======='),
    ];
    const saved = () =>
      new Project({ [TODO]: Buffer.concat([Buffer.from(`\ufeff${sound}`), Buffer.from(western, 'latin1')]) });
    const project = saved();
    assert.equal(findingsOf(project, 'merge-conflict')[0].choices, undefined);
    await choose(project, 'corrupt-event', /^Convert 1 line from Latin-1/);
    assert.equal(project.read(TODO), `\ufeff${sound}${lines(create(2, B, 'Café “noir”'), '=======')}`);

    const mended = saved();
    const { mended: count, notes } = await mended.run('worklog.mend');
    assert.deepEqual([count, findingsOf(mended), itemOf(mended, B).title], [2, [], 'Café “noir”']);
    assert.match(notes[0], /todo.jsonl:2: read as Latin-1/);
  });

  it('reports merge debris by line, folds both sides, and changes nothing', async () => {
    const both = update(2, A, {}, { add: { labels: ['both'] } });
    const events = [
      create(1, A, 'One'),
      update(4, A, { title: 'Ours' }),
      both,
      both,
      update(3, A, { title: 'Theirs', priority: 'P0' }),
    ];
    const project = worklog(
      events[0],
      '<<<<<<< HEAD',
      events[1],
      events[2],
      '=======',
      events[3],
      events[4],
      '>>>>>>> topic',
    );
    const before = project.snapshot();
    const { code, json: report } = project.cli('--json', 'lint', '--fix');
    assert.equal(code, 4);
    assert.deepEqual(
      report.findings.map(({ kind, line }) => [kind, line]),
      [2, 5, 8].map((line) => ['merge-conflict', line]),
    );
    const [{ title, priority, labels }] = project.ok('list').tasks;
    assert.deepEqual([title, priority, labels], ['Ours', 'P0', ['both']]);
    assert.deepEqual(project.snapshot(), before);
    await choose(project, 'merge-conflict', /keeping both sides/);
    assert.equal(project.read(TODO), lines(...events));
  });

  it('recovers both events of a fused line, in either line ending', async () => {
    for (const save of [(text) => text, (text) => text.replaceAll('\n', '\r\n')]) {
      const events = [create(1, A, 'One'), update(2, A, { title: '}{"actor":' }), close(3, A)];
      const project = new Project({ [TODO]: save(lines(events[0], json(events[1]) + json(events[2]))) });
      await choose(project, 'corrupt-event', /recovering 2 events/);
      assert.equal(project.read(TODO), save(lines(...events)));
    }
  });

  it('mends a whole event that follows a torn one, and leaves the torn one to a person', async () => {
    const torn = json(update(2, A, { title: 'Lost' })).slice(0, 50);
    const project = worklog(create(1, A, 'One'), torn + json(close(3, A)));
    assert.equal(project.ok('worklog', 'mend').mended, 1);
    assert.equal(project.read(TODO), lines(create(1, A, 'One'), torn, close(3, A)));
    await choose(project, 'corrupt-event', /Delete/);
    assert.deepEqual(marks(project), []);
  });

  it('fails a log without its final newline, and repairs it', async () => {
    const project = new Project({ [TODO]: json(create(1, A, 'One')) });
    assert.deepEqual(marks(project), [['error', 'missing-newline', '}']]);
    await project.run('lint', { fix: true });
    assert.equal(project.read(TODO), lines(create(1, A, 'One')));
  });

  it('marks schema violations on the value at fault', () => {
    const long = 'x'.repeat(121);
    const anonymous = event(4, A, 'update', { actor: undefined });
    const project = worklog(
      create(1, A, long, { priority: 'high', labels: 'api' }),
      event(2, A, 'annotate'),
      update(3, A, { status: 'Done' }),
      anonymous,
      create(5, B, 'Epic', { level: 'epic', kind: 'triage' }),
    );
    assert.deepEqual(marks(project), [
      ['error', 'schema-violation', 'high'],
      ['error', 'schema-violation', 'api'],
      ['warning', 'schema-violation', long],
      ['warning', 'schema-violation', 'annotate'],
      ['error', 'unknown-status', 'Done'],
      ['error', 'schema-violation', json(anonymous)],
      ['warning', 'schema-violation', 'triage'],
    ]);
  });

  it('fixes a bad value with a new event, after which the old one fails nothing', async () => {
    const project = worklog(create(1, A, 'One'), update(2, A, { status: 'Done' }));
    const [best] = findingsOf(project, 'unknown-status')[0].choices();
    await applyFix(project, best);
    assert.deepEqual([itemOf(project, A).status, eventsIn(project).length], ['done', 3]);
    assert.deepEqual(marks(project), [['hint', 'unknown-status', 'Done']]);
  });

  it('warns of two different events under one id, and not of a mere repeat', () => {
    const { ev, ...reordered } = create(1, A, 'One');
    const project = worklog(create(1, A, 'One'), { ev, ...reordered }, create(1, A, 'Other'));
    assert.deepEqual(marks(project), [['warning', 'duplicate-event', evAt(1)]]);
    assert.equal(itemOf(project, A).title, 'One');
  });

  it('warns of orphans and of references to nothing, and completes a shortened id', async () => {
    const short = B.slice(0, 12);
    const project = worklog(
      create(1, A, 'One', { depends_on: [short], parent: 'GONE' }),
      create(2, B, 'Two'),
      close(3, C),
    );
    assert.deepEqual(marks(project), [
      ['warning', 'orphan', C],
      ['warning', 'dependency-missing', short],
      ['warning', 'parent-missing', 'GONE'],
    ]);
    await choose(project, 'dependency-missing', /Depend on "Two"/);
    await choose(project, 'parent-missing', /Clear/);
    assert.deepEqual([itemOf(project, A).depends_on, itemOf(project, A).parent], [[B], null]);
  });

  it('finds cycles of dependencies and of parents, and breaks them', async () => {
    const project = worklog(
      create(1, A, 'One', { depends_on: [B], parent: B, level: 'epic' }),
      create(2, B, 'Two'),
      update(3, B, { parent: A }, { add: { depends_on: [A] } }),
      create(4, C, 'Three', { parent: C }),
    );
    assert.deepEqual(
      marks(project)
        .map(([, kind, text]) => `${kind} ${text}`)
        .sort(),
      [A, A, B, B, C].map((id) => `cycle ${id}`),
    );
    await project.run('worklog.renderRoadmap');
    await choose(project, 'cycle', /Drop the dependency/);
    await choose(project, 'cycle', new RegExp(`Drop the parent of ${A}`));
    await choose(project, 'cycle', new RegExp(`Drop the parent of ${C}`));
    assert.deepEqual(findingsOf(project, 'cycle'), []);
  });

  it('copes with a chain of 20,000 parents and dependencies', async () => {
    const id = (index) => evAt(0, index);
    const chain = Array.from({ length: 20_000 }, (_, index) =>
      create(
        index + 1,
        id(index),
        'Link',
        index === 19_999 ? { level: 'epic' } : { parent: id(index + 1), depends_on: [id(index + 1)] },
      ),
    );
    const project = new Project({ [TODO]: chain.map((line) => `${json(line)}\n`).join('') });
    const board = boardOf(project);
    assert.deepEqual(
      board.findings().map(({ kind }) => kind),
      ['long-log'],
    );
    assert.equal(board.find(id(0)).epic.id, id(19_999));
  });

  it('warns of an old claim, which release --force frees', async () => {
    const project = worklog(create(1, A, 'One', { status: 'in_progress', assignee: 'bo' }));
    assert.deepEqual(marks(project), [['warning', 'stale-claim', A]]);
    await project.run('release', { id: A, force: true });
    assert.deepEqual(marks(project), []);
  });

  it('does not fail a repository that lacks its schemas and merge rule, and adds them on request', async () => {
    const project = worklog(create(1, A, 'One')).commit();
    const { ok, findings, fixed } = await project.run('lint', { fix: true });
    assert.deepEqual([ok, fixed, findings.map(({ severity }) => severity)], [true, 0, ['warning', 'info']]);
    const before = fold(project);
    await project.run('worklog.init');
    assert.deepEqual([marks(project), fold(project)], [[], before]);
  });

  it('reports a bad setting, and uses the default', async () => {
    const project = worklog().write({ '.work/config.yml': 'paths:\n  roadmap: ../../outside.md\n' });
    assert.match(
      findingsOf(project, 'malformed')[0].message,
      /paths\.roadmap must be a path inside the project/,
    );
    assert.equal((await project.run('worklog.renderRoadmap')).path, project.path('docs/roadmap.md'));
  });
});

describe('worklog lines in an editor', () => {
  const events = [
    snapshot(9, A, 2, { title: 'Pay *now*' }),
    update(1, A, { priority: 'P0' }),
    create(10, B, 'Two', { parent: A }),
    update(11, B, { status: 'blocked' }, { add: { depends_on: [A] } }),
  ];
  const project = worklog(...events);
  const text = project.read(TODO);
  const hover = (needle) => boardOf(project).explain(project.path(TODO), text.indexOf(needle) + 1).markdown;

  it('explains a line, an item id and an event id', () => {
    assert.match(
      hover('"blocked"'),
      /^\*\*update\*\* by ana, 2026-03-02T09:11:00Z\n\nstatus → blocked, depends_on \+"Pay \\\*now\\\*"/,
    );
    assert.equal(hover(A), '**Pay \\*now\\*** · todo · task · feature · P2');
    assert.match(hover(evAt(1)), /Ignored: the item's snapshot covers it/);
    assert.match(hover(evAt(2)), /An id from 2026-03-02T09:02:00Z/);
  });

  it("places the parts of each of an item's lines", () => {
    const board = boardOf(project);
    const parts = board
      .syntax(board.find(B))
      .map(({ id, title, status, references }) => [
        ...[id, title, status].map((span) => span && textOf(text, span)),
        references.map(({ role, span }) => [role, textOf(text, span)]),
      ]);
    assert.deepEqual(parts, [
      [B, 'Two', 'todo', [['parent', A]]],
      [B, undefined, 'blocked', [['dependency', A]]],
    ]);
  });
});

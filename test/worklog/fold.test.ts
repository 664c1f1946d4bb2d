import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Project } from '../support/project';
import { someEvent } from './support/arbitraries';
import {
  A,
  B,
  boardOf,
  C,
  close,
  create,
  dispute,
  DONE,
  evAt,
  event,
  fold,
  itemOf,
  lines,
  snapshot,
  TODO,
  update,
  worklog,
} from './support/log';
import { MemoryProject } from './support/memory';

const marker = (minute, through) => event(minute, undefined, 'compact', { through: evAt(through) });

describe('worklog fold', () => {
  it('ignores the order of lines, their file, and repeats', () => {
    const anyLine = fc.oneof(
      { arbitrary: someEvent, weight: 6 },
      fc.record({
        item: fc.constantFrom(A, B),
        op: fc.constant('snapshot'),
        set: fc.record({ title: fc.string() }),
        through: fc.option(fc.nat(30).map((minute) => evAt(minute))),
      }),
      fc.record({ op: fc.constant('compact'), through: fc.nat(30).map((minute) => evAt(minute)) }),
    );
    const logs = fc
      .array(anyLine, { maxLength: 30, size: 'max' })
      .map((events) => events.map(({ item, op, ...rest }, minute) => event(minute, item, op, rest)))
      .chain((events) =>
        fc.tuple(
          fc.constant(events),
          fc
            .subarray(events)
            .chain((repeats) =>
              fc.shuffledSubarray([...events, ...repeats], { minLength: events.length + repeats.length }),
            ),
          fc.nat(40),
        ),
      );
    fc.assert(
      fc.property(logs, ([events, scrambled, cut]) => {
        const files = { [TODO]: lines(...scrambled.slice(cut)), [DONE]: lines(...scrambled.slice(0, cut)) };
        assert.deepEqual(
          fold(new MemoryProject(files)),
          fold(new MemoryProject({ [TODO]: lines(...events) })),
        );
      }),
      { seed: 6, numRuns: 200 },
    );
  });

  it('keeps the order of a long list that changes member by member, and any repeats that it was given', () => {
    const names = Array.from({ length: 100 }, (_, index) => `l${index}`);
    const changes = (item, from) => [
      ...names.map((name, index) => update(from + index, item, {}, { add: { labels: [name] } })),
      update(from + 100, item, {}, { del: { labels: ['l1', 'l2'] }, add: { labels: ['l1', 'l3'] } }),
    ];
    const project = worklog(
      create(1, A, 'a'),
      ...changes(A, 10),
      create(2, B, 'b', { labels: ['x', 'x'] }),
      ...changes(B, 200),
    );
    const labels = ['l0', ...names.slice(3), 'l1'];
    assert.deepEqual(
      fold(project).map((item) => item.labels),
      [labels, ['x', 'x', ...labels]],
    );
  });

  it('reads an edited log as it would from scratch, and reuses what did not change', () => {
    const events = [
      create(1, A, 'One'),
      create(1, B, 'Same id'),
      close(2, A),
      update(3, B, { title: 'Two' }),
      update(3, B, { title: 'Rival' }),
      snapshot(5, A, undefined, { title: 'Old' }),
      marker(6, 1),
      update(7, C, { parent: A }),
    ];
    const piece = fc.constantFrom(
      ...events.map((line) => lines(line)),
      JSON.stringify(close(8, C)),
      '\n',
      '\r\n',
      '{',
      ' ',
    );
    const edit = fc.record({
      file: fc.constantFrom(TODO, TODO, DONE),
      at: fc.nat(9),
      drop: fc.nat(2),
      put: fc.array(piece, { maxLength: 2 }),
    });
    const reading = (project) => {
      const board = boardOf(project);
      const places = board.tasks.map((task) => [task.file, task.line, board.syntax(task)]);
      return [
        fold(project),
        places,
        board.findings().map(({ file, span, message }) => [file, span, message]),
      ];
    };
    fc.assert(
      fc.property(fc.array(edit, { maxLength: 14, size: 'max' }), (edits) => {
        const pieces = { [TODO]: [], [DONE]: [] };
        const files = () => ({ [TODO]: pieces[TODO].join(''), [DONE]: pieces[DONE].join('') });
        const edited = new MemoryProject(files());
        for (const { file, at, drop, put } of edits) {
          pieces[file].splice(at, drop, ...put);
          assert.deepEqual(reading(edited.write(files())), reading(new MemoryProject(files())));
        }
      }),
      { seed: 6, numRuns: 200 },
    );
    const project = new MemoryProject({
      [TODO]: lines(create(1, A, 'One'), create(2, B, 'Two'), create(3, C, 'Three')),
    });
    const before = boardOf(project);
    const after = boardOf(project.write({ [TODO]: project.read(TODO).replace('Two', 'Second') }));
    assert.deepEqual(
      [A, B, C].map((id) => after.find(id).item === before.find(id).item),
      [true, false, true],
    );
  });

  it('applies set, then del, then add, and keeps what it does not know', () => {
    const project = worklog(
      create(1, A, 'One', { labels: ['old', 'api'], sprint: { n: 4 } }),
      update(
        2,
        A,
        { id: B, _orphan: true, parent: null },
        { del: { labels: ['old', 'db'] }, add: { labels: ['db', 'api'] } },
      ),
      event(3, A, 'annotate', { set: { estimate: 'M' } }),
    );
    assert.deepEqual(fold(project), [
      {
        id: A,
        title: 'One',
        status: 'todo',
        priority: 'P2',
        level: 'task',
        kind: 'feature',
        labels: ['api', 'db'],
        sprint: { n: 4 },
        parent: null,
        estimate: 'M',
      },
    ]);
  });

  it('closes as done unless told otherwise, and reopens without the resolution', () => {
    const project = worklog(
      ...[A, B, C].map((id, index) => create(index, id, 'One')),
      event(4, A, 'close'),
      close(5, B, 'cancelled'),
      event(6, C, 'close', { set: { status: 'done', resolution: 'Shipped' } }),
      event(7, C, 'reopen'),
    );
    assert.deepEqual(
      fold(project).map(({ status, resolution }) => [status, resolution]),
      [
        ['done', undefined],
        ['cancelled', undefined],
        ['todo', undefined],
      ],
    );
  });

  it('maps the old taxonomy on any event, unless the new one stands beside it (upstream fault 17)', () => {
    const project = worklog(
      event(1, A, 'create', { set: { title: 'One', type: 'story' } }),
      event(2, B, 'create', { set: { title: 'Two', type: 'bug', level: 'story' } }),
      create(3, C, 'Three'),
      update(4, C, { type: 'bug' }),
    );
    assert.deepEqual(
      fold(project).map(({ level, kind, type }) => [level, kind, type]),
      [
        ['story', 'feature', undefined],
        ['story', 'triage', undefined],
        ['task', 'bug', undefined],
      ],
    );
  });

  it('keeps a conflict open until an event writes its field', () => {
    const project = worklog(
      create(1, A, 'One'),
      dispute(2, A, 'priority', 'P2', 'P0'),
      dispute(3, A, 'title', 'One', 'Uno'),
      update(4, A, { priority: 'P2' }),
    );
    assert.deepEqual(itemOf(project, A)._conflicts, [
      { field: 'title', local: 'One', remote: 'Uno', remote_rev: 'r1' },
    ]);
    assert.equal(itemOf(project, A).title, 'One');
  });

  it("keeps a branch's work below the log-wide watermark (upstream fault 1)", () => {
    const project = worklog(
      snapshot(60, A, 1, { title: 'One' }),
      marker(61, 50),
      close(20, A),
      create(21, B, 'From a branch'),
    );
    assert.deepEqual(
      fold(project).map(({ title, status }) => [title, status]),
      [
        ['One', 'done'],
        ['From a branch', 'todo'],
      ],
    );
  });

  it('gives a snapshot without "through" the watermark before it (upstream fault 3)', () => {
    const project = worklog(
      snapshot(60, A, undefined, { title: 'One' }),
      marker(61, 30),
      update(29, A, { title: 'Covered' }),
      close(40, A),
    );
    assert.deepEqual([itemOf(project, A).title, itemOf(project, A).status], ['One', 'done']);
  });

  it('starts from the snapshot that goes furthest, and on a tie from the later one', () => {
    const project = worklog(
      snapshot(60, A, 30, { title: 'Further' }),
      snapshot(70, A, 20, { title: 'Later' }),
      snapshot(71, B, 20, { title: 'Later' }),
      snapshot(61, B, 20, { title: 'Earlier' }),
    );
    assert.deepEqual(
      fold(project).map(({ title }) => title),
      ['Further', 'Later'],
    );
  });

  it('calls an item an orphan only if nothing creates it (upstream fault 16)', () => {
    const project = worklog(create(9, A, 'One'), update(8, A, { assignee: 'bo' }), close(3, A.slice(0, 8)));
    assert.deepEqual(
      fold(project).map(({ id, _orphan, assignee }) => [id, _orphan, assignee]),
      [
        [A.slice(0, 8), true, undefined],
        [A, undefined, 'bo'],
      ],
    );
  });

  it('reads a byte-order mark, CRLF and no final newline like a clean log (upstream fault 7)', () => {
    const clean = lines(create(1, A, 'Café\u2028日本'), close(2, A));
    const saved = `\ufeff${clean.replaceAll('\n', '\r\n\r\n').trimEnd()}`;
    assert.deepEqual(fold(new Project({ [TODO]: saved })), fold(new Project({ [TODO]: clean })));
    assert.equal(itemOf(new Project({ [TODO]: saved }), A).title, 'Café\u2028日本');
  });

  it('reports ill-typed lines and carries on (upstream fault 8)', () => {
    const project = worklog(
      create(1, A, 'One'),
      update(2, A, 'oops'),
      update(3, A, { priority: null, labels: 'api', title: 7 }),
    );
    const { tasks, problems } = project.ok('list');
    assert.deepEqual(
      tasks.map(({ id, priority, labels }) => [id, priority, labels]),
      [[A, null, []]],
    );
    assert.deepEqual(
      problems.map(({ kind, line }) => [kind, line]),
      [['corrupt-event', 2]],
    );
    assert.equal(project.cli('worklog', 'list').code, 0);
  });

  it('loses only the line that is not UTF-8, and still appends', () => {
    const bytes = Buffer.from(lines(create(1, A, 'One'), update(2, A, { title: 'Café' })), 'latin1');
    const project = new Project({ [TODO]: bytes });
    assert.equal(project.ok('status', A, 'done').status, 'done');
    const { tasks, problems } = project.ok('list', '--all');
    assert.deepEqual([tasks[0].title, tasks[0].status, problems[0].line], ['One', 'done', 2]);
    assert.ok(project.snapshot()[TODO].startsWith(bytes.toString('latin1')));
  });

  it('refuses a log in UTF-16 by name', () => {
    const project = new Project({ [TODO]: Buffer.from(`\ufeff${lines(create(1, A, 'One'))}`, 'utf16le') });
    assert.match(project.refused(4, 'add', 'Two').message, /todo\.jsonl.*not UTF-8/);
  });

  it("leaves another tool's .work folder alone", async () => {
    const project = new Project({ [TODO]: '{"task":"Buy milk"}\n', '.work/config.yml': 'theme: dark\n' });
    assert.deepEqual((await project.run('boards')).boards, []);
  });
});

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { compact } from '../../src/formats/worklog/verbs/upkeep';
import { formats } from '../../src/formats/registry';
import { Session } from '../../src/operations/session';
import { lint } from '../../src/operations/verbs/lint';
import { DiskFiles } from '../../src/store/disk-files';
import { DiskStore } from '../../src/store/disk-store';
import { Project } from '../support/project';
import { seededRandom, someEvent } from './support/arbitraries';
import {
  A,
  append,
  B,
  C,
  close,
  create,
  dispute,
  DONE,
  evAt,
  event,
  eventsIn,
  findingsOf,
  fold,
  initialised,
  itemOf,
  lines,
  snapshot,
  START,
  TODO,
  update,
  worklog,
} from './support/log';
import { MemoryProject } from './support/memory';

const LOGS = [TODO, DONE];
const linesOf = (project, file) => project.read(file).split('\n').filter(Boolean);

/** What a tool that knows nothing of history would read. */
const foldOfLogsAlone = (project) =>
  fold(new MemoryProject(Object.fromEntries(LOGS.map((file) => [file, project.read(file)]))));

class Branch {
  /** The events that it would hold had nothing been compacted. */
  events = new Set();
  everHeld = new Set();

  constructor(clock) {
    this.project = new MemoryProject({ [TODO]: '' }, clock);
  }

  remember() {
    for (const file of LOGS) for (const line of linesOf(this.project, file)) this.everHeld.add(file + line);
  }

  /** A union merge keeps all that either side added. A line that one side deleted may go or stay. */
  merge(other, random) {
    for (const file of LOGS) {
      const sides = [this, other].map((side) => ({ side, held: new Set(linesOf(side.project, file)) }));
      const isDeleted = (line) =>
        sides.some(({ side, held }) => side.everHeld.has(file + line) && !held.has(line));
      const keepsDeleted = random();
      const merged = [...new Set(sides.flatMap(({ held }) => [...held]))].filter(
        (line) => !isDeleted(line) || random() < keepsDeleted,
      );
      this.project.write({ [file]: lines(...merged) });
    }
    for (const name of other.project.list('.work/history'))
      this.project.write({ [`.work/history/${name}`]: other.project.read(`.work/history/${name}`) });
    for (const line of other.everHeld) this.everHeld.add(line);
    for (const known of other.events) this.events.add(known);
  }
}

describe('worklog compaction', () => {
  it('gives the state of never compacting, whichever branches compact and merge, and whenever', async () => {
    const branch = fc.nat(2);
    const step = fc.oneof(
      {
        weight: 6,
        arbitrary: fc.record({ on: branch, write: someEvent, skew: fc.constantFrom(0, 0, 0, -5, 5) }),
      },
      { weight: 2, arbitrary: fc.record({ on: branch, compacts: fc.constant(true) }) },
      { weight: 2, arbitrary: fc.record({ on: branch, from: branch }) },
      { weight: 1, arbitrary: fc.record({ on: branch, fixes: fc.constant(true) }) },
    );
    let recoveries = 0;
    const holds = async (steps, seed) => {
      let minute = 10;
      const random = seededRandom(seed);
      const branches = [0, 1, 2].map(() => new Branch({ now: () => START + minute * 60_000, random }));
      const opening = [A, B].map((item) => ({
        on: 0,
        write: { item, op: 'create', set: { title: 'New' } },
        skew: 0,
      }));
      const merges = [
        { on: 0, from: 1 },
        { on: 0, from: 2 },
        { on: 0, fixes: true },
      ];
      for (const { on, write, skew, from, compacts, fixes } of [
        ...opening,
        { on: 1, from: 0 },
        ...steps,
        ...merges,
      ]) {
        const here = branches[on];
        const { project } = here;
        minute++;
        if (write) {
          const line = event(minute, write.item, write.op, { ...write, ev: evAt(minute + skew, minute) });
          here.events.add(line);
          append(project, line);
        }
        if (from !== undefined) here.merge(branches[from], random);
        if (compacts) await compact.run({}, project.session());
        if (fixes) recoveries += (await lint.run({ fix: true }, project.session())).fixed;
        here.remember();
        const expected = fold(new MemoryProject({ [TODO]: lines(...here.events) }));
        assert.deepEqual(fold(project), expected);
        if (compacts || fixes) assert.deepEqual(foldOfLogsAlone(project), expected);
      }
    };
    await fc.assert(fc.asyncProperty(fc.array(step, { maxLength: 40, size: 'max' }), fc.nat(), holds), {
      seed: 6,
      numRuns: 150,
    });
    assert.ok(recoveries > 20, 'the cases must include merges that hide work');
  });

  for (const compacting of [['main'], ['topic'], ['main', 'topic']]) {
    it(`loses nothing in a real git merge after compacting ${compacting.join(' and ')}`, async () => {
      const shared = [create(1, A, 'One'), create(2, B, 'Two'), dispute(3, B, 'title', 'Two', 'Dos')];
      const work = {
        topic: [
          update(10, A, { assignee: 'bo' }, { add: { labels: ['api'] } }),
          dispute(11, A, 'body', '', 'Text'),
          update(12, B, { title: 'Deux' }),
          create(13, C, 'Three'),
        ],
        main: [update(20, A, { priority: 'P0' }), close(21, A)],
      };
      const project = (await initialised(...shared)).commit();
      project.git('branch', 'topic');
      for (const [name, events] of Object.entries(work)) {
        project.git('checkout', '-q', name);
        append(project, ...events).commit();
        if (compacting.includes(name))
          assert.ok((await project.run('worklog.compact', { commit: true })).committed);
      }
      project.git('merge', '-q', '--no-edit', 'topic');
      const expected = fold(worklog(...shared, ...work.topic, ...work.main));
      assert.deepEqual(fold(project), expected);
      // The topic's work is the older, so only a snapshot on main can hide it.
      const isHidden = compacting.includes('main');
      assert.equal(isDeepStrictEqual(foldOfLogsAlone(project), expected), !isHidden);
      assert.equal(findingsOf(project, 'covered-event').length > 0, isHidden);

      const before = project.read(TODO);
      assert.deepEqual((await project.run('lint', { fix: true })).findings, []);
      assert.ok(project.read(TODO).startsWith(before), 'a repair only appends');
      assert.deepEqual(foldOfLogsAlone(project), expected);
      const story = await project.run('worklog.history', { id: A });
      assert.deepEqual(
        story.events.map(({ ev }) => ev),
        [1, 10, 11, 20, 21].map((minute) => evAt(minute)),
      );
    });
  }

  it('leaves one snapshot for each item, closed ones in done.jsonl, and every folded line in history', async () => {
    const events = [
      create(1, A, 'One', { kind: 'bug' }),
      create(2, B, 'Two'),
      close(3, B),
      update(4, A, { priority: 'P0' }),
    ];
    const project = worklog(...events);
    const result = await project.run('worklog.compact');
    const brief = (file) =>
      eventsIn(project, file).map(({ op, item, through, set }) => [op, item, through, set?.type]);
    assert.deepEqual(brief(TODO), [
      ['snapshot', A, evAt(4), 'bug'],
      ['compact', undefined, evAt(4), undefined],
    ]);
    assert.deepEqual(brief(DONE), [
      ['snapshot', B, evAt(3), 'task'],
      ['compact', undefined, evAt(4), undefined],
    ]);
    assert.deepEqual(
      fs.readFileSync(result.history, 'utf8').split('\n').sort(),
      lines(...events)
        .split('\n')
        .sort(),
    );

    const compacted = project.snapshot();
    assert.equal((await project.run('worklog.compact')).snapshots, 0);
    assert.deepEqual(project.snapshot(), compacted);

    await project.run('status', { id: B, status: 'todo' });
    await project.run('worklog.compact');
    assert.deepEqual(
      eventsIn(project, DONE).map(({ op }) => op),
      ['compact', 'compact'],
    );
    assert.equal(itemOf(project, B).status, 'todo');
  });

  it('opens no history file for an ordinary read or write', async () => {
    const project = worklog(create(1, A, 'One'), dispute(2, A, 'title', 'One', 'Uno'));
    await project.run('worklog.compact');
    await project.run('set', { id: A, fields: { priority: 'P0' } });
    const touched = [];
    const session = new Session(
      new DiskStore(project.root, { disk: new DiskFiles((path) => touched.push(path)) }),
      formats,
    );
    await lint.run({}, session);
    assert.ok(touched.includes(project.path(TODO)));
    assert.deepEqual(
      touched.filter((path) => path.includes('history')),
      [],
    );
  });

  it('never moves a cutoff without an event (upstream fault 2)', async () => {
    const project = worklog(create(1, A, 'One'));
    await project.run('worklog.compact');
    await project.run('add', { title: 'Two' });
    await project.run('worklog.compact');
    assert.equal(eventsIn(project).find(({ item }) => item === A).through, evAt(1));
    assert.equal(foldOfLogsAlone(append(project, close(2, A)))[0].status, 'done');
  });

  it('keeps a conflict open (upstream fault 4), on a closed item too', async () => {
    const project = worklog(create(1, A, 'One'), close(2, A), dispute(3, A, 'title', 'One', 'Uno'));
    const before = fold(project);
    await project.run('worklog.compact');
    assert.deepEqual(foldOfLogsAlone(project), before);
  });

  it('refuses over a torn line, and names it (upstream fault 5)', () => {
    const project = worklog(create(1, A, 'One'), '{"actor":"ana","ev":"01');
    assert.match(project.refused(1, 'worklog', 'compact', '--yes').message, /todo\.jsonl:2 cannot be read/);
  });

  it("leaves an orphan's events for its create to complete (upstream fault 6)", async () => {
    const project = worklog(create(1, A, 'One'), update(5, B, { priority: 'P0' }));
    await project.run('worklog.compact');
    const { title, priority, _orphan } = foldOfLogsAlone(append(project, create(2, B, 'Two')))[1];
    assert.deepEqual([title, priority, _orphan], ['Two', 'P0', undefined]);
  });

  it('gives a snapshot without "through" one, and still refolds from it', async () => {
    const project = worklog(
      snapshot(10, A, undefined, { title: 'One' }),
      event(11, undefined, 'compact', { through: evAt(5) }),
      update(20, A, { priority: 'P0' }),
    );
    await project.run('worklog.compact');
    append(project, update(4, A, { title: 'Covered' }), update(7, A, { assignee: 'bo' }));
    const { title, priority, assignee } = itemOf(project, A);
    assert.deepEqual([title, priority, assignee], ['One', 'P0', 'bo']);
  });

  it('falls back on the snapshot, and says so, when its history is damaged', async () => {
    const project = worklog(create(1, A, 'One'), update(9, A, { priority: 'P0' }));
    const { history } = await project.run('worklog.compact');
    fs.writeFileSync(history, lines(create(1, A, 'One')));
    append(project, update(5, A, { assignee: 'bo' }));
    assert.equal(itemOf(project, A).priority, 'P0');
    assert.match(findingsOf(project, 'covered-event')[0].message, /is missing or damaged/);
  });

  it('wants --yes and committed logs, runs on any branch, and commits nothing else (invariant 3)', async () => {
    const project = (await initialised(create(1, A, 'One'))).commit();
    project.git('checkout', '-q', '-b', 'topic');
    assert.match(project.refused(1, 'worklog', 'compact').message, /--yes/);
    append(project, close(2, A));
    assert.match(project.refused(1, 'worklog', 'compact', '--yes').message, /uncommitted/);
    project.commit().write({ 'notes.txt': 'Staged' }).git('add', 'notes.txt');
    project.ok('worklog', 'compact', '--yes', '--commit');
    const [subject, , ...files] = project.git('show', '--format=%s', '--name-only').split('\n');
    assert.equal(subject, `chore(worklog): compact through ${evAt(2)}`);
    assert.deepEqual(
      files.map((file) => file.replace(/\w{26}/, '*')),
      [DONE, '.work/history/*.jsonl', TODO],
    );
    assert.equal(project.git('status', '--porcelain'), 'A  notes.txt');
  });

  it('loses nothing if it stops after any of its steps', async () => {
    const project = new MemoryProject({
      [TODO]: lines(
        create(1, A, 'One'),
        close(2, A),
        dispute(3, A, 'title', 'One', 'Uno'),
        event(30, B, 'reopen'),
      ),
      [DONE]: lines(snapshot(20, B, 5, { title: 'Two', status: 'done' })),
    });
    const [before, expected] = [
      Object.fromEntries(LOGS.map((file) => [file, project.read(file)])),
      fold(project),
    ];
    const session = project.session();
    await compact.run({}, session);
    assert.equal(session.changes.length, 4);
    const interrupted = new MemoryProject(before);
    for (const change of session.changes) {
      interrupted.files.apply(change);
      assert.deepEqual(fold(interrupted), expected);
    }
  });

  it('keeps a line that is appended between its planning and its commit', async () => {
    const project = worklog(create(1, A, 'One'), update(9, A, { priority: 'P0' }));
    const beforeCommit = () =>
      fs.appendFileSync(project.path(TODO), lines(update(5, A, { assignee: 'bo' }), create(10, B, 'Two')));
    await compact.run({}, new Session(new DiskStore(project.root, { beforeCommit }), formats));
    assert.equal(eventsIn(project)[0].op, 'snapshot');
    assert.deepEqual(
      fold(project).map(({ title, assignee }) => [title, assignee]),
      [
        ['One', 'bo'],
        ['Two', undefined],
      ],
    );
  });

  it('refuses if the log was rewritten meanwhile', async () => {
    const project = worklog(create(1, A, 'One'));
    const beforeCommit = () => project.write({ [TODO]: lines(create(2, B, 'Two')) });
    await assert.rejects(
      compact.run({}, new Session(new DiskStore(project.root, { beforeCommit }), formats)),
      /rewritten meanwhile/,
    );
    assert.equal(project.read(TODO), lines(create(2, B, 'Two')));
  });

  it('keeps every append of our own writers, and of one that takes no lock', async () => {
    const project = new Project({ [TODO]: lines(create(1, A, 'One')) });
    const script = `
      const fs = require('fs');
      let count = 0;
      const timer = setInterval(() => {
        const ev = ${JSON.stringify(evAt(2).slice(0, 20))} + String(count).padStart(6, '0');
        const line = { actor: 'bo', ts: '', ev, item: '${A}', op: 'update', add: { labels: ['l' + count++] } };
        fs.appendFileSync('${TODO}', JSON.stringify(line) + '\\n');
      }, 2);
      process.stdin.on('end', () => { clearInterval(timer); console.log(count); }).resume();`;
    const writer = spawn(process.execPath, ['-e', script], { cwd: project.root, env: {} });
    try {
      for (let round = 0; round < 2; round++) {
        const commands = [
          ['worklog', 'compact', '--yes'],
          ['add', `Added in round ${round}`],
        ];
        for (const { code, stderr } of await Promise.all(commands.map((args) => project.start(...args))))
          assert.equal(code, 0, stderr);
      }
    } finally {
      writer.stdin.end();
    }
    const [count] = await once(writer.stdout, 'data');
    assert.equal(itemOf(project, A).labels.length, Number(count));
    assert.equal(fold(project).length, 3);
  });
});

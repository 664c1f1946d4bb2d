import assert from 'node:assert/strict';
import MarkdownIt from 'markdown-it';
import { basename } from 'node:path';
import { choresOf } from '../../src/formats/manifest/chores';
import { manifest } from '../../src/formats/manifest/format';
import { marked } from '../support/marked';
import { Board, MANIFEST, undated } from './support/board';

const DRAFTS = '.local/tasks/drafts';

describe('manifest: drafts', () => {
  it("drafts into another project's inbox, where the tree offers to make it a task", async () => {
    const [here, there] = [
      new Board('## T1 [todo] a\n'),
      new Board('## T1 [todo] a\n', { 'roof/': '' }).commit(),
    ];
    const input = {
      title: 'Mend the roof',
      to: there.path('roof'),
      do: 'Mend it.',
      why: 'It --> leaks.',
      by: 'model-7',
    };
    const { file } = await here.do('draft', input);
    assert.match(basename(file), /^draft-mend-the-roof-\d{10}-\d+\.md$/);
    const from = `${basename(here.root).toLowerCase()} DAY`;
    assert.equal(
      undated(there.read(`${DRAFTS}/${basename(file)}`)),
      `<!-- nf-tasks-draft\nfrom: ${from}\nfrom-model: model-7\npath: roof\nwhy: It -- > leaks.\n-->\n\n# Mend the roof\n\n**do:** Mend it.\n\n## Context\n\nIt --> leaks.\n`,
    );
    const [{ title, items }] = there.model.sections();
    assert.deepEqual([title, items[0].label, here.exists('.local')], ['Drafts', 'Mend the roof', false]);
    const { id } = await there.run(items[0].offers[0].verb, items[0].offers[0].input);
    const task = await there.run('show', { id });
    assert.deepEqual(
      [task.do, task.work_path, undated(task.from), task['created-by']],
      ['Mend it.', 'roof', from, 'model-7'],
    );
    assert.deepEqual([there.model.sections(), there.list('.claude/tasks')], [[], [`${id}.md`]]);
  });

  it('keeps a rejected draft, beside an earlier one of the same name', async () => {
    const board = new Board('## T1 [todo] a\n', {
      [`${DRAFTS}/draft-a.md`]: 'new',
      [`${DRAFTS}/rejected/draft-a.md`]: 'old',
    });
    await board.refuses(/Name the drafts/, 'manifest.rejectDrafts');
    await board.do('rejectDrafts', { all: true, reason: 'done already' });
    assert.deepEqual(board.list(`${DRAFTS}/rejected`), ['draft-a-1.md', 'draft-a.md']);
    assert.equal(board.journal[0].title, 'rejected draft-a.md: done already');
  });
});

describe('manifest: chores', () => {
  it('adds, edits and drops them, and leaves a fenced last-done alone', async () => {
    const text = '## R09 [recurring] Sweep\nevery: 1w\ndo: Sweep.\n```\nlast-done: example\n```\n';
    const board = new Board(text);
    const [{ title, items }] = board.model.sections();
    assert.deepEqual([title, items[0].detail], ['Due chores', 'R09, every 1w, never done']);
    await board.run(items[0].offers[0].verb, items[0].offers[0].input);
    const swept = text.replace('1w\n', '1w\nlast-done: DAY\n');
    assert.deepEqual([undated(board.text), board.model.sections()], [swept, []]);

    await board.do('addChore', {
      title: 'Oil',
      every: '1m',
      do: 'Oil it.',
      fields: { exec: 'agent', 'last-done': '2020-01-01' },
    });
    await board.do('setChore', { chore: 'R10', fields: { title: 'Oil all', 'last-done': '-' } });
    assert.equal(
      undated(board.text),
      `${swept}\n## R10 [recurring] Oil all\nevery: 1m\nexec: agent\ndo: Oil it.\n`,
    );
    for (const fields of [{ every: '0d' }, { every: '-' }, { 'last-done': '2026-02-30' }])
      await board.refuses(/not a valid|cannot be cleared|no day/, 'manifest.setChore', {
        chore: 'R10',
        fields,
      });
    await board.do('dropChore', { chore: 'R10' });
    assert.equal(undated(board.text), swept);
  });

  it('counts calendar days across the spring change of the clocks', () => {
    const board = new Board('## R01 [recurring] a\nevery: 7d\nlast-done: 2026-03-25\n');
    const { host, location } = board.model;
    const isDueAt = (time) =>
      choresOf(manifest.read(location, { ...host, now: () => Date.parse(time), utcOffset: () => 120 }))[0]
        .isDue;
    assert.deepEqual(['2026-03-31T23:59:00+02:00', '2026-04-01T00:01:00+02:00'].map(isDueAt), [false, true]);
  });
});

describe('manifest: the journal', () => {
  it('reads days newest first, skipping corrupt lines and repeats, and keeps text as text on its page', async () => {
    const event =
      '{"ts":"2026-09-21T09:00:00+02:00","kind":"note","id":"-","title":"[x](command:y) <b>"}\r\n';
    const board = new Board('## T1 [todo] a\n', {
      '.claude/journal/2026-09-21.jsonl': `${event}{"ts":\n${event}`,
    });
    await board.do('journal', { title: 'Roof day', names_day: true });
    await board.do('journal', { title: 'Bought felt', about: 'T1', body: 'Two rolls' });
    const { days, page, notes } = await board.do('timeline');
    assert.match(notes.join(), /2026-09-21\.jsonl: skipped 1 line/);
    assert.deepEqual(
      days.map(({ title, events }) => [title, events.length]),
      [
        ['Roof day', 2],
        [null, 1],
      ],
    );
    assert.ok(new MarkdownIt({ html: true }).render(page.markdown).includes('[x](command:y) &lt;b&gt;'));
    assert.match((await board.do('timeline', { grep: 'ROLLS' })).text, /^1 event on 1 day.*Bought felt/s);
  });

  it('keeps a decision up for review until it is acknowledged or reverted', async () => {
    const board = new Board('## T1 [todo] a\n');
    const decide = async (choice, status) => {
      const { events } = await board.do(
        'decide',
        { id: 'T1', choice, rejected: 'tin', reason: 'cheap', status },
        { as: 'ana' },
      );
      return `${events[0].ts}@ana`;
    };
    const refs = [
      await decide('felt'),
      await decide('slate'),
      await decide('thatch'),
      await decide('turf', 'owner'),
    ];
    const unreviewed = () => board.ok('manifest').unreviewedDecisions.map(({ ref }) => ref);
    await board.do('review', { verdict: 'ack', refs: [refs[0]] });
    await board.do('review', { verdict: 'revert', refs: [refs[1]], reason: 'heavy' });
    assert.deepEqual(unreviewed(), [refs[2]]);
    await board.refuses(/already reverted/, 'manifest.review', { verdict: 'revert', refs: [refs[1]] });
    await board.refuses(/no decision/, 'manifest.review', { verdict: 'ack', refs: ['never@ana'] });
    board.ok('manifest', 'decide', '--ack', '--all');
    assert.deepEqual(unreviewed(), []);
  });
});

describe('manifest: more findings', () => {
  it('tombstones, chores, and headers that do not even start a block', async () => {
    const found = marked(`
      === ${MANIFEST}
      ## T1 [forbidden] No reason
             ^^^^^^^^^ tombstone-reason
      ## T2 [todo] Back again
      reason: it burns
      ^^^^^^ tombstone-reason
      deps: T1
            ^^ dependency-forbidden
      ##T3 [todo] No space
      ^^^^^^^^^^^ malformed
      ##\u00a0T4 [todo] A no-break space
      ^^^^^^^^^^^^ malformed
      ## R01 [recurring] Sweep
      every: often
             ^^^^^ invalid-value
    `);
    found.expectMarkedFindings();
    await found.expectFix('Correct the spacing', (project) =>
      assert.match(project.read(MANIFEST), /\n## T3 \[todo\] No space/),
    );
    await found.expectFix('Remove the dependency on T1', (project) =>
      assert.match(project.read(MANIFEST), /deps: -/),
    );
  });

  it('names the cause when lines end in a carriage return alone', async () => {
    for (const text of ['# Tasks: x\r\r## T1 [todo] a\r', '## T1 [todo] a\rdo: it\r'])
      await new Board(text).refuses(/carriage return alone/, 'add', { title: 'b' });
  });
});

import assert from 'node:assert/strict';
import { marked } from '../support/marked';
import {
  ARCHIVE,
  Board,
  FLIPS,
  flips,
  line,
  MANIFEST,
  SET_ASIDE,
  STATUS_LOG,
  undated,
} from './support/board';

const LEDGER = '.claude/TASKS_DEDUPE_LEDGER.jsonl';
const HELD = 'lease: ben@far 99999999999999';

describe('manifest: notes and briefs', () => {
  it('adds dated lines below the fields, as text, and journals each although they share a second', async () => {
    const board = new Board('## T1 [todo] a\ndo: it\n\nProse.\n');
    await board.run('note', { id: 'T1', text: 'costs $&\n## T2 [done] x' }, { as: 'ana' });
    await board.run('note', { id: 'T1', text: 'again' }, { as: 'ana' });
    assert.equal(
      undated(board.text),
      '## T1 [todo] a\ndo: it\nupdate DAY: costs $& ## T2 [done] x\nupdate DAY: again\n\nProse.\n',
    );
    const { history } = await board.run('show', { id: 'T1' });
    assert.deepEqual(
      history.map(({ text }) => text),
      ['note T1: costs $& ## T2 [done] x', 'note T1: again'],
    );
  });

  it('takes no note on a tombstone, an archived task or a chore', async () => {
    const board = new Board('## T1 [todo] a\n## T3 [todo] c\n## R01 [recurring] r\n', {
      [ARCHIVE]: '## T2 [done] b\n',
      ...flips(['T1', 'forbidden']),
    });
    await board.refuses(/tombstone/, 'note', { id: 'T1', text: 'x' });
    await board.refuses(/archived/, 'note', { id: 'T2', text: 'x' });
    await board.refuses(/no task/, 'note', { id: 'R01', text: 'x' });
    await board.refuses(/has no brief/, 'manifest.briefNote', { id: 'T3', text: 'x' });
  });

  it('keeps updates first in a brief and attempts last, and follows done-when but not do', async () => {
    const board = new Board('## T1 [doing] a\ndo: old\ndone-when: old\n', {
      '.claude/tasks/T1.md':
        '## Intent\r\nold\r\n\r\n## Done-when\r\nold\r\nmore\r\n\r\n## Gotchas\r\nMind.\r\n',
    });
    for (const text of ['one $&', 'two']) await board.do('briefNote', { id: 'T1', text });
    await board.do('fail', { id: 'T1', reason: 'it rained' });
    await board.refuses(/needs --reason/, 'manifest.amend', { id: 'T1', fields: { do: 'new' } });
    await board.do('amend', { id: 'T1', fields: { do: 'new', 'done-when': '## dry' }, reason: 'scope' });
    assert.equal(
      undated(board.read('.claude/tasks/T1.md')),
      '## Updates\n- DAY: one $&\n- DAY: two\n\n## Intent\nold\n\n## Done-when\n ## dry\n\n## Gotchas\nMind.\n\n## Attempts\n\n- DAY: it rained\n'.replaceAll(
        '\n',
        '\r\n',
      ),
    );
    assert.match(board.read(`${FLIPS}/${board.list(FLIPS)[0]}`), /\ttodo\ttz:\S+ fail:it rained\n$/);
    assert.equal(board.journal.at(-1).title, 'set T1 do, done-when: scope');
  });

  it('starts a brief from the task, and opens it', async () => {
    const board = new Board('## T1 [todo] a\ndo: Mend it.\n');
    await board.refuses(/no brief/, 'manifest.openBrief', { id: 'T1' });
    await board.do('writeBrief', { id: 'T1' });
    assert.equal((await board.do('openBrief', { id: 'T1' })).open, board.path('.claude/tasks/T1.md'));
    assert.match(
      board.read('.claude/tasks/T1.md'),
      /^## Intent\nMend it\.\n\n## Decisions\n[^]*## Gotchas\n$/,
    );
  });
});

describe('manifest: statuses', () => {
  it('blocks and unblocks outside fences only', async () => {
    const text = '## T1 [todo] a\n```\nblocker: example\n```\n';
    const board = new Board(text);
    assert.equal(
      (await board.do('block', { id: 'T1', reason: 'no key', waits_on: 'user' })).state,
      'waiting',
    );
    assert.equal(board.text, text.replace('a\n', 'a\nblocker: no key\nwaits-on: user\n'));
    await board.do('unblock', { id: 'T1' });
    assert.equal(board.text, text);
    await board.refuses(/no blocker/, 'manifest.unblock', { id: 'T1' });
  });

  it('writes a reason under a header that says forbidden at once, and replaces an earlier one', async () => {
    const board = new Board(
      '## T1 [todo] a\ndo: it\n\n## T2 [todo] b\n',
      flips(['T1', 'todo'], ['T2', 'doing']),
    );
    for (const reason of ['first', 'it burns']) await board.do('forbid', { id: 'T1', reason });
    assert.equal(board.text, '## T1 [forbidden] a\nreason: it burns\ndo: it\n\n## T2 [todo] b\n');
    assert.deepEqual([board.journal.at(-1).title, board.list(FLIPS).length], ['forbidden T1: it burns', 1]);
  });

  it("flips several tasks or none, and closes all that is doing but for others' claims", async () => {
    const board = new Board(`## T1 [doing] a\n## T2 [doing] b\n${HELD}\n## T3 [todo] c\n`);
    await board.refuses(/claimed by ben/, 'manifest.flip', { status: 'done', ids: ['T1', 'T2'] });
    assert.deepEqual((await board.do('flip', { status: 'done', ids: [] })).ids, ['T1']);
  });

  it('runs by priority, frees lapsed leases, hands a due chore out once, and renews only its own', async () => {
    const board = new Board(
      `## T1 [todo] a\n## T2 [todo] b\npriority: p0\n## T3 [doing] c\nlease: old@far 1\nblocker: x\n## T4 [doing] d\n${HELD}\n## R01 [recurring] r\nevery: 1d\nexec: agent\ndo: it\n`,
    );
    const run = async (input, as) => {
      const { tasks, chores } = await board.do('run', input, { as });
      return [...tasks, ...chores].map(({ id, claimed_by }) => `${id} ${claimed_by}`);
    };
    assert.deepEqual(await run({ take: 1 }, 'ana'), ['T2 ana']);
    assert.match(board.journal[0].title, /reclaimed T3.*old@far/);
    assert.deepEqual(await run({}, 'cy'), ['T1 cy', 'R01 undefined']);
    await board.do('reconcile');
    assert.deepEqual(await run({}, 'cy'), []);
    const until = () => Number(/lease: ana@\S+ (\d+)/.exec(board.text)[1]);
    const before = until();
    assert.deepEqual(await run({ renew: true }, 'ana'), ['T2 ana']);
    assert.ok(until() > before && board.text.includes(HELD));
  });

  it('omits p1, and gives a manual task no model', async () => {
    const board = new Board('## T1 [todo] a\nexec: agent\nmodel: opus\npriority: p0\n');
    await board.run('set', { id: 'T1', fields: { exec: 'manual', priority: 'p1' } });
    assert.equal(board.text, '## T1 [todo] a\nexec: manual\nmodel: -\n');
    await board.refuses(/no model/, 'set', { id: 'T1', fields: { model: 'opus' } });
    await board.run('add', { title: 'b', priority: 'p1' });
    assert.doesNotMatch(board.text, /priority/);
  });
});

describe('manifest: renaming and ordering', () => {
  it('renames an id, its references and its brief, and lists what it must leave', async () => {
    const text =
      '## T1 [todo] a\n\n## T12 [todo] After T1\ndeps: T1, T123\n```\ndeps: T1\n```\n\n## T123 [todo] c\nduplicate-of: T1\n';
    const archive = '## T5 [done] e\ndeps: T1\n';
    const board = new Board(text, { [ARCHIVE]: archive, '.claude/tasks/T1.md': 'Brief' });
    const { notes } = await board.run('rename', { id: 'T1', to: 'k7m2q' });
    assert.equal(
      board.text,
      text.replace('## T1 ', '## k7m2q ').replace('T1,', 'k7m2q,').replace('of: T1', 'of: k7m2q'),
    );
    assert.deepEqual(
      [board.list('.claude/tasks'), board.read(ARCHIVE), await board.kinds()],
      [['k7m2q.md'], archive, []],
    );
    assert.match(notes.join('\n'), /TASKS_ARCHIVE\.md:2\n.*TASKS\.md:3/);
  });

  it('refuses a bad or taken id, a duplicate, a claim, and pending flips, offering to reconcile those', async () => {
    const board = new Board(
      `## T1 [todo] a\n## T2 [doing] b\n${HELD}\n## T3 [todo] c\nduplicate-of: T1\n## T4 [todo] d\n`,
      {
        [ARCHIVE]: '## T5 [done] e\n',
        '.claude/tasks/T6.md': 'Left over',
        ...flips(['T4', 'backlog']),
      },
    );
    await board.refuses(/not a task id/, 'rename', { id: 'T1', to: 'plane-door' });
    for (const to of ['T2', 'T5', 'T6']) await board.refuses(/is taken/, 'rename', { id: 'T1', to });
    await board.refuses(/claimed by ben/, 'rename', { id: 'T2', to: 'T9' });
    await board.refuses(/keeps its id/, 'rename', { id: 'T3', to: 'T9' });
    const { details } = await board.run('rename', { id: 'T4', to: 'T9' }).catch((error) => error);
    await board.run(details.offer.verb, details.offer.input);
    assert.equal((await board.run('rename', { id: 'T4', to: 'T9' })).status, 'backlog');
  });

  it('moves a block and back again to the same bytes, even without a final newline', async () => {
    const text = '# Tasks: x\n\n## T1 [todo] a\n\n\n## T2 [done] b\n## T3 [todo] c\ndo: it';
    const board = new Board(text);
    await board.run('reorder', { id: 'T3', before: 'T1' });
    assert.equal(board.text, '# Tasks: x\n\n## T3 [todo] c\ndo: it\n\n\n## T1 [todo] a\n## T2 [done] b');
    await board.run('reorder', { id: 'T3' });
    assert.deepEqual(Object.keys(await board.statuses()), ['T1', 'T3', 'T2']);
    await board.do('move', { id: 'T3', side: 'after', anchor: 'T2' });
    assert.equal(board.text, text);
  });

  it('tidies: reconciles, and puts tombstones last', async () => {
    const board = new Board(
      '## T1 [todo] a\n\n## T2 [todo] b\n',
      flips(['T1', 'forbidden'], ['T2', 'doing']),
    );
    await board.do('tidy');
    assert.equal(board.text, '## T2 [doing] b\n\n## T1 [forbidden] a\n');
  });
});

describe('manifest: duplicates', () => {
  it('merges under the header, clears the blocker, and never reverses a verdict', async () => {
    const board = new Board(
      '## T1 [todo] a\ndo: it\nblocker: x\nwaits-on: user\n## T2 [todo] b\ndeps: T1\n## T3 [todo] c\n',
      {
        [ARCHIVE]: '## T4 [done] d\n',
      },
    );
    for (let turn = 0; turn < 2; turn++) await board.do('merge', { id: 'T1', survivor: 'T2' });
    const merged = '## T1 [todo] a\nduplicate-of: T2\ndo: it\n## T2 [todo] b\ndeps: -\n## T3 [todo] c\n';
    await board.do('merge', { id: 'T2', survivor: 'T3', reject: true });
    await board.do('merge', { id: 'T4', survivor: 'T3' });
    assert.equal(board.text, merged);
    const verdicts = [
      ['T1', 'T2', 'merged'],
      ['T2', 'T3', 'rejected'],
      ['T4', 'T3', 'merged'],
    ];
    assert.equal(
      undated(board.read(LEDGER)),
      verdicts.map(([a, b, verdict]) => `${JSON.stringify({ a, b, verdict, date: 'DAY' })}\n`).join(''),
    );
    for (const input of [
      { id: 'T3', survivor: 'T2' },
      { id: 'T2', survivor: 'T1' },
      { id: 'T1', survivor: 'T2', reject: true },
    ])
      await board.refuses(/never reversed/, 'manifest.merge', input);
  });

  it('leaves fenced lines alone in a merge and a change of dependencies', async () => {
    const example = '```\nblocker: x\ndeps: T2\nduplicate-of: T7\n```\n';
    const board = new Board(`## T1 [todo] a\n${example}## T2 [todo] b\n`);
    await board.run('set', { id: 'T1', fields: { deps: 'T2' } });
    await board.do('merge', { id: 'T1', survivor: 'T2' });
    assert.equal(board.text, `## T1 [todo] a\nduplicate-of: T2\ndeps: T2\n${example}## T2 [todo] b\n`);
  });

  it('refuses a merge after which the survivor would wait for itself', async () => {
    const board = new Board('## T1 [todo] a\n## T2 [todo] b\ndeps: T1\n## T3 [todo] c\ndeps: T2\n');
    await board.refuses(/cycle: T1 → T3 → T2 → T1/, 'manifest.merge', { id: 'T1', survivor: 'T3' });
  });

  it('points out the same work twice, until there is a verdict', async () => {
    const twins = marked(`
      === ${MANIFEST}
      ## T1 [todo] Oil it
      do: Oil the hinge.

      ## T2 [todo] Oil it
                   ^^^^^^ likely-duplicate
      do: Oil the hinge.

      ## T3 [todo] Oil it
      do: Oil the lock.
    `);
    twins.expectMarkedFindings();
    await twins.expectFix('Merge into T1', (project) =>
      assert.match(project.read(MANIFEST), /duplicate-of: T1/),
    );
    await twins.expectFix('Record that they differ', (project) =>
      assert.match(project.read(LEDGER), /rejected/),
    );
  });
});

describe('manifest: erasing', () => {
  it('shows what a drop takes, then takes the block, the brief and the flips, and journals it', async () => {
    const board = new Board('## T1 [todo] a\n\n## T2 [todo] Paint\ndo: it\n', {
      '.claude/tasks/T2.md': 'Brief',
      [STATUS_LOG]: line(0, 'T1', 'backlog') + line(0, 'T2', 'backlog'),
    });
    assert.match(
      (await board.do('drop', { id: 'T2' }, { dryRun: true })).message,
      /## T2 \[todo\] Paint\ndo: it\nand its brief/,
    );
    await board.do('drop', { id: 'T2', reason: 'sold' });
    assert.deepEqual(
      [board.text, board.list('.claude/tasks'), await board.kinds()],
      ['## T1 [todo] a\n', [], []],
    );
    assert.deepEqual(
      [await board.statuses(), board.journal[0].title],
      [{ T1: 'backlog' }, 'dropped T2: Paint (sold)'],
    );
  });

  it('drops no record, no claim, and nothing that is depended on', async () => {
    const board = new Board(
      `## T1 [done] a\n## T2 [forbidden] b\n## T3 [todo] c\n## T4 [todo] d\ndeps: T3\n## T5 [doing] e\n${HELD}\n`,
    );
    for (const [id, reason] of [
      ['T1', /is done/],
      ['T2', /is forbidden/],
      ['T3', /depend on it: T4/],
      ['T5', /claimed/],
    ])
      await board.refuses(reason, 'manifest.drop', { id });
    assert.deepEqual((await board.do('drop', { ids: ['T3', 'T4'] })).dropped, ['T3', 'T4']);
  });

  it('forgets every trace of a task, and nothing else', async () => {
    const board = new Board('## k7m2q [todo] Secret\n\n## T2 [todo] b\ndeps: k7m2q, T3\n\n## T3 [todo] c\n', {
      '.claude/tasks/k7m2q.md': 'Secret',
    });
    for (const id of ['k7m2q', 'T2']) await board.run('note', { id, text: 'noted' });
    await board.do('merge', { id: 'k7m2q', survivor: 'T3', reject: true });
    await board.run('status', { id: 'k7m2q', status: 'done' });
    await board.do('archive');
    board.write({
      [STATUS_LOG]: line(0, 'k7m2q', 'todo') + line(0, 'T3', 'backlog'),
      [SET_ASIDE]: line(0, 'k7m2q', 'todo'),
    });
    await board.do('forget', { id: 'k7m' });
    assert.doesNotMatch(JSON.stringify(board.snapshot()), /k7m2q|Secret/);
    assert.deepEqual(
      [await board.statuses(), board.journal.length, await board.kinds()],
      [{ T2: 'todo', T3: 'backlog' }, 1, []],
    );
  });
});

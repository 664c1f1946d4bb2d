import assert from 'node:assert/strict';
import { appendFileSync, chmodSync, lstatSync, renameSync, statSync, symlinkSync } from 'node:fs';
import { mock } from 'node:test';
import { formats } from '../../src/formats/registry';
import { reconcile } from '../../src/formats/manifest/verbs/upkeep';
import { Session } from '../../src/operations/session';
import { DiskStore } from '../../src/store/disk-store';
import { marked } from '../support/marked';
import { Board, FLIPS, flips, line, MANIFEST, SET_ASIDE, STATUS_LOG } from './support/board';

describe('manifest: reconcile', () => {
  it('changes only the status word, and keeps unknown fields', async () => {
    const text =
      '## k4d7e [todo] Paint the shed\nx-team: red\n\nTwo coats.  \n\n```\n## T9 [todo] no\ncompleted: no\n```\n';
    const board = new Board(text);
    await board.run('status', { id: 'k4d7e', status: 'doing' });
    await board.do('reconcile');
    assert.equal(board.text, text.replace('[todo]', '[doing]'));
    assert.deepEqual(board.list(FLIPS), []);
  });

  it('bakes completed and evidence after the fields, and takes both out again with the lease', async () => {
    const open = '## T1 [todo] One\ncompleted: 2020-01-01\ndo: it\nlease: ana@far 99999999999999\n\nProse.\n';
    const board = new Board(open, flips(['T1', 'done', 'evidence:costs $& and: more']));
    await board.do('reconcile');
    assert.equal(
      board.text,
      '## T1 [done] One\ndo: it\ncompleted: 2026-09-21\nevidence: costs $& and: more\n\nProse.\n',
    );
    await board.write(flips(['T1', 'done'])).do('reconcile');
    assert.equal(board.text, '## T1 [done] One\ndo: it\ncompleted: 2026-09-21\n\nProse.\n');
    await board.write(flips(['T1', 'todo'])).do('reconcile');
    assert.equal(board.text, '## T1 [todo] One\ndo: it\n\nProse.\n');
  });

  it('replays both generations by age, and leaves an empty status.log', async () => {
    const board = new Board('## T1 [todo] a\n## T2 [todo] b\n', {
      [STATUS_LOG]: line(-5, 'T2', 'backlog') + line(9, 'T1', 'backlog'),
      ...flips(['T1', 'doing'], ['T2', 'doing']),
    });
    await board.do('reconcile');
    assert.equal(board.text, '## T1 [backlog] a\n## T2 [doing] b\n');
    assert.deepEqual([board.read(STATUS_LOG), board.list('.local/tasks')], ['', ['status.d', 'status.log']]);
  });

  it("rewrites only a bracket's first word, known or not", async () => {
    const board = new Board(
      '## T1 [done 2026-08-10] a\n## T2 [wip] b\n',
      flips(['T1', 'todo'], ['T2', 'doing']),
    );
    await board.do('reconcile');
    assert.equal(board.text, '## T1 [todo 2026-08-10] a\n## T2 [doing] b\n');
  });

  it('lets nothing but todo past a tombstone, and journals no flip that it refused', async () => {
    const tombstone = '## T1 [forbidden] a\nreason: no\nevidence: kept\n';
    const board = new Board(
      `${tombstone}## T2 [forbidden] b\n`,
      flips(['T1', 'done', 'evidence:x'], ['T2', 'todo'], ['T2', 'backlog']),
    );
    assert.deepEqual(await board.statuses(), { T1: 'forbidden', T2: 'backlog' });
    assert.deepEqual(await board.kinds(), ['refused-flip']);
    assert.deepEqual((await board.do('reconcile')).refused, ['T1']);
    assert.equal(board.text, `${tombstone}## T2 [backlog] b\n`);
    assert.deepEqual([board.journal, board.list(FLIPS)], [[], []]);
  });

  it('holds a flip for an empty bracket, and only that flip, until the bracket is mended', async () => {
    const board = new Board('## T1 [] a\n## T2 [todo] b\n', {
      [STATUS_LOG]: line(0, 'T1', 'done') + line(0, 'T2', 'doing'),
    });
    assert.match((await board.do('reconcile')).notes.join(), /held.*T1/);
    assert.deepEqual([board.text, board.journal], ['## T1 [] a\n## T2 [doing] b\n', []]);
    board.write({ [MANIFEST]: '## T1 [todo] a\n## T2 [backlog] b\n' });
    assert.deepEqual(await board.statuses(), { T1: 'done', T2: 'backlog' });
  });

  it('refuses, with exit 1, while a header is not counted as a task', () => {
    const board = new Board('## T1 [todo] a\n## k1l0o [todo] b\n', { [STATUS_LOG]: line(0, 'T1', 'done') });
    assert.match(board.refused(1, 'manifest', 'reconcile').message, /k1l0o \(line 2\)/);
  });

  it('skips a flip with an unknown status, warns, and keeps the line', async () => {
    const board = new Board('## T1 [todo] a\n', { [`${FLIPS}/1-1-0000.log`]: '1\ta\tT1\twip\n' });
    assert.match((await board.do('reconcile')).notes.join(), /"wip" is not a status/);
    assert.deepEqual(
      [board.text, board.read(SET_ASIDE), board.list(FLIPS)],
      ['## T1 [todo] a\n', '1\ta\tT1\twip\n', []],
    );
  });

  it('sets an orphan flip aside, fenced examples being no tasks', async () => {
    const text = '## T1 [todo] a\n```\n## T2 [todo] b\n```\n';
    const board = new Board(text, flips(['T2', 'done']));
    assert.deepEqual(await board.kinds(), ['orphan-flip']);
    assert.deepEqual((await board.do('reconcile')).orphans, ['T2']);
    assert.deepEqual([board.text, board.read(SET_ASIDE), board.journal], [text, line(0, 'T2', 'done'), []]);
    assert.deepEqual(await board.kinds(), []);
  });

  it('offers a flip back when its id returns', async () => {
    const returned = marked(`
      === ${MANIFEST}
      ## T2 [todo] Back from another branch
             ^^^^ orphan-flip
      === ${SET_ASIDE}
      ${line(0, 'T2', 'done', 'evidence:seen').trim()}
    `);
    returned.expectMarkedFindings();
    await returned.expectFix('Restore the flip to done', (project) => {
      const { status, evidence } = project.ok('show', 'T2');
      assert.deepEqual([status, evidence, project.read(SET_ASIDE)], ['done', 'seen', '']);
    });
    await returned.expectFix('Discard the flip', (project) => assert.deepEqual(project.list(FLIPS), []));
  });

  it('stops offering one that a newer flip has overtaken', async () => {
    const board = new Board('## T2 [todo] b\n', {
      [SET_ASIDE]: line(-9, 'T2', 'doing'),
      ...flips(['T2', 'done']),
    });
    await board.do('reconcile');
    assert.deepEqual(await board.kinds(), []);
  });

  it("journals a completion in its writer's zone, with the brief's decisions, and only once", async () => {
    const pending = { [`${FLIPS}/1-1-0000.log`]: '1790011800\tana@7\tT1\tdone\ttz:+07:00 evidence:seen\n' };
    const brief = '## Intent\nDry.\n\n## Decisions\nFelt.\n\n## Rejected approaches\nTin.\n';
    const board = new Board('## T1 [todo] Roof\n', { ...pending, '.claude/tasks/T1.md': brief });
    const foreseen = await board.do('timeline');
    await board.do('reconcile');
    await board.write(pending).do('reconcile');
    const common = { ts: '2026-09-22T00:30:00+07:00', id: 'T1', title: 'Roof', by: 'ana@7' };
    assert.deepEqual(board.journal, [
      { ...common, kind: 'done', evidence: 'seen' },
      { ...common, kind: 'decided', body: 'Decisions:\nFelt.\n\nRejected approaches:\nTin.' },
    ]);
    assert.equal((await board.do('timeline')).text, foreseen.text);
  });

  it('reports in a dry run, and writes nothing', () => {
    const board = new Board('## T1 [todo] a\n', {
      [STATUS_LOG]: line(0, 'T7', 'done'),
      ...flips(['T1', 'done', 'evidence:seen']),
    });
    const before = board.snapshot();
    const { pending, changed, folded, orphans, evidence } = board.ok('manifest', 'reconcile', '--dry');
    assert.deepEqual(
      [pending, changed, folded, orphans, evidence],
      [2, true, ['T1'], ['T7'], { T1: 'seen' }],
    );
    assert.deepEqual(board.snapshot(), before);
  });

  it("keeps the manifest's mode and its link", async () => {
    const board = new Board('## T1 [todo] a\n', flips(['T1', 'doing']));
    renameSync(board.path(MANIFEST), board.path('real.md'));
    symlinkSync('../real.md', board.path(MANIFEST));
    chmodSync(board.path('real.md'), 0o600);
    await board.do('reconcile');
    assert.equal(board.read('real.md'), '## T1 [doing] a\n');
    assert.deepEqual(
      [lstatSync(board.path(MANIFEST)).isSymbolicLink(), statSync(board.path('real.md')).mode & 0o777],
      [true, 0o600],
    );
  });

  it('keeps flips of either generation that are made during each of its writes', async () => {
    const board = new Board('## T1 [todo] a\n## T2 [todo] b\n## T3 [todo] c\n', {
      [STATUS_LOG]: line(0, 'T1', 'doing') + line(0, 'T2', 'doing'),
      ...flips(['T3', 'doing']),
    });
    const meanwhile = [
      () => appendFileSync(board.path(STATUS_LOG), line(5, 'T1', 'done')),
      () =>
        board.write({
          [STATUS_LOG]: line(6, 'T2', 'backlog'),
          [`${FLIPS}/9-9-0000.log`]: line(6, 'T3', 'done'),
        }),
    ];
    const store = new DiskStore(board.root, { beforeCommit: () => meanwhile.shift()() });
    await reconcile.run({}, new Session(store, formats));
    assert.match(board.text, /T1 \[done\].*T2 \[doing\].*T3 \[doing\]/s);
    assert.deepEqual(await board.statuses(), { T1: 'done', T2: 'backlog', T3: 'done' });
  });

  it('loses no flip when real processes flip and reconcile at once', async () => {
    const ids = ['T1', 'T2', 'T3', 'T4', 'T5', 'T6'];
    const board = new Board(ids.map((id) => `## ${id} [todo] Task ${id}\n`).join('\n'));
    const racing = ids.flatMap((id, index) => [
      board.start('status', id, 'done'),
      ...(index % 2 ? [board.start('manifest', 'reconcile')] : []),
    ]);
    for (const { code, stderr } of await Promise.all(racing)) assert.equal(code, 0, stderr);
    await board.do('reconcile');
    assert.equal(board.text.match(/\[done\]/g).length, ids.length);
    assert.deepEqual(board.journal.map(({ id }) => id).sort(), ids);
  });

  it('looks at the manifest no more often for a thousand tasks than for two', async () => {
    const looksFor = async (count) => {
      const text = Array.from({ length: count }, (_, index) => `## T${index} [todo] Task ${index}\n`).join(
        '',
      );
      const board = new Board(text, flips(['T1', 'done']));
      const session = board.session();
      const spies = ['read', 'parsed'].map((name) => mock.method(session.host.files, name));
      await reconcile.run({}, session);
      assert.match(board.text, /T1 \[done\]/);
      return spies
        .flatMap((spy) => spy.mock.calls)
        .filter((call) => call.arguments[0] === board.path(MANIFEST)).length;
    };
    const few = await looksFor(2);
    assert.ok(few > 0);
    assert.equal(await looksFor(1000), few);
  });

  it('shows the effective status beside a stale header, with the offer that clears it', async () => {
    const board = new Board('## T1 [todo] a\n## T2 [todo] b\n', flips(['T1', 'todo'], ['T2', 'done']));
    const [{ span, text, offer }, ...others] = board.model.annotations(board.path(MANIFEST));
    assert.deepEqual([span, text, others], [{ start: 21, end: 27 }, 'now done', []]);
    await board.run(offer.verb, offer.input);
    assert.deepEqual(board.model.annotations(board.path(MANIFEST)), []);
  });
});

import assert from 'node:assert/strict';
import { Board, BRIEF, entry, MANIFEST, undated } from './support/board';

const DRAFTS = '.local/tasks/drafts';
const batchOf = (...tasks) => ({ batch: JSON.stringify({ tasks }) });

describe('manifest: batches', () => {
  it('creates tasks with their briefs, resolves refs, and skips them the second time', async () => {
    const board = new Board('## T1 [todo] a\n', { [`${DRAFTS}/draft-roof-1-1.md`]: '# Roof\n' });
    const brief = { ...BRIEF, intent: 'costs $&\n## Gotchas\n```' };
    const fields = {
      area: ['roof', 'wood'],
      priority: 'p0',
      path: 'shed',
      createdBy: 'model-7',
      blocker: 'rain',
      why: 'It\nleaks.',
    };
    const input = batchOf(
      entry('a', { deps: ['@b', 'T1'], brief, draft: 'draft-roof-1-1.md', ...fields }),
      entry('b', { exec: 'manual', model: null }),
    );
    const [a, b] = (await board.do('converge', input)).tasks.map(({ id }) => id);
    assert.equal(
      undated(board.text),
      `## T1 [todo] a\n\n## ${a} [todo] Task a\ncreated: DAY\ndeps: ${b}, T1\nexec: agent\nmodel: sonnet\neffort: S\npriority: p0\npath: shed\narea: roof wood\nblocker: rain\ncreated-by: model-7\ndo: Do a.\ndone-when: a is done.\nwhy: It leaks.\n\n` +
        `## ${b} [todo] Task b\ncreated: DAY\ndeps: -\nexec: manual\nmodel: -\neffort: S\ndo: Do b.\ndone-when: b is done.\n`,
    );
    assert.match(
      board.read(`.claude/tasks/${a}.md`),
      /^## Intent\ncosts \$&\n ## Gotchas\n```\n```\n\n## Decisions\nUse felt\./,
    );
    assert.deepEqual(board.list(`${DRAFTS}/consumed`), ['draft-roof-1-1.md']);
    const before = board.snapshot();
    assert.deepEqual(
      (await board.do('converge', input)).tasks.map(({ id, skipped }) => [id, skipped]),
      [
        [a, true],
        [b, true],
      ],
    );
    assert.deepEqual(board.snapshot(), before);
  });

  it('writes nothing if any entry is at fault, and says why', async () => {
    const board = new Board('## T1 [forbidden] a\n', { [`${DRAFTS}/draft-roof-1-1.md`]: '# Roof\n' });
    const faults = [
      [{ brief: undefined }, /"brief" is required/],
      [{ brief: { ...BRIEF, pointers: 'TBD' } }, /brief\.pointers needs real content\./],
      [{ brief: { ...BRIEF, intent: 'None — why not' } }, /brief\.intent needs/],
      [{ brief: { ...BRIEF, gotchas: 'None' } }, /None — <why>/],
      [{ effort: 'XL' }, /not a valid effort/],
      [{ title: 'Two\n## T7 [done] lines' }, /one line/],
      [{ status: 'done' }, /todo or backlog/],
      [{ ref: 'a' }, /used twice/],
      [{ deps: ['@b'] }, /cycle/],
      [{ deps: ['@z'] }, /names no entry/],
      [{ deps: ['T1'] }, /forbidden/],
      [{ deps: ['T2'] }, /no task "T2"/],
      [{ exec: 'manual', reasoning: 'high' }, /only with "exec: agent"/],
      [{ source: 'peer:ana' }, /needs "verified"/],
      [{ title: 'Owner: decide the colour' }, /undo-cost/],
      [{ prioritty: 'p0' }, /Did you mean priority/],
      [{ draft: 'Draft-roof-1-1.md' }, /no pending draft/],
      [{ draft: '../drafts/draft-roof-1-1.md' }, /no pending draft/],
    ];
    for (const [fault, reason] of faults)
      await board.refuses(reason, 'manifest.converge', batchOf(entry('a'), entry('b', fault)));
    await board.refuses(/not JSON/, 'manifest.converge', { batch: '{"tasks": [' });
  });

  it('adds no task when a brief cannot be written', async () => {
    const board = new Board('## T1 [todo] a\n', { '.claude/tasks': 'A file in the way' });
    await board.refuses(/Cannot write/, 'manifest.converge', batchOf(entry('a')));
  });

  it('re-tiers many tasks in one write with one event, or none', async () => {
    const board = new Board('## T1 [todo] a\nmodel: haiku\nreasoning: low\n## T2 [todo] b\n');
    const changes = (...list) => ({ batch: JSON.stringify({ changes: list }) });
    await board.refuses(
      /changes\[1\].*exec: agent/,
      'manifest.retier',
      changes({ id: 'T2', effort: 'L' }, { id: 'T1', exec: 'manual' }),
    );
    await board.do(
      'retier',
      changes({ id: 'T1', model: 'opus', reasoning: null }, { id: 'T2', effort: 'L' }),
    );
    assert.deepEqual(
      [board.text, board.journal.length],
      ['## T1 [todo] a\nmodel: opus\n## T2 [todo] b\neffort: L\n', 1],
    );
  });
});

describe('manifest: split', () => {
  const text = '## T1 [todo] Take payments\nblocker: no key\n\n## T2 [todo] Launch\ndeps: T1\n';
  const owner = entry('key', { role: 'owner', title: 'Owner: get a key', exec: 'manual', model: null });
  const check = entry('check', { role: 'verify', deps: ['@key', '@source'] });
  const splitOf = (more = {}) => ({
    id: 'T1',
    split: JSON.stringify({
      schema: 'board-split/1',
      op: 'split-key',
      shape: 'resource',
      amend: { blocker: null, reason: 'The code needs no key.' },
      tasks: [owner, check],
      dependents: { T2: '@check' },
      ...more,
    }),
  });

  it("separates the person's share, moves the dependants, and does it once", async () => {
    const board = new Board(text);
    const { ids } = await board.do('split', splitOf());
    const { tasks } = await board.run('list');
    assert.deepEqual(
      tasks.map(({ id, state, depends_on }) => [id, state, depends_on]),
      [
        ['T1', 'ready', []],
        ['T2', 'blocked', [ids.check]],
        [ids.key, 'ready', []],
        [ids.check, 'blocked', [ids.key, 'T1']],
      ],
    );
    const before = board.snapshot();
    assert.deepEqual((await board.do('split', splitOf())).ids, ids);
    assert.deepEqual(board.snapshot(), before);
    await board.refuses(/another split/, 'manifest.split', splitOf({ dependents: { T2: 'keep' } }));
  });

  it('hands a whole task to a person', async () => {
    const board = new Board(text);
    const amend = { title: 'Owner: take payments', exec: 'manual', model: null, reason: 'By hand.' };
    await board.do('split', splitOf({ shape: 'convert', tasks: [], amend, dependents: { T2: 'keep' } }));
    assert.equal(
      board.text,
      text.replace('Take payments\n', 'Owner: take payments\nexec: manual\nmodel: -\n'),
    );
  });

  it('refuses a wrong shape, a dependant left out, a cycle, and a task under way', async () => {
    const board = new Board(text);
    await board.refuses(/does not fit its shape\. eyes:/, 'manifest.split', splitOf({ shape: 'eyes' }));
    await board.refuses(/T2 waits for T1/, 'manifest.split', splitOf({ dependents: {} }));
    await board.refuses(/cycle/, 'manifest.split', splitOf({ amend: { deps: ['@check'], reason: 'x' } }));
    await board
      .write({ [MANIFEST]: text.replace('todo', 'doing') })
      .refuses(/is doing/, 'manifest.split', splitOf());
  });
});

import assert from 'node:assert/strict';
import { marked } from '../support/marked';
import { ARCHIVE, Board, FLIPS, flips, MANIFEST, undated } from './support/board';

const ODD = '## T1 [done]  Odd   spacing \t\nx-team:red\n\n\n  indented  \n~~~\n## T9 [done] example\n~~~';

describe('manifest: the archive', () => {
  it('takes done blocks byte for byte, with their briefs, and leaves duplicates and tombstones', async () => {
    const kept =
      '## T2 [done] Twin\nduplicate-of: T1\n\n## T3 [forbidden] No\nreason: no\n\n## T4 [todo] Next\ndeps: T1, T5\n';
    const board = new Board(`# Tasks: shed\n\n${ODD}\n\n${kept}\n## T5 [todo] Last\n\n\n`, {
      '.claude/tasks/T1.md': 'One',
      ...flips(['T5', 'done']),
    });
    assert.deepEqual((await board.do('archive')).archived, ['T1', 'T5']);
    assert.equal(board.text, `# Tasks: shed\n\n${kept}`);
    assert.equal(
      board.read(ARCHIVE).replace(/^# Tasks Archive: \w+\n\n/, ''),
      `${ODD}\n\n## T5 [done] Last\ncompleted: 2026-09-21\n\n`,
    );
    assert.deepEqual(
      [board.list('.claude/tasks'), board.read('.claude/tasks/archive/T1.md')],
      [['archive'], 'One'],
    );
    assert.equal((await board.run('show', { id: 'T4' })).state, 'ready');
  });

  it('keeps CRLF and a byte-order mark, and starts a new line in an archive that lacks one', async () => {
    const old = '# Tasks Archive: shed\r\n\r\n## T1 [done] a\r\ndo: x';
    const board = new Board('\ufeff## T2 [todo] b\r\n\r\n## T3 [todo] c\r\ndo: y', {
      [ARCHIVE]: old,
      ...flips(['T3', 'done']),
    });
    await board.do('archive');
    assert.equal(board.text, '\ufeff## T2 [todo] b\r\n');
    assert.equal(
      board.read(ARCHIVE),
      `${old}\r\n\r\n## T3 [done] c\r\ndo: y\r\ncompleted: 2026-09-21\r\n\r\n`,
    );
  });

  it('waits for ten done tasks with auto', async () => {
    const done = (count) =>
      Array.from({ length: count }, (_, index) => `## T${index} [done] t${index}\n`).join('');
    assert.deepEqual((await new Board(done(9)).do('archive', { auto: true })).archived, []);
    assert.equal((await new Board(done(10)).do('archive', { auto: true })).archived.length, 10);
  });

  it('leaves a board that is still one after its last task has gone', async () => {
    for (const preamble of ['', '# Tasks: shed\n\n', '# Chores of the shed\n\nRead me.\n\n']) {
      for (const [status, verb] of [
        ['done', 'archive'],
        ['todo', 'drop'],
      ]) {
        const board = new Board(`${preamble}## T1 [${status}] a\n`);
        await board.do(verb, verb === 'drop' ? { id: 'T1' } : {});
        assert.equal((await board.run('add', { title: 'Again' })).title, 'Again');
      }
    }
  });

  it('sweeps a brief that was left behind, and reports a collision with exit 1', () => {
    const board = new Board('## T3 [todo] c\n', {
      [ARCHIVE]: '## T1 [done] a\n\n## T2 [done] b\n',
      '.claude/tasks/T1.md': 'one',
      '.claude/tasks/T2.md': 'new',
      '.claude/tasks/archive/T2.md': 'old',
    });
    assert.match(board.exits(1, 'archive').stderr, /T2\.md stays where it is/);
    const read = (name) => board.read(`.claude/tasks/${name}.md`);
    assert.deepEqual(['archive/T1', 'T2', 'archive/T2'].map(read), ['one', 'new', 'old']);
  });

  it('moves nothing into or out of an open fence', async () => {
    await new Board('## T1 [done] a\n', { [ARCHIVE]: '# Tasks Archive: x\n~~~\n' }).refuses(
      /never closed/,
      'manifest.archive',
    );
    await new Board('## T1 [done] a\n~~~\n## T2 [todo] b\n').refuses(/never closed/, 'manifest.archive');
  });

  it('leaves a task whose id the archive has for other work', async () => {
    const board = new Board('## T1 [done] New work\n', { [ARCHIVE]: '## T1 [done] Old work\n' });
    assert.match((await board.do('archive')).problems[0], /another block with that id/);
    assert.equal(board.text, '## T1 [done] New work\n');
  });

  it('finds a task in both files, and removes the copy from the archive', async () => {
    const both = marked(`
      === ${MANIFEST}
      ## T1 [done] Twice
         ^^ duplicate-id
      do: it
      === ${ARCHIVE}
      # Tasks Archive: shed

      ## T1 [done] Twice
      do: it
      completed: 2026-01-01

      ## T2 [done] Once
    `);
    assert.ok(both.expectMarkedFindings()[0].repair());
    await both.expectFix(
      'Remove the copy from the archive',
      `\n=== ${ARCHIVE}\n# Tasks Archive: shed\n\n## T2 [done] Once\n`,
    );
    const differing = new Board('## T1 [todo] New\n', { [ARCHIVE]: '## T1 [done] Old\n' });
    assert.equal((await differing.run('lint', { fix: true })).fixed, 0);
  });

  it('removes one finished task and touches no other, and names the ways to be rid of an open one', async () => {
    const board = new Board(
      '## T1 [todo] a\n\n## T2 [todo] b\n\n## T3 [done] c\n',
      flips(['T1', 'done'], ['T2', 'doing']),
    );
    assert.equal((await board.run('remove', { id: 'T1' })).shelf, 'archived');
    assert.deepEqual([board.text, board.list(FLIPS).length], ['## T2 [todo] b\n\n## T3 [done] c\n', 1]);
    await board.refuses(/drop T2.*forbidden/, 'remove', { id: 'T2' });
  });

  it('logs born-done work in the fixed layout, leaving the manifest alone', () => {
    const board = new Board('## T1 [todo] a\n', { [ARCHIVE]: '# Tasks Archive: shed\n\n' });
    const { tasks } = board.ok('manifest', 'log', 'Oiled it', 'Swept up', '--by', 'model-7');
    const block = ({ id, title }) =>
      `## ${id} [done] ${title}\ncreated: DAY\nexec: manual\nmodel: -\ncreated-by: model-7\ncompleted: DAY\ndo: ${title}\ndone-when: Done outside the task flow; logged retroactively.\n\n`;
    assert.equal(undated(board.read(ARCHIVE)), `# Tasks Archive: shed\n\n${tasks.map(block).join('')}`);
    assert.deepEqual(
      board.journal.map(({ kind, title, by }) => [kind, title, by]),
      [
        ['done', 'Oiled it', 'model-7'],
        ['done', 'Swept up', 'model-7'],
      ],
    );
    assert.equal(board.text, '## T1 [todo] a\n');
  });
});

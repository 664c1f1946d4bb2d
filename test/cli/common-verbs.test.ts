import assert from 'node:assert/strict';
import { chmodSync, statSync } from 'node:fs';
import { relative } from 'node:path';
import { BOTH_FORMATS, independent } from '../support/both-formats';
import { ids, Project } from '../support/project';

for (const { format, path, board, id, words } of BOTH_FORMATS) {
  describe(`common verbs: ${format}`, () => {
    it('takes a new board from its first task to done', () => {
      const project = new Project();
      const created = project.ok('init', format);
      assert.deepEqual(project.ok('boards').boards, [{ format, path: created.path, count: 0 }]);
      assert.equal(project.refused(4, 'init', format).code, 'CONFLICT');

      const first = project.ok('add', 'Sand the door');
      const second = project.ok('add', 'Hang the door', '--deps', first.id, '--body', 'Mind the hinges.');
      assert.deepEqual([first.state, first.status, second.state], ['ready', words.ready, 'blocked']);
      assert.deepEqual(ids(project.ok('next')), [first.id]);
      assert.deepEqual(ids(project.ok('search', 'HINGES')), [second.id]);
      assert.deepEqual(project.refused(4, 'claim', second.id).details.blocked_by, [first.id]);

      const claimed = project.ok('claim');
      assert.deepEqual(
        [claimed.id, claimed.status, claimed.state, claimed.claimed_by],
        [first.id, words.active, 'active', 'tester'],
      );
      assert.equal(project.refused(3, 'claim').code, 'NOT_FOUND');
      assert.equal(project.ok('status', first.id, words.done).claimed_by, null);
      assert.deepEqual(ids(project.ok('list')), [second.id]);
      assert.equal(project.ok('list', '--all').count, 2);
      assert.deepEqual(ids(project.ok('list', 'state:done')), [first.id]);
      const shown = project.ok('show', second.id);
      assert.deepEqual([shown.state, shown.body], ['ready', 'Mind the hinges.']);
      assert.deepEqual(shown.dependencies, [
        { ref: first.id, satisfied: true, status: words.done, reason: null, title: 'Sand the door' },
      ]);
      assert.deepEqual(project.ok('lint'), { ok: true, checked: 2, fixed: 0, findings: [] });
    });

    it('keeps a claimed task to its holder', () => {
      const project = board(independent(1));
      project.ok('claim', '--as', 'first');
      for (const args of [
        ['claim', id(0)],
        ['status', id(0), words.done],
        ['release', id(0)],
        ['renew', id(0)],
      ]) {
        assert.equal(project.refused(4, ...args, '--as', 'second').details.claimed_by, 'first');
      }
      assert.match(project.refused(4, 'claim', id(0), '--as', 'first').message, /claimed by first/);
      assert.equal(project.ok('renew', id(0), '--as', 'first').claimed_by, 'first');
      const released = project.ok('release', id(0), '--force', '--as', 'second');
      assert.deepEqual([released.state, released.claimed_by], ['ready', null]);
      project.refused(4, 'release', id(0));
    });

    it('edits dependencies, and refuses those that could never hold', () => {
      const project = board([[], [0], [1]]);
      assert.deepEqual(project.refused(4, 'dep', 'add', id(0), id(2)).details.cycle, [0, 2, 1, 0].map(id));
      project.refused(4, 'set', id(0), `depends_on=${id(1)}`);
      project.refused(2, 'dep', 'add', id(0), id(0));
      project.refused(3, 'dep', 'add', id(0), id(9));
      project.refused(3, 'dep', 'rm', id(0), id(1));
      assert.deepEqual(project.ok('dep', 'add', id(2), id(0), id(1)).depends_on, [id(1), id(0)]);
      assert.deepEqual(project.ok('dep', 'rm', id(2), id(1)).depends_on, [id(0)]);
      const both = project.ok('set', id(2), 'depends_on=', 'title=Free');
      assert.deepEqual([both.depends_on, both.title], [[], 'Free']);
    });

    it('refuses a new task that would close a cycle through a dangling reference', () => {
      board([[5]]).refused(4, 'add', 'Late', '--id', id(5), '--deps', id(0));
    });

    it('copes with forty layers of shared dependencies, and spells a cycle through them briefly', async () => {
      const layers = Array.from({ length: 80 }, (_, n) => (n < 2 ? [] : [n - (n % 2) - 2, n - (n % 2) - 1]));
      assert.deepEqual(board(layers).ok('lint').findings, []);
      assert.deepEqual(ids(board(layers).ok('next')), [id(0), id(1)]);
      const { findings, ok } = await board([[79], ...layers.slice(1)]).run('lint');
      assert.deepEqual([ok, findings.length], [false, 78]);
      assert.ok(findings.every(({ kind, message }) => kind === 'cycle' && message.length < 150));
    });

    it('stores awkward text as text', async () => {
      const project = board([]);
      const body =
        '---\n## T7 [done] not a task\ndeps: T9\n- [done] T1 — a\n- [done] T2 — b\n- [done] T3 — c\n```\nopen fence $&';
      for (const title of [
        'costs $& and $1',
        'a --- b',
        '## x [done]',
        'key: value # no comment',
        'C #',
        '"quoted" 日本語 x',
      ]) {
        const added = await project.run('add', { title, body });
        assert.deepEqual([added.title, added.depends_on], [title, []]);
        assert.equal(
          (await project.run('set', { id: added.id, fields: { title: `${title} #` } })).title,
          `${title} #`,
        );
      }
      assert.deepEqual(project.ok('lint'), { ok: true, checked: 6, fixed: 0, findings: [] });
      project.refused(2, 'add', 'one\n## T9 [todo] two');
      project.refused(2, 'add', ' ');
    });

    it('writes nothing when reading or in a dry run', () => {
      const project = board(independent(2));
      const before = project.snapshot();
      for (const args of [['boards'], ['list'], ['next'], ['show', id(0)], ['search', 'x'], ['lint']])
        project.ok(...args);
      const planned = project.ok('claim', '--dry-run');
      assert.deepEqual([planned.state, planned.dry_run, planned.changes.length > 0], ['active', true, true]);
      assert.equal(project.ok('add', 'Later', '--dry-run').title, 'Later');
      assert.deepEqual(project.snapshot(), before);
    });

    it('reads a file saved with CRLF and a byte-order mark like a clean one, and keeps both and its mode', () => {
      const project = board([[], [0]]);
      const clean = project.ok('show', id(1));
      const file = relative(project.root, clean.path);
      project.write({ [file]: `\ufeff${project.read(file).replaceAll('\n', '\r\n')}` });
      chmodSync(clean.path, 0o600);
      assert.deepEqual(project.ok('show', id(1)), clean);
      project.ok('set', id(1), 'title=New', 'body=Two\nlines');
      project.ok('claim', id(1), '--force');
      assert.match(project.read(file), /^\ufeff[^\ufeff]*Two\r\nlines/);
      assert.doesNotMatch(project.read(file), /(?<!\r)\n|\r(?!\n)/);
      assert.equal(statSync(clean.path).mode & 0o777, 0o600);
    });

    it('names a file that is not UTF-8, and leaves it alone', () => {
      const project = board(independent(2));
      const file = project.ok('show', id(0)).path;
      const name = relative(project.root, file);
      project.write({ [name]: Buffer.from(`\ufeff${project.read(name)}`, 'utf16le') });
      const lint = project.cli('lint', '--json');
      assert.deepEqual([lint.code, lint.json.findings.map((finding) => finding.file)], [4, [file]]);
      assert.match(lint.json.findings[0].message, /not UTF-8/);
      assert.match(project.refused(format === 'manifest' ? 4 : 3, 'claim', id(0)).message, /not UTF-8/);
    });

    it('writes the right checkout from inside a linked worktree, and says which', () => {
      const main = board(independent(1)).commit();
      const linked = main.worktree('feature');
      const [written, untouched] = format === 'manifest' ? [main, linked] : [linked, main];
      const before = untouched.snapshot();
      const added = linked.ok('add', 'From the side');
      assert.equal(added.board.path, written.path(path));
      assert.equal(written.ok('show', added.id).title, 'From the side');
      assert.equal(linked.ok('claim', added.id).claimed_by, 'tester+feature');
      assert.deepEqual(untouched.snapshot(), before);
    });
  });
}

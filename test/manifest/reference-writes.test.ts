import assert from 'node:assert/strict';
import { referenceProject } from '../support/project';
import { ARCHIVE, FLIPS, MANIFEST } from './support/board';

const sample = (test, name) => referenceProject(test, `manifest/inputs/${name}`);
const bakedFields = (text) =>
  text
    .split(/^## /m)
    .slice(1)
    .map((block) => [/\[(\w+)\]/.exec(block)[1], ...(block.match(/^(?:completed|evidence): .*/gm) ?? [])]);

describe('manifest: writing the reference boards', () => {
  it('01-fences: blocking and unblocking leave the fenced line alone', async function () {
    const project = sample(this, '01-fences');
    const before = project.read(MANIFEST);
    assert.equal((await project.run('manifest.block', { id: 'T1', reason: 'rain' })).state, 'waiting');
    await project.run('manifest.unblock', { id: 'T1' });
    assert.equal(project.read(MANIFEST), before);
  });

  it('02-ghost-ids: the doctor fails', function () {
    assert.equal(sample(this, '02-ghost-ids').cli('manifest', 'doctor').code, 1);
  });

  it('05-overlay-order', async function () {
    const project = sample(this, '05-overlay-order');
    await project.run('manifest.reconcile');
    assert.deepEqual(bakedFields(project.read(MANIFEST)), [
      ['done', 'completed: 2026-09-21', 'evidence: tests pass: 12 of 12'],
      ['todo'],
      ['doing'],
      ['backlog'],
    ]);
    assert.deepEqual(project.list(FLIPS), ['.tmp.22.0002']);
  });

  it('06-overlay-time-zones', function () {
    const project = sample(this, '06-overlay-time-zones');
    project.env = { TZ: 'UTC' };
    project.ok('manifest', 'reconcile');
    assert.deepEqual(bakedFields(project.read(MANIFEST)), [
      ['done', 'completed: 2026-09-22', 'evidence: seen at 00:30'],
      ['done', 'completed: 2026-09-21', 'evidence: ok tz:+09:00'],
      ['done', 'completed: 2026-09-21'],
      ['todo'],
    ]);
    assert.match(
      project.read('.claude/journal/2026-09-22.jsonl'),
      /"ts":"2026-09-22T00:30:00\+07:00","kind":"done","id":"T1"/,
    );
  });

  it('07-duplicate-of: archiving moves T1 only', async function () {
    const project = sample(this, '07-duplicate-of');
    assert.deepEqual((await project.run('manifest.archive')).archived, ['T1']);
    assert.deepEqual(
      (await project.run('next')).tasks.map(({ id }) => id),
      ['T4', 'T5', 'T7'],
    );
  });

  it('08-legacy-list: archiving converts it first, after a backup', async function () {
    const project = sample(this, '08-legacy-list');
    const before = project.read(MANIFEST);
    assert.deepEqual((await project.run('manifest.archive')).archived, ['T1', 'T2']);
    assert.equal(
      project.read(`.claude/${project.list('.claude').find((name) => name.includes('pre-migrate'))}`),
      before,
    );
    assert.match(project.read(MANIFEST), /T99 was discussed.*## T3 \[doing\].*Ask before reordering\.\n$/s);
  });

  it('10-crlf and 11-bom: every write keeps them', async function () {
    for (const [name, isKept] of [
      ['10-crlf', (text) => !/(?<!\r)\n/.test(text)],
      ['11-bom', (text) => text.lastIndexOf('\ufeff') === 0],
    ]) {
      const project = sample(this, name);
      await project.run('note', { id: 'T2', text: 'Seen' });
      await project.run('reorder', { id: 'T2', before: 'T1' });
      await project.run('manifest.finish', { id: 'T1', evidence: 'Seen' });
      await project.run('manifest.archive');
      assert.ok(isKept(project.read(MANIFEST)), name);
    }
  });

  it('12-no-final-newline', async function () {
    const project = sample(this, '12-no-final-newline');
    const old = project.read(ARCHIVE);
    await project.run('manifest.archive');
    assert.ok(project.read(ARCHIVE).startsWith(`${old}\n\n## T3 [done]`));
    assert.match(project.read(MANIFEST), /deps: T1, T3\n$/);
    assert.equal((await project.run('show', { id: 'T2' })).state, 'ready');
  });

  it('13-format-too-new and 14-not-a-board: the command line refuses with exit 2', function () {
    sample(this, '13-format-too-new').refused(2, 'manifest', 'status', 'done', 'T1');
    sample(this, '14-not-a-board').refused(2, 'manifest', 'migrate');
  });
});

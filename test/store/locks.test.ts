import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { rmSync, utimesSync } from 'node:fs';
import { thisHostname } from '../../src/store/node-host';
import { taskFile, tree } from '../support/dottasks';
import { Project } from '../support/project';

const LOCK = '.local/tasks/.reconcile.lock';
const MINUTE = 60_000;
const deadPid = () => spawnSync(process.execPath, ['-e', '0']).pid;
const locked = (stamp) =>
  new Project({
    '.claude/TASKS.md': '## T1 [todo] One\n',
    [stamp ? `${LOCK}/owner` : `${LOCK}/`]: stamp ?? '',
  });
const age = (path, ms) => utimesSync(path, new Date(Date.now() - ms), new Date(Date.now() - ms));

describe('locks', () => {
  it('are stamped with pid, time and host, and gone afterwards', async () => {
    const project = new Project({ '.claude/TASKS.md': '## T1 [todo] One\n' });
    const session = project.session();
    let stamp;
    await session.write(session.location(), ({ board, planner }) => planner.claim(board.tasks[0], {}), {
      check: () => (stamp = project.read(`${LOCK}/owner`)),
    });
    assert.match(stamp, new RegExp(`^${process.pid}\\t\\d{13}\\t${thisHostname()}$`));
    assert.deepEqual(project.list('.local/tasks'), ['status.d']);
  });

  it('are broken when their owner is dead, or unknown for five minutes', () => {
    const old = Date.now() - 6 * MINUTE;
    const unstamped = locked();
    age(unstamped.path(LOCK), 6 * MINUTE);
    const stamps = [
      `${deadPid()}\t${Date.now()}`,
      `${deadPid()}\t${Date.now()}\t${thisHostname().toUpperCase()}.local`,
      `${process.pid}\t${old}\telsewhere`,
      `0\t${old}`,
    ];
    for (const project of [unstamped, ...stamps.map(locked)]) {
      project.ok('add', 'Two');
      assert.deepEqual(project.list('.local/tasks'), []);
    }
  });

  it('are respected while their owner may be alive, and the writer says so', async () => {
    const tasks = new Project({ ...tree({ one: {} }), '.tasks/.locks/one.lock': '{}' });
    age(tasks.path('.tasks/.locks/one.lock'), -MINUTE);
    const manifests = [
      `${process.pid}\t${Date.now() - 60 * MINUTE}`,
      `${deadPid()}\t${Date.now()}\telsewhere`,
      undefined,
    ].map(locked);
    await Promise.all(
      [tasks, ...manifests].map(async (project) => {
        const before = project.snapshot();
        const { code, error } = await project.start('claim', '--json');
        assert.deepEqual([code, error.code], [4, 'CONFLICT']);
        assert.match(error.message, /holds the lock/);
        assert.deepEqual(project.snapshot(), before);
      }),
    );
  });

  it('let exactly one of many writers break a stale one', async () => {
    const project = locked(`${deadPid()}\t${Date.now()}`);
    await Promise.all(Array.from({ length: 10 }, (_, n) => project.start('add', `Task ${n}`)));
    assert.equal(project.ok('list').count, 11);
  });

  it('are not needed for a plain status flip', () => {
    assert.equal(locked(`${process.pid}\t${Date.now()}`).ok('status', 'T1', 'done').state, 'done');
  });

  it('send a claim on to the next task when one is busy, and expire after ten seconds', () => {
    const project = new Project({ ...tree({ one: {}, two: {} }), '.tasks/.locks/one.lock': '{}' });
    age(project.path('.tasks/.locks/one.lock'), -MINUTE);
    assert.equal(project.ok('claim').id, 'two');
    age(project.path('.tasks/.locks/one.lock'), 11_000);
    assert.equal(project.ok('claim').id, 'one');
  });

  it('are waited for, after which the task is read again wherever it has gone', async () => {
    const project = new Project({ ...tree({ one: {} }), '.tasks/.locks/one.lock': '{}' });
    const session = project.session();
    const writing = session.write(session.location(), ({ board, planner }) =>
      planner.claim(board.find('one'), {}),
    );
    await new Promise((resolve) => setImmediate(resolve));
    project.write({ '.tasks/later/one.md': taskFile('one', { phase: 'later', body: '# Changed\n' }) });
    for (const name of ['.tasks/build/one.md', '.tasks/.locks/one.lock']) rmSync(project.path(name));
    await writing;
    const { title, phase, state } = project.ok('show', 'one');
    assert.deepEqual([title, phase, state], ['Changed', 'later', 'active']);
  });
});

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { utimesSync } from 'node:fs';
import { hostname, uptime } from 'node:os';
import { thisHostname } from '../../src/store/node-host';
import { A, B, BOARD, card, DOING, Kanban, TODO } from '../kanban/support';
import { run, runLater, runWithFault, withReplaced } from '../reliability/support/running';
import { eventually } from '../server/support/client';
import { tree } from '../support/dottasks';
import { newBoard } from '../support/every-format';
import { Project } from '../support/project';

const fs = process.getBuiltinModule('node:fs');
const LOCK = `${BOARD}/.plainboard.lanework-lock`;
const withOneCard = () => new Kanban({ [`${TODO}/${A}`]: card('One') });
const failure = (code) => Object.assign(new Error(`${code}: simulated`), { code });
const stepsOf = async (project, args) => (await runWithFault(project, args)).steps;
const leftovers = (project) => Object.keys(project.snapshot()).filter((name) => /\.tmp$|-lock$/.test(name));

describe('a write that fails', () => {
  it('takes back its earlier steps, byte for byte, and names the file and the cause', async () => {
    const writes = [
      [withOneCard, ['claim', A]],
      [withOneCard, ['status', A, 'Done', '--evidence', 'Seen']],
      [withOneCard, ['add', 'Two', '--deps', A]],
      [() => new Project(tree({ one: {}, two: { deps: ['one'] } })), ['rename', 'one', 'uno']],
    ];
    for (const [make, args] of writes) {
      let failed = 0;
      for (const step of (await stepsOf(make(), args)).keys()) {
        const project = make();
        const before = project.snapshot();
        const { code, stderr } = await runWithFault(project, args, 'permission denied', step + 1);
        if (code === 0) continue;
        assert.match(stderr, /Cannot (?:write|take the lock) \/.*: permission denied/);
        assert.deepEqual(project.snapshot(), before, `${args}, step ${step + 1}`);
        failed++;
      }
      assert.ok(failed > 5);
    }
  });

  it('leaves no torn line in a log when the disk fills up', async () => {
    const [trial, { project }] = [await newBoard('worklog', ['One']), await newBoard('worklog', ['One'])];
    const step = (await stepsOf(trial.project, ['add', 'Two'])).findIndex(({ name }) => name === 'writeSync');
    const before = project.read('.work/todo.jsonl');
    assert.equal((await runWithFault(project, ['add', 'Two'], 'full disk', step + 1)).code, 1);
    assert.match(project.read('.work/todo.jsonl').slice(before.length), /^ +\n$/);
    assert.deepEqual((await project.run('lint')).findings, []);
  });

  it('leaves temporaries when it is killed, which the next writer removes', async () => {
    const args = ['kanban', 'copy', A];
    const step = (await stepsOf(withOneCard(), args)).findLastIndex(
      ({ name, target }) => name === 'renameSync' && target.endsWith('.tmp'),
    );
    const board = withOneCard();
    await runWithFault(board, args, 'SIGKILL', step + 1);
    assert.equal(leftovers(board).length, 2);
    assert.deepEqual(board.titles(), ['One']);
    assert.equal((await runLater(board, ['set', 'ffffffff', 'title=Nothing'])).code, 3);
    assert.deepEqual(leftovers(board), []);
  });

  it('frees its lock later if it cannot at once, since a server lives on', async () => {
    const project = new Project(tree({ one: {} }));
    const { rmSync } = fs;
    const refusing = (path, options) => (path.endsWith('.lock') ? assert.fail() : rmSync(path, options));
    await withReplaced(fs, 'rmSync', refusing, () => project.run('claim'));
    assert.deepEqual(project.list('.tasks/.locks'), ['one.lock']);
    await eventually(() => assert.deepEqual(project.list('.tasks/.locks'), []));
  });
});

describe("the owner of Plainboard's own lock", () => {
  const lockedBy = (pid, since) =>
    withOneCard().write({
      [`${LOCK}/owner`]: `${pid}\t${since}\t${thisHostname()}`,
      [`${LOCK}/.gitignore`]: '*\n',
    });

  it('is dead if the machine has restarted, whoever has its id now', () => {
    lockedBy(process.pid, Math.floor(Date.now() - uptime() * 1000 - 120_000)).ok('claim', A);
  });

  it('is dead if it was killed and nobody has collected it', async function () {
    if (process.platform !== 'linux') this.skip();
    const parent = spawn('sh', ['-c', 'sleep 1 & echo $!; exec sleep 60']);
    try {
      const [pid] = await once(parent.stdout, 'data');
      await eventually(() => assert.match(fs.readFileSync(`/proc/${Number(pid)}/stat`, 'utf8'), /\) Z /));
      lockedBy(Number(pid), Date.now()).ok('claim', A);
    } finally {
      parent.kill();
    }
  });

  it('keeps a task for longer than ten seconds while it is alive', () => {
    const stamp = JSON.stringify({ pid: process.pid, hostname: hostname(), tool: 'plainboard' });
    const project = new Project({ ...tree({ one: {}, two: {} }), '.tasks/.locks/one.lock': stamp });
    utimesSync(project.path('.tasks/.locks/one.lock'), Date.now() / 1000 - 30, Date.now() / 1000 - 30);
    assert.equal(project.ok('claim').id, 'two');
  });
});

describe('other systems, simulated', () => {
  /** Windows cannot rename over a file that is open. Here another program also has each open for a moment. */
  function asOnWindows(action) {
    const { renameSync } = fs;
    const isOpen = (path) =>
      fs.readdirSync('/proc/self/fd').some((name) => {
        const held = fs.statSync(`/proc/self/fd/${name}`, { throwIfNoEntry: false });
        return held?.isFile() && held.ino === fs.statSync(path, { throwIfNoEntry: false })?.ino;
      });
    let calls = 0;
    const rename = (from, to) => {
      if (++calls % 3 !== 0 || isOpen(to)) throw failure(calls % 2 ? 'EPERM' : 'EBUSY');
      renameSync(from, to);
    };
    return withReplaced(process, 'platform', 'win32', () => withReplaced(fs, 'renameSync', rename, action));
  }

  it('waits for a file that another program has open, and replaces a log without holding it', async function () {
    if (process.platform !== 'linux') this.skip();
    const board = withOneCard();
    await asOnWindows(() => board.do('claim', { id: A }));
    assert.deepEqual([board.keys(DOING, A).claimed.by, leftovers(board)], ['tester', []]);
    const { project } = await newBoard('worklog', ['One']);
    await asOnWindows(() => project.run('worklog.compact'));
    assert.match(project.read('.work/todo.jsonl'), /"op":"snapshot"/);
    assert.deepEqual(leftovers(project), []);
  });

  it("leaves the lock of another user's process alone, although it may not be signalled", async () => {
    const stamp = JSON.stringify({ pid: 2 ** 22 + 1, hostname: hostname(), tool: 'plainboard' });
    const claimed = async (code) => {
      const project = new Project({ ...tree({ one: {}, two: {} }), '.tasks/.locks/one.lock': stamp });
      const kill = () => {
        throw failure(code);
      };
      return (await withReplaced(process, 'kill', kill, () => project.run('claim'))).id;
    };
    assert.deepEqual([await claimed('EPERM'), await claimed('ESRCH')], ['two', 'one']);
  });

  it('corrects the case of a name where names ignore case', async () => {
    const project = new Project(tree({ one: {} }));
    const [right, wrong] = ['one.md', 'One.md'].map((name) => project.path(`.tasks/build/${name}`));
    fs.renameSync(right, wrong);
    const blind = (stat) => (path, options) =>
      stat(path === right && fs.existsSync(wrong) ? wrong : path, options);
    await withReplaced(fs, 'statSync', blind(fs.statSync), () =>
      withReplaced(fs, 'lstatSync', blind(fs.lstatSync), () => project.run('lint', { fix: true })),
    );
    assert.deepEqual(project.list('.tasks/build'), ['one.md']);
  });

  it('writes where there are no hard links and no modes, as on exFAT', async () => {
    const board = withOneCard();
    const unsupported = () => {
      throw failure('EPERM');
    };
    await withReplaced(fs, 'linkSync', unsupported, () =>
      withReplaced(fs, 'chmodSync', unsupported, async () => {
        assert.equal((await run(board, ['add', 'Two', '--id', B])).code, 0);
        assert.equal((await run(board, ['set', B, 'title=Second'])).code, 0);
      }),
    );
    assert.deepEqual(board.titles(), ['One', 'Second']);
  });
});

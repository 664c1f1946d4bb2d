import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { CLI, Project } from '../support/project';

// The check waits for a file, so the command lasts exactly as long as the test wants.
const WAIT = 'until [ -e go ]; do sleep 0.05; done';

/** Runs `status … done` in a real terminal, and calls `react` once the progress line shows. */
async function inTerminal(react) {
  const project = new Project({ '.claude/TASKS.md': `## T1 [doing] Slow\nverify: ${WAIT}\n` });
  const command = `exec "${process.execPath}" "${CLI}" status T1 done --allow '${WAIT}'`;
  const terminal = spawn('script', ['-qec', command, '/dev/null'], {
    cwd: project.root,
    env: { ...process.env, TERM: 'xterm' },
  });
  let shown = '';
  terminal.stdout.on('data', (chunk) => {
    const had = shown.includes('Working');
    shown += chunk;
    if (!had && shown.includes('Working')) react(project, terminal);
  });
  const [code] = await once(terminal, 'close');
  project.write({ go: '' });
  return { project, shown, code };
}

describe('a long command in a terminal', () => {
  before(function () {
    if (process.platform !== 'linux') this.skip();
  });

  it('says that it is working, and takes that away before its result', async () => {
    const { shown, code } = await inTerminal((project) => project.write({ go: '' }));
    const lines = shown.split('\r\x1b[K');
    assert.equal(code, 0, shown);
    assert.match(lines[1], /^Working, 1 s\./);
    assert.match(lines.at(-1), /^\w+ T1 \[done\] Slow\r\n/);
  });

  it('stops on Ctrl+C with nothing written', async () => {
    const { project, code } = await inTerminal((_project, terminal) => terminal.stdin.write('\x03'));
    assert.notEqual(code, 0);
    assert.equal(project.ok('show', 'T1').status, 'doing');
  });
});

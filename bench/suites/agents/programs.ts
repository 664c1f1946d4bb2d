import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  execute,
  median,
  plainboard,
  timePrograms,
  writeProject,
  type BoardMaker,
  type Program,
} from '../../harness';

/** The program's own files are in the system's cache by now, so a single run needs no warming. */
const timed = (runs: number, once: (run: number) => number) =>
  median(Array.from({ length: runs }, (_, run) => once(run)));

export const firstTask = (board: BoardMaker, cwd: string) =>
  JSON.parse(String(execute(cwd, plainboard('show', board.id(0), '--json')).stdout));

/** Each hook, and a `list` to set them against, through a shell that feeds standard input. */
export function timeHooks(board: BoardMaker, cwd: string, { path, title }, runs: number) {
  const file = join(writeProject({}), 'event.json');
  const isWorklog = board.format === 'worklog';
  // A captured plan brings a roadmap with it, which other suites must not find.
  const spare = isWorklog ? writeProject({}) : cwd;
  if (isWorklog) cpSync(join(cwd, board.path), join(spare, board.path), { recursive: true });
  const fed = (folder: string, event: (run: number) => object, ...args: string[]): Program => {
    return {
      cwd: folder,
      before: (run) => writeFileSync(file, JSON.stringify(event(run))),
      command: () => ['sh', '-c', 'exec "$@" < "$0"', file, ...plainboard(...args)],
      isSilent: args[0] === 'hook',
    };
  };
  const hook = (name: string, tool_input = {}) => fed(cwd, () => ({ tool_input }), 'hook', name);
  const plan = (run: number) => ({ tool_input: { plan: `# Plan ${run}\n\n## Tasks\n\n- [ ] A step\n` } });
  const programs = {
    '`list`': fed(cwd, () => ({}), 'list'),
    banner: hook('banner'),
    guard: hook('guard', { command: 'npm test > results.txt' }),
    'check, of another file': hook('check', { file_path: 'src/main.c' }),
    // The guard lets no agent edit the other formats' files.
    ...(path.endsWith('.md') &&
      board.format !== 'manifest' && {
        'check, of a task': hook('check', { file_path: path, old_string: 'Before', new_string: title }),
      }),
    plan: fed(spare, plan, 'hook', 'plan'),
    prompt: hook('prompt'),
    stop: hook('stop'),
  };
  const times = timePrograms(Object.values(programs), runs);
  return Object.fromEntries(Object.keys(programs).map((name, at) => [name, times[at]]));
}

/** Three versions of the largest file that the driver merges, each side with a change of its own. */
function versionsOf(board: BoardMaker, { path, title }, size: number) {
  if (board.format === 'worklog') {
    const pages = Array.from({ length: size }, (_, at) => [`plan/${at}`, { rev: 'a', title: `Plan ${at}.` }]);
    const base = JSON.stringify(Object.fromEntries(pages), null, 2);
    return {
      path: '.work/published.json',
      base,
      ours: base.replace('Plan 0.', 'Ours'),
      theirs: base.replace('Plan 1.', 'Theirs'),
    };
  }
  const base = readFileSync(path, 'utf8');
  return { path, base, ours: base.replace(title, 'Ours'), theirs: `${base}Theirs${/\r?\n/.exec(base)[0]}` };
}

export function timeMerge(board: BoardMaker, first, size: number, runs: number): number {
  const { path, ...texts } = versionsOf(board, first, size);
  const folder = writeProject(texts);
  return timed(runs, () => {
    writeFileSync(join(folder, 'ours'), texts.ours);
    const { ms } = execute(folder, plainboard('merge-file', 'ours', 'base', 'theirs', `--path=${path}`));
    if (!/Ours[^]*Theirs/.test(readFileSync(join(folder, 'ours'), 'utf8')))
      throw new Error(`${path} lost a side`);
    return ms;
  });
}

export function timeConversion(cwd: string, to: string): number {
  const target = writeProject({});
  const { ms } = execute(cwd, plainboard('convert', '--to', to, target));
  rmSync(target, { recursive: true });
  return ms;
}

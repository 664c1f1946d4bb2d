import { join, sep } from 'node:path';
import { BoardError, usage } from '../../../core/model/errors';
import { DAY_MS } from '../../../core/text/time';
import { plural } from '../../../core/text/words';
import type { Call } from '../../../operations/command';
import type { Session } from '../../../operations/session';
import type { ManifestBoard } from '../board';
import { idsIn } from '../ids';
import { workGroups } from '../reports/groups';
import { taskLine } from '../reports/overview';
import { suggestion } from '../reports/suggestion';
import type { ManifestTask } from '../task';
import { readBoard, report } from '../verbs/support';
import { versionReply } from './status';
import { plainReply, reply, type ManifestCommand } from './support';

const DEFAULT_WORKERS = 4;
const RECENT_IN_CORPUS = 30;
const RECENT_ON_PAGE = 50;
const JOURNAL_DAYS_ON_PAGE = 14;

/** Like `call.count`, but none is a number too. */
const amount = (call: Call, flag: string, usual: number): number =>
  call.text(flag) === '0' ? 0 : (call.count(flag) ?? usual);

const recentlyArchived = (board: ManifestBoard, count: number): ManifestTask[] =>
  board.shelved().slice(Math.max(0, board.shelved().length - count));

function corpusEntry({ id, title, status, shelf, labels, block }: ManifestTask): Record<string, unknown> {
  const [instruction, doneWhen, why, path, duplicateOf] = [
    'do',
    'done-when',
    'why',
    'path',
    'duplicate-of',
  ].map((name) => block.value(name));
  return {
    id,
    title,
    status,
    archived: shelf !== undefined,
    do: instruction,
    doneWhen,
    why,
    path,
    area: labels,
    deps: block.summary.deps,
    duplicateOf,
  };
}

/** The command is ours and the user asked for it, so it needs no consent. The browser is left running. */
async function openInBrowser(session: Session, file: string): Promise<void> {
  const inBackground = '("${BROWSER:-xdg-open}" "$0" || open "$0") >/dev/null 2>&1 &';
  const [command, ...args] = sep === '/' ? ['sh', '-c', inBackground, file] : ['explorer', file];
  const { cwd } = session.host;
  await session
    .programs()
    .run({ command, args, cwd, project: cwd, origin: '--open', timeoutMs: 10_000 }, [command]);
}

export const reportCommands: readonly ManifestCommand[] = [
  {
    name: 'board',
    summary: 'Write the board as a read-only page',
    writes: true,
    flags: [
      ['--out <file>', 'where to write it (.local/tasks/board.html)'],
      ['--open', 'show it in the browser'],
      ['--no-open', 'do not, which is the default'],
      ['--archive-recent <count>', `how many archived tasks to include (${RECENT_ON_PAGE})`],
      ['--journal-days <count>', `how many days of history to include (${JOURNAL_DAYS_ON_PAGE})`],
    ],
    async run(call, session) {
      const { exportBoard } = await import('../../../views/export');
      const board = readBoard(session);
      const options = {
        out: call.text('out') ?? join(board.layout.local, 'board.html'),
        // The format's own tool writes its page to the same place.
        force: call.text('out') === undefined,
        archived: () => recentlyArchived(board, amount(call, 'archiveRecent', RECENT_ON_PAGE)),
        historySince: session.host.now() - amount(call, 'journalDays', JOURNAL_DAYS_ON_PAGE) * DAY_MS,
      };
      const result = await exportBoard(session, options);
      if (call.flag('open') && !session.dryRun) await openInBrowser(session, result.path);
      return reply(session, result);
    },
  },
  {
    name: 'corpus',
    summary: 'Print each task as a line of JSON, for finding duplicates',
    flags: [
      ['--recent <count>', `how many archived tasks to include (${RECENT_IN_CORPUS})`],
      ['--full', 'include the whole archive'],
    ],
    run(call, session) {
      const board = readBoard(session);
      const archived = recentlyArchived(
        board,
        call.flag('full') ? Infinity : amount(call, 'recent', RECENT_IN_CORPUS),
      );
      const tasks = [...board.tasks, ...archived].map(corpusEntry);
      return { json: { tasks }, text: () => tasks.map((task) => JSON.stringify(task)).join('\n') };
    },
  },
  {
    name: 'group',
    summary: 'Share the runnable tasks among workers, keeping related ones together',
    flags: [['--workers <count>', `at most this many groups (${DEFAULT_WORKERS})`]],
    run(call, session) {
      const board = readBoard(session);
      const workers = call.count('workers') ?? DEFAULT_WORKERS;
      const groups = workGroups(board, workers);
      const count = groups.reduce((sum, { tasks }) => sum + tasks.length, 0);
      const parts = groups.map(({ tasks, priority, reasoning, areas }, index) => ({
        heading: `Group ${index + 1} (${[priority, reasoning ?? [], areas].flat().join(', ')})`,
        lines: tasks.map(taskLine),
      }));
      const json = {
        manifest: board.location.path,
        workers,
        count,
        groups: groups.map((group) => ({ ...group, tasks: group.tasks.map(corpusEntry) })),
      };
      return plainReply(
        json,
        report('Groups', `${plural(count, 'task')} in ${plural(groups.length, 'group')}.`, parts).text,
      );
    },
  },
  {
    name: 'suggest',
    summary: 'Recommend one command',
    run(_call, session) {
      const best = suggestion(readBoard(session));
      return plainReply(best, `${best.why}\n${best.command}`);
    },
  },
  {
    name: 'unlogged',
    summary: 'List the commits whose message names no task',
    flags: [['--since <when>', 'a date, a phrase such as "3 days ago", or a revision (midnight)']],
    run(call, session) {
      const board = readBoard(session);
      const { host } = session;
      const since = call.text('since') ?? 'midnight';
      if (since.startsWith('-')) throw usage(`"${since}" is neither a time nor a revision.`);
      const commit = host.git(['rev-parse', '--verify', '--quiet', `${since}^{commit}`], host.cwd)?.trim();
      // Git would fill in a bare date with the present time of day.
      const range = commit
        ? `${commit}..HEAD`
        : `--since=${/^\d{4}-\d\d-\d\d$/.test(since) ? `${since} 00:00` : since}`;
      const output = host.git(
        ['log', '--no-merges', '--no-show-signature', '-z', '--format=%h%n%cI%n%B', range],
        host.cwd,
      );
      if (output === undefined)
        throw new BoardError('INTERNAL', `Git could not list the commits of ${host.cwd}.`);
      const commits = output.split('\0').flatMap((entry) => {
        const [hash = '', date = '', subject = '', ...body] = entry.split('\n');
        const namesTask = idsIn([subject, ...body].join(' ')).some((id) => board.resolve(id));
        return hash === '' || namesTask ? [] : { hash, date, subject };
      });
      const lines = commits.map(({ hash, date, subject }) => `${hash}  ${date.slice(0, 10)}  ${subject}`);
      return plainReply({ since, commits }, lines.join('\n') || 'Every commit names a task.');
    },
  },
  { name: 'version', summary: 'Print the version', run: versionReply },
];

import { basename, dirname } from 'node:path';
import { enclosingCheckout } from '../../core/files/checkout';
import { isWithin } from '../../core/files/paths';
import { toBoardError } from '../../core/model/errors';
import { utcSeconds } from '../../core/text/time';
import type { Hooks } from '../../operations/hooks/format-hooks';
import type { WorkBoard } from './board';
import { readConfig } from './config';
import { isGenerated, snapshotFolder, textOrNothing } from './documents/frozen';
import { donePath, historyFolder, todoPath } from './layout';
import { missingSetup, staleRoadmap } from './rules/upkeep';
import { finishedAt } from './story';
import type { WorkTask } from './task';

const MOST_NAMED = 5;

export const hooks: Hooks = {
  reminder:
    'If this request produces work, record it in the worklog first, as the work-track skill describes.',

  guard({ path: work }, file, { files }) {
    const path = file.toLowerCase();
    if (
      [todoPath(work), donePath(work), historyFolder(work)].some((log) => isWithin(path, log.toLowerCase()))
    )
      return 'The log is append-only, and its events need ids. Use "plainboard worklog add", "update" or "close".';
    if (!path.endsWith('.md')) return undefined;
    const config = readConfig(files, work);
    const isRoadmap = path === config.roadmap.toLowerCase();
    const isSnapshot =
      dirname(path) === snapshotFolder(config).toLowerCase() && /^\d{4}-/.test(basename(path));
    return (isRoadmap || isSnapshot) &&
      isGenerated(textOrNothing(files, isRoadmap ? config.roadmap : file) ?? '')
      ? 'It is generated from the log. Change the items, then run "plainboard worklog roadmap-render".'
      : undefined;
  },

  finishedAt: (task) => finishedAt(task as WorkTask),

  startupProblems: (board) =>
    [...missingSetup(board as WorkBoard), ...staleRoadmap(board as WorkBoard)].map(({ message }) => message),

  /** Git activity matches an item if there are uncommitted changes, or a commit since the item was started. */
  stopWarning(board, host) {
    const { root, path } = board.location;
    const started = (board as WorkBoard).started();
    if (started.length === 0 || !enclosingCheckout(host.files, root)) return undefined;
    const outsideLog = ['--', '.', `:(exclude)${basename(path)}`];
    if (host.git(['--no-optional-locks', 'status', '--porcelain', ...outsideLog], root) !== '')
      return undefined;
    const lastCommit = Number(host.git(['log', '-1', '--format=%ct', ...outsideLog], root) ?? 0) * 1000;
    const idle = started.flatMap((task) => {
      const since = task.claim?.since ?? board.facts(task).updated ?? 0;
      // Git keeps whole seconds.
      return lastCommit + 999 < since ? `${task.id} (${task.title}, since ${utcSeconds(since)})` : [];
    });
    if (idle.length === 0) return undefined;
    const named = idle.slice(0, MOST_NAMED).join('; ') + (idle.length > MOST_NAMED ? '; and more' : '');
    return `In progress, with no commit or change to show for it: ${named}. Close or release what is not being worked on.`;
  },

  async capturePlan(location, draft, session) {
    try {
      const { capturePlan } = await import('./verbs/documents');
      const { message } = await capturePlan.run({ draft }, session.on(location));
      return `${message} Work from those items, and do not capture this plan again.`;
    } catch (error) {
      return `This plan is not in the worklog yet. ${toBoardError(error).message} Use the plan-capture skill before starting on it.`;
    }
  },
};

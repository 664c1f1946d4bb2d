import { rankReady } from '../../../core/graph/readiness';
import { plural } from '../../../core/text/words';
import type { ManifestBoard } from '../board';
import { choresOf } from '../chores';
import { draftsOf } from '../drafts';
import { staleHeaders } from '../extras';
import { isArchivable } from '../plans/archive';
import { unreviewedDecisions } from '../decisions';
import { FEWEST_TO_ARCHIVE } from '../verbs/upkeep';

export interface Suggestion {
  readonly command: string;
  readonly why: string;
}

/** The one most useful next command: repairs, then what waits for a person, then work, then housekeeping. */
export function suggestion(board: ManifestBoard): Suggestion {
  const run = (verb: string, why: string): Suggestion => ({ command: `plainboard manifest ${verb}`, why });
  const findings = board.findings();
  if (board.document.legacy().length > 0) return run('migrate', 'The board has tasks in a legacy shape.');
  const error = findings.find(({ severity, kind }) => severity === 'error' || kind === 'competing-manifest');
  if (error) return run('doctor', `${error.message}.`);
  const drafts = draftsOf(board).length;
  if (drafts > 0) return run('gather', `The inbox holds ${plural(drafts, 'draft')}.`);
  const decisions = unreviewedDecisions(board).length;
  if (decisions > 0) return run('status', `Nobody has reviewed ${plural(decisions, 'decision')}.`);
  const abandoned = findings.find(
    ({ kind, severity }) => kind === 'stale-claim' && severity === 'warning',
  )?.task;
  if (abandoned) return run(`status todo ${abandoned}`, `${abandoned} has been doing for days.`);
  const done = board.tasks.filter(isArchivable).length;
  if (done >= FEWEST_TO_ARCHIVE) return run('archive', `${done} tasks are done.`);
  const [best] = rankReady(board.tasks);
  if (best) return run('run --take 1', `${best.id} is ready: ${best.title}`);
  const chore = choresOf(board).find(({ isDue }) => isDue);
  if (chore)
    return run(`status did ${chore.id}`, `${chore.id} is due, so do it and then record it: ${chore.title}`);
  const doing = board.tasks.find(({ state }) => state === 'active');
  if (doing)
    return run(
      `status done ${doing.id}`,
      `${doing.id} is under way, so close it once it is finished: ${doing.title}`,
    );
  if (staleHeaders(board).length > 0) return run('reconcile', 'Some headers do not show their status yet.');
  const parked = board.tasks.find(({ state }) => state === 'backlog');
  if (parked)
    return run(
      `status todo ${parked.id}`,
      `Nothing is ready, and ${parked.id} is first in the backlog: ${parked.title}`,
    );
  if (done > 0) return run('archive', 'Nothing is ready, and finished tasks are still on the board.');
  const isStuck = board.tasks.some(({ state }) => state === 'blocked' || state === 'waiting');
  return isStuck
    ? run('next', 'Every open task waits for something.')
    : run('add', 'The board has no open task.');
}

import type { Span } from '../text/edits';
import { DAY_MS, roughDuration } from '../text/time';
import { FILE_START, type Finding } from './finding';
import { MAX_TASKS } from './limits';
import type { Task } from './task';

export const STALE_CLAIM_MS = 3 * DAY_MS;

/** For active work that no lease will ever free. */
export function staleClaim(task: Task, idleMs: number, span: Span): Finding {
  const who = task.claim ? `claimed by ${task.claim.by}` : 'active';
  return {
    severity: 'warning',
    kind: 'stale-claim',
    message: `${task.id} has been ${who} for ${roughDuration(idleMs)} with no lease; "plainboard release --force ${task.id}" frees it`,
    file: task.file,
    span,
    task: task.id,
  };
}

export function tooManyTasks(file: string): Finding {
  const message = `This board has more than ${MAX_TASKS} tasks, which is the limit`;
  return { severity: 'error', kind: 'too-large', message, file, span: FILE_START };
}

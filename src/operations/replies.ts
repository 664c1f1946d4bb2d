import { relative } from 'node:path';
import type { Task } from '../core/model/task';
import { table } from '../core/text/table';
import { roughDuration } from '../core/text/time';
import { plural } from '../core/text/words';
import type { Reply } from './command';
import {
  LISTED,
  standingOf,
  type Collection,
  type FindingJson,
  type Receipt,
  type Standing,
} from './results';
import type { Session } from './session';
import type { Outcome } from './verb';
import type { lint } from './verbs/lint';
import type { show } from './verbs/queries';
import type { WrittenTask } from './write-task';

// Results as people read them in a terminal.

export const shortPath = (session: Session, path: string): string => relative(session.host.cwd, path) || '.';

function remark(session: Session, task: Standing): string {
  if (task.blocked_by) return `needs ${task.blocked_by.join(', ')}`;
  if (task.state === 'waiting') return `waits: ${task.waiting_on}`;
  if (!task.claimed_by || task.state !== 'active') return '';
  const left = task.lease_until && roughDuration(Date.parse(task.lease_until) - session.host.now());
  return left ? `${task.claimed_by}, ${left} left` : task.claimed_by;
}

const titleWithRemark = (session: Session, title: string, standing: Standing): string => {
  const text = remark(session, standing);
  return text ? `${title}  (${text})` : title;
};

export function findingLine(
  session: Session,
  { file, line, column, severity, message, kind }: FindingJson,
): string {
  return `${shortPath(session, file)}:${line}:${column}: ${severity}: ${message} [${kind}]`;
}

function taskTable(session: Session, tasks: readonly Task[]): string {
  const rows = tasks.map((task) => [
    task.id,
    task.state ?? '',
    task.status,
    task.priority ?? '',
    task.phase ?? '',
    titleWithRemark(session, task.title, standingOf(task)),
  ]);
  return table(['ID', 'STATE', 'STATUS', 'PRIORITY', 'PHASE', 'TITLE'], rows);
}

export function collectionReply(session: Session, result: Collection, whenEmpty = 'No tasks.'): Reply {
  const scope = result.phase === null ? [] : [`Showing ${result.phase} only; --all shows the whole board.`];
  return {
    json: result,
    text: () => (result.count === 0 ? whenEmpty : taskTable(session, result[LISTED])),
    notes: [...scope, ...(result.problems ?? []).map((problem) => findingLine(session, problem))],
  };
}

export function receiptNotes(session: Session, { notes = [], changes }: Omit<Receipt, 'board'>): string[] {
  if (!changes) return [...notes];
  const steps = new Set(changes.map(({ kind, file }) => `  ${kind} ${shortPath(session, file)}`));
  return [...notes, `Dry run: nothing was written.${steps.size > 0 ? ' It would:' : ''}`, ...steps];
}

/** `done` is what happened, such as "Claimed". */
export function writtenReply(session: Session, done: string, task: WrittenTask): Reply {
  const where = shortPath(session, task.board.path);
  return {
    json: task,
    text: () =>
      `${done} ${task.id} [${task.status}] ${titleWithRemark(session, task.title, task)}\non ${where}`,
    notes: receiptNotes(session, task),
  };
}

export function outcomeReply(session: Session, outcome: Outcome & Omit<Receipt, 'board'>): Reply {
  return {
    json: outcome,
    text: () => outcome.page?.markdown ?? outcome.message,
    notes: receiptNotes(session, outcome),
  };
}

const NOT_LISTED_AS_FIELDS = new Set(
  'id title path line board body depends_on dependencies dependents unblocks blocked_by history comments attachments'.split(
    ' ',
  ),
);

export function detailReply(session: Session, task: Awaited<ReturnType<typeof show.run>>): Reply {
  const spell = (value: unknown): string => {
    if (Array.isArray(value)) return value.map(spell).join(', ');
    return typeof value === 'string'
      ? value
      : value === null || value === undefined
        ? ''
        : JSON.stringify(value);
  };
  const section = (title: string, rows: string[][]): string[] =>
    rows.length === 0 ? [] : [`${title}:\n${table(['', '', '', ''], rows).replace(/^/gm, '  ')}`];
  const text = (): string => {
    const unblocked = new Set(task.unblocks);
    const fields = Object.entries(task)
      .map(([name, value]) => [name, NOT_LISTED_AS_FIELDS.has(name) ? '' : spell(value)])
      .filter(([, value]) => value !== '');
    return [
      `${task.id}  ${task.title}\n${shortPath(session, task.path)}:${task.line}`,
      table(['', ''], fields),
      ...section(
        'Depends on',
        task.dependencies.map(({ ref, reason, title }) => [ref, reason ?? 'satisfied', title ?? '']),
      ),
      ...section(
        'Needed by',
        task[LISTED].map(({ id, title }) => [id, unblocked.has(id) ? 'ready after this' : '', title]),
      ),
      task.body,
      ...section(
        'Attachments',
        (task.attachments ?? []).map(({ name, file }) => [name, shortPath(session, file)]),
      ),
      ...(task.comments ?? []).map(
        ({ at, by, text: what }) =>
          `${['Comment', by, at].filter(Boolean).join(' · ')}\n${what.replace(/^/gm, '  ')}`,
      ),
      ...section(
        'History',
        task.history.map(({ at, by, text: what }) => [at, by ?? '', what]),
      ),
    ]
      .filter(Boolean)
      .join('\n\n');
  };
  return { json: task, text };
}

export function validationReply(session: Session, result: Awaited<ReturnType<typeof lint.run>>): Reply {
  const count = (severity: string): string =>
    plural(result.findings.filter((finding) => finding.severity === severity).length, severity);
  const fixed = result.fixed > 0 ? `, ${result.fixed} fixed` : '';
  const summary = (): string =>
    `${plural(result.checked, 'task')} checked: ${count('error')}, ${count('warning')}${fixed}`;
  return {
    json: result,
    text: () => [...result.findings.map((finding) => findingLine(session, finding)), summary()].join('\n'),
    notes: receiptNotes(session, result),
    exit: result.ok ? 0 : 4,
  };
}

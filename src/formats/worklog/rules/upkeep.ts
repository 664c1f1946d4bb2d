import { dirname } from 'node:path';
import { enclosingCheckout } from '../../../core/files/checkout';
import { STALE_CLAIM_MS, staleClaim } from '../../../core/model/common-rules';
import { FILE_START, orReported, type Finding } from '../../../core/model/finding';
import { conflictFindings } from '../../../core/text/conflict-fixes';
import { lineAt } from '../../../core/text/lines';
import type { WorkBoard } from '../board';
import { isRoadmapFresh, roadmapChanges, roadmapKeeper } from '../documents/roadmap-file';
import { textOrNothing } from '../documents/frozen';
import { ledgerPath } from '../layout';
import { isSnapshot } from '../log/fold';
import { lastChangeOf } from '../log/log';
import { timeOf } from '../log/ulid';
import { mergeRuleChanges, missingSchemas } from '../scaffold';
import { placeOfTask } from '../syntax';
import { isEpic, ticketOf, type WorkTask } from '../task';
import { mergesByUnion } from './merge-rules';

/** The specification's default threshold for compacting. */
const LONG_LOG_LINES = 5000;

export function* staleClaims(board: WorkBoard): Generator<Finding> {
  const { host, log } = board;
  for (const task of board.started()) {
    if (!task.claim || isEpic(task)) continue;
    const idleMs = host.now() - (timeOf(lastChangeOf(task.item)) ?? Infinity);
    if (idleMs > STALE_CLAIM_MS) yield staleClaim(task, idleMs, placeOfTask(log, task).span);
  }
}

export function* sharedTickets(board: WorkBoard): Generator<Finding> {
  const { log } = board;
  const owners = new Map<string, WorkTask>();
  for (const task of board.tasksWhere('linked', ({ fields }) => fields.external)) {
    const ticket = ticketOf(task.item);
    if (!ticket) continue;
    const name = `${ticket.system ?? 'ticket'} ${ticket.key}`;
    const owner = owners.get(name);
    if (!owner) owners.set(name, task);
    else {
      const message = `${name} is also linked to ${owner.id}; unlink one of them`;
      yield { severity: 'warning', kind: 'shared-ticket', message, ...placeOfTask(log, task), task: task.id };
    }
  }
}

export function* staleRoadmap(board: WorkBoard): Generator<Finding> {
  if (roadmapKeeper(board) !== 'generated' || isRoadmapFresh(board)) return;
  const file = board.config().roadmap;
  yield {
    severity: 'error',
    kind: 'stale-roadmap',
    message: 'The roadmap is not what the log would give; run "plainboard worklog roadmap-render"',
    file,
    span: lineAt(textOrNothing(board.host.files, file) ?? '', 0),
    repair: () => ({ title: 'Regenerate the roadmap', changes: roadmapChanges(board) }),
  };
}

/** Neither decides an item's state, so the board loads without them. */
export function unreadableDocuments({ host, location, config }: WorkBoard): Finding[] {
  const findings: Finding[] = [];
  for (const file of [config().roadmap, ledgerPath(location.path)])
    orReported(findings, () => host.files.read(file));
  return findings.map((finding) => ({ ...finding, severity: 'warning' }));
}

export function ledgerConflicts({ host, location }: WorkBoard): Finding[] {
  const file = ledgerPath(location.path);
  return conflictFindings(file, textOrNothing(host.files, file) ?? '');
}

/** What `init` would have written. These are files of the repository, so only a person adds them. */
export function* missingSetup(board: WorkBoard): Generator<Finding> {
  const { host, location, log } = board;
  const place = { kind: 'missing-setup', file: log.todo.path, span: FILE_START };
  const checkout = enclosingCheckout(host.files, dirname(location.path));
  if (!checkout) return;
  const advice = '"plainboard worklog init" adds what is missing';
  if (!log.files.every(({ path }) => mergesByUnion(host.files, path, checkout.root))) {
    yield {
      ...place,
      severity: 'warning',
      message: `.gitattributes has no union merge for the logs, so branches will conflict; ${advice}`,
      choices: () => [{ title: 'Add the merge rules', changes: mergeRuleChanges(host.files, location.root) }],
    };
  }
  const changes = missingSchemas(host.files, location.path);
  if (changes.length > 0) {
    const choices = (): { title: string; changes: typeof changes }[] => [
      { title: 'Add the schemas', changes },
    ];
    yield { ...place, severity: 'info', message: `.work/schema lacks a schema; ${advice}`, choices };
  }
}

export function* longLog({ log: { todo } }: WorkBoard): Generator<Finding> {
  const count =
    todo.entries.length > LONG_LOG_LINES
      ? todo.entries.reduce((sum, entry) => sum + Number(!isSnapshot(entry)), 0)
      : 0;
  if (count <= LONG_LOG_LINES) return;
  const message = `The log holds ${count} events; "plainboard worklog compact --yes" folds them into snapshots`;
  yield { severity: 'info', kind: 'long-log', message, file: todo.path, span: FILE_START };
}

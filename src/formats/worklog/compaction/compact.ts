import type { Change, Plan } from '../../../core/model/change';
import { BoardError, conflict } from '../../../core/model/errors';
import { lineEndingOf } from '../../../core/text/lines';
import type { WorkBoard } from '../board';
import { isClosed } from '../log/fold';
import { isDerived } from '../log/history';
import type { Item, Log } from '../log/log';
import type { Entry, LogFile } from '../log/log-file';
import { nextCutoff, sameState, Snapshots } from './snapshots';

export interface Compaction extends Plan {
  /** The greatest `ev` in the logs. */
  readonly through: string;
  readonly snapshots: number;
  /** How many lines left the logs. */
  readonly moved: number;
  readonly history?: string;
}

const homeOf = (log: Log, { fields }: Item): LogFile => (isClosed(fields.status) ? log.done : log.todo);

/** Whether an item's lines are already what compacting would leave. An orphan's wait for its `create`. */
function isSettled(log: Log, item: Item): boolean {
  const { orphan, plain, base, applied, entries } = item;
  if (orphan) return true;
  if (plain || base?.file !== homeOf(log, item).path || typeof base.event.through !== 'string') return false;
  return applied.length === entries.length && applied.every((entry) => entry === base || isDerived(entry));
}

function refuseUnreadableLines({ files }: Log): void {
  const [first, ...others] = files.flatMap(({ bad }) => bad);
  if (!first) return;
  const more = others.length > 0 ? `, nor can ${others.length} more` : '';
  throw conflict(
    `${first.file}:${first.line} cannot be read (${first.reason})${more}. Compacting would erase it, so mend it first.`,
    { file: first.file, line: first.line },
  );
}

/** The steps that take one log through several versions. */
function rewriter(board: WorkBoard, file: LogFile): (lines: readonly string[]) => Change[] {
  const { log, host } = board;
  const eol = lineEndingOf(file.text || log.todo.text);
  let present = host.files.stat(file.path) && file.text;
  return (lines) => {
    const [before, text] = [present, lines.concat('').join(eol)];
    present = text;
    if (before === undefined) return [{ kind: 'create', file: file.path, text }];
    const edits = [{ start: 0, end: before.length, text }];
    return before === text ? [] : [{ kind: 'edit', file: file.path, edits, keepsAppends: true }];
  };
}

export function planCompaction(board: WorkBoard): Compaction {
  const { log } = board;
  const { todo, done, grouped } = log;
  refuseUnreadableLines(log);
  const through = log.greatestId();
  const unsettled = log.items.values().filter((item) => !isSettled(log, item));
  if (unsettled.length === 0 && grouped.repeats.length === 0)
    return { changes: [], through, snapshots: 0, moved: 0 };

  const snapshots = new Snapshots(board);
  const added = new Map<LogFile, string[]>([
    [todo, []],
    [done, []],
  ]);
  const retired = new Set<Entry>();
  for (const item of unsettled) {
    const { snapshot, conflicts } = snapshots.linesFor(item, nextCutoff(item));
    added.get(homeOf(log, item))?.push(snapshot);
    for (const line of conflicts) added.get(todo)?.push(line);
    for (const entry of item.entries) retired.add(entry);
  }
  const oldMarkers = grouped.compactions.filter(({ file }) => file === todo.path);
  for (const entry of [...grouped.repeats.map((repeat) => repeat.entry), ...oldMarkers]) {
    snapshots.archive(entry);
    retired.add(entry);
  }
  for (const lines of added.values()) lines.push(snapshots.marker(through));

  const linesOf = (file: LogFile, keeps: (entry: Entry) => boolean): string[] => [
    ...file.entries.filter(keeps).map((entry) => log.textOf(entry)),
    ...(added.get(file) ?? []),
  ];
  const stays = (entry: Entry): boolean => !retired.has(entry);
  const isReopened = ({ event }: Entry): boolean => {
    const item = log.items.get(event.item);
    return item !== undefined && (homeOf(log, item) === todo || item.conflicts.length > 0);
  };
  const history = snapshots.historyFile();
  const rewriteDone = rewriter(board, done);
  // In this order no line goes before its successor is on disk, so a crash between steps loses nothing.
  const changes = [
    history,
    ...rewriteDone(linesOf(done, (entry) => stays(entry) || isReopened(entry))),
    ...rewriter(board, todo)(linesOf(todo, stays)),
    ...rewriteDone(linesOf(done, stays)),
  ];
  return { changes, through, snapshots: unsettled.length, moved: retired.size, history: history.file };
}

/** Refuses a compaction unless any reader of the new logs alone would see what the old ones held. */
export function verifyCompaction(before: Log, after: Log): void {
  const differs = (id: string): boolean => {
    const [old, fresh] = [before.items.get(id), after.items.get(id)];
    return !old || !fresh || !sameState(old, fresh.plain ?? fresh);
  };
  const changed = [...before.items.keys()].find(differs);
  const isWhole = after.files.every(({ bad, text }) => bad.length === 0 && text.endsWith('\n'));
  if (changed !== undefined || !isWhole || after.items.size !== before.items.size)
    throw new BoardError(
      'INTERNAL',
      `Nothing was written: compacting would have changed ${changed ?? 'the log'}.`,
    );
}

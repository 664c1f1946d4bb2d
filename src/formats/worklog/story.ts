import type { HistoryEntry } from '../../core/model/task';
import { parseTime } from '../../core/text/time';
import { shorten } from '../../core/text/words';
import { isRecord } from '../../core/text/yaml/mapping';
import type { WorkBoard } from './board';
import { isAbsent, spell, textIn, type LogEvent, type Members } from './log/event';
import { assignmentsOf, isClosed } from './log/fold';
import { timeOf } from './log/ulid';
import { ticketOf, type WorkTask } from './task';

// Events in words.

export function describeConflict({ set }: LogEvent): string {
  const value = (side: unknown): string => (isAbsent(side) ? 'nothing' : `"${shorten(spell(side))}"`);
  return `${spell(set?.field)} is ${value(set?.local)} here and ${value(set?.remote)} on the tracker`;
}

function changesIn(board: WorkBoard, event: LogEvent, omitted: readonly string[]): string[] {
  const named = (value: unknown): string => {
    const task = typeof value === 'string' && board.find(value);
    return task ? `"${shorten(task.title)}"` : shorten(spell(value));
  };
  const members = (sign: string, part: Members | null | undefined): string[] =>
    Object.entries(part ?? {}).map(
      ([name, values]) => `${name} ${values.map((value) => sign + named(value)).join(' ')}`,
    );
  const assigned = Object.entries(assignmentsOf(event)).filter(
    ([name]) => name !== 'type' && !omitted.includes(name),
  );
  return [
    ...assigned.map(([name, value]) =>
      value === null
        ? `${name} cleared`
        : `${name} → ${Array.isArray(value) ? value.map(named).join(' ') : named(value)}`,
    ),
    ...members('−', event.del),
    ...members('+', event.add),
  ];
}

function headline(event: LogEvent): [text: string, ...saidFields: string[]] {
  const set = event.set ?? {};
  switch (event.op) {
    case 'create':
      return [`created "${shorten(spell(set.title ?? ''))}"`, 'title', 'body'];
    case 'close':
      return [set.status === 'cancelled' ? 'cancelled' : 'closed as done', 'status'];
    case 'reopen':
      return ['reopened'];
    case 'link': {
      const ticket = ticketOf({ fields: set });
      return [ticket ? `linked to ${ticket.system ?? 'ticket'} ${ticket.key}` : 'unlinked', 'external'];
    }
    case 'conflict':
      return [`conflict: ${describeConflict(event)}`, ...Object.keys(set)];
    case 'snapshot':
      return [
        'earlier events compacted',
        ...Object.keys(assignmentsOf(event)).filter((name) => name !== 'status'),
      ];
    default:
      return [event.op === 'update' ? '' : event.op];
  }
}

export function describeEvent(board: WorkBoard, event: LogEvent): string {
  const [head, ...said] = headline(event);
  const what = [head, changesIn(board, event, said).join(', ')].filter(Boolean).join(': ');
  const origin = [
    isRecord(event.src) && ` (from ${spell(event.src.system)} ${spell(event.src.key)})`,
    textIn(event.rescued_from) && ' (re-issued after a merge)',
  ];
  return (
    [what + origin.filter(Boolean).join(''), textIn(event.note)].filter(Boolean).join(' — ') || 'no change'
  );
}

/** When an event took effect. For a snapshot, that is the time of the last event in it. */
export const timeOfEvent = ({ op, ev, ts, through }: LogEvent): number =>
  timeOf(op === 'snapshot' ? (through ?? ev) : ev) ?? parseTime(textIn(ts)) ?? 0;

export function historyOf(board: WorkBoard, { item }: WorkTask): HistoryEntry[] {
  return board.log
    .storyOf(item)
    .map((event) => ({ at: timeOfEvent(event), by: textIn(event.actor), text: describeEvent(board, event) }))
    .sort((a, b) => a.at - b.at);
}

export function finishedAt({ item, status }: WorkTask): number | undefined {
  const closing = isClosed(status)
    ? item.applied.findLast(({ event }) => event.op === 'close' || event.set?.status === status)
    : undefined;
  return closing && timeOfEvent(closing.event);
}

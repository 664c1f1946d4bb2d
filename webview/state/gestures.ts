import type { TaskView } from '../../src/protocol';
import type { BoardError } from '../../src/core/model/errors';
import { isFinished } from '../../src/core/model/task';
import { swimlaneField } from '../../src/views/grid';
import type { GestureResult, Params, RequestName, Step } from '../../src/views/messages';
import { request } from '../host';
import { cautionAbout, board, byKey, can, describe, isMine, removal, reworded, shownId } from './board';
import { pendingMoves, swimlanes, type PendingMove } from './grid';
import { announce, inform, showFailure, toast, warn } from './notices';
import { cardsIn, cursor, locate, moveCursor, revealCard, select, type Cell } from './selection';

/** Asks the host for something whose only outcome worth showing is a failure. */
export function ask<Name extends RequestName>(name: Name, params: Params<Name>): void {
  request(name, params).catch(showFailure);
}

const linesOf = (...messages: string[]): string => messages.map(reworded).join('\n');

export function reported(result: GestureResult): GestureResult {
  const { label, notes, refusals } = result;
  if (refusals.length > 0) warn(linesOf(...refusals, ...notes));
  else if (notes.length > 0) inform(linesOf(...notes));
  else announce(`Done: ${label}.`);
  return result;
}

/** Resolves to nothing if the gesture was refused, and has then said why. */
export function perform(label: string, ...steps: Step[]): Promise<GestureResult | undefined> {
  toast.value = undefined;
  return request('gesture', { label, steps }).then(reported, showFailure);
}

export function travel(direction: 'undo' | 'redo'): void {
  toast.value = undefined;
  request(direction, {}).then(({ label, ids: [id], notes, refusals }) => {
    const text =
      `${direction === 'undo' ? 'Undone' : 'Redone'}: ${label}.\n${linesOf(...refusals, ...notes)}`.trim();
    (refusals.length > 0 ? warn : inform)(text);
    if (id !== undefined && byKey.value.has(id) && !document.activeElement?.closest('.editor'))
      revealCard(id);
  }, showFailure);
}

export const UNDO = { title: 'Undo', run: () => travel('undo') };

export interface Destination extends Cell {
  /** As in PendingMove. */
  readonly before?: string | null;
}

/**
 * Whether a move puts cards at a chosen place in a column. Where order is only the order of one file, a change
 * of status leaves the text where it is, so that the diff shows what was asked and no more.
 */
export function isPlaced(cards: readonly TaskView[], status: string): boolean {
  return (
    can('reorder') && (board.value.capabilities.namedLanes || cards.every((task) => task.status === status))
  );
}

/** The step that takes a task from one swimlane to another, and how the task will then look. */
function laneChange(task: TaskView, from: string, to: string): [Step[], Partial<TaskView>] {
  const by = swimlanes.value;
  const field = swimlaneField(board.value, by);
  const { id } = task;
  if (field === undefined || from === to) return [[], {}];
  if (by === 'label') {
    const labels = [...task.labels.filter((label) => label.normalize() !== from), ...(to ? [to] : [])];
    return [[{ kind: 'label', id, add: to || undefined, remove: from || undefined }], { labels }];
  }
  const property = by === 'epic' ? 'parent' : (by as 'phase' | 'priority');
  if ((task[property] ?? '') === to) return [[], {}];
  return [[{ kind: 'set', id, field, value: to }], { [property]: to || undefined }];
}

function changesNothing(cards: readonly TaskView[], { before, ...cell }: Destination): boolean {
  if (cards.some(({ status }) => status !== cell.status)) return false;
  if (before === undefined) return true;
  const keys = cardsIn(cell).map(({ key }) => key);
  const end = before === null ? keys.length : keys.indexOf(before);
  return cards.every(({ key }, index) => keys[end - cards.length + index] === key);
}

/** Shows the move at once, and takes it back if the board refuses it. */
export async function moveCards(cards: readonly TaskView[], fromRow: string, to: Destination): Promise<void> {
  const { status, row } = to;
  const before = isPlaced(cards, status) ? to.before : undefined;
  const changes = cards.map((task) => laneChange(task, fromRow, row));
  const stays = changesNothing(cards, { ...to, before });
  if (stays && changes.every(([steps]) => steps.length === 0)) return announce('Not moved.');
  const beforeId = before && (byKey.value.get(before)?.id ?? null);
  const steps = cards.flatMap(({ id }, index): Step[] => [
    ...(stays ? [] : [{ kind: 'move', id, status, before: beforeId } as const]),
    ...(changes[index]?.[0] ?? []),
  ]);
  const pending: PendingMove = {
    moved: cards.map((task, index) => ({ ...task, status, ...changes[index]?.[1] })),
    before,
  };
  pendingMoves.value = [...pendingMoves.value, pending];
  if (cursor.value) moveCursor(locate({ ...cursor.value, row }));
  const place = row === fromRow || row === '' ? status : `${status}, ${row}`;
  await perform(`Move ${describe(cards)} to ${place}`, ...steps);
  pendingMoves.value = pendingMoves.value.filter((move) => move !== pending);
}

export function addCard(title: string, { status, row }: Cell): Promise<GestureResult | undefined> {
  const field = row === '' ? undefined : swimlaneField(board.value, swimlanes.value);
  const lane = swimlanes.value === 'label' ? { labels: [row] } : { fields: { [field ?? '']: row } };
  return perform(`Add "${title}"`, { kind: 'add', title, status, ...(field && lane) });
}

export async function removeCards(chosen: readonly TaskView[], force?: true): Promise<void> {
  const { verb, past } = removal.value;
  const cards =
    board.value.capabilities.shelf === 'none' ? chosen.filter((task) => !isFinished(task)) : chosen;
  if (cards.length === 0) return inform('Finished work stays on this board.');
  const at = locate();
  const keys = at ? cardsIn(at).map(({ key }) => key) : [];
  const label = `${verb} ${describe(cards)}`;
  const steps = cards.map(({ id }): Step => ({ kind: 'remove', id, force }));
  const anyway = { title: `${verb} Anyway`, run: () => void removeCards(cards, true) };
  toast.value = undefined;
  const result = await request('gesture', { label, steps }).then(reported, (refusal: BoardError) =>
    // Forcing would also override a claim, which is not what the message asks about.
    refusal.details?.dependents && cards.every((task) => !task.claim || isMine(task))
      ? void warn(reworded(refusal.message), anyway)
      : showFailure(refusal),
  );
  if (!result) return;
  select([]);
  const ids = new Set(result.ids);
  const removed = cards.filter(({ id }) => ids.has(id));
  if (result.refusals.length === 0)
    inform(`${past} ${describe(removed)}.\n${linesOf(...result.notes)}`.trim(), UNDO);
  if (at?.key === undefined) return;
  const index = keys.indexOf(at.key);
  const remains = (key: string): boolean => byKey.value.has(key);
  moveCursor(locate({ ...at, key: keys.slice(index).find(remains) ?? keys.findLast(remains) }));
}

export function claimOrRelease(cards: readonly TaskView[]): void {
  const kind = cards.every(isMine) ? 'release' : 'claim';
  const [verb, state] = kind === 'claim' ? ['Claim', 'active'] : ['Release', 'ready'];
  const run = (): void =>
    void perform(`${verb} ${describe(cards)}`, ...cards.map(({ id }): Step => ({ kind, id })));
  const caution = cautionAbout(
    cards,
    board.value.statuses.find((status) => status.state === state)?.name ?? '',
  );
  // Asking again, as by the same key, is the answer.
  if (caution === undefined || toast.value?.text === caution) run();
  else warn(caution, { title: `${verb} Anyway`, run });
}

export function copyIds(cards: readonly TaskView[]): void {
  const text = cards.map(({ id }) => shownId(id)).join(' ');
  navigator.clipboard
    .writeText(text)
    .then(() => inform(`Copied ${cards.length === 1 ? text : 'their ids'}.`), showFailure);
}

export function clip(of: 'card' | 'lane', ids: string[], cut: boolean, what: string): void {
  const where = of === 'card' ? 'Paste into a lane' : "Paste from a lane's menu,";
  request('clip', { of, ids, cut }).then(
    () => inform(`${cut ? 'Cut' : 'Copied'} ${what}. ${where} on this board or another.`),
    showFailure,
  );
}

export const clipCards = (cards: readonly TaskView[], cut: boolean): void =>
  clip(
    'card',
    cards.map(({ id }) => id),
    cut,
    describe(cards),
  );

/** Cards go after the one with this key, or else last. A lane goes after this one. */
export function paste(status: string, afterKey?: string): void {
  request('paste', { status, after: byKey.value.get(afterKey ?? '')?.id }).then(reported, showFailure);
}

import { batch, computed, signal } from '@preact/signals';
import type { TaskView } from '../../src/protocol';
import { swimlaneField } from '../../src/views/grid';
import { request } from '../host';
import { board, byKey, readOnly, reworded } from '../state/board';
import { isPlaced, moveCards, type Destination } from '../state/gestures';
import { columns, swimlanes } from '../state/grid';
import { announce, warn } from '../state/notices';
import { cardsIn, targetsOf, type Cursor } from '../state/selection';
import { trackDrag } from './pointer';

/** Cards on their way somewhere, by pointer or by keyboard. */
export interface Carry {
  readonly cards: readonly TaskView[];
  readonly from: Cursor;
  /** Where the pointer holds the first card, from its top left corner. */
  readonly grip?: { readonly x: number; readonly y: number; readonly width: number };
}

export const carry = signal<Carry | undefined>(undefined);
export const target = signal<Destination | undefined>(undefined);
export const pointer = signal({ x: 0, y: 0 });
export const carriedKeys = computed(() => new Set(carry.value?.cards.map(({ key }) => key)));

/** By status, why the cards last asked about may not go there. */
export const refusals = signal<ReadonlyMap<string, string>>(new Map());
let lastAsked = 0;

export function askAboutMoves(cards: readonly TaskView[]): void {
  const asked = ++lastAsked;
  const unknown = columns.value
    .filter((column) => column.unknown)
    .map(({ name }) => [name, 'This is not a status on this board.'] as const);
  refusals.value = new Map(unknown);
  request('moves', { keys: cards.map(({ key }) => key) }).then(
    (reasons) =>
      asked === lastAsked &&
      (refusals.value = new Map([...unknown, ...reasons.map(([to, why]) => [to, reworded(why)] as const)])),
    // The write itself is checked again, and will say why.
    () => undefined,
  );
}

export function pickUp(from: Cursor, grip?: Carry['grip']): void {
  const cards = targetsOf(from.key);
  if (readOnly.value || cards.length === 0) return;
  askAboutMoves(cards);
  carry.value = { cards, from, grip };
}

export const crossesSwimlanes = (): boolean => swimlaneField(board.value, swimlanes.value) !== undefined;

export function aim(to: Destination | undefined): void {
  const old = target.value;
  if (to?.status !== old?.status || to?.row !== old?.row || to?.before !== old?.before) target.value = to;
}

export function putDown(dropped: boolean): void {
  const [carried, to] = [carry.value, target.value];
  const refusal = to && refusals.value.get(to.status);
  batch(() => {
    carry.value = target.value = undefined;
    if (!carried || !to || !dropped) return announce('Move cancelled.');
    if (refusal) return warn(refusal);
    // An agent may have changed or removed a card while it was being carried.
    const cards = carried.cards.flatMap(({ key }) => byKey.value.get(key) ?? []);
    void moveCards(cards, carried.from.row, to);
  });
}

function destinationAt(x: number, y: number, from: Cursor): Destination | undefined {
  const element = document.elementFromPoint(x, y)?.closest<HTMLElement>('[data-status], [data-column]');
  if (!element) return undefined;
  const { status = element.dataset.column ?? '', row: rowThere = from.row } = element.dataset;
  const cell = { status, row: crossesSwimlanes() ? rowThere : from.row };
  if (!isPlaced(carry.value?.cards ?? [], status)) return cell;
  const drawn = [...element.querySelectorAll<HTMLElement>('[data-key]')];
  if (cell.row !== rowThere || drawn.length === 0) return { ...cell, before: null };
  const above = drawn.findLast((card) => {
    const { top, height } = card.getBoundingClientRect();
    return top + height / 2 < y;
  });
  const cards = cardsIn(cell);
  const index = cards.findIndex(({ key }) => key === (above ?? drawn[0])?.dataset.key) + Number(!!above);
  return { ...cell, before: cards.slice(index).find(({ key }) => !carriedKeys.value.has(key))?.key ?? null };
}

export function dragCard(press: PointerEvent, card: HTMLElement, from: Cursor): void {
  if (readOnly.value) return;
  const { left, top, width } = card.getBoundingClientRect();
  trackDrag(press, {
    start: () => pickUp(from, { x: press.clientX - left, y: press.clientY - top, width }),
    move(x, y) {
      if (x !== pointer.value.x || y !== pointer.value.y) pointer.value = { x, y };
      aim(destinationAt(x, y, from));
    },
    end: putDown,
  });
}

import { openCard } from '../card/open';
import { snapshot } from '../host';
import { cautionAbout, can, describe, hostState, readOnly } from '../state/board';
import {
  ask,
  claimOrRelease,
  clipCards,
  copyIds,
  isPlaced,
  paste,
  removeCards,
  type Destination,
} from '../state/gestures';
import { columns, isCollapsed, isFolded, rows } from '../state/grid';
import { announce } from '../state/notices';
import {
  cardsIn,
  locate,
  moveCursor,
  select,
  selection,
  selectThrough,
  targetsOf,
  toggleSelected,
  type Cell,
  type Cursor,
} from '../state/selection';
import { chordOf } from '../ui/keys';
import { showCardMenu, showInGraph, showMoveMenu } from './card-menu';
import { aim, carriedKeys, carry, crossesSwimlanes, pickUp, putDown, refusals, target } from './carry';
import { startAdding } from './quick-add';

type Direction = readonly [across: number, down: number];

const DIRECTIONS = new Map<string, Direction>([
  ['ArrowLeft', [-1, 0]],
  ['ArrowRight', [1, 0]],
  ['ArrowUp', [0, -1]],
  ['ArrowDown', [0, 1]],
  ['PageUp', [0, -8]],
  ['PageDown', [0, 8]],
  ['Home', [0, -Infinity]],
  ['End', [0, Infinity]],
]);

const clamp = (index: number, last: number): number => Math.max(0, Math.min(last, index));

/** The cells beyond this one in a direction, nearest first. */
function cellsBeyond({ status, row }: Cell, [across, down]: Direction): Cell[] {
  const line =
    across === 0
      ? rows.value.filter(({ value }) => !isFolded(value)).map(({ value }) => ({ status, row: value }))
      : columns.value.map(({ name }) => ({ status: name, row }));
  const index = line.findIndex((cell) => cell.status === status && cell.row === row);
  return across + down > 0 ? line.slice(index + 1) : line.slice(0, Math.max(0, index)).reverse();
}

function canHoldCursor(cell: Cell): boolean {
  const column = columns.value.find(({ name }) => name === cell.status);
  if (!column || isCollapsed(column) || isFolded(cell.row)) return false;
  return cardsIn(cell).length > 0 || (!readOnly.value && !column.unknown);
}

function cursorAt({ status, row }: Cell, index: number): Cursor {
  const cards = cardsIn({ status, row });
  return { status, row, key: cards[clamp(index, cards.length - 1)]?.key };
}

export function firstCursor(): Cursor | undefined {
  const cells = rows.value.flatMap(({ value }) =>
    columns.value.map(({ name }) => ({ status: name, row: value })),
  );
  const cell =
    cells.find((each) => cardsIn(each).length > 0 && canHoldCursor(each)) ?? cells.find(canHoldCursor);
  return cell && cursorAt(cell, 0);
}

function stepCursor(from: Cursor, direction: Direction): Cursor {
  const [across, down] = direction;
  const cards = cardsIn(from);
  const index = from.key === undefined ? cards.length : cards.findIndex(({ key }) => key === from.key);
  const leaves = across !== 0 || (Math.abs(down) === 1 && cards[index + down] === undefined);
  const next = leaves ? cellsBeyond(from, direction).find(canHoldCursor) : undefined;
  if (!next) return cursorAt(from, index + down);
  return cursorAt(next, across === 0 ? (down > 0 ? 0 : Infinity) : index);
}

const staying = (cell: Cell): string[] =>
  cardsIn(cell)
    .map(({ key }) => key)
    .filter((key) => !carriedKeys.value.has(key));

function slotOf({ before, ...cell }: Destination): number {
  const index = staying(cell).indexOf(before ?? '');
  return index < 0 ? staying(cell).length : index;
}

function slotAt({ status, row }: Cell, index: number): Destination {
  const keys = staying({ status, row });
  return {
    status,
    row,
    before: isPlaced(carry.value?.cards ?? [], status)
      ? (keys[clamp(index, keys.length)] ?? null)
      : undefined,
  };
}

function stepTarget(from: Destination, direction: Direction): Destination {
  const [across, down] = direction;
  const slot = slotOf(from);
  const isAtEnd = from.before === undefined || slot + down < 0 || slot + down > staying(from).length;
  const leaves = across !== 0 || (Math.abs(down) === 1 && isAtEnd && crossesSwimlanes());
  const [next] = leaves ? cellsBeyond(from, direction) : [];
  if (!next) return slotAt(from, slot + down);
  return slotAt(next, across === 0 ? (down > 0 ? 0 : Infinity) : slot);
}

function lift(at: Cursor): void {
  pickUp(at);
  if (!carry.value) return;
  const keys = cardsIn(at).map(({ key }) => key);
  aim(
    slotAt(at, keys.slice(0, keys.indexOf(at.key ?? '')).filter((key) => !carriedKeys.value.has(key)).length),
  );
}

const caution = (): string | undefined => cautionAbout(carry.value?.cards ?? [], target.value?.status ?? '');

function steer(direction: Direction): void {
  if (!target.value) return;
  const to = stepTarget(target.value, direction);
  aim(to);
  const position = to.before === undefined ? '' : `position ${slotOf(to) + 1} of ${staying(to).length + 1}`;
  const refusal = refusals.value.get(to.status);
  const remarks = refusal ? [`not allowed: ${refusal}`] : [position, caution()];
  announce([to.status, to.row, ...remarks].filter(Boolean).join(', '));
}

function whileCarrying(key: string): boolean {
  const direction = DIRECTIONS.get(key);
  if (direction) steer(direction);
  else if (['Escape', 'Tab', 'Enter', ' '].includes(key)) putDown(key === 'Enter' || key === ' ');
  return true;
}

function navigate(at: Cursor, direction: Direction, { altKey, shiftKey }: KeyboardEvent): void {
  if (altKey) {
    lift(at);
    steer(direction);
    // A move with no way back waits, with its warning in view, for Space.
    return caution() === undefined ? putDown(true) : undefined;
  }
  const to = stepCursor(at, direction);
  if (shiftKey && at.key !== undefined && direction[0] === 0) {
    selectThrough(at);
    selectThrough(to);
    announce(`${selection.value.size} selected`);
  }
  moveCursor(to);
}

function commandsAt(at: Cursor, element: Element): Record<string, (() => unknown) | false> {
  const writes = !readOnly.value;
  const onCell = {
    n: writes && (() => startAdding(at)),
    'mod+a': () => select(cardsIn(at).map(({ key }) => key)),
    // With no cards to paste, the key is left to the browser, which may have a file for the open card.
    'mod+v': can('receive') && hostState.value.clipboard !== undefined && (() => paste(at.status, at.key)),
    escape: selection.value.size > 0 && (() => select([])),
  };
  const { key } = at;
  if (key === undefined) return onCell;
  const cards = targetsOf(key);
  const menu = (): Promise<void> => showCardMenu(at, element);
  const remove = can('remove') && (() => removeCards(cards));
  const grab = (): void => {
    lift(at);
    announce(`Picked up ${describe(cards)}. Arrow keys move, Space drops, Escape cancels.`);
  };
  return {
    ...onCell,
    enter: () => openCard(key, 'panel'),
    f2: () => openCard(key, 'title'),
    ' ': writes && grab,
    x: () => toggleSelected(key),
    g: () => showInGraph(key),
    o: !snapshot && (() => ask('openText', { key })),
    m: writes && (() => showMoveMenu(cards, at.row, element)),
    c: writes && (() => claimOrRelease(cards)),
    delete: remove,
    'mod+backspace': remove,
    'mod+x': can('receive') && (() => clipCards(cards, true)),
    'mod+c': () => (can('receive') ? clipCards(cards, false) : copyIds(cards)),
    i: () => copyIds(cards),
    contextmenu: menu,
    'shift+f10': menu,
  };
}

/** Whether the key meant something to the board. */
export function onBoardKey(event: KeyboardEvent): boolean {
  if (carry.value) return carry.value.grip ? false : whileCarrying(event.key);
  const at = locate() ?? firstCursor();
  if (!at) return false;
  const direction = event.ctrlKey || event.metaKey ? undefined : DIRECTIONS.get(event.key);
  const element = event.target as Element;
  if (direction && !locate()) moveCursor(at);
  else if (direction) navigate(at, direction, event);
  if (direction) return true;
  const command = commandsAt(locate() ? at : { status: at.status, row: at.row }, element)[chordOf(event)];
  if (command) command();
  return Boolean(command);
}

// A card that is carried by keyboard is put back when the person turns to the pointer, or away from the page.
for (const type of ['pointerdown', 'blur'])
  addEventListener(type, () => carry.value && !carry.value.grip && putDown(false));

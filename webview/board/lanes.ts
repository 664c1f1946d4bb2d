import { signal } from '@preact/signals';
import type { Column } from '../../src/views/grid';
import { can, hostState, readOnly } from '../state/board';
import { clip, paste, perform, UNDO } from '../state/gestures';
import { columns, isCollapsed, rows, shown } from '../state/grid';
import { inform } from '../state/notices';
import { select } from '../state/selection';
import { prefer, preferences } from '../state/view';
import { MOD } from '../ui/keys';
import { showMenu, type Point } from '../ui/menu';
import { pickAppearance } from '../ui/pickers';
import { trackDrag } from './pointer';
import { startAdding } from './quick-add';

const WIDTH = { least: 180, usual: 280, step: 80, most: 1200 };

/** The lane whose title is being typed. */
export const renaming = signal<string | undefined>(undefined);
/** A lane in mid-drag, and the one that it would precede; null for last. */
export const laneDrag = signal<{ readonly name: string; readonly before: string | null } | undefined>(
  undefined,
);
const resizing = signal<{ readonly name: string; readonly px: number } | undefined>(undefined);

const laneOf = ({ id, name }: Column): string => id ?? name;
export const isStored = (column: Column): boolean => can('lanes') && !column.unknown;

export const setLane = (label: string, column: Column, fields: Record<string, string>): Promise<unknown> =>
  perform(`${label} the lane "${column.name}"`, { kind: 'setLane', lane: laneOf(column), fields });

const replaced = <T>(entries: [string, T][], name: string, value: T | undefined): [string, T][] => [
  ...entries.filter(([other]) => other !== name),
  ...(value === undefined ? [] : [[name, value] as [string, T]]),
];

export function toggleCollapsed(column: Column): void {
  const remember = (value?: boolean): void =>
    prefer({ collapsed: replaced(preferences.value.collapsed, column.name, value) });
  const collapsed = !isCollapsed(column);
  remember(collapsed);
  // Where the board stores it, the preference only covers the wait for the write.
  if (isStored(column))
    void setLane(collapsed ? 'Collapse' : 'Expand', column, { collapsed: collapsed ? 'true' : '' }).then(() =>
      remember(),
    );
}

/** In pixels, where the person has chosen one. */
export const chosenWidth = ({ name }: Column): number | undefined =>
  resizing.value?.name === name ? resizing.value.px : new Map(preferences.value.widths).get(name);

const bounded = (px: number): number => Math.round(Math.max(WIDTH.least, Math.min(WIDTH.most, px)));

const rememberWidth = ({ name }: Column, px?: number): void =>
  prefer({ widths: replaced(preferences.value.widths, name, px && bounded(px)) });

async function storeWidth(column: Column, width: number): Promise<void> {
  if (width !== (column.width ?? 1))
    await setLane('Resize', column, { width: width > 1 ? String(width) : '' });
}

export function resetWidth(column: Column): void {
  rememberWidth(column);
  if (isStored(column)) void storeWidth(column, 1);
}

function widen(column: Column, steps: number): void {
  if (isStored(column)) void storeWidth(column, Math.max(1, (column.width ?? 1) + steps));
  else rememberWidth(column, (chosenWidth(column) ?? WIDTH.usual) + steps * WIDTH.step);
}

/** A stored width is a whole number of columns, so it snaps. */
export function dragWidth(press: PointerEvent, column: Column, startPx: number): void {
  const end = async (dropped: boolean): Promise<void> => {
    const px = resizing.value?.px ?? startPx;
    if (dropped && isStored(column))
      await storeWidth(column, Math.max(1, Math.round((px / startPx) * (column.width ?? 1))));
    else if (dropped) rememberWidth(column, px);
    resizing.value = undefined;
  };
  const move = (x: number): void => {
    const px = bounded(startPx + x - press.clientX);
    if (px !== resizing.value?.px) resizing.value = { name: column.name, px };
  };
  trackDrag(press, { move, end: (dropped) => void end(dropped) }, false);
}

function moveLane(column: Column, before: Column | undefined): void {
  const step = { kind: 'reorderLane', lane: laneOf(column), before: before && laneOf(before) } as const;
  void perform(`Move the lane "${column.name}"`, step);
}

export function dragLane(press: PointerEvent, column: Column): void {
  if (!isStored(column)) return;
  trackDrag(press, {
    move(x) {
      const next = [...document.querySelectorAll<HTMLElement>('[data-column]')].find((head) => {
        const { left, width } = head.getBoundingClientRect();
        return left + width / 2 > x && head.dataset.column !== column.name;
      });
      const before = next?.dataset.column ?? null;
      if (laneDrag.value?.before !== before) laneDrag.value = { name: column.name, before };
    },
    end(dropped) {
      const all = columns.value;
      const before = all.find(({ name }) => name === laneDrag.value?.before);
      laneDrag.value = undefined;
      if (dropped && before !== all[all.findIndex(({ name }) => name === column.name) + 1])
        moveLane(column, before);
    },
  });
}

async function trashLane(column: Column): Promise<void> {
  const step = { kind: 'removeLane', lane: laneOf(column) } as const;
  if (await perform(`Trash the lane "${column.name}"`, step))
    inform(`Moved the lane "${column.name}" to the trash.`, UNDO);
}

export function showColumnMenu(column: Column, at: Point | Element): void {
  const all = columns.value;
  const index = all.findIndex(({ name }) => name === column.name);
  const cell = { status: column.name, row: rows.value[0]?.value ?? '' };
  const keys = shown.value.filter(({ status }) => status === column.name).map(({ key }) => key);
  const look = (kind: 'color' | 'icon', field: 'iconColor' | 'icon') => (place: Point) =>
    pickAppearance(
      place,
      kind,
      column[field],
      (value) => void setLane('Restyle', column, { [field]: value }),
    );
  const { clipboard } = hostState.value;
  const clipLane = (cut: boolean) => () => clip('lane', [laneOf(column)], cut, `the lane "${column.name}"`);
  showMenu(`Column ${column.name}`, at, () => [
    [
      !readOnly.value && !column.unknown && { label: 'Add Card', hint: 'N', run: () => startAdding(cell) },
      can('receive') &&
        clipboard !== undefined && {
          label: clipboard.of === 'lane' ? 'Paste Lane After This' : 'Paste',
          hint: `${MOD}V`,
          run: () => paste(column.name),
        },
      keys.length > 0 && { label: 'Select All Cards', hint: `${MOD}A`, run: () => select(keys) },
    ],
    [
      { label: isCollapsed(column) ? 'Expand' : 'Collapse', run: () => toggleCollapsed(column) },
      { label: 'Wider', run: () => widen(column, 1) },
      { label: 'Narrower', run: () => widen(column, -1) },
      { label: 'Reset Width', run: () => resetWidth(column) },
    ],
    isStored(column)
      ? [
          { label: 'Rename', run: () => (renaming.value = column.name) },
          { label: 'Icon…', run: look('icon', 'icon') },
          { label: 'Colour…', run: look('color', 'iconColor') },
          index > 0 && { label: 'Move Left', run: () => moveLane(column, all[index - 1]) },
          index < all.length - 1 && { label: 'Move Right', run: () => moveLane(column, all[index + 2]) },
        ]
      : [],
    isStored(column) && can('receive')
      ? [
          { label: 'Cut Lane', run: clipLane(true) },
          { label: 'Copy Lane', run: clipLane(false) },
        ]
      : [],
    [isStored(column) && { label: 'Move Lane to Trash', run: () => void trashLane(column) }],
  ]);
}

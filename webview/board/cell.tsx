import { computed } from '@preact/signals';
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { TaskView } from '../../src/protocol';
import type { Column } from '../../src/views/grid';
import { cautionAbout, hostState, readOnly } from '../state/board';
import { isCollapsed, rows } from '../state/grid';
import { locate, revealing, selection } from '../state/selection';
import { openKey } from '../state/view';
import { cssColor } from '../ui/appearance';
import { Icon } from '../ui/icon';
import { Windowed } from '../ui/windowed';
import { Card } from './card';
import { carriedKeys, carry, refusals, target } from './carry';
import { chosenWidth, laneDrag } from './lanes';
import { justAdded, QuickAdd } from './quick-add';

const MOST_DRAWN_WHOLE = 200;
const WIDEST_LANE = 8;
export const USUAL_CARD_PX = 78;

const cardHeights = new Map<string, number>();
export const located = computed(() => locate());
export const drawsWhole = computed(
  () => rows.value.reduce((sum, { count }) => sum + count, 0) <= MOST_DRAWN_WHOLE,
);
const cutIds = computed(() => new Set(hostState.value.clipboard?.cutIds));

const keyOf = ({ key }: TaskView): string => key;
const estimate = (): number => USUAL_CARD_PX;

export const classes = (all: Record<string, unknown>): string =>
  Object.keys(all)
    .filter((name) => all[name])
    .join(' ');

/** What makes a column's heading and its cells line up, and look alike. */
export function columnLook(
  column: Column,
  kind: string,
): { class: string; style: Record<string, string | undefined> } {
  const px = chosenWidth(column);
  const tint = cssColor(column.color);
  return {
    class: classes({
      [kind]: true,
      track: true,
      collapsed: isCollapsed(column),
      sized: px,
      tinted: tint,
      refused: carry.value && refusals.value.has(column.name),
      carried: laneDrag.value?.name === column.name || cutIds.value.has(column.id ?? ''),
      'lane-before': laneDrag.value?.before === column.name,
    }),
    style: {
      '--span': String(Math.min(WIDEST_LANE, column.width ?? 1)),
      '--chosen': px === undefined ? undefined : `${px}px`,
      '--tint': tint,
    },
  };
}

export function Refusal({ status }: { readonly status: string }): JSX.Element | null {
  const reason = carry.value && refusals.value.get(status);
  const caution = carry.value && cautionAbout(carry.value.cards, status);
  if (!reason && !caution) return null;
  return (
    <p class={reason ? 'refusal' : 'refusal caution'}>
      <Icon name={reason ? 'circle-slash' : 'arrow-right'} />
      <span>{reason ?? caution}</span>
    </p>
  );
}

interface CellProps {
  readonly column: Column;
  readonly row: string;
  readonly cards: readonly TaskView[];
  /** The column's heading, on a board without swimlanes. */
  readonly children?: ComponentChildren;
}

export function Cell({ column, row, cards, children }: CellProps): JSX.Element {
  const element = useRef<HTMLElement>(null);
  const status = column.name;
  const inHere = <At extends { status: string; row: string }>(at: At | undefined): At | undefined =>
    at?.status === status && at.row === row ? at : undefined;
  const cursor = inHere(located.value);
  const aimed = refusals.value.has(status) ? undefined : inHere(target.value);
  const added = cards.find(({ id }) => id === justAdded.value)?.key;
  // A card that is carried by keyboard shows where it would land.
  const shownOff = added ?? (aimed && !carry.value?.grip ? (aimed.before ?? cards.at(-1)?.key) : undefined);

  useLayoutEffect(() => {
    if (shownOff === undefined && !(inHere(target.value) && !carry.value?.grip)) return;
    const card = element.current?.querySelector(`[data-key="${CSS.escape(shownOff ?? '')}"]`);
    (card ?? element.current)?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    if (added !== undefined) justAdded.value = undefined;
  });

  const draw = (task: TaskView, index: number, drawn: readonly TaskView[]): JSX.Element => {
    const { key } = task;
    const isTabStop = task === (drawn.find((other) => other.key === cursor?.key) ?? drawn[0]);
    const marks = classes({
      carried: carriedKeys.value.has(key),
      cut: cutIds.value.has(task.id),
      open: key === openKey.value,
      'drop-before': aimed?.before === key,
      'drop-after': aimed?.before === null && index === cards.length - 1,
    });
    return (
      <Card
        {...{ task, row, isTabStop, marks }}
        position={index + 1}
        setSize={cards.length}
        selected={selection.value.has(key)}
        hasCursor={key === cursor?.key}
      />
    );
  };

  const look = columnLook(column, aimed ? 'cell aimed' : 'cell');
  const name = [status, row].filter(Boolean).join(', ');
  return (
    <section ref={element} {...look} data-status={status} data-row={row}>
      {children}
      {!isCollapsed(column) && (
        <>
          <div
            class="cards"
            role={cards.length > 0 ? 'listbox' : undefined}
            {...(cards.length > 0 && { 'aria-label': name, 'aria-multiselectable': true })}
          >
            <Windowed
              {...{ keyOf, estimate }}
              items={cards}
              heights={cardHeights}
              whole={drawsWhole.value}
              wanted={shownOff ?? (revealing.value ? cursor?.key : undefined)}
            >
              {draw}
            </Windowed>
          </div>
          {!readOnly.value && !column.unknown && (
            <QuickAdd
              status={status}
              row={row}
              hasCursor={cursor !== undefined && cursor.key === undefined}
            />
          )}
        </>
      )}
    </section>
  );
}

import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import type { Row } from '../../src/views/grid';
import { byKey, can, tasks, titleOf } from '../state/board';
import { perform } from '../state/gestures';
import { columns, isFolded, rowName, rows, shown, swimlanes } from '../state/grid';
import { revealing } from '../state/selection';
import { prefer, preferences, query } from '../state/view';
import { Icon } from '../ui/icon';
import { LineInput } from '../ui/line-input';
import { Windowed } from '../ui/windowed';
import { Ghost } from './card';
import { carry, target } from './carry';
import { Cell, classes, columnLook, drawsWhole, located, USUAL_CARD_PX } from './cell';
import { ColumnHead } from './column-head';
import { laneDrag } from './lanes';
import { adding } from './quick-add';

const ROW_TITLE_PX = 36;
const rowHeights = new Map<string, number>();

const keyOfRow = ({ value }: Pick<Row, 'value'>): string => rowName(value);
const estimateRow = ({ value, cells }: Row): number =>
  ROW_TITLE_PX + (isFolded(value) ? 0 : USUAL_CARD_PX * Math.max(...cells.map(({ length }) => length)));

function rowTitle(value: string): string {
  if (value === '') return swimlanes.value === 'holder' ? 'Unclaimed' : `No ${swimlanes.value}`;
  const epic = swimlanes.value === 'epic' ? byKey.value.get(value) : undefined;
  return epic ? titleOf(epic) : value;
}

function Swimlane({ row: { value, cells, count } }: { readonly row: Row }): JSX.Element {
  const folded = isFolded(value);
  const toggle = (): void => {
    const others = preferences.value.foldedRows.filter((name) => name !== rowName(value));
    prefer({ foldedRows: folded ? others : [...others, rowName(value)] });
  };
  return (
    <div class="swimlane" data-swimlane={value}>
      <button type="button" class="swimlane-title" aria-expanded={!folded} onClick={toggle}>
        <Icon name={folded ? 'chevron-right' : 'chevron-down'} />
        <span class="clipped">{rowTitle(value)}</span>
        <span class="count">{count}</span>
      </button>
      {!folded && (
        <div class="tracks">
          {columns.value.map((column, index) => (
            <Cell key={column.id ?? column.name} column={column} row={value} cards={cells[index] ?? []} />
          ))}
        </div>
      )}
    </div>
  );
}

function AddLane(): JSX.Element | null {
  const isOpen = useSignal(false);
  if (!can('lanes')) return null;
  const add = (title: string | undefined): void => {
    isOpen.value = false;
    if (title !== undefined) void perform(`Add the lane "${title}"`, { kind: 'addLane', title });
  };
  return (
    <div class={classes({ 'add-lane': true, 'lane-before': laneDrag.value?.before === null })}>
      {isOpen.value ? (
        <LineInput label="Title of the new lane" onDone={add} />
      ) : (
        <button type="button" class="add-card" onClick={() => (isOpen.value = true)}>
          <Icon name="add" />
          Add lane
        </button>
      )}
    </div>
  );
}

function Swimlanes(): JSX.Element {
  const keyboardTarget = carry.value?.grip ? undefined : target.value;
  const wanted = keyboardTarget ?? (revealing.value ? located.value : undefined) ?? adding.value;
  return (
    <div class="sheet">
      <div class="tracks heads">
        {columns.value.map((column) => (
          <div key={column.id ?? column.name} {...columnLook(column, 'head')}>
            <ColumnHead column={column} />
          </div>
        ))}
        <AddLane />
      </div>
      <Windowed
        items={rows.value}
        keyOf={keyOfRow}
        heights={rowHeights}
        estimate={estimateRow}
        whole={drawsWhole.value}
        wanted={wanted && rowName(wanted.row)}
      >
        {(row) => <Swimlane row={row} />}
      </Windowed>
    </div>
  );
}

function PlainColumns(): JSX.Element {
  return (
    <div class="tracks">
      {columns.value.map((column, index) => (
        <Cell key={column.id ?? column.name} column={column} row="" cards={rows.value[0]?.cells[index] ?? []}>
          <ColumnHead column={column} />
        </Cell>
      ))}
      <AddLane />
    </div>
  );
}

export function Board(): JSX.Element {
  const isPlain = swimlanes.value === 'none';
  const dragging = carry.value?.grip ?? laneDrag.value;
  return (
    <>
      <div class={classes({ board: true, plain: isPlain, dragging, 'adds-lanes': can('lanes') })}>
        {isPlain ? <PlainColumns /> : <Swimlanes />}
      </div>
      {shown.value.length === 0 && tasks.value.length > 0 && (
        <p class="no-matches">
          No card matches the filter.{' '}
          <button type="button" class="link" onClick={() => (query.value = '')}>
            Clear it
          </button>
        </p>
      )}
      <Ghost />
    </>
  );
}

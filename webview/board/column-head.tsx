import type { JSX } from 'preact';
import type { Column } from '../../src/views/grid';
import { readOnly } from '../state/board';
import { isCollapsed, rows, shownTotals, totals } from '../state/grid';
import { codiconFor, cssColor } from '../ui/appearance';
import { Icon, IconButton, stateIcon } from '../ui/icon';
import { LineInput } from '../ui/line-input';
import { Refusal } from './cell';
import {
  dragLane,
  dragWidth,
  isStored,
  renaming,
  resetWidth,
  setLane,
  showColumnMenu,
  toggleCollapsed,
} from './lanes';
import { startAdding } from './quick-add';

export function ColumnHead({ column }: { readonly column: Column }): JSX.Element {
  const { name, state, unknown } = column;
  const [total = 0, shown = 0] = [totals.value.get(name), shownTotals.value.get(name)];
  const collapsed = isCollapsed(column);
  const icon = (
    <Icon
      name={unknown ? 'warning' : (codiconFor(column.icon) ?? stateIcon(state))}
      class={unknown ? 'severity-warning' : `state-${state ?? 'other'}`}
      color={cssColor(column.iconColor)}
    />
  );
  const count = <span class="count">{shown === total ? total : `${shown} of ${total}`}</span>;
  const rename = (title: string | undefined): void => {
    renaming.value = undefined;
    if (title !== undefined) void setLane('Rename', column, { title });
  };
  const heading =
    renaming.value === name ? (
      <LineInput label="Title of the lane" initial={column.title} onDone={rename} />
    ) : (
      <h2
        class="clipped"
        title={unknown ? `"${name}" is not a status on this board` : column.description || name}
        onDblClick={() => isStored(column) && (renaming.value = name)}
      >
        {name}
      </h2>
    );
  return (
    <header
      class="column-head"
      data-column={name}
      onPointerDown={(event) =>
        (event.target as Element).closest('button, input, .sash') ?? dragLane(event, column)
      }
      onClick={(event) =>
        collapsed && !(event.target as Element).closest('button') && toggleCollapsed(column)
      }
      onContextMenu={(event) => {
        event.preventDefault();
        showColumnMenu(column, { x: event.clientX, y: event.clientY });
      }}
    >
      {icon}
      {heading}
      {count}
      <span class="column-actions">
        {!collapsed && !readOnly.value && !unknown && (
          <IconButton
            icon="add"
            label={`New card in ${name}`}
            onClick={() => startAdding({ status: name, row: rows.value[0]?.value ?? '' })}
          />
        )}
        <IconButton
          icon={collapsed ? 'chevron-right' : 'chevron-left'}
          label={`${collapsed ? 'Expand' : 'Collapse'} ${name}`}
          onClick={() => toggleCollapsed(column)}
        />
        {!collapsed && (
          <IconButton
            icon="ellipsis"
            label={`More for ${name}`}
            onClick={(button) => showColumnMenu(column, button)}
          />
        )}
      </span>
      {!collapsed && (
        <span
          class="sash"
          onPointerDown={(event) =>
            dragWidth(event, column, event.currentTarget.parentElement?.offsetWidth ?? 0)
          }
          onDblClick={() => resetWidth(column)}
        />
      )}
      {!collapsed && <Refusal status={name} />}
    </header>
  );
}

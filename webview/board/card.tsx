import type { JSX } from 'preact';
import { isFinished } from '../../src/core/model/task';
import type { TaskView } from '../../src/protocol';
import { cursor, moveCursor, select, selectThrough, toggleSelected, type Cursor } from '../state/selection';
import { useFileDrop } from '../card/file-target';
import { openCard } from '../card/open';
import { cssColor } from '../ui/appearance';
import { CardFace } from './card-face';
import { showCardMenu } from './card-menu';
import { carry, dragCard, pointer } from './carry';
import { useCursorFocus } from './cursor-focus';

interface CardProps {
  readonly task: TaskView;
  readonly row: string;
  readonly position: number;
  readonly setSize: number;
  readonly selected: boolean;
  readonly hasCursor: boolean;
  readonly isTabStop: boolean;
  /** Classes for what is happening to it: `carried`, `cut`, `open`, `drop-before`, `drop-after`. */
  readonly marks: string;
}

export function Card({
  task,
  row,
  position,
  setSize,
  selected,
  hasCursor,
  isTabStop,
  marks,
}: CardProps): JSX.Element {
  const element = useCursorFocus<HTMLDivElement>(hasCursor);
  const { isAimed, handlers } = useFileDrop(task.id);
  const { key, status } = task;
  const here: Cursor = { key, status, row };
  const tint = cssColor(task.color);
  const onPointerDown = (event: PointerEvent): void => {
    if (event.shiftKey && event.button === 0) selectThrough(here);
    if (element.current) dragCard(event, element.current, here);
  };
  const onClick = ({ shiftKey, ctrlKey, metaKey }: MouseEvent): void => {
    if (ctrlKey || metaKey) return toggleSelected(key);
    if (shiftKey) return;
    select([]);
    openCard(key);
    moveCursor(here);
  };
  return (
    <div
      ref={element}
      class={`card ${marks} ${isFinished(task) ? 'finished' : ''} ${tint ? 'tinted' : ''} ${isAimed ? 'aimed' : ''}`}
      style={{ '--tint': tint }}
      role="option"
      aria-selected={selected}
      aria-posinset={position}
      aria-setsize={setSize}
      tabIndex={isTabStop ? 0 : -1}
      data-task-id={task.id}
      data-key={key}
      onFocus={() => hasCursor || (cursor.value = here)}
      onPointerDown={onPointerDown}
      onClick={onClick}
      {...handlers}
      onContextMenu={(event) => {
        event.preventDefault();
        void showCardMenu(here, { x: event.clientX, y: event.clientY });
      }}
    >
      <CardFace task={task} />
    </div>
  );
}

/** The card under the pointer during a drag. */
export function Ghost(): JSX.Element | null {
  const { cards: [first, ...others] = [], grip } = carry.value ?? {};
  if (!first || !grip) return null;
  const { x, y } = pointer.value;
  return (
    <div
      class={`card ghost ${others.length > 0 ? 'stack' : ''}`}
      style={{ width: `${grip.width}px`, translate: `${x - grip.x}px ${y - grip.y}px` }}
      aria-hidden="true"
    >
      <CardFace task={first} />
      {others.length > 0 && <span class="badge">{others.length + 1}</span>}
    </div>
  );
}

import type { JSX } from 'preact';
import type { TaskView } from '../../src/protocol';
import { snapshot } from '../host';
import { ask } from '../state/gestures';
import { Icon } from '../ui/icon';
import type { MenuItem } from '../ui/menu';

/** What a task's ticket and conflicts offer. The card's menu has them too, for the keyboard. */
export function trackerItems({
  id,
  key,
  ticket,
  conflicts,
}: TaskView): Partial<Record<'open' | 'compare', MenuItem>> {
  const href = ticket?.url;
  if (snapshot) return {};
  return {
    open: href
      ? { label: `Open Ticket ${ticket.key}`, run: () => ask('openLink', { id, address: href }) }
      : undefined,
    compare: conflicts && {
      label: 'Compare Conflict',
      run: () => ask('command', { name: 'compareConflict', key }),
    },
  };
}

function Chip({
  icon,
  text,
  item,
}: {
  readonly icon: string;
  readonly text: string;
  readonly item?: MenuItem;
}): JSX.Element {
  const onClick = (event: MouseEvent): void => {
    event.stopPropagation();
    item?.run({ x: event.clientX, y: event.clientY });
  };
  return (
    <span class={`fact ${item ? 'leads' : ''}`} title={item?.label} onClick={item && onClick}>
      <Icon name={icon} class={icon === 'warning' ? 'severity-warning' : ''} />
      {text}
    </span>
  );
}

export function TrackerFacts({ task }: { readonly task: TaskView }): JSX.Element {
  const { open, compare } = trackerItems(task);
  const fields = task.conflicts?.map(({ field }) => field).join(', ');
  return (
    <>
      {task.ticket && <Chip icon="issues" text={task.ticket.key} item={open} />}
      {fields && <Chip icon="warning" text={`Conflict: ${fields}`} item={compare} />}
    </>
  );
}

import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { compileFilter } from '../src/core/query/filter';
import { plural } from '../src/core/text/words';
import type { TaskView } from '../src/protocol';
import type { Step } from '../src/views/messages';
import { request, snapshot } from './host';
import { board, can, describe, now, shelfVersion, shownId, titleOf } from './state/board';
import { useFetched } from './state/fetched';
import { ask, perform } from './state/gestures';
import { ago } from './ui/dates';
import { Icon, IconButton, StateIcon } from './ui/icon';
import { Loading } from './ui/notices';
import { Windowed } from './ui/windowed';

const ROW_PX = 37;
const heights = new Map<string, number>();

function Buttons({ id, title, step }: { id: string; title: string; step: Step }): JSX.Element {
  return (
    <>
      {can('restore') && (
        <button
          type="button"
          class="secondary"
          aria-label={`Restore ${title}`}
          onClick={() => void perform(`Restore ${title}`, step)}
        >
          Restore
        </button>
      )}
      {can('purge') && (
        <IconButton icon="trash" label={`Erase ${title}`} onClick={() => ask('purge', { ids: [id] })} />
      )}
    </>
  );
}

function ShelvedTask({ task }: { readonly task: TaskView }): JSX.Element {
  const { id, key, finished = task.updated } = task;
  return (
    <li>
      <StateIcon state={task.state} />
      <span class="clipped grow">{titleOf(task)}</span>
      <span class="id clipped wide-only">{shownId(id)}</span>
      {finished !== undefined && <span class="muted">{ago(finished, now.value)}</span>}
      {!snapshot && (
        <IconButton
          icon="go-to-file"
          label={`Open ${describe([task])} as text`}
          onClick={() => ask('openText', { key })}
        />
      )}
      <Buttons id={id} title={describe([task])} step={{ kind: 'restore', id }} />
    </li>
  );
}

/** The archive, or the trash. */
export function Shelf(): JSX.Element {
  const { data, failure } = useFetched(() => request('shelved', {}), shelfVersion);
  const typed = useSignal('');
  const { shelvedLanes: lanes = [], capabilities } = board.value;
  const place = capabilities.shelf === 'trash' ? 'trash' : 'archive';
  const inLanes = new Set(lanes.flatMap((lane) => lane.tasks));
  const tasks = data.value?.filter(({ id }) => !inLanes.has(id));
  if (!tasks && failure.value === undefined) return <Loading what={`the ${place}`} />;
  if (!tasks || tasks.length + lanes.length === 0) {
    return (
      <div class="empty">
        <Icon name={place} />
        <p>{failure.value ?? `The ${place} is empty.`}</p>
      </div>
    );
  }
  return (
    <div class="page shelf">
      <header>
        <h2 class="grow">
          {[lanes.length > 0 && plural(lanes.length, 'lane'), plural(tasks.length, 'card')]
            .filter(Boolean)
            .join(' and ')}{' '}
          in the {place}
        </h2>
        <input
          aria-label={`Filter the ${place}`}
          placeholder="Filter"
          value={typed.value}
          onInput={(event) => (typed.value = event.currentTarget.value)}
        />
        {can('purge') && (
          <button type="button" class="secondary" onClick={() => ask('purge', {})}>
            Empty Trash…
          </button>
        )}
      </header>
      <ul>
        {lanes.map(({ id, title, tasks: { length } }) => (
          <li key={id}>
            <Icon name="layout-sidebar-left" />
            <span class="clipped grow">{title || 'Untitled'}</span>
            <span class="muted">Lane with {plural(length, 'card')}</span>
            <Buttons id={id} title={`the lane "${title}"`} step={{ kind: 'restoreLane', lane: id }} />
          </li>
        ))}
        <Windowed
          items={tasks.filter(compileFilter(typed.value))}
          keyOf={({ key }) => key}
          heights={heights}
          estimate={() => ROW_PX}
          whole={false}
        >
          {(task) => <ShelvedTask task={task} />}
        </Windowed>
      </ul>
    </div>
  );
}

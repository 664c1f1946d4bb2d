import type { ComponentChildren, JSX } from 'preact';
import { UNMET_REASONS } from '../../src/core/model/task';
import type { TaskView } from '../../src/protocol';
import type { GraphNode } from '../../src/views/graph';
import { byKey, describe, graph, readOnly, shownId, titleOf } from '../state/board';
import { Icon, IconButton, StateIcon } from '../ui/icon';
import { pickTask } from '../ui/pickers';
import type { CardProps } from './context';
import { openCard } from './open';

const MOST_LISTED = 50;

function TaskLink({
  task,
}: {
  readonly task: Pick<TaskView, 'key' | 'id' | 'title' | 'state'>;
}): JSX.Element {
  return (
    <>
      <StateIcon state={task.state} />
      <button type="button" class="plain-link clipped" onClick={() => openCard(task.key, 'panel')}>
        {titleOf(task)}
      </button>
      <span class="id clipped">{shownId(task.id)}</span>
    </>
  );
}

interface ListProps {
  readonly title: string;
  readonly addLabel: string;
  readonly onAdd: (button: Element) => void;
  readonly children: readonly ComponentChildren[];
}

function List({ title, addLabel, onAdd, children }: ListProps): JSX.Element | null {
  if (readOnly.value && children.length === 0) return null;
  return (
    <section class="relations">
      <header>
        <h3>{title}</h3>
        <span class="count">{children.length || ''}</span>
        {!readOnly.value && <IconButton icon="add" label={addLabel} onClick={onAdd} />}
      </header>
      {children.length > 0 && <ul>{children.slice(0, MOST_LISTED)}</ul>}
      {children.length > MOST_LISTED && <p class="muted">And {children.length - MOST_LISTED} more.</p>}
    </section>
  );
}

export function Dependencies({ card: { task, change } }: CardProps): JSX.Element {
  const node = graph.value.nodes.find(({ key }) => key === task.key);
  const freed = new Set(node && graph.value.unblockedBy(node));
  const depend = (id: string, how: 'add' | 'remove', ref: string): void =>
    void change(
      `${how === 'add' ? 'Add' : 'Remove'} a dependency of ${describe([byKey.value.get(id) ?? task])}`,
      { kind: 'depend', id, [how]: ref },
    );

  const picker = (side: 'needs' | 'neededBy', title: string) => (button: Element) => {
    const keys = (nodes: Iterable<GraphNode>): Set<string> => new Set([...nodes].map(({ key }) => key));
    const linked = keys(node ? [node, ...node[side]] : []);
    const opposite = keys(node ? graph.value.reach(node, side === 'needs' ? 'neededBy' : 'needs') : []);
    pickTask(button, {
      title,
      allows: ({ key }) => !linked.has(key),
      refusal: ({ key }) => (opposite.has(key) ? 'That would close a cycle.' : undefined),
      acceptsTyped: side === 'needs',
      pick: (id) => (side === 'needs' ? depend(task.id, 'add', id) : depend(id, 'add', task.id)),
    });
  };
  const unlink = (label: string, id: string, ref: string): JSX.Element | false =>
    !readOnly.value && (
      <IconButton
        icon="close"
        label={`Remove the dependency ${label}`}
        onClick={() => depend(id, 'remove', ref)}
      />
    );

  return (
    <>
      <List title="Depends on" addLabel="Add a dependency" onAdd={picker('needs', 'Depends on')}>
        {task.dependencies.map(({ ref, id, reason }) => {
          const target = byKey.value.get(id ?? '');
          return (
            <li key={ref}>
              {target ? (
                <TaskLink task={target} />
              ) : (
                <>
                  <Icon
                    name={reason ? 'warning' : 'pass'}
                    class={reason ? 'severity-warning' : 'state-done'}
                  />
                  <span class="clipped">{ref}</span>
                  <span class="muted">{reason ? UNMET_REASONS[reason] : 'satisfied'}</span>
                </>
              )}
              {unlink(`on ${target ? titleOf(target) : ref}`, task.id, ref)}
            </li>
          );
        })}
      </List>
      <List
        title="Needed by"
        addLabel="Add a task that waits for this one"
        onAdd={picker('neededBy', 'Needed by')}
      >
        {(node?.neededBy ?? []).map((other) => (
          <li key={other.key}>
            <TaskLink task={other} />
            {freed.has(other) && <span class="muted nowrap">ready next</span>}
            {unlink(
              `of ${titleOf(other)}`,
              other.id,
              other.task?.dependencies.find(({ id }) => id === task.id)?.ref ?? task.id,
            )}
          </li>
        ))}
      </List>
    </>
  );
}

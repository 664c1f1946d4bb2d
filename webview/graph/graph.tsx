import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import { isFinished } from '../../src/core/model/task';
import { plural } from '../../src/core/text/words';
import type { Budget, GraphNode } from '../../src/views/graph';
import { openCard } from '../card/open';
import { graph, titleOf } from '../state/board';
import { graphFocus } from '../state/view';
import { Icon, IconButton } from '../ui/icon';
import { pickTask } from '../ui/pickers';
import { Camera } from './camera';
import { Canvas } from './canvas';
import { edgeKey, layOut } from './layout';

/** Laying out is synchronous, and more than this cannot be read anyway. */
const BUDGET: Budget = { nodes: 120, edges: 240 };
const MOST_NAMED = 4;

function Consequences({ node }: { readonly node: GraphNode }): JSX.Element {
  const freed = graph.value.unblockedBy(node);
  const names = freed.slice(0, MOST_NAMED).map(titleOf).join(', ') + (freed.length > MOST_NAMED ? ', …' : '');
  const waiting = node.neededBy.filter((other) => !isFinished(other)).length;
  const otherwise =
    waiting > 0 ? 'Finishing it is not enough to make any task ready.' : 'Nothing waits for it.';
  return (
    <div class="graph-detail" role="status">
      <div class="grow">
        <strong class="clipped">{titleOf(node)}</strong>
        <p class="muted">
          {isFinished(node)
            ? 'It is finished.'
            : freed.length > 0
              ? `Finishing it unblocks ${plural(freed.length, 'task')}: ${names}`
              : otherwise}
        </p>
      </div>
      {graphFocus.value !== node.key && (
        <button type="button" class="secondary" onClick={() => (graphFocus.value = node.key)}>
          Focus
        </button>
      )}
      {node.task && (
        <button type="button" class="secondary" onClick={() => openCard(node.key, 'panel')}>
          Open
        </button>
      )}
    </div>
  );
}

export function Graph(): JSX.Element {
  const whole = graph.value;
  const withFinished = useSignal(false);
  const showsCritical = useSignal(true);
  const chosenKey = useSignal<string | undefined>(undefined);
  const camera = useMemo(() => new Camera(), []);
  const focus = whole.nodes.find(({ key }) => key === graphFocus.value);

  const { nodes, edges, total } = useMemo(() => {
    const wanted = focus ? whole.lineOf(focus) : whole.linked(withFinished.value);
    const seeds = focus ? [focus] : [...whole.cycles().flat(), ...whole.criticalPath()];
    const shown = whole.neighbourhood(wanted, seeds, BUDGET);
    return { nodes: shown, edges: whole.edgesAmong(shown), total: wanted.length };
  }, [whole, focus, withFinished.value]);
  // Nodes move only when the shape changes, not with every change to a task.
  const shape = [...nodes.map(({ key }) => key).sort(), ...edges.map(edgeKey).sort()].join('\t');
  const layout = useMemo(() => layOut(nodes, edges, innerWidth / innerHeight), [shape]);

  useLayoutEffect(() => {
    chosenKey.value = focus?.key;
    const start = [focus, whole.cycles()[0]?.[0], whole.criticalPath()[0], nodes[0]].map(
      (node) => node && layout.places.get(node.key),
    );
    if (nodes.length > 0) camera.fit(layout, start.find(Boolean));
    if (focus && document.activeElement?.closest('[inert], .canvas') !== null) camera.frame?.focus();
  }, [focus?.key, withFinished.value, nodes.length === 0]);

  const chosen = nodes.find(({ key }) => key === chosenKey.value);
  const [cycles, criticalPath] = [whole.cycles(), whole.criticalPath()];
  const pickFocus = (button: Element): void =>
    pickTask(button, { title: 'Focus on', allows: () => true, pick: (id) => (graphFocus.value = id) });
  const nextCycle = (): void => {
    const current = cycles.findIndex((cycle) => focus && cycle.includes(focus));
    graphFocus.value = cycles[(current + 1) % cycles.length]?.[0]?.key;
  };
  return (
    <div class="graph">
      <div class="graph-tools">
        <button
          type="button"
          class="quiet"
          aria-haspopup="listbox"
          onClick={(event) => pickFocus(event.currentTarget)}
        >
          <Icon name="target" />
          <span class="clipped">{focus ? titleOf(focus) : 'Focus on a task'}</span>
        </button>
        {focus && (
          <IconButton
            icon="close"
            label="Show the whole graph"
            onClick={() => (graphFocus.value = undefined)}
          />
        )}
        {criticalPath.length > 0 && (
          <button
            type="button"
            class="quiet"
            aria-pressed={showsCritical.value}
            title="The longest chain of unfinished tasks"
            onClick={() => (showsCritical.value = !showsCritical.value)}
          >
            <span class="key critical" />
            Critical path: {plural(criticalPath.length, 'task')}
          </button>
        )}
        {cycles.length > 0 && (
          <button type="button" class="quiet" title="Go to a cycle" onClick={nextCycle}>
            <Icon name="sync" class="severity-error" />
            {plural(cycles.length, 'cycle')}
          </button>
        )}
        {!focus && (
          <button
            type="button"
            class="quiet"
            aria-pressed={withFinished.value}
            onClick={() => (withFinished.value = !withFinished.value)}
          >
            <Icon name="pass" />
            Show finished
          </button>
        )}
        <span class="grow" />
        <IconButton icon="zoom-out" label="Zoom out" onClick={() => camera.zoom(0.8)} />
        <IconButton icon="zoom-in" label="Zoom in" onClick={() => camera.zoom(1.25)} />
        <IconButton icon="screen-full" label="Fit to view" onClick={() => camera.fit(layout)} />
      </div>
      {nodes.length < total && (
        <div class="banner" role="status">
          <Icon name="info" class="severity-info" />
          <p>
            Showing a neighbourhood: {nodes.length} of {total.toLocaleString()} linked tasks. Focus on a task
            to see those around it.
          </p>
        </div>
      )}
      {nodes.length > 0 ? (
        <Canvas
          {...{ nodes, edges, layout, camera, chosen }}
          showsCritical={showsCritical.value}
          onChoose={(key) => (chosenKey.value = key)}
        />
      ) : (
        <div class="empty">
          <Icon name="type-hierarchy-sub" />
          <p>
            No {withFinished.value ? '' : 'unfinished '}task depends on another. Open a card to add a
            dependency.
          </p>
        </div>
      )}
      {chosen && <Consequences node={chosen} />}
    </div>
  );
}

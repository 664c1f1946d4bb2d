import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { isFinished } from '../../src/core/model/task';
import type { GraphEdge, GraphNode } from '../../src/views/graph';
import { classes } from '../board/cell';
import { openCard } from '../card/open';
import { graph, shownId, titleOf } from '../state/board';
import { graphFocus } from '../state/view';
import { Icon, StateIcon } from '../ui/icon';
import { keyOf } from '../ui/keys';
import type { Camera } from './camera';
import { edgeKey, NODE, type Layout } from './layout';

const EDGE_KINDS = ['plain', 'near', 'unblocks', 'critical', 'cycle'] as const;
const ZOOM_STEP = 1.25;
const PAN_PX = 80;
const ARROWS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

interface CanvasProps {
  readonly nodes: readonly GraphNode[];
  readonly edges: readonly GraphEdge[];
  readonly layout: Layout;
  readonly camera: Camera;
  readonly showsCritical: boolean;
  readonly chosen: GraphNode | undefined;
  readonly onChoose: (key: string | undefined) => void;
}

/** The nearest node in a direction, favouring those straight ahead. */
function nodeToward({ places }: Layout, key: string, [dx, dy]: [number, number]): string | undefined {
  const from = places.get(key) ?? { x: 0, y: 0 };
  const costs = [...places].flatMap(([other, { x, y }]) => {
    const ahead = (x - from.x) * dx + (y - from.y) * dy;
    const aside = Math.abs((x - from.x) * dy + (y - from.y) * dx);
    return ahead > 1 ? [{ other, cost: ahead + 2 * aside }] : [];
  });
  return costs.sort((a, b) => a.cost - b.cost)[0]?.other;
}

export function Canvas({
  nodes,
  edges,
  layout,
  camera,
  showsCritical,
  chosen,
  onChoose,
}: CanvasProps): JSX.Element {
  const { inCycle, isCritical } = graph.value;
  const unblocked = new Set(chosen && graph.value.unblockedBy(chosen));
  const line = chosen && new Set(graph.value.lineOf(chosen));
  const transform = useComputed(() => {
    const { x, y, scale } = camera.view.value;
    return `transform: translate(${x}px, ${y}px) scale(${scale})`;
  });

  const kindOf = ({ from, to, inCycle: isCyclic, critical }: GraphEdge): (typeof EDGE_KINDS)[number] => {
    if (isCyclic) return 'cycle';
    if (from === chosen && unblocked.has(to)) return 'unblocks';
    if (critical && showsCritical) return 'critical';
    return from === chosen || to === chosen ? 'near' : 'plain';
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const { key } = (event.target as HTMLElement).dataset;
    const arrow = ARROWS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow && (key === undefined || event.shiftKey)) camera.pan(-arrow[0] * PAN_PX, -arrow[1] * PAN_PX);
    else if (arrow && key !== undefined) {
      const next = nodeToward(layout, key, arrow);
      [...(camera.frame?.querySelectorAll<HTMLElement>('.node') ?? [])]
        .find((node) => node.dataset.key === next)
        ?.focus();
    } else if (event.key === '+' || event.key === '=') camera.zoom(ZOOM_STEP);
    else if (event.key === '-') camera.zoom(1 / ZOOM_STEP);
    else if (event.key === '0') camera.fit(layout);
    else if (event.key === 'Enter' && chosen?.task) openCard(chosen.key, 'panel');
    else if (keyOf(event) === 'f' && chosen) graphFocus.value = chosen.key;
    else if (event.key === 'Escape' && graphFocus.value !== undefined) graphFocus.value = undefined;
    else return;
    event.preventDefault();
    event.stopPropagation();
  };

  const drawNode = (node: GraphNode, index: number): JSX.Element => {
    const { key, id, status, task } = node;
    const place = layout.places.get(key) ?? { x: 0, y: 0 };
    const facts = [
      inCycle(node) && 'in a cycle',
      isCritical(node) && 'on the critical path',
      node.needs.length > 0 && `needs ${node.needs.slice(0, 5).map(titleOf).join(', ')}`,
    ];
    return (
      <button
        key={key}
        type="button"
        class={classes({
          node: true,
          cycle: inCycle(node),
          critical: showsCritical && isCritical(node),
          unblocks: unblocked.has(node),
          chosen: node === chosen,
          aside: line && !line.has(node),
          finished: isFinished(node),
          outside: !task,
        })}
        style={{
          left: `${place.x}px`,
          top: `${place.y}px`,
          width: `${NODE.width}px`,
          height: `${NODE.height}px`,
        }}
        title={titleOf(node)}
        aria-description={facts.filter(Boolean).join('; ')}
        tabIndex={(chosen ? node === chosen : index === 0) ? 0 : -1}
        data-key={key}
        data-node-id={id}
        onFocus={(event) => {
          onChoose(key);
          if (event.currentTarget.matches(':focus-visible')) camera.reveal(place);
        }}
        onClick={() => onChoose(key)}
        onDblClick={() => task && openCard(key)}
      >
        {task ? <StateIcon state={node.state} /> : <Icon name="warning" class="severity-warning" />}
        <span class="node-title" dir="auto">
          {titleOf(node)}
        </span>
        <span class="node-detail clipped">{task ? `${shownId(id)} · ${status}` : status}</span>
      </button>
    );
  };

  return (
    <div
      ref={(element) => void (camera.frame = element)}
      class="canvas"
      role="group"
      aria-label="Dependency graph. Arrow keys go between tasks, F focuses one, and plus and minus zoom."
      tabIndex={-1}
      onPointerDown={camera.onPointerDown}
      onWheel={camera.onWheel}
      onKeyDown={onKeyDown}
      onClick={(event) => (event.target as Element).closest('.node') ?? onChoose(undefined)}
    >
      <div class="scene" style={transform}>
        <svg width={layout.width} height={layout.height} aria-hidden="true">
          {EDGE_KINDS.map((kind) => (
            <marker
              id={`arrow-${kind}`}
              class={kind}
              markerUnits="userSpaceOnUse"
              markerWidth="9"
              markerHeight="9"
              refX="8"
              refY="4.5"
              orient="auto"
            >
              <path d="M0 0.5L8.5 4.5L0 8.5z" />
            </marker>
          ))}
          {EDGE_KINDS.flatMap((kind) =>
            edges
              .filter((edge) => kindOf(edge) === kind)
              .map((edge) => (
                <path
                  key={edgeKey(edge)}
                  class={classes({
                    edge: true,
                    [kind]: true,
                    aside: line && !(line.has(edge.from) && line.has(edge.to)),
                  })}
                  d={layout.paths.get(edgeKey(edge))}
                  marker-end={`url(#arrow-${kind})`}
                />
              )),
          )}
        </svg>
        {nodes.map(drawNode)}
      </div>
    </div>
  );
}

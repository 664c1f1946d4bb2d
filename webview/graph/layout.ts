import { Graph, layout } from '@dagrejs/dagre';
import type { GraphEdge, GraphNode } from '../../src/views/graph';
import type { Point } from '../ui/menu';

export const NODE = { width: 204, height: 68 };
const GAP_PX = 40;

export interface Layout {
  readonly width: number;
  readonly height: number;
  /** Top left corners, by key. */
  readonly places: ReadonlyMap<string, Point>;
  /** SVG paths, by `edgeKey`. */
  readonly paths: ReadonlyMap<string, string>;
}

export const edgeKey = ({ from, to }: GraphEdge): string => `${from.key}\n${to.key}`;

/** The groups of nodes that edges join, largest first. */
function islands(nodes: readonly GraphNode[]): GraphNode[][] {
  const left = new Set(nodes);
  const groups: GraphNode[][] = [];
  for (const first of left) {
    left.delete(first);
    const group = [first];
    for (const { needs, neededBy } of group)
      for (const other of [...needs, ...neededBy]) if (left.delete(other)) group.push(other);
    groups.push(group);
  }
  return groups.sort((a, b) => b.length - a.length);
}

/** Through the points, leaving and reaching each one level. */
function curve(points: readonly Point[]): string {
  const segments = points.map(({ x, y }, index) => {
    const previous = points[index - 1];
    const middle = ((previous?.x ?? 0) + x) / 2;
    return previous ? `C${middle} ${previous.y} ${middle} ${y} ${x} ${y}` : `M${x} ${y}`;
  });
  return segments.join('');
}

/** From side to side of the two nodes, by way of the bends that keep it clear of those between. */
function route(from: Point, to: Point, bends: readonly Point[]): string {
  const [half, level] = [NODE.width / 2, NODE.height / 2];
  if (from === to) return `M${from.x + 40} ${from.y - level}c0 -22 -50 -22 -50 0`;
  const side = to.x > from.x ? 1 : -1;
  // An edge that runs backwards gets a track of its own, below the forward one.
  const drop = side > 0 ? 0 : level / 2;
  // Of dagre's bends, every second lies in a rank of nodes that the edge must pass.
  const passes = bends
    .filter((_, index) => index % 2 === 1)
    .flatMap(({ x, y }) => [-side, side].map((end) => ({ x: x + end * half, y })));
  return curve([
    { x: from.x + side * half, y: from.y + drop },
    ...passes,
    { x: to.x - side * half, y: to.y + drop },
  ]);
}

/** Lays out each island by itself, and packs them in rows to suit a view of this shape. */
export function layOut(nodes: readonly GraphNode[], edges: readonly GraphEdge[], aspect: number): Layout {
  const drawings = islands(nodes).map((group) => {
    const numbers = new Map(group.map((node, index) => [node, String(index)]));
    const name = (node: GraphNode): string => numbers.get(node) ?? '';
    const own = edges.filter(({ to }) => numbers.has(to));
    const graph = new Graph().setGraph({ rankdir: 'LR', nodesep: 20, edgesep: 12, ranksep: 56 });
    for (const node of group) graph.setNode(name(node), { ...NODE });
    for (const { from, to, critical } of own)
      if (from !== to) graph.setEdge(name(from), name(to), { weight: critical ? 8 : 1 });
    layout(graph);
    const { width, height } = graph.graph() as { width: number; height: number };
    return { group, own, name, graph, width, height };
  });
  const area = drawings.reduce((sum, { width, height }) => sum + (width + GAP_PX) * (height + GAP_PX), 0);
  const rowWidth = Math.max(Math.sqrt(area * aspect), ...drawings.map(({ width }) => width));
  const places = new Map<string, Point>();
  const paths = new Map<string, string>();
  let [left, top, right, bottom] = [0, 0, 0, 0];
  for (const { group, own, name, graph, width, height } of drawings) {
    if (left + width > rowWidth) [left, top] = [0, bottom + GAP_PX];
    const shifted = ({ x, y }: Point): Point => ({ x: x + left, y: y + top });
    const centres = new Map(group.map((node) => [node, shifted(graph.node(name(node)) as Point)]));
    for (const [{ key }, { x, y }] of centres)
      places.set(key, { x: x - NODE.width / 2, y: y - NODE.height / 2 });
    for (const edge of own) {
      const [from, to] = [centres.get(edge.from), centres.get(edge.to)];
      const laid = graph.edge(name(edge.from), name(edge.to)) as { points: Point[] } | undefined;
      if (from && to) paths.set(edgeKey(edge), route(from, to, laid?.points.slice(1, -1).map(shifted) ?? []));
    }
    [right, bottom] = [Math.max(right, left + width), Math.max(bottom, top + height)];
    left += width + GAP_PX;
  }
  return { width: right, height: bottom, places, paths };
}

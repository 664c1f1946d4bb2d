import { isFinished } from '../core/model/task';
import type { DependencyGraph, GraphEdge, GraphNode } from './graph';

const CYCLE_COLOR = '#d1242f';
const FINISHED_COLOR = '#6e7781';

export interface Drawing {
  readonly graph: DependencyGraph;
  readonly nodes: readonly GraphNode[];
  readonly shownId: (id: string) => string;
}

function linesOf({ id, title, status, task }: GraphNode, shownId: Drawing['shownId']): string[] {
  return [title || 'Untitled', task ? `${shownId(id)} · ${status}` : status];
}

/** Ids may hold anything, so nodes are numbered. */
function numbered(nodes: readonly GraphNode[]): (node: GraphNode) => string {
  const numbers = new Map(nodes.map((node, index) => [node, index + 1]));
  return (node) => `n${numbers.get(node)}`;
}

/** Mermaid reads HTML, Markdown, maths, directives and `direction` inside labels, but not when written as entities. */
const MERMAID_SYNTAX = /["#$%&*:;<>@[\\_`~\p{Cc}]|^[-+=]|(?<=^\d{1,9})[.)]|(?<=www)\.|(?<=direction)\s/gu;

/** These it reads even then: a line break, maths, an icon and its own placeholders. An unseen joiner splits them. */
const MERMAID_SEQUENCES = /\\(?=n)|\$(?=\$)|:(?=fa-)|\ufb02(?=°)|¶(?=ß)/g;

const mermaidText = (text: string): string =>
  text
    .replace(MERMAID_SEQUENCES, '$&\u2060')
    .replace(MERMAID_SYNTAX, (character) => `#${character.codePointAt(0)};`);

/** What Mermaid 11 draws unless it is set up for more. */
export const MERMAID_LIMITS = { edges: 500, characters: 50_000 };

export function mermaid({ graph, nodes, shownId }: Drawing): string {
  const name = numbered(nodes);
  const edges = graph.edgesAmong(nodes);
  const styled = (className: string, style: string, members: readonly GraphNode[]): string[] =>
    members.length === 0
      ? []
      : [`classDef ${className} ${style}`, `class ${members.map(name).join()} ${className}`];
  const cyclic = edges.flatMap(({ inCycle }, index) => (inCycle ? index : []));
  const outside = nodes.filter(({ task }) => !task);
  return [
    'flowchart LR',
    ...nodes.map((node) => `${name(node)}["${linesOf(node, shownId).map(mermaidText).join('<br>')}"]`),
    ...edges.map(({ from, to, critical }) => `${name(from)} ${critical ? '==>' : '-->'} ${name(to)}`),
    ...styled('finished', `color:${FINISHED_COLOR}`, nodes.filter(isFinished)),
    ...styled('outside', 'stroke-dasharray:4', outside),
    ...styled('cycle', `stroke:${CYCLE_COLOR},stroke-width:2px`, nodes.filter(graph.inCycle)),
    ...(cyclic.length > 0 ? [`linkStyle ${cyclic.join()} stroke:${CYCLE_COLOR},stroke-width:2px`] : []),
  ].join('\n  ');
}

const dotText = (text: string): string =>
  text
    .replace(/["\\]/g, '\\$&')
    .replaceAll('&', '&amp;')
    .replace(/\p{Cc}/gu, ' ');

export function dot({ graph, nodes, shownId }: Drawing): string {
  const name = numbered(nodes);
  const attributes = (...all: (string | false)[]): string =>
    all.some(Boolean) ? ` [${all.filter(Boolean).join(', ')}]` : '';
  const red = `color="${CYCLE_COLOR}"`;
  const nodeLine = (node: GraphNode): string =>
    name(node) +
    attributes(
      `label="${linesOf(node, shownId).map(dotText).join('\\n')}"`,
      graph.inCycle(node) && red,
      isFinished(node) && `fontcolor="${FINISHED_COLOR}"`,
      !node.task && 'style="rounded,dashed"',
    );
  const edgeLine = ({ from, to, inCycle, critical }: GraphEdge): string =>
    `${name(from)} -> ${name(to)}${attributes(inCycle && red, critical && 'penwidth=3')}`;
  const statements = [
    'rankdir=LR',
    'node [shape=box, style=rounded]',
    ...nodes.map(nodeLine),
    ...graph.edgesAmong(nodes).map(edgeLine),
  ];
  return `digraph tasks {\n${statements.map((statement) => `  ${statement};\n`).join('')}}`;
}

import type { Span } from '../../../core/text/edits';

/** A value in JSON text. Those in an object also have their key. */
export interface JsonNode extends Span {
  readonly key?: string;
  readonly keySpan?: Span;
  readonly children: readonly JsonNode[];
}

interface OpenNode extends JsonNode {
  end: number;
  readonly children: JsonNode[];
}

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?|[{}[\]]|[^\s,"{}[\]]+/g;

/** The top-level values in a text that starts at `offset`. Only valid JSON gives a meaningful tree. */
export function jsonNodes(text: string, offset = 0): readonly JsonNode[] {
  const root: OpenNode = { start: 0, end: 0, children: [] };
  const open = [root];
  let member: Pick<JsonNode, 'key' | 'keySpan'> = {};
  for (const { 0: token, 1: colon, index } of text.matchAll(TOKEN)) {
    const span = { start: offset + index, end: offset + index + token.length - (colon?.length ?? 0) };
    if (colon) member = { key: token.slice(1, -1 - colon.length), keySpan: span };
    else if (token === '}' || token === ']') (open.pop() ?? root).end = span.end;
    else {
      const node: OpenNode = { ...span, ...member, children: [] };
      (open.at(-1) ?? root).children.push(node);
      if (token === '{' || token === '[') open.push(node);
      member = {};
    }
  }
  return root.children;
}

/** The value at a path of keys. As in `JSON.parse`, the last of two equal keys counts. */
export const nodeAt = (node: JsonNode | undefined, ...path: string[]): JsonNode | undefined =>
  path.reduce((outer, key) => outer?.children.findLast((child) => child.key === key), node);

/** A string's span without its quotes. */
export const inside = (text: string, { start, end }: Span): Span =>
  text[start] === '"' ? { start: start + 1, end: end - 1 } : { start, end };

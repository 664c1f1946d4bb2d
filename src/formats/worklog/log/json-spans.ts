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
  let key: string | undefined;
  let keySpan: Span | undefined;
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const { 0: token, 1: colon = '' } = match;
    const start = offset + match.index;
    const end = start + token.length - colon.length;
    if (colon) {
      key = token.slice(1, -1 - colon.length);
      keySpan = { start, end };
    } else if (token === '}' || token === ']') (open.pop() ?? root).end = end;
    else {
      const node: OpenNode = { start, end, key, keySpan, children: [] };
      (open.at(-1) ?? root).children.push(node);
      if (token === '{' || token === '[') open.push(node);
      key = keySpan = undefined;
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

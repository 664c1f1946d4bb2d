import type * as Yaml from 'yaml';
import { MAX_YAML_DEPTH } from '../../model/limits';
import { shift, spanAt, type Span } from '../edits';
import { lineAt } from '../lines';
import type { Entry, Mapping, YamlProblem } from './mapping';

// eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded on first use, to keep it off start-up
const loadYaml = (): typeof Yaml => require('yaml') as typeof Yaml;

/** The syntax tree, as far as its first error. `undefined` once the nesting is clearly past the limit. */
function tokensOf(yaml: string): Yaml.CST.Token[] | undefined {
  const { Lexer, Parser } = loadYaml();
  const parser = new Parser();
  const tokens: Yaml.CST.Token[] = [];
  for (const lexeme of new Lexer().lex(yaml)) {
    tokens.push(...parser.next(lexeme));
    if (parser.stack.length > 2 * MAX_YAML_DEPTH) return undefined;
    if (tokens.at(-1)?.type === 'error') break;
  }
  return [...tokens, ...parser.end()];
}

/** Damaged text can hold an error for each character, and recording their stacks would take seconds. */
function withoutStacks<T>(work: () => T): T {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 0;
  try {
    return work();
  } finally {
    Error.stackTraceLimit = limit;
  }
}

/** Walks the syntax tree without recursion, since its depth is not yet known to be safe. */
function survey(tokens: readonly Yaml.CST.Token[]): { comments: Span[]; depth: number } {
  const comments: Span[] = [];
  let deepest = 0;
  const pending: [unknown, number][] = [[tokens, 0]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, depth] = next;
    if (typeof node !== 'object' || node === null) continue;
    const token = node as Yaml.CST.Token;
    if (token.type === 'comment') comments.push(spanAt(token.offset, token.source.replace(/\r$/, '')));
    const inner = 'items' in node ? depth + 1 : depth;
    deepest = Math.max(deepest, inner);
    for (const child of Object.values(node)) pending.push([child, inner]);
  }
  return { comments: comments.sort((a, b) => a.start - b.start), depth: deepest };
}

/** Formats judge a repeated top-level key. One further in is an error everywhere. */
function repeatedInnerKey(top: Yaml.YAMLMap): Yaml.Scalar | undefined {
  const { isScalar, visit } = loadYaml();
  let repeated: Yaml.Scalar | undefined;
  visit(top, {
    Map(_key, map) {
      const seen = new Set<unknown>();
      for (const { key } of map === top ? [] : map.items) {
        if (isScalar(key) && seen.size === seen.add(key.value).size) repeated ??= key;
      }
    },
  });
  return repeated;
}

/** Reads any YAML mapping with the `yaml` package. `base` is added to every offset. */
export function readAnyMapping(yaml: string, base: number): Mapping {
  const { Composer, isMap, isNode, isPair, isScalar, isSeq } = loadYaml();
  const problemAt = (
    message: string,
    offset: number,
    kind: YamlProblem['kind'] = 'malformed',
  ): YamlProblem => ({
    kind,
    message,
    span: shift(lineAt(yaml, yaml.slice(0, offset + 1).trimEnd().length), base),
  });
  const spanOf = (node: Yaml.ParsedNode): Span => {
    const [start, end] = node.range;
    // A block's own range can run on over the comments below it.
    const isBlock = (isSeq(node) || isMap(node)) && !node.flow;
    const item = isBlock ? node.items.at(-1) : undefined;
    const last = isPair(item) ? item.value : item;
    const source = yaml.slice(start, last ? spanOf(last).end - base : end);
    return spanAt(base + start, source.replace(/(?<![ \t\r\n])[ \t\r\n]+$/, ''));
  };

  const tokens = tokensOf(yaml);
  const surveyed = survey(tokens ?? []);
  const comments = surveyed.comments.map((comment) => shift(comment, base));
  const entries: Entry[] = [];
  const failed = (problem: YamlProblem): Mapping => ({ entries, comments, problem });
  if (!tokens || surveyed.depth > MAX_YAML_DEPTH) {
    return failed(problemAt(`YAML is nested more than ${MAX_YAML_DEPTH} levels deep`, 0, 'too-large'));
  }
  const composer = new Composer({
    schema: 'core',
    uniqueKeys: false,
    resolveKnownTags: false,
    logLevel: 'silent',
  });
  const [document, second] = withoutStacks(() => [...composer.compose(tokens, true, yaml.length)]);
  const contents = document?.contents;
  const error = document?.errors[0];
  let problem = error && problemAt(error.message, error.pos[0] - 1);
  if (second) problem ??= problemAt('There is more than one YAML document here', second.range[0]);
  if (!document || !isMap(contents)) {
    const isEmpty = !contents || (isScalar(contents) && contents.source === '');
    if (!isEmpty) problem ??= problemAt('Expected "key: value" lines', contents.range[0]);
    return problem ? failed(problem) : { entries, comments };
  }
  const repeated = repeatedInnerKey(contents);
  if (repeated)
    problem ??= problemAt(
      `The key "${String(repeated.value)}" appears twice in one mapping`,
      repeated.range?.[0] ?? 0,
    );
  for (const { key, value } of contents.items) {
    if (!isNode(key)) continue;
    const name = spanOf(key);
    const place = value ? spanOf(value) : { start: name.end, end: name.end };
    // The package takes the second colon of `title: [a]: b` for a key with no name, which YAML does not.
    if (
      name.start === name.end &&
      /[\]}][ \t]*$/.test(yaml.slice(lineAt(yaml, name.start - base).start, name.start - base))
    )
      problem ??= problemAt('A value that goes on after its closing bracket needs quotes', name.start - base);
    try {
      entries.push({
        key: isScalar(key) ? String(key.value) : yaml.slice(name.start - base, name.end - base),
        value: value ? value.toJS(document) : null,
        keyStart: name.start,
        keyEnd: name.end,
        valueStart: place.start,
        valueEnd: place.end,
        items: isSeq(value) ? value.items.map((item) => (isNode(item) ? spanOf(item) : place)) : undefined,
      });
    } catch (aliasError) {
      const { message } = aliasError as Error;
      return failed(
        problem ??
          problemAt(message, name.start - base, /excessive/i.test(message) ? 'too-large' : 'malformed'),
      );
    }
  }
  return problem ? failed(problem) : { entries, comments };
}

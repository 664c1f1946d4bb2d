import { MAX_FRONTMATTER_BYTES } from '../../model/limits';
import { textOf, type Span } from '../edits';
import { CARRIAGE_RETURNS, endsLinesWithCarriageReturns, lineAt } from '../lines';
import { readAnyMapping } from './full-reader';
import { readSimpleMapping } from './line-reader';
import type { Mapping } from './mapping';
import { mayNotBeString } from './scalars';

/** Where a `---` block stands in a file. */
export interface Frontmatter {
  /** The start of the opening line; above 0 only when blank lines come first. */
  readonly start: number;
  /** The lines between the delimiters. To the end of the file when there is no closing one. */
  readonly yaml: Span;
  readonly closed: boolean;
  readonly bodyStart: number;
}

const OPENING = /(?:[ \t]*\r?\n)*---[ \t]*(?:\r?\n|$)/y;
const CLOSING = /\n---[ \t]*\r?(?:\n|$)/g;

export function findFrontmatter(text: string): Frontmatter | undefined {
  OPENING.lastIndex = 0;
  if (!OPENING.test(text)) return undefined;
  const start = text.indexOf('---');
  const yamlStart = OPENING.lastIndex;
  CLOSING.lastIndex = yamlStart - 1;
  const closing = CLOSING.exec(text);
  const yaml = { start: yamlStart, end: closing ? closing.index + 1 : text.length };
  return { start, yaml, closed: closing !== null, bodyStart: closing ? CLOSING.lastIndex : text.length };
}

function isTooLarge(text: string, yaml: Span): boolean {
  // A UTF-16 unit takes at most three bytes, so short text need not be measured.
  return (
    (yaml.end - yaml.start) * 3 > MAX_FRONTMATTER_BYTES &&
    new TextEncoder().encode(textOf(text, yaml)).length > MAX_FRONTMATTER_BYTES
  );
}

/** Text from a web page has no-break spaces, which look like spaces and are none to YAML. */
function blamingSpaces(mapping: Mapping, text: string, yaml: Span): Mapping {
  const at =
    mapping.problem?.kind === 'malformed' ? textOf(text, yaml).search(/^ *(?:-|[\w-]+:)?\u00a0/m) : -1;
  if (at < 0) return mapping;
  const message = 'This line has a no-break space where YAML needs a plain one';
  return { ...mapping, problem: { kind: 'malformed', message, span: lineAt(text, yaml.start + at) } };
}

/** Reads the YAML mapping on some whole lines of a text. Offsets in the result are those of the whole text. */
export function readMapping(text: string, yaml: Span): Mapping {
  const { start } = yaml;
  if (isTooLarge(text, yaml)) {
    const message = `This YAML is larger than ${MAX_FRONTMATTER_BYTES / 1024} KiB`;
    return { entries: [], comments: [], problem: { kind: 'too-large', message, span: lineAt(text, start) } };
  }
  const simple = readSimpleMapping(text, yaml);
  if (simple) return simple;
  if (!endsLinesWithCarriageReturns(textOf(text, yaml)))
    return blamingSpaces(readAnyMapping(textOf(text, yaml), start), text, yaml);
  const message = `This YAML cannot be read: ${CARRIAGE_RETURNS}`;
  return { entries: [], comments: [], problem: { kind: 'malformed', message, span: lineAt(text, start) } };
}

/** A double-quoted scalar on one line. */
export const quotedScalar = (value: string): string =>
  JSON.stringify(value).replace(
    /[\x7f-\x9f\u2028\u2029\ufeff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

/** A string as YAML: bare when it is one simple word that reads back as itself, and quoted otherwise. */
export const wordScalar = (value: string): string =>
  /^[A-Za-z0-9][\w./-]*$/.test(value) && !mayNotBeString(value) ? value : quotedScalar(value);

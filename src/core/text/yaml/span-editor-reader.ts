import { applyEdits, remove, replace, shift, spanAt, textOf, type Span } from '../edits';
import { lineStart } from '../lines';
import { readMapping } from './frontmatter';
import type { Entry, Mapping } from './mapping';

export interface LenientMapping extends Mapping {
  /** The entries whose value holds an unquoted colon, which is not YAML. */
  readonly rescued?: readonly Entry[];
}

/** A top-level key, then plain text with a colon in it before any comment. */
const COLON_SLIP =
  /(?<=^|\n)([^\s\-?:,[\]{}#&*!|>'"%@`][^:#\r\n]*:[ \t]+)(?![\s,[\]{}#&*!|>'"%@`]|[-?:]\s)((?:[^#\r\n]|(?<![ \t])#)*?:(?=\s)[^\r\n]*)/g;

/** The YAML with its comments taken out. */
function withoutComments(text: string, yaml: Span, { comments }: Mapping): string {
  const edits = comments.map((comment) => remove(shift(comment, -yaml.start)));
  return applyEdits(textOf(text, yaml), edits).trim();
}

function rescueColons(text: string, yaml: Span): LenientMapping | undefined {
  const slips = [...textOf(text, yaml).matchAll(COLON_SLIP)].map(({ index, 1: key = '', 2: value = '' }) =>
    spanAt(yaml.start + index + key.length, value.trimEnd()),
  );
  if (slips.length === 0) return undefined;
  // Stand-ins of the same length keep every offset, and leave any other fault to be found.
  const standIns = slips.map((slip) => replace(slip, `"${'x'.repeat(slip.end - slip.start - 2)}"`));
  const mapping = readMapping(applyEdits(text, standIns), yaml);
  const starts = new Map(slips.map((slip) => [slip.start, slip]));
  const entries = mapping.entries.map((entry) => {
    const slip = starts.get(entry.valueStart);
    return slip ? { ...entry, value: textOf(text, slip) } : entry;
  });
  return { ...mapping, entries, rescued: entries.filter(({ valueStart }) => starts.has(valueStart)) };
}

/** Like `readMapping`, but `title: Fix: the door` reads as it was meant, and a lone `null` as no keys. */
export function readLeniently(text: string, yaml: Span): LenientMapping {
  const mapping = readMapping(text, yaml);
  if (mapping.problem?.kind !== 'malformed') return mapping;
  if (/^(?:~|null|Null|NULL)$/.test(withoutComments(text, yaml, mapping)))
    return { entries: [], comments: mapping.comments };
  return rescueColons(text, yaml) ?? mapping;
}

/** Names the shape of YAML that reads, but whose keys cannot be changed line by line. */
export function uneditableShape(text: string, yaml: Span, mapping: Mapping): string | undefined {
  const [first] = mapping.entries;
  if (!first) return withoutComments(text, yaml, mapping) === '' ? undefined : 'an empty mapping spelled out';
  const beforeKeys = { start: yaml.start, end: first.keyStart };
  if (/^[^#\n]*\{/m.test(textOf(text, beforeKeys))) return 'one flow mapping';
  for (const { keyStart, keyEnd } of mapping.entries) {
    if (/[[{]/.test(text.charAt(keyStart))) return 'a mapping with a key that is not a scalar';
    const isBare = text.slice(lineStart(text, keyStart), keyStart).trim() === '';
    if (!isBare || !/^[ \t]*:/.test(text.slice(keyEnd, keyEnd + 80)))
      return 'a mapping with an explicit, tagged or anchored key';
  }
  return undefined;
}

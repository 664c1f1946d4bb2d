import { readSimpleMapping } from '../../core/text/yaml/line-reader';
import { traitsOf, type Traits } from './values';

// Tools write nearly every file in one layout. One pattern checks it and takes what lists need, several
// times faster than reading its YAML. Any other file, and any need for offsets, gets the full reading.

/** The keys besides those that every file has. Many files share them, so they are read once. */
export interface Extras {
  readonly values: ReadonlyMap<string, unknown>;
  readonly traits: Traits;
}

export interface Skim {
  readonly kind: string;
  readonly title: string | undefined;
  readonly order: number | undefined;
  readonly to: string | undefined;
  /** The `at` of each stamp, known to be a real time. */
  readonly created: string;
  readonly modified: string;
  readonly extras: Extras;
  readonly bodyStart: number;
}

const QUOTABLE = String.raw`[^"\\\0-\x1f\x7f-\xa0\u2028\u2029\ufeff\ufffe\uffff]{0,999}`;
const WORD = String.raw`(?:\w[\w.-]{0,99}|"${QUOTABLE}")`;
const DAY = String.raw`(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31`;
const TIME = String.raw`\d{4}-(?:${DAY})T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\dZ`;
const SIGNER = String.raw`\{name: ${WORD}(?:, kind: ${WORD})?(?:, model: ${WORD})?(?:, session: ${WORD})?\}`;
const STAMP = String.raw` {1,2}\{at: (${TIME})(?:, by: ${SIGNER})?\}\n`;
const OTHER_LINES = String.raw`((?:(?!created:|---)[^\n]{0,999}\n){0,40})`;
const USUAL_LAYOUT = new RegExp(
  String.raw`---\nschema: 1\nkind: (card|relation|lane|comment)\n(?:title: "(${QUOTABLE})"\n)?(?:order: (\d{1,15})\n)?` +
    String.raw`(?:(rel: [\w-]+\n)to: (?:"(${QUOTABLE})"|(lanework://[\w/%-]+))\n)?` +
    String.raw`${OTHER_LINES}created:${STAMP}modified:${STAMP}${OTHER_LINES}---\n`,
  'y',
);
const SKIMMED_KEYS = new Set(['schema', 'kind', 'title', 'order', 'to', 'created', 'modified']);

const knownExtras = new Map<string, Extras | undefined>();
const MOST_KNOWN_EXTRAS = 2000;

function readExtras(runs: readonly string[]): Extras | undefined {
  const values = new Map<string, unknown>();
  for (const run of runs) {
    const entries = readSimpleMapping(run, 0)?.entries;
    if (!entries) return undefined;
    for (const { key, value } of entries) {
      if (SKIMMED_KEYS.has(key) || values.has(key)) return undefined;
      values.set(key, value);
    }
  }
  const traits = traitsOf((key) => values.get(key) ?? undefined);
  return { values, traits };
}

export function skim(text: string): Skim | undefined {
  USUAL_LAYOUT.lastIndex = 0;
  const match = USUAL_LAYOUT.exec(text);
  if (!match) return undefined;
  const { 1: kind = '', 2: title, 3: order, 4: rel = '', 7: before = '', 10: after = '' } = match;
  const key = before === '' && after === '' ? rel : `${rel}---${before}---${after}`;
  let extras = knownExtras.get(key);
  if (!extras) {
    if (knownExtras.size >= MOST_KNOWN_EXTRAS) knownExtras.clear();
    knownExtras.set(key, (extras = readExtras([rel, before, after])));
  }
  return (
    extras && {
      kind,
      title,
      order: order === undefined ? undefined : Number(order),
      to: match[5] ?? match[6],
      created: match[8] ?? '',
      modified: match[9] ?? '',
      extras,
      bodyStart: USUAL_LAYOUT.lastIndex,
    }
  );
}

import { editFix } from '../../../core/model/finding';
import { replace, textOf } from '../../../core/text/edits';
import { lineAt } from '../../../core/text/lines';
import { quotedScalar } from '../../../core/text/yaml/frontmatter';
import { isRecord, keySpan, valueSpan, type Entry } from '../../../core/text/yaml/mapping';
import { uneditableShape } from '../../../core/text/yaml/span-editor-reader';
import type { IndexFile } from '../index-file';
import type { Observation } from '../integrity';
import { integerOf, labelEntries, labelOf, numberOf, stampedAt, textOfValue, timeOf } from '../values';
import type { ObjectKind } from '../writer';

/** How a value of the wrong type is read, or nothing when its type is right. */
type Reading = (value: unknown) => string | undefined;

const isScalar = (value: unknown): boolean => value === null || typeof value !== 'object';

const asTime: Reading = (value) =>
  timeOf(stampedAt(value)) === undefined ? 'is not an ISO 8601 time, so it reads as undated' : undefined;

const asNumber =
  (read: (value: unknown) => number | undefined, fallback: string): Reading =>
  (value) => {
    const number = read(value);
    return number === value ? undefined : number === undefined ? fallback : `reads as ${number}`;
  };

const READINGS = new Map<string, Reading>([
  [
    'title',
    (value) =>
      typeof value === 'string'
        ? undefined
        : textOfValue(value)
          ? 'reads as text'
          : 'is not text, so it reads as untitled',
  ],
  ['schema', asNumber(integerOf, 'is unreadable')],
  ['order', asNumber(numberOf, 'is not a finite number, so this sorts last')],
  ['width', asNumber((value) => Math.max(1, integerOf(value) ?? 1), 'reads as 1')],
  ['created', asTime],
  ['modified', asTime],
  [
    'due',
    (value) =>
      timeOf(value) === undefined ? 'is not YYYY-MM-DD or a timestamp, so it is ignored' : undefined,
  ],
  [
    'background',
    (value) =>
      isRecord(value) && isScalar(value.color)
        ? undefined
        : 'is not a mapping such as {color: mint}, so it is ignored',
  ],
  ['icon', (value) => (Array.isArray(value) ? 'is a list, so it is ignored' : undefined)],
  ['iconColor', (value) => (isScalar(value) ? undefined : 'is not text, so it is ignored')],
  [
    'labels',
    (value) =>
      labelEntries(value).some((entry) => labelOf(entry)?.type === undefined)
        ? 'has an entry without "text" and "kind", which the Lanework app does not show'
        : undefined,
  ],
]);

function* inEntries(index: IndexFile): Generator<Observation> {
  const { path: file, text, mapping } = index;
  const last = new Map(mapping.entries.map((entry): [string, Entry] => [entry.key, entry]));
  for (const entry of mapping.entries) {
    const { key: subject, value } = entry;
    if (last.get(subject) !== entry) {
      yield {
        kind: 'repeated-key',
        message: `"${subject}" appears again below, and the last one counts`,
        file,
        span: keySpan(entry),
        subject,
      };
      continue;
    }
    const reading = value === null ? undefined : READINGS.get(subject)?.(value);
    if (reading)
      yield {
        kind: 'coerced-value',
        message: `"${subject}" ${reading}`,
        file,
        span: valueSpan(entry),
        subject,
      };
  }
  for (const entry of mapping.rescued ?? []) {
    const span = valueSpan(entry);
    yield {
      kind: 'unquoted-colon',
      message: 'A value with a colon needs quotes; other tools may not read this file',
      file,
      span,
      subject: entry.key,
      choices: () => [editFix('Quote the value', file, replace(span, quotedScalar(textOf(text, span))))],
    };
  }
}

function* inFile(index: IndexFile, kind: ObjectKind): Generator<Observation> {
  const { path: file, text, frontmatter, mapping } = index;
  const shape = uneditableShape(text, frontmatter.yaml, mapping);
  if (shape) {
    const message = `This frontmatter is ${shape}, which reads but cannot be edited; write it as "key: value" lines`;
    yield { kind: 'uneditable', message, file, span: lineAt(text, frontmatter.yaml.start) };
  }
  yield* inEntries(index);
  const missing = (subject: string, reading: string): Observation => ({
    kind: 'missing-key',
    message: `There is no "${subject}", so ${reading}`,
    file,
    span: index.spanOf(subject),
    subject,
  });
  if (kind !== 'board' && index.value('schema') === undefined) yield missing('schema', 'it reads as 1');
  if ((kind === 'lane' || kind === 'card') && index.value('order') === undefined)
    yield missing('order', `this ${kind} sorts last`);
  if (index.traits.isDeleted && (kind === 'lane' || kind === 'board'))
    yield {
      kind: 'ignored-key',
      message: `"deleted" means nothing on a ${kind}`,
      file,
      span: index.spanOf('deleted'),
      subject: 'deleted',
    };
}

/** Spares finding the places of a file's keys when there is nothing to say about them. */
function isPlain({ isTidy, values, order }: IndexFile, kind: ObjectKind): boolean {
  if (!isTidy || !values.schema || 'deleted' in values || (order === undefined && kind !== 'comment'))
    return false;
  for (const key in values)
    if ((values[key] ?? null) !== null && READINGS.get(key)?.(values[key])) return false;
  return true;
}

const NONE: readonly Observation[] = [];
const known = new WeakMap<IndexFile, readonly Observation[]>();

/** What was read leniently in one file. It depends on that file alone, so it is kept with it. */
export function coercionsIn(index: IndexFile, kind: ObjectKind): readonly Observation[] {
  let observations = known.get(index);
  if (!observations)
    known.set(index, (observations = isPlain(index, kind) ? NONE : [...inFile(index, kind)]));
  return observations;
}

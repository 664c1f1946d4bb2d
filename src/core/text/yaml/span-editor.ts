import { conflict } from '../../model/errors';
import { applyEdits, insert, replace, textOf, type Span, type TextEdit } from '../edits';
import { lineEnd, lineEndingOf, lineStart, nextLineStart } from '../lines';
import { findFrontmatter, wordScalar, type Frontmatter } from './frontmatter';
import { valueSpan, type Entry, type Mapping } from './mapping';
import { readLeniently, uneditableShape } from './span-editor-reader';
import { flowSource, layOut } from './span-editor-values';

/** A file with frontmatter that reads. */
export interface Keyed {
  readonly path: string;
  readonly text: string;
  readonly frontmatter: Frontmatter;
  readonly mapping: Mapping;
}

/** New values by key. `undefined` removes a key. */
export type KeyValues = Readonly<Record<string, unknown>>;

const commentsIn = ({ mapping }: Keyed, { start, end }: Span): Span[] =>
  mapping.comments.filter((comment) => comment.start >= start && comment.end <= end);

const linesOf = (text: string, entry: Entry): Span => ({
  start: lineStart(text, entry.keyStart),
  end: lineEnd(text, Math.max(entry.keyEnd, entry.valueEnd)),
});

const indentAt = (text: string, offset: number): string =>
  /^ */.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? '';

const endingAt = (text: string, offset: number): string =>
  text.slice(lineEnd(text, offset), nextLineStart(text, offset));

/** Its comments stay, at the key's indentation, where no block scalar above can take them for its text. */
function removal(file: Keyed, entry: Entry): TextEdit {
  const { text } = file;
  const lines = linesOf(text, entry);
  const kept = commentsIn(file, lines).map(
    (comment) => indentAt(text, entry.keyStart) + textOf(text, comment) + endingAt(text, comment.end),
  );
  return replace({ start: lines.start, end: nextLineStart(text, lines.end) }, kept.join(''));
}

function replacement(file: Keyed, entry: Entry, value: unknown): TextEdit {
  const { text } = file;
  const { inline, below } = layOut(entry.key, value);
  const afterColon = text.indexOf(':', entry.keyEnd) + 1;
  const rest = { start: afterColon, end: linesOf(text, entry).end };
  const isPlainLine =
    entry.valueEnd > entry.valueStart &&
    rest.end === lineEnd(text, afterColon) &&
    text.slice(afterColon, entry.valueStart).trim() === '';
  if (isPlainLine && below.length === 0) return replace(valueSpan(entry), inline);

  const comments = commentsIn(file, rest);
  const onKeyLine =
    comments[0] && comments[0].end <= lineEnd(text, afterColon) ? comments.shift() : undefined;
  const indent = indentAt(text, entry.keyStart);
  const lines = [
    [inline, onKeyLine ? textOf(text, onKeyLine) : ''].map((part) => part && ` ${part}`).join(''),
    ...comments.map((comment) => indentAt(text, comment.start) + textOf(text, comment)),
    ...below.map((line) => indent + line),
  ];
  return replace(rest, lines.join(endingAt(text, afterColon)));
}

function addition({ text, frontmatter, mapping }: Keyed, key: string, value: unknown): TextEdit {
  const { inline, below } = layOut(key, value);
  const indent = mapping.entries[0] ? indentAt(text, mapping.entries[0].keyStart) : '';
  const eol = lineEndingOf(text.slice(frontmatter.start));
  const lines = [`${wordScalar(key)}: ${inline}`.trimEnd(), ...below];
  return insert(frontmatter.yaml.end, lines.map((line) => indent + line + eol).join(''));
}

/** Whether the edited text reads, with the keys asked for and every other value as it was. */
function readsAsIntended(file: Keyed, values: KeyValues, edited: string): boolean {
  const yaml = findFrontmatter(edited)?.yaml;
  const after = yaml && readLeniently(edited, yaml);
  if (!after || after.problem) return false;
  const others = ({ entries }: Mapping): string =>
    flowSource(entries.flatMap(({ key, value }) => (Object.hasOwn(values, key) ? [] : [key, value])));
  const count = (key: string): number => after.entries.filter((entry) => entry.key === key).length;
  return (
    others(after) === others(file.mapping) &&
    Object.entries(values).every(([key, value]) => count(key) === Number(value !== undefined))
  );
}

/**
 * The edits that set and remove top-level keys, and leave every other byte alone. A key that is written
 * twice keeps its last place. New keys go last. Refuses a shape that it cannot edit, by name.
 */
export function editKeys(file: Keyed, values: KeyValues): TextEdit[] {
  const refuse = (shape: string): Error =>
    conflict(`Cannot edit ${file.path}: its frontmatter is ${shape}. Write it as "key: value" lines first.`, {
      file: file.path,
    });
  const shape = uneditableShape(file.text, file.frontmatter.yaml, file.mapping);
  if (shape) throw refuse(shape);
  const edits = Object.entries(values).flatMap(([key, value]) => {
    const entries = file.mapping.entries.filter((entry) => entry.key === key);
    const winner = value === undefined ? undefined : entries.pop();
    const removals = entries.map((entry) => removal(file, entry));
    if (value === undefined) return removals;
    return [...removals, winner ? replacement(file, winner, value) : addition(file, key, value)];
  });
  if (!readsAsIntended(file, values, applyEdits(file.text, edits)))
    throw refuse('tied together, by an anchor or its layout, so that this edit would change another key');
  return edits;
}

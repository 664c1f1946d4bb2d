import { editFile, type Change, type Plan } from '../../core/model/change';
import { editBetween, textOf, type Span } from '../../core/text/edits';
import {
  lineEndingOf,
  trimBlankLines,
  wholeLines,
  withLineEnding,
  type LineEnding,
} from '../../core/text/lines';
import { plural } from '../../core/text/words';
import { quotedScalar, wordScalar } from '../../core/text/yaml/frontmatter';
import { entrySpan } from '../../core/text/yaml/mapping';
import type { Fields } from './fields';
import { movingPath, setAsidePath } from './layout';
import { bodyOf, isUnknown, type TaskFile } from './task-file';

export const flowList = (refs: readonly string[]): string => `[${refs.map(wordScalar).join(', ')}]`;

export function canonicalFrontmatter(fields: Fields, eol: LineEnding): string {
  return [
    '---',
    `id: ${wordScalar(fields.id)}`,
    `phase: ${wordScalar(fields.phase)}`,
    `status: ${wordScalar(fields.status)}`,
    `depends_on: ${flowList(fields.depends_on)}`,
    `created: ${quotedScalar(fields.created)}`,
    `updated: ${quotedScalar(fields.updated)}`,
    `claimed_by: ${fields.claimed_by === null ? 'null' : wordScalar(fields.claimed_by)}`,
    `claimed_at: ${fields.claimed_at === null ? 'null' : quotedScalar(fields.claimed_at)}`,
    `---${eol}`,
  ].join(eol);
}

export function canonicalFile(fields: Fields, body: string, eol: LineEnding): string {
  const trimmed = trimBlankLines(body);
  return canonicalFrontmatter(fields, eol) + (trimmed === '' ? '' : eol + trimmed + eol);
}

/** The lines that hold what canonical form has no place for: unknown keys and comments. */
function droppedLines({ text, mapping }: TaskFile): string {
  const unknown = mapping.entries.filter(isUnknown).map(entrySpan);
  const spans: Span[] = [...unknown, ...mapping.comments].map((span) => wholeLines(text, span));
  let end = 0;
  return spans
    .sort((a, b) => a.start - b.start)
    .map((span) => textOf(text, { start: Math.max(span.start, end), end: (end = Math.max(span.end, end)) }))
    .join('');
}

/** The format has the new file written before the old one goes. Meanwhile a mark tells readers which is the old. */
function writeElsewhere(mark: string, from: string, to: string, text: string): Change[] {
  return [
    { kind: 'copy', file: from, to: mark },
    { kind: 'create', file: to, text, like: from },
    { kind: 'delete', file: from },
    { kind: 'delete', file: mark },
  ];
}

/** Rewrites a task file in canonical form, at `path`, after saving whatever that form would drop. */
export function rewrite(
  tree: string,
  file: TaskFile,
  fields: Fields,
  path = file.path,
  body = bodyOf(file),
): Plan {
  const text = canonicalFile(fields, body, lineEndingOf(file.text));
  const write =
    path === file.path
      ? [editFile(path, editBetween(file.text, text))]
      : writeElsewhere(movingPath(tree, fields.id), file.path, path, text);
  const dropped = withLineEnding(droppedLines(file), '\n');
  if (dropped === '') return { changes: write };
  const aside = setAsidePath(tree, fields.id);
  const lines = plural(dropped.split('\n').length - 1, 'frontmatter line');
  return {
    changes: [
      { kind: 'append', file: aside, text: `--- # set aside ${fields.updated}\n${dropped}` },
      ...write,
    ],
    notes: [`Set aside ${lines} of ${fields.id}, for which the format has no place, in ${aside}`],
  };
}

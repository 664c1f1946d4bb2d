import type { FieldSpec, FieldSyntax, Reference, TaskSyntax } from '../../src/core/model/syntax';
import { spanAt, textOf, type Span } from '../../src/core/text/edits';
import { lineAt, lineStart, nextLineStart } from '../../src/core/text/lines';
import { findFrontmatter } from '../../src/core/text/yaml/frontmatter';

const MOST_LINES = 40;
const LONGEST_LINE = 10_000;
const FIELD_LINE = /^([\w-]+):[ \t]*(.*(?:\r?\n[ \t-].*)*)/gm;
export const REFERENCE = /[^\s,[\]"'#-][^\s,[\]"']*/g;

/** What can still be made out of a file whose frontmatter is half typed, and which is therefore no task. */
export function looseFrontmatter(
  file: string,
  text: string,
  specs: readonly FieldSpec[],
): TaskSyntax | undefined {
  const frontmatter = findFrontmatter(text);
  if (!frontmatter) return undefined;
  const { start } = frontmatter.yaml;
  const blankLine = text.slice(start).search(/\n\r?\n(?![\w-]+:)/);
  const unclosedEnd = blankLine < 0 ? text.length : start + blankLine + 1;
  const region = frontmatter.closed ? frontmatter.yaml : { start, end: unclosedEnd };
  const prose = [{ start: region.end, end: text.length }];
  return { file, span: { start: 0, end: text.length }, prose, ...fieldsIn(text, region, specs) };
}

/** The lines around an offset if they hold fields, as they do under a header that is half typed. */
export function looseParagraph(
  file: string,
  text: string,
  specs: readonly FieldSpec[],
  offset: number,
): TaskSyntax | undefined {
  const isFilled = (line: Span): boolean => line.end > line.start && line.end - line.start < LONGEST_LINE;
  let { start, end } = lineAt(text, offset);
  for (let count = 0; count < MOST_LINES && start > 0; count++) {
    const above = lineAt(text, lineStart(text, start - 1));
    if (!isFilled(above)) break;
    start = above.start;
  }
  for (let count = 0; count < MOST_LINES; count++) {
    const below = lineAt(text, nextLineStart(text, end));
    if (below.end <= end || !isFilled(below)) break;
    end = below.end;
  }
  const span = { start, end };
  const found = fieldsIn(text, span, specs);
  const hasKnownField = found.fields.some((field) => specs.some(({ name }) => name === field.name));
  return hasKnownField ? { file, span, prose: [span], ...found } : undefined;
}

/** Frontmatter ends before its task does. The fields of a block may stand anywhere in it. */
export const hasFrontmatter = ({ fieldRegion, span }: TaskSyntax): boolean =>
  fieldRegion !== undefined && fieldRegion.end < span.end;

function fieldsIn(
  text: string,
  region: Span,
  specs: readonly FieldSpec[],
): Omit<TaskSyntax, 'file' | 'span' | 'prose'> {
  const { start } = region;
  const fields = [...textOf(text, region).matchAll(FIELD_LINE)].map(
    ({ 0: line, 1: name = '', 2: value = '', index }): FieldSyntax => ({
      name,
      nameSpan: spanAt(start + index, name),
      valueSpan: spanAt(start + index + line.length - value.length, value.trimEnd()),
    }),
  );
  const ofType = (wanted: FieldSpec['type']): Span[] =>
    fields
      .filter((field) => specs.some(({ name, type }) => name === field.name && type === wanted))
      .map(({ valueSpan }) => valueSpan);
  const references = ofType('ids').flatMap((value) =>
    [...textOf(text, value).matchAll(REFERENCE)].map(({ 0: ref, index }): Reference => ({
      ref,
      span: spanAt(value.start + index, ref),
      role: 'dependency',
    })),
  );
  return { status: ofType('status')[0], fields, fieldRegion: region, references };
}

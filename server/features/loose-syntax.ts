import type { FieldSpec, FieldSyntax, Reference, TaskSyntax } from '../../src/core/model/syntax';
import { spanAt, textOf, type Span } from '../../src/core/text/edits';
import { findFrontmatter } from '../../src/core/text/yaml/frontmatter';

const FIELD_LINE = /^([\w-]+):[ \t]*(.*(?:\r?\n[ \t-].*)*)/gm;
export const REFERENCE = /[^\s,[\]"'#-][^\s,[\]"']*/g;

/** What can still be made out of a file whose frontmatter is half typed, and which is therefore no task. */
export function looseSyntax(file: string, text: string, specs: readonly FieldSpec[]): TaskSyntax | undefined {
  const frontmatter = findFrontmatter(text);
  if (!frontmatter) return undefined;
  const { start } = frontmatter.yaml;
  const blankLine = text.slice(start).search(/\n\r?\n(?![\w-]+:)/);
  const unclosedEnd = blankLine < 0 ? text.length : start + blankLine + 1;
  const region = frontmatter.closed ? frontmatter.yaml : { start, end: unclosedEnd };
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
  return {
    file,
    span: { start: 0, end: text.length },
    status: ofType('status')[0],
    fields,
    fieldRegion: region,
    references,
    prose: [{ start: region.end, end: text.length }],
  };
}

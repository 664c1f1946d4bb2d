import { insert, replace, spanAt, type TextEdit } from '../edits';
import { lineEndingOf } from '../lines';
import { findFrontmatter, quotedScalar, readMapping } from './frontmatter';

export interface SyntaxRepair {
  readonly title: string;
  readonly edits: readonly TextEdit[];
}

/** A run of lines that look like YAML: keys, list items, continuations, and comments with more below them. */
const YAML_LINES = /(?:(?:(?:#[^\n]*|\r?)\n)?(?:[a-z_][\w-]*:|[ \t]+\S|- )[^\n]*(?:\n|$))+/y;
const MOST_LINES_TRIED = 200;
/** Each costs the caller a reading of the whole file, and one repair seldom mends many broken lines. */
const MOST_TRIED_ALONE = 4;

function endOfYamlLines(text: string, start: number): number {
  YAML_LINES.lastIndex = start;
  return YAML_LINES.test(text) ? YAML_LINES.lastIndex : start;
}

function delimiterRepairs(text: string): SyntaxRepair[] {
  const eol = lineEndingOf(text);
  const frontmatter = findFrontmatter(text);
  const firstLine = frontmatter ? '' : (/^[-–—]+[ \t]*\r?\n/.exec(text)?.[0] ?? '');
  const start = frontmatter?.yaml.start ?? firstLine.length;
  const end = endOfYamlLines(text, start);
  // Between two delimiters, a line that is neither YAML nor the start of a body is just a broken line.
  if (end === start || (frontmatter?.closed && !/[-–—#\r\n]/.test(text.charAt(end)))) return [];
  const edits: TextEdit[] = frontmatter ? [] : [replace(spanAt(0, firstLine), `---${eol}`)];
  const nearMiss = /^[-–—]+[ \t]*(?=\r?\n|$)/.exec(text.slice(end, end + 80))?.[0];
  if (nearMiss === undefined) edits.push(insert(end, `${text[end - 1] === '\n' ? '' : eol}---${eol}`));
  else if (nearMiss.trim() !== '---') edits.push(replace(spanAt(end, nearMiss), '---'));
  return edits.length === 0 ? [] : [{ title: `Add the ${frontmatter ? 'closing' : 'opening'} "---"`, edits }];
}

function lineRepair(line: string, start: number): SyntaxRepair | undefined {
  const reads = (yaml: string): boolean => !readMapping(yaml, spanAt(0, yaml)).problem;
  if (line.startsWith('\t'))
    return { title: 'Indent with spaces', edits: [replace(spanAt(start, '\t'), '  ')] };
  const [, key, gap = '', value = ''] = /^([\w-]+:)([ \t]*)(\S.*)$/.exec(line.trimEnd()) ?? [];
  if (key === undefined || reads(line)) return undefined;
  const span = spanAt(start + key.length + gap.length, value);
  if (gap === '') return { title: 'Add a space after the colon', edits: [insert(span.start, ' ')] };
  const closer = { '[': ']', '{': '}', '"': '"', "'": "'" }[value.charAt(0)];
  if (closer && reads(line.trimEnd() + closer))
    return { title: `Add the closing ${closer}`, edits: [insert(span.end, closer)] };
  return { title: 'Quote the value', edits: [replace(span, quotedScalar(value))] };
}

/** Guesses at what would make broken frontmatter readable. The caller keeps those that do. */
export function syntaxRepairs(text: string): SyntaxRepair[] {
  const frontmatter = findFrontmatter(text);
  if (!frontmatter?.closed) return delimiterRepairs(text);
  const { start, end } = frontmatter.yaml;
  const lines = [...text.slice(start, end).matchAll(/[^\r\n]+/g)].slice(0, MOST_LINES_TRIED);
  const repairs = lines.flatMap(({ 0: line, index }) => lineRepair(line, start + index) ?? []);
  const all =
    repairs.length > 1
      ? [{ title: 'Repair each broken line', edits: repairs.flatMap(({ edits }) => edits) }]
      : [];
  // A rule further down the body may have been taken for the closing delimiter.
  return [...(repairs.length > MOST_TRIED_ALONE ? [] : repairs), ...all, ...delimiterRepairs(text)];
}

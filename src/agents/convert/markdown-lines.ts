import { findFences } from '../../core/text/fences';
import { findFrontmatter } from '../../core/text/yaml/frontmatter';

export interface MarkdownLine {
  readonly text: string;
  /** With tabs as four spaces. */
  readonly indent: number;
  /** In a fence, a comment or the frontmatter, where nothing is structure. */
  readonly isLiteral: boolean;
  heading?: { readonly level: number; readonly title: string };
  /** `mark` is what stands in its checkbox, if it has one. */
  readonly item?: { readonly mark: string | undefined; readonly title: string };
  readonly cells?: readonly string[];
}

const HEADING = /^ {0,3}(#{1,6})\s+(\S.*)$/s;
const ITEM = /^\s*(?:[-*+]|\d+[.)])\s+(?:\[([\sxX~/>!?-]?)\](?:\s+|$))?(.*)$/s;
const RULE = /^ {0,3}([-*_=])(?: *\1){2,}$/;

function structureOf(text: string): Pick<MarkdownLine, 'heading' | 'item' | 'cells'> {
  const [, marks, title = ''] = HEADING.exec(text) ?? [];
  if (marks) return { heading: { level: marks.length, title: title.replace(/ #+$/, '') } };
  if (text.startsWith('|')) {
    const cells = text.slice(1).replace(/(?<!\\)\|$/, '');
    return { cells: cells.split(/(?<!\\)\|/).map((cell) => cell.trim().replaceAll('\\|', '|')) };
  }
  const item = ITEM.exec(text);
  return item?.[2] ? { item: { mark: item[1], title: item[2] } } : {};
}

export const isRule = ({ text, isLiteral }: MarkdownLine): boolean => !isLiteral && RULE.test(text);

export function bodyStartOf(markdown: string): number {
  const frontmatter = findFrontmatter(markdown);
  return frontmatter?.closed ? frontmatter.bodyStart : 0;
}

export function markdownLines(markdown: string): MarkdownLine[] {
  // A fence in a list item is indented further than the detector looks, so it is given the lines unindented.
  const raw = markdown.slice(bodyStartOf(markdown)).split(/\r\n?|\n/);
  const fences = findFences(raw.map((line) => line.trimStart()).join('\n'));
  const lines: MarkdownLine[] = [];
  let [offset, nextFence, inComment] = [0, 0, false];
  for (const line of raw) {
    while ((fences[nextFence]?.end ?? Infinity) <= offset) nextFence++;
    const isFenced = offset >= (fences[nextFence]?.start ?? Infinity);
    offset += line.trimStart().length + 1;
    const text = line.trimEnd().replace(/^\s+/, (space) => space.replaceAll('\t', '    '));
    inComment ||= !isFenced && text.trimStart().startsWith('<!--');
    const isLiteral = isFenced || inComment;
    inComment &&= !text.includes('-->');
    const above = lines.at(-1);
    const isUnderlined =
      above?.indent === 0 && !(above.isLiteral || above.heading || above.item || above.cells);
    if (!isLiteral && isUnderlined && !isRule(above) && /^(?:=+|-{2,})$/.test(text))
      above.heading = { level: text.startsWith('=') ? 1 : 2, title: above.text };
    else {
      const isPlain = isLiteral || RULE.test(text);
      lines.push({ text, indent: text.search(/\S/), isLiteral, ...(!isPlain && structureOf(text)) });
    }
  }
  return lines;
}

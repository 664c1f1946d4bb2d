import { textOf } from '../core/text/edits';
import { lineStart, nextLineStart } from '../core/text/lines';
import { findFrontmatter, readMapping } from '../core/text/yaml/frontmatter';
import { valueSpan, type Entry, type Mapping } from '../core/text/yaml/mapping';
import { mergeMembers, type Detail, type Part } from './teamwork';

/** Merges a list that all three versions write on one line, keeping each item as it was written. */
function settleList(base: string, ours: string, theirs: string): string | undefined {
  const [was, mine, other] = [base, ours, theirs].map((text) => {
    const [entry] = readMapping(text, { start: 0, end: text.length }).entries;
    if (!entry) return { items: [] };
    const isPlain = text.endsWith(`: ${textOf(text, valueSpan(entry))}\n`) && /^[^\n]*\]\n$/.test(text);
    return isPlain && entry.items
      ? { entry, items: entry.items.map((span) => textOf(text, span)) }
      : undefined;
  });
  const items = was && mine && other && mergeMembers(was.items, mine.items, other.items);
  return items && mine.entry && `${ours.slice(0, mine.entry.valueStart)}[${items.join(', ')}]\n`;
}

export interface FrontmatterRules {
  /** The keys whose lists merge member by member. */
  readonly lists: readonly string[];
  /** The keys that record the latest write. */
  readonly stamps: readonly string[];
  lastWritten(entries: readonly Entry[]): number | undefined;
}

/** A part for each key of a Markdown file's frontmatter, one for the comments above it, and one for the body. */
export function frontmatterOutline(text: string, rules: FrontmatterRules): Part[] | undefined {
  const frontmatter = findFrontmatter(text);
  if (!frontmatter?.closed) return undefined;
  const { entries, problem } = readMapping(text, frontmatter.yaml);
  if (problem || entries.some(({ keyStart }) => lineStart(text, keyStart) !== keyStart)) return undefined;
  const stamp = rules.lastWritten(entries);
  let at = frontmatter.yaml.start;
  const upTo = (end: number): string => text.slice(at, (at = end));
  const fields = entries.flatMap(({ key, keyStart, keyEnd, valueEnd }): Part[] => [
    { key: `above ${key}`, text: upTo(keyStart), isProse: true },
    {
      key: `field ${key}`,
      text: upTo(nextLineStart(text, Math.max(keyEnd, valueEnd - 1))),
      stamp: rules.stamps.includes(key) ? stamp : undefined,
      settle: rules.lists.includes(key) ? settleList : undefined,
    },
  ]);
  return [
    { key: 'opening', text: text.slice(0, frontmatter.yaml.start) },
    ...fields.filter((part) => part.text !== ''),
    { key: 'below', text: upTo(frontmatter.yaml.end), isProse: true, isLast: true },
    { key: 'closing', text: upTo(frontmatter.bodyStart), isLast: true },
    { key: 'body', text: upTo(text.length), isProse: true, isLast: true },
  ];
}

/** The comments in a file's frontmatter, and its keys but for the `known` ones, as they were written. */
export function otherFrontmatter(text: string, mapping: Mapping, known: readonly string[]): Detail[] {
  const others = mapping.entries.filter(({ key }) => !known.includes(key));
  return [
    ...others.map((entry): Detail => [entry.key, textOf(text, valueSpan(entry)).trim()]),
    ...mapping.comments.map((span): Detail => ['remark', textOf(text, span).replace(/^\s*#/, '').trim()]),
  ];
}

import { findFences } from '../../../core/text/fences';
import { trimBlankLines } from '../../../core/text/lines';
import { findFrontmatter, readMapping } from '../../../core/text/yaml/frontmatter';
import { lastEntry } from '../../../core/text/yaml/mapping';
import { textIn } from '../log/event';

export interface Step {
  readonly title: string;
  readonly priority: string;
  readonly isDone: boolean;
  readonly isSubtask: boolean;
  readonly body: string;
}

export interface PlanDraft {
  readonly title: string | undefined;
  readonly supersedes: string | undefined;
  readonly steps: readonly Step[];
}

const HEADING = /^ {0,3}(#{1,6})(?:[ \t]+(.*))?$/s;
const CHECKBOX = /^([ \t]*)(?:[-*+]|\d+[.)])[ \t]+\[([ xX])\][ \t]+(?:\((P[0-3])\)[ \t]*)?(\S.*)$/s;

const widthOf = (indent: string): number => indent.replaceAll('\t', '    ').length;

function dedent(lines: readonly string[]): string {
  const margin = lines.reduce(
    (least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least),
    Infinity,
  );
  return trimBlankLines(lines.map((line) => line.slice(margin)).join('\n'));
}

/** A top-level value of a document's front matter. */
export function frontmatterValue(text: string, key: string): unknown {
  const frontmatter = findFrontmatter(text);
  return frontmatter?.closed ? lastEntry(readMapping(text, frontmatter.yaml), key)?.value : undefined;
}

/** The checkboxes under each heading "Tasks". What stands in a fence is an example, and no step or heading. */
export function readDraft(draft: string): PlanDraft {
  const frontmatter = findFrontmatter(draft);
  const text =
    frontmatter?.closed && textIn(frontmatterValue(draft, 'title') ?? frontmatterValue(draft, 'supersedes'))
      ? draft.slice(frontmatter.bodyStart)
      : draft;
  const fences = findFences(text);
  const found: { match: RegExpExecArray; body: string[] }[] = [];
  let title = textIn(frontmatterValue(draft, 'title'));
  let body: string[] | undefined;
  let [inTasks, offset, nextFence] = [false, 0, 0];
  for (const raw of text.split('\n')) {
    while ((fences[nextFence]?.end ?? Infinity) <= offset) nextFence++;
    const isFenced = offset >= (fences[nextFence]?.start ?? Infinity);
    const line = raw.trimEnd();
    offset += raw.length + 1;
    const heading = isFenced ? null : HEADING.exec(line);
    const match = isFenced || !inTasks ? null : CHECKBOX.exec(line);
    if (heading) {
      const words = (heading[2] ?? '').replace(/\s#+$/, '').trim();
      inTasks = /^tasks:?$/i.test(words);
      body = undefined;
      if (heading[1] === '#' && !inTasks) title ??= textIn(words);
    } else if (match) found.push({ match, body: (body = []) });
    else body?.push(line);
  }
  const margin = widthOf(found[0]?.match[1] ?? '');
  const steps = found.map(({ match: [, indent = '', mark, priority = 'P2', name = ''], body: lines }) => ({
    title: name,
    priority,
    isDone: mark !== ' ',
    isSubtask: widthOf(indent) > margin,
    body: dedent(lines),
  }));
  return { title, supersedes: textIn(frontmatterValue(draft, 'supersedes')), steps };
}

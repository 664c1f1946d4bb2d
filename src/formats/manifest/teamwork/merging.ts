import { basename, relative, sep } from 'node:path';
import { lineEnd, nextLineStart } from '../../../core/text/lines';
import { splitWords } from '../../../core/text/words';
import { changedOnOneSide, mergeMembers, type Merging, type Part } from '../../../operations/teamwork';
import { Block } from '../block';
import { parseDocument } from '../document';
import { layoutOf } from '../layout';

const FILE_NAME = /^(?:TASKS|ACTIVE|TASKS_ARCHIVE)\.md$/;
const CONTINUATION = /(?:[ \t]+(?!```|~~~)\S.*\n)*/y;
const SEPARATOR_OF_LIST = new Map([
  ['deps', ', '],
  ['area', ' '],
]);

/** A text up to its last line that is not blank, and the blank lines after that. */
function splitOffBlanks(text: string): [content: string, blanks: string] {
  const length = text.trimEnd().length;
  const end = length === 0 ? 0 : nextLineStart(text, length);
  return [text.slice(0, end), text.slice(end)];
}

/** The status and the title share a line, but are two fields. */
function settleHeader(...lines: [string, string, string]): string | undefined {
  const [base, ours, theirs] = lines.map((line) => new Block(line).header);
  if (!base || !ours || !theirs) return undefined;
  const bracket = changedOnOneSide(base.bracket, ours.bracket, theirs.bracket);
  const title = changedOnOneSide(base.title, ours.title, theirs.title);
  return bracket === undefined || title === undefined ? undefined : `## ${ours.id} [${bracket}] ${title}\n`;
}

function listSettler(name: string): Part['settle'] {
  const separator = SEPARATOR_OF_LIST.get(name);
  if (separator === undefined) return undefined;
  const members = (line: string): string[] =>
    splitWords(line.slice(name.length + 1)).filter((w) => w !== '-');
  return (base, ours, theirs) => {
    if ([base, ours, theirs].some((lines) => lines.trimEnd().includes('\n'))) return undefined;
    const merged = mergeMembers(members(base), members(ours), members(theirs));
    return merged && `${name}: ${merged.join(separator) || '-'}\n`;
  };
}

function partsOfBlock(text: string): Part[] {
  let at = 0;
  const upTo = (end: number): string => text.slice(at, (at = end));
  const parts: Part[] = [{ key: 'header', text: upTo(nextLineStart(text, 0)), settle: settleHeader }];
  for (const { name, start } of new Block(text).fields) {
    if (start > at) parts.push({ key: `above ${name}`, text: upTo(start), isProse: true });
    CONTINUATION.lastIndex = nextLineStart(text, start);
    CONTINUATION.test(text);
    parts.push({ key: `field ${name}`, text: upTo(CONTINUATION.lastIndex), settle: listSettler(name) });
  }
  return [...parts, { key: 'prose', text: upTo(text.length), isProse: true, isLast: true }];
}

export const merging: Merging = {
  patterns(location) {
    const { manifest, archive } = layoutOf(location);
    return [manifest, archive].map((file) => relative(location.root, file).replaceAll(sep, '/'));
  },

  outline(path, text) {
    if (!FILE_NAME.test(basename(path))) return undefined;
    const { preamble, sections, isTooLarge } = parseDocument({ path, text });
    if (isTooLarge) return undefined;
    const [opening, firstGap] = splitOffBlanks(preamble);
    let gap = firstGap;
    const blocks = sections.map(({ block }): Part => {
      const [content, blanks] = splitOffBlanks(block.text);
      const kind = block.header ? { parts: () => partsOfBlock(content) } : { isProse: true };
      const key = block.header?.id ?? content.slice(0, lineEnd(content, 0));
      const part = { key: `block ${key}`, text: content, gap, ...kind };
      gap = blanks;
      return part;
    });
    return [
      { key: 'preamble', text: opening, isProse: true },
      ...blocks,
      { key: 'end', text: gap, isProse: true, isLast: true },
    ];
  },
};

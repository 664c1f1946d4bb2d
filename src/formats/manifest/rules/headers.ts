import type { Finding } from '../../../core/model/finding';
import { replace, spanAt } from '../../../core/text/edits';
import { unfencedLines, type Line } from '../../../core/text/fences';
import { nearest } from '../../../core/text/words';
import { bracketSpan, tokenSpan } from '../block';
import type { ManifestBoard } from '../board';
import type { Section } from '../document';
import { isChoreId, isTaskId } from '../ids';
import { STATE_OF_STATUS, STATUS_NAMES, STATUS_SYNONYMS } from '../statuses';
import { at, blockFix, manifestFix } from './section-fixes';

const hasUnknownStatus = ({ block: { header } }: Section): boolean =>
  header?.kind === 'task'
    ? !STATE_OF_STATUS.has(header.token)
    : header?.kind === 'chore' && header.token !== 'recurring';

export function* unknownStatuses(board: ManifestBoard): Generator<Finding> {
  for (const section of board.document.sections.filter(hasUnknownStatus)) {
    const { header } = section.block;
    if (!header) continue;
    const { id, token, kind } = header;
    const allowed = kind === 'task' ? STATUS_NAMES : ['recurring'];
    const synonym = Object.entries(STATUS_SYNONYMS).flatMap(([word, status]) =>
      word === token.toLowerCase() ? status : [],
    );
    const likelyFirst = (): string[] =>
      [...new Set([...synonym, ...nearest(token, allowed), ...allowed])].filter((status) =>
        allowed.includes(status),
      );
    const problem = token === '' ? `${id} has no status` : `"${token}" is not a status that ${id} can have`;
    const { start, end } = bracketSpan(header);
    yield {
      severity: 'warning',
      kind: 'unknown-status',
      message: `${problem} (${allowed.join(', ')})`,
      ...at(board, section, token === '' ? { start: start - 1, end: end + 1 } : tokenSpan(header)),
      choices: () =>
        likelyFirst().flatMap((status) =>
          blockFix(
            board,
            section,
            `Change the status to "${status}"`,
            replace(token === '' ? { start, end } : tokenSpan(header), status),
          ),
        ),
    };
  }
}

export function* oddBrackets(board: ManifestBoard): Generator<Finding> {
  const odd = board.byId.where('odd bracket', ({ header }) => header.bracket !== header.token);
  for (const { section, header } of odd) {
    if (!STATE_OF_STATUS.has(header.token)) continue;
    const span = bracketSpan(header);
    yield {
      severity: 'warning',
      kind: 'malformed-bracket',
      message: `The bracket should hold only the status; it is read as "${header.token}"`,
      ...at(board, section, span),
      choices: () => blockFix(board, section, `Keep only "${header.token}"`, replace(span, header.token)),
    };
  }
}

function nearMiss(board: ManifestBoard, { text: line, start }: Line): Finding[] {
  const [opening = '', id = '', bracket] = /^##\s*([^\s[]+)\s*\[([^\]]*)\](?!\()\s*/.exec(line) ?? [];
  if (!isTaskId(id) && !isChoreId(id)) return [];
  const spaced = `## ${id} [${bracket}]${opening === line ? '' : ' '}`;
  return [
    {
      severity: 'warning',
      kind: 'malformed',
      message: `${id} is not read as a task: a header has exactly one plain space before the id, the bracket and the title`,
      file: board.location.path,
      span: spanAt(start, opening.trimEnd()),
      task: id,
      repair: () => manifestFix(board, 'Correct the spacing', [replace(spanAt(start, opening), spaced)]),
    },
  ];
}

/** Lines that would be a task's header but for their spacing. Some do not even start a block. */
export function* nearMissHeaders(board: ManifestBoard): Generator<Finding> {
  const { preamble, sections } = board.document;
  for (const line of unfencedLines(preamble, '##')) yield* nearMiss(board, line);
  for (const { block, start } of sections.filter(({ block }) => block.otherHeadings.length > 0))
    for (const line of block.otherHeadings) yield* nearMiss(board, { ...line, start: start + line.start });
}

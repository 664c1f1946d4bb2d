import { basename, dirname, join, relative } from 'node:path';
import type { Defect } from '../../../core/model/cards';
import { BoardError, conflict, orRefusal } from '../../../core/model/errors';
import { editFix, type Finding, type Fix } from '../../../core/model/finding';
import { conflictFixes } from '../../../core/text/conflict-fixes';
import { applyEdits } from '../../../core/text/edits';
import { indexLines } from '../../../core/text/lines';
import { plural } from '../../../core/text/words';
import { quoted } from '../../../core/text/yaml/span-editor-values';
import { syntaxRepairs } from '../../../core/text/yaml/syntax-repairs';
import type { KanbanBoard } from '../board';
import { indexOfText, SCHEMA, type Refusal } from '../index-file';
import { judge, REFUSALS } from '../integrity';
import { INDEX, isIdentity, mintId } from '../layout';

const MOST_FILES_NAMED = 50;

const rootFile = ({ location }: KanbanBoard): string => join(location.path, INDEX);

/** There is no board without its root, so that can never be skipped. */
export const isSkipped = (board: KanbanBoard, { file }: Refusal): boolean =>
  file !== rootFile(board) && board.location.skipped?.includes(file) === true;

/** The repairs that guess at nothing. */
function repairOf(board: KanbanBoard, { kind, file }: Refusal): Fix | undefined {
  const { root, entries } = board.tree;
  const writer = board.writer();
  const fix = (title: string, done: string, ...changes: Fix['changes']): Fix => ({
    title,
    changes,
    notes: [`${done} ${file}.`],
  });
  if (kind === 'byte-order-mark')
    return fix('Remove the byte-order mark', 'Removed the byte-order mark of', {
      kind: 'edit',
      file,
      edits: [],
      dropBom: true,
    });
  if (kind === 'missing-index' && !entries.some(({ name }) => name === INDEX)) {
    const values = { title: quoted(board.name), id: mintId(board.host) };
    return fix(
      "Create the board's index.md",
      'Created',
      writer.create(dirname(file), dirname(file), 'board', values),
    );
  }
  if (kind !== 'missing-schema' || !root) return undefined;
  const change = orRefusal(() => writer.rewrite(root, 'board', { schema: SCHEMA }));
  return change instanceof BoardError ? undefined : fix('Add "schema: 1"', 'Added "schema: 1" to', change);
}

/** Guesses that make the file readable, for a person to choose from. */
export function syntaxChoices({ host }: KanbanBoard, { kind, file, span }: Refusal): readonly Fix[] {
  const read = orRefusal(() => host.files.read(file));
  if (!read || read instanceof BoardError) return [];
  if (kind === 'merge-conflict') return conflictFixes(file, read.text, span);
  if (kind !== 'malformed') return [];
  return syntaxRepairs(read.text)
    .filter(({ edits }) => !indexOfText(file, applyEdits(read.text, edits)).refusal)
    .map(({ title, edits }) => editFix(title, file, ...edits));
}

export function refusalFindings(board: KanbanBoard): Finding[] {
  return board.tree.refusals.map((refusal) => {
    const folder = basename(dirname(refusal.file));
    const finding = judge({
      ...refusal,
      task: isIdentity(folder) ? folder.toLowerCase() : undefined,
      repair: () => repairOf(board, refusal),
      choices: () => syntaxChoices(board, refusal),
    });
    return isSkipped(board, refusal) ? { ...finding, message: `Skipped: ${finding.message}` } : finding;
  });
}

function lineOf({ host }: KanbanBoard, { file, span }: Refusal): number {
  return span.start === 0 ? 1 : (host.files.parsed(file, indexLines)?.position(span.start).line ?? 0) + 1;
}

export function defectsOf(board: KanbanBoard): Defect[] {
  return board.tree.refusals.map((refusal) => ({
    class: REFUSALS[refusal.kind],
    file: refusal.file,
    detail: `Line ${lineOf(board, refusal)}: ${refusal.message}`,
    repair: repairOf(board, refusal)?.title,
    skippable: refusal.file !== rootFile(board),
    skipped: isSkipped(board, refusal),
  }));
}

export function loadErrorOf(board: KanbanBoard): BoardError | undefined {
  const standing = board.tree.refusals.filter((refusal) => !isSkipped(board, refusal));
  if (standing.length === 0) return undefined;
  const { path } = board.location;
  const lines = standing
    .slice(0, MOST_FILES_NAMED)
    .map((refusal) => `  ${relative(path, refusal.file)}:${lineOf(board, refusal)}: ${refusal.message}`);
  if (standing.length > lines.length) lines.push('  "plainboard lint" lists the others.');
  return conflict(
    [`${path} does not load, because of ${plural(standing.length, 'defect')}:`, ...lines].join('\n'),
    {
      files: standing.map(({ file }) => file),
    },
  );
}

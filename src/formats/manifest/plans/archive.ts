import { join } from 'node:path';
import { editFile, joinPlans, type Change, type Plan } from '../../../core/model/change';
import { conflict } from '../../../core/model/errors';
import { insert, replace } from '../../../core/text/edits';
import { blankLineAfter } from '../../../core/text/lines';
import { Block } from '../block';
import type { ManifestBoard } from '../board';
import { refuseOpenFence } from '../document';
import type { Editor } from '../editor';
import { archiveTitleLine, isArchive } from '../recognition';
import { isCopyOf } from '../rules/archived-twice';
import type { ManifestTask } from '../task';
import { idsOf } from '../wording';
import type { IdFilter } from './harvest';
import { contentOf, replaceManifest, textWith } from './layout-edits';
import { reconcilePass, type Pass } from './reconcile';

export interface ArchivePlan extends Plan {
  readonly pass: Pass;
  readonly archived: readonly string[];
  /** What had to stay where it was, and needs a person. */
  readonly problems: readonly string[];
}

/** Adds blocks to the archive as they are, in one atomic write, and leaves its old bytes alone. */
export function appendToArchive(board: ManifestBoard, blocks: readonly string[]): Change[] {
  if (blocks.length === 0) return [];
  const { host, layout, location } = board;
  const { eol } = board.document;
  const archive = board.requireArchive();
  refuseOpenFence(archive, 'archived tasks would land inside it');
  const lead =
    archive.text.trim() === ''
      ? archiveTitleLine(location.root) + eol + eol
      : blankLineAfter(archive.text, archive.eol);
  const text = lead + blocks.map((block) => contentOf(block) + eol + eol).join('');
  if (host.files.stat(layout.archive)) return [editFile(layout.archive, insert(archive.text.length, text))];
  // A private manifest gets a private archive, but no new file gets a byte-order mark.
  const like = host.files.read(layout.manifest)?.bom ? undefined : layout.manifest;
  return [{ kind: 'create', file: layout.archive, text, like }];
}

/** Moves the brief of every archived task, those that an earlier run left behind included. */
function sweepBriefs(board: ManifestBoard, isArchived: IdFilter, problems: string[]): Change[] {
  const { host, layout } = board;
  const taken = new Set(host.files.list(layout.archivedBriefs).map(({ name }) => name));
  return host.files.list(layout.briefs).flatMap(({ name, path }) => {
    if (!name.endsWith('.md') || !isArchived(name.slice(0, -3))) return [];
    const to = join(layout.archivedBriefs, name);
    if (!taken.has(name)) return { kind: 'move', file: path, to };
    problems.push(`${path} stays where it is, because ${to} already exists.`);
    return [];
  });
}

export const isArchivable = ({ status, block }: ManifestTask): boolean =>
  status === 'done' && block.summary.duplicateOf === undefined;

/**
 * Reconciles, and moves the done blocks. The archive is written first, so that a crash
 * leaves a task in both files and never in neither. Run again, it then only takes the task out of the manifest.
 */
export function planArchive(editor: Editor, only?: IdFilter): ArchivePlan {
  const board = editor.editable();
  const pass = reconcilePass(editor, only);
  const archive = board.requireArchive();
  const includes = only ?? (() => true);
  const done = board.tasks.filter((task) => isArchivable(task) && includes(task.id));
  const textOf = ({ section, block }: ManifestTask): string => pass.baked.get(section) ?? block.text;

  const problems: string[] = [];
  const moved = done.filter((task) => {
    const copy = archive.byId().get(task.id);
    if (board.repeatedIds.has(task.id))
      problems.push(`${task.id} stays on line ${task.line}, because several blocks have that id.`);
    else if (copy && !isCopyOf(new Block(textOf(task)), copy.block))
      problems.push(
        `${task.id} stays, because line ${copy.line} of ${archive.path} has another block with that id.`,
      );
    else return true;
    return false;
  });
  const before = appendToArchive(board, moved.filter(({ id }) => !archive.byId().has(id)).map(textOf));
  const texts = new Map([...pass.baked, ...moved.map(({ section }) => [section, ''] as const)]);
  const hasArchive = archive.text.trim() === '' || isArchive(archive.text);
  const edits =
    moved.length > 0
      ? [replaceManifest(board, textWith(board.document, texts, true), hasArchive)]
      : [...texts].map(([section, text]) => replace(section, text));

  const archived = new Set(idsOf(moved));
  const wasArchived = (id: string): boolean =>
    includes(id) && archive.byId().has(id) && !board.document.byId().has(id);
  const briefs = sweepBriefs(board, (id) => archived.has(id) || wasArchived(id), problems);
  const plan = editor.rewrite(edits, {
    before: [...pass.harvested, ...before],
    after: [...briefs, ...pass.aftermath],
  });
  const notes = [...pass.notes, ...problems];
  return { ...joinPlans([plan, { changes: [], notes }]), pass, archived: [...archived], problems };
}

/** Archives one task, and touches no other block. */
export function planRemoval(editor: Editor, task: ManifestTask): Plan {
  const { id, status, block } = task;
  editor.requireUnique(id);
  if (block.summary.duplicateOf !== undefined)
    throw conflict(
      `${id} is a duplicate of ${block.summary.duplicateOf}, and stays in the manifest to say so.`,
    );
  if (status === 'forbidden')
    throw conflict(`${id} is forbidden, and stays in the manifest as a warning.`, { status });
  if (status !== 'done') {
    throw conflict(
      `${id} is ${status}, and a manifest archives only done tasks. Erase it with "plainboard manifest drop ${id}", or rule it out with "plainboard status ${id} forbidden --reason <why>".`,
      { status },
    );
  }
  const plan = planArchive(editor, (other) => other === id);
  if (plan.archived.length === 0) throw conflict(plan.problems.join(' '));
  return plan;
}

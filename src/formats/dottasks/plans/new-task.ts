import { join } from 'node:path';
import type { NewTask } from '../../../core/model/board';
import type { Lock, TaskPlan } from '../../../core/model/change';
import { conflict, usage } from '../../../core/model/errors';
import { trimBlankLines, withLineEnding } from '../../../core/text/lines';
import { requireOneLine, slugOf } from '../../../core/text/words';
import type { DotBoard } from '../board';
import { canonicalFile } from '../canonical';
import { asListed } from '../config';
import type { Fields } from '../fields';
import { archivePath, graphLock, ID_PATTERN, LONGEST_NAME, PHASE_PATTERN, taskLock } from '../layout';
import { freeId, takenIds } from '../tree';
import { nowOn, refuseOtherFields, refuseUnlessPlainStatus } from './update';

const LONGEST_DERIVED_ID = 80;

/** A closing run of `#` is not part of a heading's text, so a title that ends in one gets another. */
export const headingText = (title: string): string => (/(?:^|\s)#+$/.test(title) ? `${title} #` : title);

export const scaffold = (
  title: string,
  body = '## Description\n\n## Acceptance criteria\n\n- [ ]\n\n## Notes',
): string => `# ${headingText(title)}\n\n${trimBlankLines(body)}`;

export function newFields(id: string, phase: string, status: string, now: string): Fields {
  return {
    id,
    phase,
    status,
    depends_on: [],
    created: now,
    updated: now,
    claimed_by: null,
    claimed_at: null,
  };
}

export function requireName(kind: 'id' | 'phase', name: string): string {
  if ((kind === 'id' ? ID_PATTERN : PHASE_PATTERN).test(name) && name.length <= LONGEST_NAME) return name;
  const marks = kind === 'id' ? 'and hyphens' : 'dots, hyphens and underscores';
  throw usage(
    `"${name}" is not a valid ${kind}: use up to ${LONGEST_NAME} lowercase letters, digits, ${marks}, starting with a letter or digit.`,
  );
}

function idFromTitle(board: DotBoard, title: string): string {
  const slug = slugOf(slugOf(title).slice(0, LONGEST_DERIVED_ID));
  const id = freeId(board.tree, slug || 'task');
  if (slug !== '') return id;
  // The format forbids a writer to invent one, so whoever asked must choose it.
  throw usage(`No id can be made from the title "${title}". Give one, as in --id ${id}.`, {
    suggested_id: id,
  });
}

export function requireFree(board: DotBoard, id: string): string {
  if (takenIds(board.tree)(requireName('id', id))) throw conflict(`The id ${id} is taken.`, { id });
  return id;
}

export function lockOfNewId(board: DotBoard, id: string): Lock {
  const { path, folders } = board.tree;
  return taskLock(path, id, [path, archivePath(path), ...folders.map((folder) => folder.path)]);
}

export function planAdd(board: DotBoard, task: NewTask): TaskPlan {
  const { config, folders, path } = board.tree;
  const { phase: givenPhase, ...others } = task.fields;
  refuseOtherFields([...Object.keys(others), ...(task.labels.length > 0 ? ['labels'] : [])]);
  const title = requireOneLine('title', task.title);
  const id = task.id === undefined ? idFromTitle(board, title) : requireFree(board, task.id);
  const phases = folders.map(({ name }) => name).filter((name) => PHASE_PATTERN.test(name));
  const phase = requireName(
    'phase',
    givenPhase ?? config.activePhase ?? (phases.length === 1 ? phases[0] : undefined) ?? 'inbox',
  );
  const status = asListed(config.statuses, task.status ?? config.roles.ready);
  refuseUnlessPlainStatus(board, status, id);
  const fields = { ...newFields(id, phase, status, nowOn(board)), depends_on: task.dependsOn };
  const text = canonicalFile(fields, withLineEnding(scaffold(title, task.body), '\n'), '\n');
  return {
    id,
    changes: [{ kind: 'create', file: join(path, phase, `${id}.md`), text }],
    locks: [lockOfNewId(board, id), ...(task.dependsOn.length > 0 ? [graphLock(path)] : [])],
  };
}

import { cycleFindings, type Edges } from '../../../core/graph/cycle-findings';
import { likelyTargets } from '../../../core/graph/likely-targets';
import type { Finding, Fix } from '../../../core/model/finding';
import type { Dependency } from '../../../core/model/task';
import { replace, type Span, type TextEdit } from '../../../core/text/edits';
import { idSpan, type FieldLine } from '../block';
import { fieldEdits } from '../block-edits';
import type { ManifestBoard } from '../board';
import { place } from '../document';
import { isChoreId, isTaskId } from '../ids';
import type { ManifestTask } from '../task';
import { at, blockFix } from './section-fixes';

type Pointer = 'deps' | 'duplicate-of';

/** One line may hold thousands of references, each with a finding. */
const spansByLine = new WeakMap<FieldLine, ReadonlyMap<string, Span>>();

export function referenceSpan({ block, header }: ManifestTask, name: Pointer, ref: string): Span {
  const field = block.field(name);
  if (field && !spansByLine.has(field))
    spansByLine.set(
      field,
      new Map(
        block
          .words(field)
          .reverse()
          .map((span) => [span.word, span]),
      ),
    );
  return (field && spansByLine.get(field)?.get(ref)) ?? idSpan(header);
}

export function dropReference(
  { document }: ManifestBoard,
  { block }: ManifestTask,
  name: Pointer,
  ref: string,
): TextEdit[] {
  const deps = block.summary.deps.filter((other) => other !== ref).join(', ') || '-';
  return fieldEdits(block, { [name]: name === 'deps' ? deps : undefined }, document.eol);
}

function dangling(board: ManifestBoard, task: ManifestTask, name: Pointer, ref: string): Finding {
  const span = referenceSpan(task, name, ref);
  const isId = isTaskId(ref) || isChoreId(ref);
  const effect = name === 'deps' ? `, so ${task.id} stays blocked` : '';
  const problem = isChoreId(ref)
    ? `${ref} is a chore's id, and chores are never done`
    : isId
      ? `There is no task ${ref}`
      : `"${ref}" is not a task id`;
  const choices = (): Fix[] => [
    ...likelyTargets(board, task, ref).flatMap(({ id, title }) =>
      blockFix(board, task.section, `Change to ${id} (${title})`, replace(span, id)),
    ),
    ...blockFix(
      board,
      task.section,
      `Remove the ${name === 'deps' ? 'dependency on' : 'pointer to'} ${ref}`,
      ...dropReference(board, task, name, ref),
    ),
  ];
  return {
    severity: 'warning',
    kind: isId ? 'dependency-missing' : 'malformed-ref',
    message: problem + effect,
    file: task.file,
    span: place(task.section, span),
    task: task.id,
    subject: ref,
    choices,
  };
}

const isMissing = ({ reason }: Dependency): boolean => reason === 'missing';
const isDuplicate = ({ block }: ManifestTask): boolean => block.summary.duplicateOf !== undefined;

/** Most references lead up the file to a live task. One of those never dangles, and a cycle needs one that does not. */
const withOtherReferences = ({ byId }: ManifestBoard): ManifestTask[] =>
  byId.where(
    'other references',
    (task) =>
      isDuplicate(task) ||
      task.block.summary.deps.some((ref) => (byId.get(ref)?.line ?? Infinity) >= task.line),
  );

export function* danglingReferences(board: ManifestBoard): Generator<Finding> {
  for (const task of withOtherReferences(board)) {
    for (const { ref } of task.dependencies.filter(isMissing)) yield dangling(board, task, 'deps', ref);
    const survivor = task.block.summary.duplicateOf;
    if (survivor !== undefined && !board.resolve(survivor))
      yield dangling(board, task, 'duplicate-of', survivor);
  }
}

export function cycles(board: ManifestBoard): Finding[] {
  const along = (name: Pointer): Edges<ManifestTask> => ({
    locate: (from, to) => at(board, from.section, referenceSpan(from, name, to.id)),
    drop: (from, to) =>
      blockFix(board, from.section, '', ...dropReference(board, from, name, to.id)).flatMap(
        ({ changes }) => changes,
      ),
  });
  const roots = withOtherReferences(board);
  const survivorOf = ({ block }: ManifestTask): ManifestTask[] =>
    [board.find(block.summary.duplicateOf ?? '') ?? []].flat();
  return [
    ...cycleFindings(roots, along('deps')),
    ...cycleFindings(roots.filter(isDuplicate), {
      ...along('duplicate-of'),
      label: 'Duplicate pointer',
      successors: survivorOf,
    }),
  ];
}

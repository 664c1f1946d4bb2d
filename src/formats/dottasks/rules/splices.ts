import { editFile, type Change } from '../../../core/model/change';
import { editFix, type Finding, type Fix } from '../../../core/model/finding';
import { remove, replace, type Span, type TextEdit } from '../../../core/text/edits';
import { wholeLines } from '../../../core/text/lines';
import { wordScalar } from '../../../core/text/yaml/frontmatter';
import { lastEntry, valueSpan } from '../../../core/text/yaml/mapping';
import { flowList } from '../canonical';
import { dependencySpan, fieldSpan, unquoted } from '../task-file';
import type { DotTask } from '../task';

// A quick fix changes only what a person would type. Canonical form comes with the next write.

/** The part of a finding that says where a field's value is. */
export function atField(task: DotTask, name: string): Pick<Finding, 'file' | 'span' | 'task'> {
  return { file: task.file, span: unquoted(task.source.text, fieldSpan(task.source, name)), task: task.id };
}

export const setField = (task: DotTask, name: string, value: string): TextEdit =>
  replace(fieldSpan(task.source, name), wordScalar(value));

export const setFieldFix = (task: DotTask, name: string, value: string): Fix =>
  editFix(`Change the ${name} to "${value}"`, task.file, setField(task, name, value));

export const referenceSpan = (task: DotTask, index: number): Span =>
  unquoted(task.source.text, dependencySpan(task.source, index));

/** Removes every mention of one reference, keeping a block list's other lines as they are. */
export function dropReference({ source, fields, file }: DotTask, ref: string): Change[] {
  const entry = lastEntry(source.mapping, 'depends_on');
  if (!entry) return [];
  const kept = fields.depends_on.filter((other) => other !== ref);
  if (source.text[entry.valueStart] !== '-')
    return [editFile(file, replace(valueSpan(entry), flowList(kept)))];
  const lines = fields.depends_on.flatMap((other, index) =>
    other === ref ? remove(wholeLines(source.text, dependencySpan(source, index))) : [],
  );
  return [editFile(file, ...lines)];
}

/** Changes a task's id in its own file and in its dependants', and renames the file to match. */
export function changeId(task: DotTask, id: string, to: string, dependants: readonly DotTask[]): Change[] {
  const references = (other: DotTask): TextEdit[] =>
    other.fields.depends_on.flatMap((ref, index) =>
      ref.normalize() === task.id.normalize()
        ? replace(dependencySpan(other.source, index), wordScalar(id))
        : [],
    );
  return [
    editFile(task.file, setField(task, 'id', id)),
    ...dependants
      .filter((other) => other !== task)
      .map((other) => editFile(other.file, ...references(other))),
    ...(to === task.file ? [] : [{ kind: 'move', file: task.file, to } as const]),
  ];
}

import { basename, dirname } from 'node:path';
import { editFix, type Finding, type Fix } from '../../../core/model/finding';
import { conflictFixes } from '../../../core/text/conflict-fixes';
import { conflictMarker } from '../../../core/text/conflicts';
import { applyEdits, insert, remove, replace, spanAt, textOf, type TextEdit } from '../../../core/text/edits';
import { lineEndingOf, wholeLines } from '../../../core/text/lines';
import { utcSeconds } from '../../../core/text/time';
import { nearest, slugOf, splitWords } from '../../../core/text/words';
import { quotedScalar, wordScalar } from '../../../core/text/yaml/frontmatter';
import { entrySpan, keySpan, lastEntry } from '../../../core/text/yaml/mapping';
import { syntaxRepairs } from '../../../core/text/yaml/syntax-repairs';
import type { DotBoard } from '../board';
import { canonicalFrontmatter, flowList } from '../canonical';
import { FIELD_NAMES, type Fields } from '../fields';
import { newFields } from '../plans/new-task';
import { isUnknown, parseTaskFile, type Defect, type TaskFile } from '../task-file';
import { stemOf } from '../tree';

export function malformedFile(board: DotBoard, file: TaskFile): Finding[] {
  const where = { severity: 'error', file: file.path, task: stemOf(file.path) } as const;
  const marker = conflictMarker(file.text);
  if (marker)
    return [
      {
        ...where,
        kind: 'merge-conflict',
        message: 'A merge conflict keeps this task from being read',
        span: marker,
        choices: () => conflictFixes(file.path, file.text, marker),
      },
    ];
  return file.defects.map((defect) => ({
    ...where,
    kind: defect.cause === 'too-large' ? 'too-large' : 'malformed',
    message: defect.message,
    span: defect.span,
    choices: () => fixesFor(board, file, defect),
  }));
}

function likelyFields({ tree, host }: DotBoard, { path }: TaskFile): Fields {
  return newFields(
    slugOf(stemOf(path)) || 'task',
    basename(dirname(path)),
    tree.config.roles.ready,
    utcSeconds(host.now()),
  );
}

function fixesFor(board: DotBoard, file: TaskFile, defect: Defect): Fix[] {
  const { path, text } = file;
  const eol = lineEndingOf(text);
  const typed = textOf(text, defect.span);
  switch (defect.cause) {
    case 'too-large':
      return [];
    case 'endings':
      return [editFix('End the lines with LF', path, replace(spanAt(0, text), text.replace(/\r\n?/g, '\n')))];
    case 'no-frontmatter':
    case 'unclosed':
    case 'yaml': {
      const reads = (edits: readonly TextEdit[]): boolean => {
        const { frontmatter, mapping } = parseTaskFile({ path, text: applyEdits(text, edits), bom: false });
        return frontmatter?.closed === true && !mapping.problem;
      };
      const repairs = syntaxRepairs(text).filter(({ edits }) => reads(edits));
      if (repairs.length > 0 || defect.cause !== 'no-frontmatter')
        return repairs.map(({ title, edits }) => editFix(title, path, ...edits));
      return [
        editFix(
          'Add frontmatter',
          path,
          insert(0, canonicalFrontmatter(likelyFields(board, file), eol) + eol),
        ),
      ];
    }
    case 'missing':
      return [...misspeltKeys(file, defect.names), addFields(file, defect.names, likelyFields(board, file))];
    case 'repeated':
      return file.mapping.entries
        .filter(({ key }) => key === defect.entry.key)
        .map((entry) =>
          editFix(
            `Remove "${textOf(text, entrySpan(entry))}"`,
            path,
            remove(wholeLines(text, entrySpan(entry))),
          ),
        );
    case 'not-a-string':
      return typed.includes('\n')
        ? []
        : [editFix('Quote the value', path, replace(defect.span, quotedScalar(typed)))];
    case 'not-a-list': {
      const refs = splitWords(typeof defect.entry.value === 'string' ? defect.entry.value : typed);
      return typed.includes('\n')
        ? []
        : [editFix('Make it a list', path, replace(defect.span, flowList(refs)))];
    }
  }
}

function misspeltKeys({ path, mapping }: TaskFile, missing: readonly string[]): Fix[] {
  return mapping.entries.filter(isUnknown).flatMap((entry) =>
    nearest(entry.key, missing, 1)
      .filter((name) => entry.value !== null && !lastEntry(mapping, name))
      .map((name) => editFix(`Change "${entry.key}" to "${name}"`, path, replace(keySpan(entry), name))),
  );
}

function addFields(
  { path, text, mapping, frontmatter }: TaskFile,
  names: readonly string[],
  likely: Fields,
): Fix {
  const edits = names.map((name) => {
    const value = String(likely[name as keyof Fields]);
    const line = `${name}: ${wordScalar(value)}`;
    const empty = lastEntry(mapping, name);
    if (empty) return replace(entrySpan(empty), line);
    const later = mapping.entries.find(({ key }) => FIELD_NAMES.indexOf(key) > FIELD_NAMES.indexOf(name));
    return insert(later?.keyStart ?? frontmatter?.yaml.end ?? 0, line + lineEndingOf(text));
  });
  return editFix(`Add ${names.map((name) => `"${name}"`).join(', ')}`, path, ...edits);
}

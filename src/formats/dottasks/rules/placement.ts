import { dirname, join, sep } from 'node:path';
import { differOnlyInCase, type Plan } from '../../../core/model/change';
import type { Finding, Fix } from '../../../core/model/finding';
import { slugOf } from '../../../core/text/words';
import type { DotBoard } from '../board';
import { ID_PATTERN, PHASE_PATTERN, taskLock } from '../layout';
import { planUpdate } from '../plans/update';
import type { DotTask } from '../task';
import { stemOf } from '../tree';
import { atField, changeId, setField, setFieldFix } from './splices';

const hasSoundId = ({ tree }: DotBoard, { id }: DotTask): boolean =>
  ID_PATTERN.test(id) && !tree.live.repeatedIds.has(id);

function moveFix(board: DotBoard, task: DotTask, title: string, to: string): Fix | undefined {
  // Where names ignore case, only the listing can say that a respelled name is free.
  const { files } = board.host;
  const isTaken = differOnlyInCase(task.file, to)
    ? files.list(dirname(to)).some(({ path }) => path === to)
    : files.stat(to);
  if (!hasSoundId(board, task) || isTaken) return undefined;
  return {
    title,
    changes: [{ kind: 'move', file: task.file, to }],
    locks: [taskLock(board.tree.path, task.id, [task.file])],
  };
}

export function* filenameMismatches(board: DotBoard, tasks: readonly DotTask[]): Generator<Finding> {
  for (const task of tasks.filter(({ file, id }) => !file.endsWith(`${sep}${id}.md`))) {
    const stem = stemOf(task.file);
    if (stem.normalize() === task.id.normalize()) continue;
    const dependants = (): DotTask[] => (board.find(task.id) === task ? board.dependants(task) : []);
    yield {
      severity: 'error',
      kind: 'filename-mismatch',
      message: `The id is ${task.id}, but the file is named ${stem}.md`,
      ...atField(task, 'id'),
      repair: () =>
        moveFix(board, task, `Rename the file to ${task.id}.md`, join(dirname(task.file), `${task.id}.md`)),
      choices: () =>
        ID_PATTERN.test(stem) && !board.resolve(stem)
          ? [{ title: `Change the id to "${stem}"`, changes: changeId(task, stem, task.file, dependants()) }]
          : [],
    };
  }
}

export function* phaseDrifts(board: DotBoard, tasks: readonly DotTask[]): Generator<Finding> {
  for (const task of tasks.filter(({ phase, fields }) => fields.phase !== phase)) {
    const { phase, fields } = task;
    if (!PHASE_PATTERN.test(phase)) continue;
    const asWriter = (): Plan => planUpdate(board, task, { phase });
    const toFolder = (): Fix | undefined =>
      moveFix(
        board,
        task,
        `Move the file to ${fields.phase}/`,
        join(board.tree.path, fields.phase, `${task.id}.md`),
      );
    yield {
      severity: 'error',
      kind: 'phase-drift',
      message: `The phase is "${fields.phase}", but the file is in ${phase}/`,
      ...atField(task, 'phase'),
      repair: () =>
        hasSoundId(board, task) ? { ...setFieldFix(task, 'phase', phase), asWriter } : undefined,
      choices: () => (PHASE_PATTERN.test(fields.phase) ? [toFolder() ?? []].flat() : []),
    };
  }
}

export function* strayFolders(board: DotBoard, tasks: readonly DotTask[]): Generator<Finding> {
  for (const task of tasks.filter(({ phase }) => !PHASE_PATTERN.test(phase))) {
    const phase = PHASE_PATTERN.test(task.fields.phase) ? task.fields.phase : slugOf(task.phase) || 'inbox';
    yield {
      severity: 'error',
      kind: 'malformed',
      message: `The folder "${task.phase}" is not a valid phase: use lowercase letters, digits, dots, hyphens and underscores`,
      ...atField(task, 'phase'),
      choices: () =>
        [
          moveFix(board, task, `Move the file to ${phase}/`, join(board.tree.path, phase, `${task.id}.md`)) ??
            [],
        ]
          .flat()
          .map((fix) => ({
            ...fix,
            changes: [
              { kind: 'edit', file: task.file, edits: [setField(task, 'phase', phase)] },
              ...fix.changes,
            ],
          })),
    };
  }
}

import { join } from 'node:path';
import { parseTime } from '../../core/text/time';
import type { Hooks } from '../../operations/hooks/format-hooks';
import type { DotBoard } from './board';
import { archivePath, indexPath } from './layout';
import { findingsOfTask } from './rules';
import { cycles } from './rules/dependencies';
import type { DotTask } from './task';
import { parseTaskFile } from './task-file';

/** The archive may be many times the board, so it is judged by its files' names. */
const mayRepeat = ({ tree, host }: DotBoard, { id }: DotTask): boolean =>
  tree.live.repeatedIds.has(id) ||
  tree.leftovers.has(id) ||
  host.files.stat(join(archivePath(tree.path), `${id}.md`)) !== undefined;

export const hooks: Hooks = {
  findingsAround(board, file, other) {
    const dotBoard = board as DotBoard;
    const task = dotBoard.tasks.find((known) => known.file === file);
    if (!task) return undefined;
    const was = other ? parseTaskFile({ path: file, text: other, bom: false }).fields : undefined;
    // A change of id shows in the tasks that name the old one.
    if ((other && was?.id !== task.id) || mayRepeat(dotBoard, task)) return undefined;
    const areEdgesSame = was?.depends_on.join() === task.fields.depends_on.join();
    return [...findingsOfTask(dotBoard, task), ...(areEdgesSame ? [] : cycles(dotBoard))];
  },
  finishedAt: (task) => parseTime((task as DotTask).fields.updated),
  guard: ({ path }, file) =>
    file.toLowerCase() === indexPath(path).toLowerCase()
      ? 'It is generated from the task files. Edit those, then run "plainboard dottasks reindex".'
      : undefined,
};

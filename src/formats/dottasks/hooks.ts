import type { Hooks } from '../../operations/hooks/format-hooks';
import type { DotBoard } from './board';
import { indexPath } from './layout';
import { findingsOf } from './rules';

export const hooks: Hooks = {
  findingsAround(board, file) {
    const edited = (board as DotBoard).tasks.filter((task) => task.file === file);
    return edited.length > 0 ? findingsOf(board as DotBoard, edited) : undefined;
  },
  guard: ({ path }, file) =>
    file.toLowerCase() === indexPath(path).toLowerCase()
      ? 'It is generated from the task files. Edit those, then run "plainboard dottasks reindex".'
      : undefined,
};

import { relative, sep } from 'node:path';
import type { Hooks } from '../../operations/hooks/format-hooks';
import type { KanbanBoard } from './board';
import type { Card } from './cards';
import { RELATIONS } from './layout';
import { findingsOfCard } from './rules';

export const hooks: Hooks = {
  findingsAround(board, file) {
    const kanban = board as KanbanBoard;
    const [, id = '', below] = relative(board.location.path, file).split(sep);
    const card = below === RELATIONS || kanban.tree.withheld.length > 0 ? undefined : kanban.find(id);
    return card && findingsOfCard(kanban, card);
  },
  finishedAt: (task) => (task as Card).item.index.time('modified'),
};
